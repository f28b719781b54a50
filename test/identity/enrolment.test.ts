import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { newSecret, secretDigest } from "../../src/identity/api-keys.ts";
import { sealOf, unsealed } from "../../src/identity/seal.ts";
import { PROGRAM } from "../../src/integrations/hooks/wait-command.ts";
import { cliFor } from "../support/cli.ts";
import { companyNetwork, hasOpenssl } from "../support/company-network.ts";
import { hasPostgres } from "../support/database.ts";
import { completeLogin, confirmEnrolment, linkOf } from "../support/enrol.ts";
import { git } from "../support/git.ts";
import { makeHome, payload, start, throughline, verdictOf } from "../support/hooks.ts";
import { CLIENT_ID, startOidcProvider } from "../support/oidc.ts";
import { startTestServer } from "../support/server.ts";

const SECRET = "made-up secret_1.+%";
const accounts = { visitor: { email: "visitor@x.example", groups: ["readers"] } };
let provider: Awaited<ReturnType<typeof startOidcProvider>>;
let server: Awaited<ReturnType<typeof startTestServer>>;
let config: object;

beforeAll(async () => {
  const scopes = { openid: ["sub"], email: ["email", "email_verified"], groups: ["groups"] };
  provider = await startOidcProvider({
    accounts,
    scopes,
    clientSecret: SECRET,
    idTokenSeconds: 3_600,
    redirectPaths: ["/sign-in/callback"],
  });
  const callers = [
    { when: { groups: "developers" }, permissions: ["APPROVE"], enrol: true },
    { when: { groups: "contractors" }, permissions: ["APPROVE"], projects: ["shop"], enrol: true },
    { when: { groups: "readers" }, permissions: ["AUDIT"] },
  ];
  const signIn = { clientId: CLIENT_ID, clientSecretEnv: "CLIENT_SECRET", scope: "openid email groups" };
  config = {
    enrolmentSeconds: 100,
    issuers: [{ issuer: provider.issuer, audience: "api", personClaim: "email", callers, signIn }],
  };
  server = await startTestServer({ config, env: { CLIENT_SECRET: SECRET } });
});
afterAll(() => Promise.all([server?.stop(), provider?.stop()]));

function developer(name, claims = {}) {
  accounts[name] = { email: `${name}@X.example`, groups: ["developers"], ...claims };
  return name;
}

const requestOf = (secret) => ({ machine: "laptop", digest: secretDigest(secret).slice(7), seal: sealOf(secret) });

async function enrolled(account, on = server) {
  const secret = newSecret();
  await confirmEnrolment(on.origin, requestOf(secret), account);
  return secret;
}

const viewerOf = (secret, on = server) =>
  on.gql(secret, "{ viewer { caller person permissions projects expiresAt key { renews } } }");

test("a machine's secret becomes a key that may only ask, once, and the refresh token opens only with it", async () => {
  const secret = await enrolled(developer("ana"));
  expect(await viewerOf(secret)).toMatchObject({
    caller: "key:ana@x.example/laptop",
    person: "ana@x.example",
    permissions: ["ACT"],
    key: { renews: true },
  });
  await expect(confirmEnrolment(server.origin, requestOf(secret), developer("bo"))).rejects.toThrow("has been used");
  const { sealed_token } = await server.gate.db.selectFrom("renewals").selectAll().executeTakeFirstOrThrow();
  expect(sealed_token).not.toContain(await unsealed(sealed_token, secret));
  await expect(unsealed(sealed_token, newSecret())).rejects.toThrow("decryption");
});

test("the client proves itself in one way, and a refusal keeps the issuer's words", async () => {
  await enrolled(developer("cy"));
  const { headers, body } = provider.tokenRequests.at(-1);
  expect([headers.authorization.split(" ")[0], body.client_id, body.client_secret]).toEqual([
    "Basic",
    undefined,
    undefined,
  ]);
  const wrong = await startTestServer({ config, env: { CLIENT_SECRET: "another" } });
  onTestFinished(wrong.stop);
  await expect(enrolled("cy", wrong)).rejects.toThrow("invalid_client: client authentication failed");
});

