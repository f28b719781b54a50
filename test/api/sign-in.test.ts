import { join } from "node:path";
import { createInterface } from "node:readline";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { cliFor } from "../support/cli.ts";
import { hasPostgres } from "../support/database.ts";
import { CLIENT_ID, logInAt, startOidcProvider } from "../support/oidc.ts";
import { scratchWith } from "../support/policy.ts";
import { newProject } from "../support/project.ts";
import { launch } from "../support/serve.ts";
import { startTestServer } from "../support/server.ts";

let provider: Awaited<ReturnType<typeof startOidcProvider>>;
let server: Awaited<ReturnType<typeof startTestServer>>;

beforeAll(async () => {
  provider = await startOidcProvider({ accounts: { reviewer: {} }, redirectPaths: ["/sign-in/callback"] });
  const callers = [{ when: { sub: "reviewer" }, permissions: ["APPROVE"] }];
  const issuers = [{ issuer: provider.issuer, audience: "api", callers, signIn: { clientId: CLIENT_ID } }];
  server = await startTestServer({ config: { issuers } });
});
afterAll(() => Promise.all([server?.stop(), provider?.stop()]));

async function ownServer(options?) {
  const own = await startTestServer(options);
  onTestFinished(own.stop);
  return own;
}

async function post(on, path, body, headers = {}) {
  const init = { method: "POST", headers: { "content-type": "application/json", ...headers } };
  const response = await fetch(`${on.origin}${path}`, { ...init, body: JSON.stringify(body) });
  return { status: response.status, setCookie: response.headers.get("set-cookie"), ...(await response.json()) };
}

/** The headers that the console would send from then on. */
async function signIn(on, proof) {
  const { setCookie, csrfToken, errors } = await post(on, "/auth/sign-in", proof);
  if (errors) throw new Error(errors[0].message);
  return { cookie: setCookie.split(";")[0], "x-csrf-token": csrfToken };
}

async function callerAt(on, headers) {
  const { data, errors } = await post(on, "/graphql", { query: "{ viewer { caller } }" }, headers);
  return data?.viewer.caller ?? errors[0].extensions.code;
}

const bearer = (key) => ({ authorization: `Bearer ${key}` });
const linkOf = async (on, headers) => ({ link: (await post(on, "/auth/link", {}, headers)).url.split("#link=")[1] });

test("a session takes both its cookie and its token, from the console's own origin", async () => {
  const session = await signIn(server, { key: server.adminKey });
  const other = await signIn(server, { key: server.adminKey });
  expect(await callerAt(server, session)).toBe("key:admin");
  expect(await callerAt(server, { cookie: session.cookie })).toBe("UNAUTHENTICATED");
  expect(await callerAt(server, { ...session, cookie: "" })).toBe("UNAUTHENTICATED");
  expect(await callerAt(server, { ...session, cookie: other.cookie })).toBe("UNAUTHENTICATED");
  for (const site of ["same-site", "cross-site"]) {
    const from = { "sec-fetch-site": site };
    expect(await callerAt(server, { ...session, ...from })).toBe("FORBIDDEN");
    expect(await post(server, "/auth/sign-in", { key: server.adminKey }, from)).toMatchObject({ status: 403 });
  }
  const asForm = await post(server, "/auth/sign-in", { key: server.adminKey }, { "content-type": "text/plain" });
  expect(asForm).toMatchObject({ status: 400, setCookie: null });
});

test("the cookie is closed to scripts and other sites, and to plain HTTP behind HTTPS", async () => {
  expect((await post(server, "/auth/sign-in", { key: server.adminKey })).setCookie).toMatch(
    /^throughline-\w+=[\w-]{43}; Max-Age=28800; Path=\/; HttpOnly; SameSite=Strict$/,
  );
  const secure = await ownServer({ config: { publicUrl: "https://gate.example.com" } });
  expect((await post(secure, "/auth/sign-in", { key: secure.adminKey })).setCookie).toMatch(/^__Host-.*; Secure/);
});

test("no secret is stored", async () => {
  const { link } = await linkOf(server, bearer(server.adminKey));
  const session = await signIn(server, { key: server.adminKey });
  const stored = JSON.stringify([await server.gate.db.selectFrom("sign_ins").selectAll().execute(), server.logged]);
  expect(stored).toContain("key:admin");
  for (const secret of [link, server.adminKey, session.cookie.split("=")[1], session["x-csrf-token"]]) {
    expect(stored).not.toContain(secret);
  }
});

test("an agent's key gets neither a session nor a link", async () => {
  const { agentKey } = await newProject(server);
  expect(await post(server, "/auth/sign-in", { key: agentKey })).toMatchObject({ status: 403, setCookie: null });
  expect(await post(server, "/auth/link", {}, bearer(agentKey))).toMatchObject({ status: 403 });
});

test.each([
  {},
  { key: 1 },
  { key: "" },
  { key: "tl_unknown" },
  { link: "" },
  { link: "\0" },
  { key: "x".repeat(20_000) },
])("bad proof %# is refused", async (proof) => {
  const { status, setCookie } = await post(server, "/auth/sign-in", proof);
  expect([[400, 401].includes(status), setCookie]).toEqual([true, null]);
});

test("a link works once, even when it is opened many times at once", async () => {
  const link = await linkOf(server, bearer(server.adminKey));
  const answers = await Promise.all(Array.from({ length: 6 }, () => post(server, "/auth/sign-in", link)));
  expect(answers.map(({ status }) => status).sort()).toEqual([200, 401, 401, 401, 401, 401]);
});

