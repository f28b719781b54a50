import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { newSecret, secretDigest } from "../../src/identity/api-keys.ts";
import { sealOf } from "../../src/identity/seal.ts";
import { cliFor } from "../support/cli.ts";
import { hasPostgres } from "../support/database.ts";
import { confirmEnrolment, postJson } from "../support/enrol.ts";
import { CLIENT_ID, logInAt, startOidcProvider } from "../support/oidc.ts";
import { newProject, PUSH, READ } from "../support/project.ts";
import { startTestServer } from "../support/server.ts";
import { erase, messages, verifyLive } from "./support.ts";

const accounts = {
  ana: { email: "ana@x.example", groups: ["developers"] },
};
let provider: any;
let server: any;
let auditor: string;

beforeAll(async () => {
  const scopes = { openid: ["sub"], email: ["email", "email_verified"], groups: ["groups"] };
  provider = await startOidcProvider({ accounts, scopes, idTokenSeconds: 3_600, redirectPaths: ["/sign-in/callback"] });
  const callers = [
    { when: { groups: "developers" }, permissions: ["APPROVE"], enrol: true },
    { when: { groups: "contractors" }, permissions: ["APPROVE"], projects: ["shop"], enrol: true },
  ];
  const signIn = { clientId: CLIENT_ID, scope: "openid email groups" };
  const issuers = [{ issuer: provider.issuer, audience: "api", personClaim: "email", callers, signIn }];
  server = await startTestServer({ config: { enrolmentSeconds: 100, issuers } });
  auditor = await server.createKey({ subject: "auditor", permissions: ["AUDIT"] });
});
afterAll(() => Promise.all([server?.stop(), provider?.stop()]));

const VIEWER = "{ viewer { keyId } }";
const inSeconds = (seconds) => new Date(server.gate.now() + seconds * 1000).toISOString();

async function revoke(secret, on = server) {
  const { keyId } = await on.gql(secret, VIEWER);
  return on.gql(server.adminKey, `mutation { revokeApiKey(id: "${keyId}") { id revokedAt } }`);
}

describe("who held which permissions", () => {
  const HOLDINGS = `query ($filter: HoldingFilter, $first: Int, $after: String) {
    holdings(filter: $filter, first: $first, after: $after) { pageInfo { hasNextPage endCursor }
      nodes { kind caller person givenBy from until end scopes { permissions projects } } } }`;
  const held = async (filter, key = auditor) => (await server.gql(key, HOLDINGS, { filter })).nodes;

  test("a sign-in and an enrolment are held until their person is removed, and a renewal's new reach shows", async () => {
    const { attempt, url } = await postJson(server.origin, "/auth/start", { issuer: provider.issuer });
    const answer = Object.fromEntries(new URL(await logInAt(url, "ana")).searchParams);
    await postJson(server.origin, "/auth/sign-in", { ...answer, attempt });
    const secret = newSecret();
    const request = { machine: "laptop", digest: secretDigest(secret).slice(7), seal: sealOf(secret) };
    await confirmEnrolment(server.origin, request, "ana");
    for (const groups of [["developers"], ["contractors"]]) {
      accounts.ana.groups = groups;
      server.advance(95);
      await server.gql(secret, VIEWER);
    }
    expect(await held({ person: "Ana@x.example" })).toMatchObject([{ end: null }, { end: null }]);
    await server.gql(server.adminKey, 'mutation { removePerson(person: "ana@x.example") { name } }');
    expect(await held({ person: "ana@x.example" })).toMatchObject([
      {
        kind: "ENROLMENT",
        givenBy: "ana@x.example",
        end: "REMOVED",
        scopes: [{ projects: null }, { projects: ["shop"] }],
      },
      {
        kind: "SIGN_IN",
        caller: `oidc:${provider.issuer}#ana`,
        end: "REMOVED",
        scopes: [{ permissions: ["APPROVE"] }],
      },
    ]);
    expect(await held({ person: "ana@x.example", project: "other", since: inSeconds(-50) })).toHaveLength(2);
    expect(messages(await verifyLive(server))).toBe("");
  });

  test("a key is held from its making to its end, within the reader's scope", async () => {
    const make = (subject, more) => server.createKey({ subject, permissions: ["APPROVE"], projects: ["p"], ...more });
    const [before, expiresAt] = [inSeconds(0), inSeconds(60)];
    server.advance(1);
    await make("wide", { projects: ["p", "q"] });
    await make("brief", { expiresAt });
    const { revokedAt } = await revoke(await make("gone"));
    const reader = await make("reader", { permissions: ["AUDIT"] });
    server.advance(100);

    const filter = { project: "p", permission: "APPROVE" };
    expect(await held(filter, reader)).toMatchObject([
      { kind: "KEY", caller: "key:gone", givenBy: "key:admin", until: revokedAt, end: "REVOKED" },
      { caller: "key:brief", until: expiresAt, end: "EXPIRED" },
    ]);
    const callers = async (more) => (await held({ ...filter, ...more })).map(({ caller }) => caller);
    expect(await callers({ since: inSeconds(-70) })).toEqual(["key:brief", "key:wide", "key:admin"]);

    expect(await callers({ until: before })).not.toContain("key:wide");
    const { pageInfo } = await server.gql(auditor, HOLDINGS, { filter, first: 1 });
    const next = await server.gql(auditor, HOLDINGS, { filter, first: 1, after: pageInfo.endCursor });
    expect(next).toMatchObject({ nodes: [{ caller: "key:brief" }], pageInfo: { hasNextPage: true } });

    const { stdout } = await cliFor(server, { key: auditor })("audit", "permissions", "--caller", "key:gone");
    expect(stdout).toMatch(/\nkey:gone +- +KEY +\S+ +\S+ REVOKED +key:admin +APPROVE; projects p\n$/);
  });
});