test("nobody enrols without the rule, a verified address, or after their removal", async () => {
  await expect(enrolled("visitor")).rejects.toThrow("lacks enrol");
  await expect(enrolled(developer("di", { email_verified: false }))).rejects.toThrow("unverified");
  await server.gql(server.adminKey, 'mutation { removePerson(person: "ed@x.example") { name } }');
  await expect(enrolled(developer("ed"))).rejects.toThrow("has been removed");
});

test("a refusal in the browser ends the login that waits, and spends its link", async () => {
  const login = cliFor()("login", server.origin);
  const request = Object.fromEntries(new URLSearchParams(new URL(await linkOf(login)).hash.slice(1)));
  await expect(confirmEnrolment(server.origin, request, "visitor")).rejects.toThrow("lacks enrol");
  expect(await login).toMatchObject({ code: 3, stderr: expect.stringMatching(/refused.*lacks enrol/) });
  await expect(confirmEnrolment(server.origin, request, developer("eve"))).rejects.toThrow("link was refused");
});

describe("renewal", () => {
  const settled = () => Promise.all([...server.gate.renewals.values()].map(({ done }) => done));

  test("goes on behind a call after half the key's life, and takes the rule's present scope", async () => {
    const secret = await enrolled(developer("fay"));
    const before = await viewerOf(secret);
    developer("fay", { groups: ["contractors"] });
    server.advance(55);
    await viewerOf(secret);
    await settled();
    const after = await viewerOf(secret);
    expect(Date.parse(after.expiresAt) - Date.parse(before.expiresAt)).toBeGreaterThanOrEqual(55_000);
    expect([before.projects, after.projects]).toEqual([null, ["shop"]]);
  });

  test("revives an expired key with one refresh, and never while the issuer is down", async () => {
    const secret = await enrolled(developer("gus"));
    server.advance(101);
    provider.setDown(true);
    await expect(viewerOf(secret)).rejects.toMatchObject({ code: "UNAVAILABLE" });
    provider.setDown(false);
    server.advance(31);
    const asked = provider.tokenRequests.length;
    await Promise.all(Array.from({ length: 8 }, () => viewerOf(secret)));
    expect(provider.tokenRequests.length - asked).toBe(1);
  });

  test("ends the key of someone who is no longer let in", async () => {
    const secrets = [];
    for (const name of ["hal", "ida", "jo"]) secrets.push(await enrolled(developer(name)));
    delete accounts.hal;
    developer("ida", { groups: ["readers"] });
    developer("jo", { email: "someone-else@x.example" });
    server.advance(95);
    for (const secret of secrets) await expect(viewerOf(secret)).rejects.toThrow(/revoked.*throughline login/);
  });

  test.skipIf(!hasPostgres)("is done by one of two servers", async () => {
    const second = await startTestServer({ beside: server, config, env: { CLIENT_SECRET: SECRET } });
    onTestFinished(second.stop);
    const secret = await enrolled(developer("kim"));
    server.advance(92);
    second.advance(92);
    const asked = provider.tokenRequests.length;
    await Promise.all([server, second].map((on) => viewerOf(secret, on)));
    expect(provider.tokenRequests.length - asked).toBe(1);
  });
});