test("links and sessions lapse, and a session cannot prolong itself through a link", async () => {
  const own = await ownServer({ config: { signInSeconds: 1_000 } });
  const session = await signIn(own, { key: own.adminKey });
  const link = await linkOf(own, session);
  own.advance(601);
  await expect(signIn(own, link)).rejects.toThrow("has expired");
  const second = await signIn(own, await linkOf(own, session));
  expect(await callerAt(own, second)).toBe("key:admin");
  own.advance(400);
  expect([await callerAt(own, session), await callerAt(own, second)]).toEqual(["UNAUTHENTICATED", "UNAUTHENTICATED"]);
  await signIn(own, { key: own.adminKey });
  expect(await own.gate.db.selectFrom("sign_ins").select("kind").execute()).toEqual([{ kind: "session" }]);
});

test.skipIf(!hasPostgres)("links, sessions, signing out and revocation hold across servers", async () => {
  const second = await ownServer({ beside: server });
  const key = await server.createKey({ subject: "traveller", permissions: ["APPROVE"] });
  const [session, leaving] = [await signIn(second, await linkOf(server, bearer(key))), await signIn(second, { key })];
  expect([await callerAt(server, session), await callerAt(server, leaving)]).toEqual([
    "key:traveller",
    "key:traveller",
  ]);
  await post(second, "/auth/sign-out", {}, leaving);
  expect(await callerAt(server, leaving)).toBe("UNAUTHENTICATED");

  const unused = await linkOf(server, bearer(key));
  const { approval } = await (await (await newProject(server)).open()).authorize();
  const { keyId } = await server.gql(key, "{ viewer { keyId } }");
  await server.gql(server.adminKey, "mutation ($id: ID!) { revokeApiKey(id: $id) { id } }", { id: keyId });
  const vote = await post(second, "/graphql", { query: `mutation { reject(id: "${approval.id}") { id } }` }, session);
  expect(vote.errors[0].extensions.code).toBe("UNAUTHENTICATED");
  expect(await callerAt(second, session)).toBe("UNAUTHENTICATED");
  await expect(signIn(second, unused)).rejects.toThrow("revoked");
});

test("a removal ends a person's sessions and links, and a restore brings none back", async () => {
  const { attempt, url } = await post(server, "/auth/start", { issuer: provider.issuer });
  const answer = Object.fromEntries(new URL(await logInAt(url, "reviewer")).searchParams);
  const [session, other] = [
    await signIn(server, { ...answer, attempt }),
    await signIn(server, { key: server.adminKey }),
  ];
  const [person, link] = [await callerAt(server, session), await linkOf(server, session)];
  for (const field of ["removePerson(person: $person) { known }", "restorePerson(person: $person)"])
    await server.gql(server.adminKey, `mutation ($person: String!) { ${field} }`, { person });
  expect([await callerAt(server, session), await callerAt(server, other)]).toEqual(["UNAUTHENTICATED", "key:admin"]);
  await expect(signIn(server, link)).rejects.toThrow("has been used or has expired");
});

test("an issuer's code counts only with the attempt that asked for it, and for its ID token's lifetime", async () => {
  const start = () => post(server, "/auth/start", { issuer: provider.issuer });
  const [{ attempt, url }, other] = [await start(), await start()];
  const answer = Object.fromEntries(new URL(await logInAt(url, "reviewer")).searchParams);
  await expect(signIn(server, { ...answer, attempt: other.attempt })).rejects.toThrow("another sign-in");
  await expect(signIn(server, { ...answer, attempt, iss: "https://other.example" })).rejects.toThrow("another sign-in");
  const { setCookie } = await post(server, "/auth/sign-in", { ...answer, attempt });
  expect(Number(/Max-Age=(\d+)/.exec(setCookie)[1])).toBeLessThanOrEqual(600);
  await expect(signIn(server, { ...answer, attempt })).rejects.toThrow("did not accept");
  expect(await post(server, "/auth/start", { issuer: "https://other.example" })).toMatchObject({ status: 400 });
});

test("throughline console prints a link for its own key", async () => {
  const { approverKey, agentKey } = await newProject(server);
  const { stdout } = await cliFor(server, { key: approverKey })("console");
  const session = await signIn(server, { link: stdout.trim().split("#link=")[1] });
  expect(await callerAt(server, session)).toMatch(/^key:approver-/);
  expect(await cliFor(server, { key: agentKey })("console")).toMatchObject({ code: 3, stdout: "" });
});

test("the default policy keeps an agent from printing a link", async () => {
  const session = await (await newProject(server)).open();
  const operation = { action: "shell.exec", params: { command: "npx throughline console", cwd: "/srv/shop" } };
  expect((await session.preview({ operation })).outcome).toBe("DENY");
});

test.skipIf(!hasPostgres)("serve writes a link into a log only when no other machine could use it", async () => {
  const own = await ownServer();
  async function printed(config) {
    const THROUGHLINE_CONFIG = join(scratchWith({ "config.json": JSON.stringify(config) }), "config.json");
    const { child } = launch(["serve"], {
      THROUGHLINE_DATA_DIR: own.dataDir,
      DATABASE_URL: own.databaseUrl,
      THROUGHLINE_CONFIG,
    });
    for await (const line of createInterface(child.stdout)) if (/^ +Console/.test(line)) return line.split(" ").at(-1);
  }
  const link = (await printed({})).split("#link=")[1];
  expect(await callerAt(own, await signIn(own, { link }))).toBe("key:admin");
  expect(await printed({ publicUrl: "https://gate.example.com" })).toBe("https://gate.example.com");
});