test("decisions are counted by caller, person and target", async () => {
  const project = await newProject(server, { person: "cy@x.example" });
  const session = await project.open();
  const push = { action: "shell.exec", params: { command: "git push origin release" } };
  for (const operation of [READ, PUSH, push]) await session.authorize({ operation });
  await erase(server, { decision: (await session.authorize({ operation: { action: "x", targets: ["hid"] } })).id });
  const stranger = await server.createKey({ subject: "stranger", permissions: ["ACT"] });
  const input = { sessionId: session.id, operation: { action: "fs.read", targets: ["a.txt"] } };
  await server.gql(stranger, "mutation ($input: AuthorizeInput!) { authorize(input: $input) { id } }", { input });

  const count = (by, key = auditor, filter = `project: "${project.owner.project}"`) =>
    server.gql(key, `{ decisionCounts(filter: { ${filter} }, by: [${by}]) { ${by.toLowerCase()} count } }`);
  expect(await count("CALLER PERSON")).toEqual([
    { caller: project.caller, person: "cy@x.example", count: 4 },
    { caller: "key:stranger", person: null, count: 1 },
  ]);
  const targets = await count("TARGET");
  expect(Object.fromEntries(targets.map(({ target, count }) => [target, count]))).toEqual({
    "origin/release": 2,
    "/srv/shop/README.md": 1,
    null: 2,
  });
  expect(await count("TARGET", stranger, "")).toEqual([{ target: null, count: 1 }]);
  const { stdout } = await cliFor(server, { key: auditor })("audit", "counts", "--by", "person,target");
  expect(stdout).toMatch(/cy@x.example +origin\/release +2\n/);
});

describe("calls with a key that has ended", () => {
  async function tryKey(secret, times = 1, on = server) {
    const calls = Array.from({ length: times }, () => on.gql(secret, VIEWER).catch(({ code }) => code));
    expect(new Set(await Promise.all(calls))).toEqual(new Set(["UNAUTHENTICATED"]));
    await on.gate.ledger.idle();
  }

  async function refusals(subject, key = auditor) {
    const query = `{ findings(kind: KEY_REFUSED, filter: { caller: "key:${subject}" }) { nodes { refusedKey { person revoked } } } }`;
    return (await server.gql(key, query)).nodes.map(({ refusedKey }) => refusedKey);
  }

  test("are findings for whoever may see the key, and an unknown key writes nothing", async () => {
    const input = { permissions: ["ACT"], projects: ["p"] };
    const expired = await server.createKey({ ...input, subject: "old", person: "di", expiresAt: inSeconds(10) });
    const own = await server.createKey({ subject: "of-p", permissions: ["AUDIT"], projects: ["p"] });
    const other = await server.createKey({ subject: "of-q", permissions: ["AUDIT"], projects: ["q"] });
    server.advance(11);
    const { size } = await server.gate.ledger.refresh();
    await tryKey(newSecret(), 3);
    await tryKey(expired, 20);
    expect((await server.gate.ledger.refresh()).size).toBe(size + 1);
    expect(await refusals("old", own)).toEqual([{ person: "di", revoked: false }]);
    expect(await refusals("old", other)).toEqual([]);
    const { stdout } = await cliFor(server, { key: own })("audit", "findings", "key-refused");
    expect(stdout).toMatch(/di +key:old had expired\n$/);
  });

  test("are recorded from a console session too", async () => {
    const key = await server.createKey({ subject: "browser", permissions: ["AUDIT"] });
    const init = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify({ key }) };
    const response = await fetch(`${server.origin}/auth/sign-in`, init);
    const headers = { cookie: response.headers.get("set-cookie"), "x-csrf-token": (await response.json()).csrfToken };
    await revoke(key);
    await expect(postJson(server.origin, "/graphql", { query: VIEWER }, headers)).rejects.toThrow("revoked");
    await server.gate.ledger.idle();
    expect(await refusals("browser")).toEqual([{ person: null, revoked: true }]);
  });

  test.skipIf(!hasPostgres)(
    "count once among servers, also where one learns of the revocation in its commit",
    async () => {
      const other = await startTestServer({ beside: server });
      onTestFinished(other.stop);
      const project = await newProject(server, { subject: "shared" });
      const session = await project.open();
      await session.authorize({ operation: READ }, other);
      await revoke(project.agentKey);
      await expect(session.authorize({ operation: READ }, other)).rejects.toThrow("revoked");
      await other.gate.ledger.idle();
      expect(await refusals("shared")).toHaveLength(1);
      await tryKey(project.agentKey);
      expect(await refusals("shared")).toHaveLength(1);
    },
  );

  test("make an entry an hour and then one a day, whatever a server remembers", async () => {
    const key = await server.createKey({ subject: "stolen", permissions: ["ACT"] });
    await revoke(key);
    for (let halfHours = 0; halfHours < 60; halfHours++) {
      server.gate.refusals.clear();
      await tryKey(key);
      if (halfHours === 3) expect(await refusals("stolen")).toHaveLength(2);
      server.advance(1_801);
    }
    expect(await refusals("stolen")).toHaveLength(24);
    server.advance(86_400);
    await tryKey(key);
    expect(await refusals("stolen")).toHaveLength(25);
    expect(messages(await verifyLive(server))).toBe("");
  });
});