test("a developer logs in, gets managed hooks, shows in the fleet and logs out", async () => {
  const { home, repository, env } = makeHome();
  git(repository, "remote", "set-url", "origin", "git@git.example:Acme/Shop.git");
  const run = (...args) => throughline(args, { cwd: repository, env });
  const program = ["--program", process.execPath, join(home, "throughline.js")];
  await start(["ln", "-s", PROGRAM, program[2]], { cwd: home, env });
  await run(
    "install",
    "--managed",
    "--url",
    server.origin,
    "--output",
    join(home, "out"),
    "--project-from",
    "remote",
    ...program,
  );
  const { hooks } = JSON.parse(
    readFileSync(join(home, "out/claude-code/managed-settings.d/50-throughline.json"), "utf8"),
  );
  // Neither a key nor an address in the environment has a say.
  const elsewhere = { ...env, THROUGHLINE_KEY: server.adminKey, THROUGHLINE_URL: provider.issuer };
  const ask = async (command) => {
    const input = JSON.stringify(payload(repository, "Bash", { command }));
    return verdictOf(
      await start(["sh", "-c", hooks.PreToolUse[0].hooks[0].command], { cwd: repository, env: elsewhere, input }),
    );
  };
  expect(await ask("ls")).toMatchObject({ blocked: true, reason: expect.stringContaining(`login ${server.origin}`) });

  const login = await completeLogin(run("login", server.origin, "--machine", "lees-laptop"), developer("lee"));
  expect(login).toMatchObject({ code: 0, stdout: expect.stringContaining("Enrolled lees-laptop for lee@x.example") });
  const kept = join(home, ".throughline/hooks");
  expect(readdirSync(kept).filter((name) => name.endsWith(".json"))).toEqual(["enrolment.json"]);
  const { key, ...rest } = JSON.parse(readFileSync(join(kept, "enrolment.json"), "utf8"));
  expect(rest).toEqual({ url: server.url });

  expect([(await ask("ls")).blocked, (await ask("npm publish")).blocked]).toEqual([false, true]);
  const { nodes } = await server.gql(
    server.adminKey,
    '{ sessions(filter: { person: "lee@x.example" }) { nodes { project } } }',
  );
  expect(nodes).toEqual([{ project: "acme/shop" }]);
  const fleet = await cliFor(server)("fleet", "--person", "Lee@x.example");
  expect(fleet.stdout.trim().split("\n").slice(1)).toEqual([
    expect.stringMatching(/^lee@x.example +lees-laptop +claude-code +\d+\.\d+\.\d+ .*renews +50.0% of 2$/),
  ]);

  expect((await run("logout")).code).toBe(0);
  await expect(viewerOf(key)).rejects.toThrow("revoked");
});

test.skipIf(!hasOpenssl)(
  "login keeps its proxy and authority, and the enrolment's key takes no other route",
  async () => {
    const network = companyNetwork();
    const [url, proxy, other] = await Promise.all([network.front(server.url), network.proxy(), network.proxy()]);
    const { repository: cwd, env } = makeHome();
    const company = { ...env, HTTPS_PROXY: proxy.url, NODE_EXTRA_CA_CERTS: network.caFile };
    const login = await completeLogin(throughline(["login", url], { cwd, env: company }), developer("pat"));
    expect(login.code).toBe(0);

    proxy.seen.length = 0;
    const input = JSON.stringify(payload(cwd, "Bash", { command: "ls" }));
    const elsewhere = { cwd, env: { ...env, HTTPS_PROXY: other.url }, input };
    expect(verdictOf(await throughline(["hook", "claude-code", "--enrolled", url], elsewhere)).blocked).toBe(false);
    expect((await throughline(["exec", "--", "ls"], elsewhere)).code).toBe(0);
    expect([new Set(proxy.seen), other.seen]).toEqual([new Set([new URL(url).host]), []]);
  },
);

test("a key's last use costs no write until it is read or flushed", async () => {
  const key = await server.createKey({ subject: "busy", permissions: ["AUDIT"] });
  const { keyId } = await server.gql(key, "{ viewer { keyId } }");
  const stored = () => server.gate.db.selectFrom("key_uses").select("at").where("key_id", "=", keyId).execute();
  expect(await stored()).toEqual([]);
  const { nodes } = await server.gql(
    server.adminKey,
    '{ apiKeys(filter: { subject: "busy" }) { nodes { lastUsedAt } } }',
  );
  expect(await stored()).toEqual([{ at: nodes[0].lastUsedAt }]);
});

test("the tables still match the ledger", async () => {
  expect(await cliFor(server)("audit", "verify", "--live")).toMatchObject({ code: 0 });
});
