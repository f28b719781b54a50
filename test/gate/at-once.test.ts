import { afterAll, beforeAll, expect, test } from "vitest";
import { hasPostgres } from "../support/database.ts";
import { codes, newProject, PUSH, READ } from "../support/project.ts";
import { startTestServer } from "../support/server.ts";

// The calls of each test are spread over two servers. PGlite has room for only one.
let servers: Awaited<ReturnType<typeof startTestServer>>[] = [];
beforeAll(async () => {
  const first = await startTestServer();
  servers = [first, hasPostgres ? await startTestServer({ beside: first }) : first];
});
afterAll(async () => {
  for (const server of servers.toReversed()) await server.stop();
});

const together = (call) => Promise.all(Array.from({ length: 12 }, (_, n) => call(servers[n % 2], n)));
const distinct = (values) => new Set(values).size;

test("asking at the same moment makes one request", async () => {
  const session = await (await newProject(servers[0])).open();
  const decisions = await together((server) => session.authorize({}, server));
  expect(distinct(decisions.map(({ approval }) => approval.id))).toBe(1);
});

test("a grant is spent no more often than it was granted", async () => {
  const { session, approvalId } = await (await newProject(servers[0])).approved({}, PUSH, { uses: 3 });
  const decisions = await together((server) => session.authorize({ approvalId }, server));
  expect(decisions.filter(({ outcome }) => outcome === "ALLOW")).toHaveLength(3);
});

test("retries that overtake each other get one receipt", async () => {
  const project = await newProject(servers[0]);
  const { session, approvalId } = await project.approved({}, PUSH, { uses: 3 });
  const decisions = await together((server) => session.authorize({ idempotencyKey: "k" }, server));
  expect(distinct(decisions.map(({ receipt }) => receipt.id))).toBe(1);
  expect(decisions.filter(({ replayed }) => !replayed)).toHaveLength(1);
  expect(await project.read(approvalId, "usesSpent")).toEqual({ usesSpent: 1 });
});

test("of rival requests that are approved together, one is granted", async () => {
  const project = await newProject(servers[0]);
  const session = await project.open();
  const asked = await together((server, n) => session.authorize({ operation: { ...PUSH, snapshot: n } }, server));
  const approve = (server, n) =>
    server
      .gql(project.approverKey, `mutation { approve(input: { id: "${asked[n].approval.id}" }) { status } }`)
      .catch(({ code }) => ({ status: code }));
  const answers = (await together(approve)).map(({ status }) => status);
  expect(answers.sort()).toEqual(["APPROVED", ...Array(11).fill("CONFLICT")]);
});

test("one key opens one session and records one invocation, and refuses other input", async () => {
  const project = await newProject(servers[0]);
  const sessions = await together(() => project.open({ idempotencyKey: "k" }));
  const records = await together(() => sessions[0].record({ idempotencyKey: "k" }));
  expect([sessions, records].map((all) => distinct(all.map(({ id }) => id)))).toEqual([1, 1]);
  await expect(project.open({ idempotencyKey: "k", task: "other" })).rejects.toMatchObject({ code: "CONFLICT" });
  await expect(sessions[0].record({ idempotencyKey: "k", name: "other" })).rejects.toMatchObject({ code: "CONFLICT" });
});

test("the other server knows of a freeze, a close and a revoked key at its very next call", async () => {
  const [here, there] = servers;
  const project = await newProject(here);
  const session = await project.open();
  const read = async () => codes(await session.authorize({ operation: READ }, there));
  const asAdmin = (call) => here.gql(here.adminKey, `mutation { ${call} { id } }`);
  expect(await read()).toEqual(["OPERATION_ALLOWED"]);
  const freeze = await asAdmin(`freeze(input: { project: "${project.owner.project}", reason: "drill" })`);
  expect(await read()).toEqual(["FROZEN"]);
  await asAdmin(`liftFreeze(id: "${freeze.id}")`);
  expect(await read()).toEqual(["OPERATION_ALLOWED"]);
  await session.close();
  expect(await read()).toEqual(["SESSION_CLOSED"]);
  await asAdmin(`revokeApiKey(id: "${(await here.gql(project.agentKey, "{ viewer { keyId } }")).keyId}")`);
  await expect(read()).rejects.toMatchObject({ code: "UNAUTHENTICATED" });
});
