// One caller's load and another's call. `npm run bench:stalls` has the times.
import { once } from "node:events";
import { request } from "node:http";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { recall } from "../../src/gate/decide/rehearsal.ts";
import { Shares } from "../../src/gate/shares.ts";
import { PERMISSIONS } from "../../src/model/principal.ts";
import { advanceTrial, startTrial, stopTrial } from "../../src/policy-admin/trials.ts";
import { cliFor } from "../support/cli.ts";
import { scratchWith } from "../support/policy.ts";
import { newProject, READ } from "../support/project.ts";
import { documentFor, ROOT_FIELDS, variablesFor } from "../support/schema-walk.ts";
import { startTestServer } from "../support/server.ts";

const LIMITS = { answerBytes: 300_000, bytesPerCaller: 100_000, bytesInFlight: 250_000, readsPerCaller: 2 };

const policySettings = {
  marks: { sent: { actions: ["mail.send"] } },
  operations: { actions: { "mail.send": "allow" } },
};

let server: Awaited<ReturnType<typeof startTestServer>>;
let second: typeof server;
beforeAll(async () => {
  server = await startTestServer({ config: { limits: LIMITS, policySettings } });
  second = await startTestServer({ beside: server, config: { policySettings } });
});
afterAll(async () => {
  await second?.stop();
  await server?.stop();
});

const times = (count, make) => Array.from({ length: count }, (_, n) => make(n));
const shell = (command) => ({ action: "shell.exec", params: { command } });
const unknown = (n) => times(40, (m) => `program-${n}-${m} ${"a".repeat(100)}`).join("; ");
const write = (path, length) => ({ action: "fs.write", targets: [path], params: { content: "a ".repeat(length / 2) } });

test("a caller waits for its own share or for the whole, and what is larger runs alone", async () => {
  const shares = new Shares(10, 25);
  const running = new Map();
  const run = (name, amount) => shares.run(name[0], amount, () => new Promise((end) => running.set(name, end)));
  const end = async (name) => {
    running.get(name)();
    running.delete(name);
    for (const _ of [1, 2]) await new Promise(setImmediate);
  };
  for (const [name, amount] of Object.entries({ a1: 6, a2: 6, a3: 1, b1: 15, c1: 6 })) run(name, amount);
  expect([...running.keys()]).toEqual(["a1", "b1"]);
  await end("b1");
  expect([...running.keys()]).toEqual(["a1", "c1"]);
  await end("a1");
  expect([...running.keys()]).toEqual(["c1", "a2", "a3"]);
});

test("another agent's call is decided among the first of a costly batch", async () => {
  const [noisy, other] = [await newProject(server), await newProject(server)];
  const [{ id: sessionId, authorize }, session] = [await noisy.open(), await other.open()];
  // Once its session is cached, nothing but its share holds the batch back.
  await authorize({ operation: READ });
  const inputs = times(12, (n) => ({ sessionId, operation: shell(`cat ${times(300, (m) => `${n}-${m}`).join(" ")}`) }));
  const begun = vi.spyOn(await server.gate.views.current().policy(), "authorize");
  const query = "mutation ($inputs: [AuthorizeInput!]!) { authorizeMany(inputs: $inputs) { index outcome } }";
  const batch = server.gql(noisy.agentKey, query, { inputs });
  await vi.waitUntil(() => begun.mock.calls.length > 0, { interval: 1, timeout: 10_000 });
  expect(begun.mock.calls.length).toBeLessThan(6);
  begun.mockRestore();
  const { index } = await session.authorize({ operation: READ });
  expect((await batch).filter((each) => each.outcome === "ALLOW" && +each.index > +index).length).toBeGreaterThan(5);
});

test("a costly call is asked for and spent once, and is not evaluated under the lock", async () => {
  const { gate } = server;
  const project = await newProject(server);
  const session = await project.open();
  const operation = shell(times(60, (n) => `tool${n}`).join("; "));
  const policy = await gate.views.current().policy();
  const [authorize, commitInWave] = [policy.authorize, gate.ledger.commitInWave.bind(gate.ledger)];
  let [isLocked, evaluatedLocked] = [false, 0];
  const spies = [
    vi.spyOn(policy, "authorize").mockImplementation((input) => {
      if (isLocked) evaluatedLocked++;
      return authorize(input);
    }),
    vi.spyOn(gate.ledger, "commitInWave").mockImplementation((job, caller) =>
      commitInWave(async (wave) => {
        isLocked = true;
        return job(wave).finally(() => {
          isLocked = false;
        });
      }, caller),
    ),
  ];
  const { approval } = await session.authorize({ operation });
  expect(evaluatedLocked).toBe(0);
  for (const spy of spies) spy.mockRestore();
  await project.approve(approval.id);
  const raced = await Promise.all([server, second, server].map((on) => session.authorize({ operation }, on)));
  expect(raced.map(({ outcome }) => outcome).sort()).toEqual(["ALLOW", "REQUIRE_APPROVAL", "REQUIRE_APPROVAL"]);
});

test("a rehearsal does not count once a fact has changed, an approval has ended or it is old", () => {
  const input = { now: 1000, approvals: [{ status: "APPROVED", expiresAt: 2000 }] };
  const rehearsed = { input, verdict: {} };
  expect(recall(rehearsed, { ...input, now: 1999 })).toBe(rehearsed);
  expect(() => recall(rehearsed, { ...input, now: 2000 })).toThrow();
  expect(() => recall(rehearsed, { ...input, approvals: [{ status: "REVOKED", expiresAt: 2000 }] })).toThrow();
  expect(() => recall({ input: { now: 0 }, verdict: {} }, { now: 60_000 })).toThrow();
});

test.each(["a key", "no key"])("bodies that a caller with %s never ends hold up only its own", async (kind) => {
  const [noisy, other] = [await newProject(server), await newProject(server)];
  const session = await other.open();
  const headers = {
    "content-type": "application/json",
    ...(kind === "a key" && { authorization: `Bearer ${noisy.agentKey}` }),
  };
  const queued = vi.spyOn(server.gate.shares.bytes, "run").mockClear();
  const unended = times(5, () => {
    const sent = request(server.url, { method: "POST", headers: { ...headers, "content-length": 90_000 } });
    sent.on("error", () => {}).write("{");
    return sent;
  });
  await vi.waitUntil(() => queued.mock.calls.length === 5, { timeout: 10_000 });
  const own = request(server.url, { method: "POST", headers });
  const answered = once(own.end(JSON.stringify({ query: "{ __typename }" }).padEnd(90_000)), "response");
  await vi.waitUntil(() => queued.mock.calls.length === 6, { timeout: 10_000 });
  const others = session.authorize({ operation: write("/srv/shop/a", 90_000) });
  expect(await Promise.race([answered, others])).toMatchObject({ outcome: "ALLOW" });
  for (const sent of unended) sent.destroy();
  expect((await answered)[0].resume().statusCode).toBe(200);
});

test("a change that wakes many subscriptions is read for a few at a time", async () => {
  const project = await newProject(server);
  const session = await project.open();
  const { reads } = server.gate.shares;
  const run = reads.run.bind(reads);
  let [running, most] = [0, 0];
  const spy = vi.spyOn(reads, "run").mockImplementation((caller, amount, work) =>
    run(caller, amount, (hold) => {
      most = Math.max(most, ++running);
      return work(hold).finally(() => running--);
    }),
  );
  const headers = {
    "content-type": "application/json",
    accept: "text/event-stream",
    authorization: `Bearer ${project.agentKey}`,
  };
  const body = JSON.stringify({ query: "subscription { approvalsChanged { id votes { kind } } }" });
  const streams = await Promise.all(times(20, () => fetch(server.url, { method: "POST", headers, body })));
  const { approval } = await session.authorize();
  for (const stream of streams) {
    for await (const text of stream.body.pipeThrough(new TextDecoderStream())) if (text.includes(approval.id)) break;
  }
  spy.mockRestore();
  expect(most).toBe(LIMITS.readsPerCaller);
});

test("lists load, though their operations come to more than an answer may hold", async () => {
  const project = await newProject(server);
  const session = await project.open();
  const ask = (n, head) => session.authorize({ operation: { ...write(`/etc/${n}`, 80_000), snapshot: { head } } });
  await project.approve((await ask(0, "a")).approval.id);
  for (let n = 0; n < 5; n++) await ask(n, "b");
  const list = async (name, fields, first = 50) =>
    (
      await server.gql(
        server.adminKey,
        `{ ${name}(filter: { project: "${project.owner.project}" }, first: ${first}) { nodes { ${fields} } } }`,
      )
    ).nodes;
  const operation = "operation { summary { text omitted } }";
  expect((await list("approvals", `changedFields ${operation}`))[4]).toEqual({
    changedFields: ["snapshot"],
    operation: { summary: { text: "/etc/0", omitted: 0 } },
  });
  expect((await list("decisions", `codes ${operation}`))[0].codes).toContain("APPROVAL_REQUIRED");
  const [{ reasons }] = await list("decisions", `reasons { message } ${operation}`);
  expect(reasons).toContainEqual({ message: expect.stringContaining("/etc/4") });
  expect(await list("approvals", "reasons { code } operation { targets params erased }", 3)).toHaveLength(3);
  await expect(list("approvals", "operation { params }")).rejects.toThrow(/Ask for less/);

  const { id } = await session.authorize({ operation: shell(`echo ${"a".repeat(195)}`) });
  expect((await list("decisions", operation))[0].operation.summary).toEqual({
    text: `echo ${"a".repeat(155)}`,
    omitted: 40,
  });
  await server.gql(server.adminKey, `mutation { erase(input: { decision: "${id}", reason: "r" }) { count } }`);
  expect((await list("decisions", operation))[0].operation.summary).toBeNull();
});

test("so do findings, marks and a backtest's examples", async () => {
  const { open, owner, record } = await newProject(server);
  const text = "a ".repeat(30_000);
  for (let n = 0; n < 6; n++) {
    const session = await open({ thread: `thread-${n}` });
    await session.authorize({ operation: { action: "mail.send", targets: [`team-${n}`], params: { text } } });
    await record({ sessionId: "ses_unknown", evidence: { text } });
  }
  const { nodes } = await server.gql(
    server.adminKey,
    `{ invocations(filter: { project: "${owner.project}" }) { nodes { reasons { code } } } }`,
  );
  expect(nodes).toEqual(times(6, () => ({ reasons: [{ code: "SESSION_UNKNOWN" }] })));

  const cli = cliFor(server, { cwd: scratchWith({ "settings.yaml": "" }) });
  await cli("policy", "build");
  for (const command of ["marks list", "policy backtest . --examples 6"]) {
    const { stdout, stderr } = await cli(...command.split(" "), "--project", owner.project);
    expect(stdout.match(/mail\.send team-\d/g) ?? [], stdout + stderr).toHaveLength(6);
  }
});

test("a list of more reasons than an answer may hold is refused", async () => {
  const { open, owner } = await newProject(server);
  const session = await open();
  const [{ reasons }] = await Promise.all(times(60, (n) => session.authorize({ operation: shell(unknown(n)) })));
  expect(JSON.stringify(reasons).length * 60).toBeGreaterThan(LIMITS.answerBytes);
  const codes = `{ decisions(filter: { project: "${owner.project}" }, first: 60) { nodes { reasons { code } } } }`;
  await expect(server.gql(server.adminKey, codes)).rejects.toThrow(/bytes of content/);
});

/** A key that the second server has cached, and that the first has revoked since. */
async function revokedElsewhere(permissions) {
  const key = await server.createKey({ subject: "gone", permissions });
  const { keyId, caller } = await second.gql(key, "{ viewer { keyId caller } }");
  await server.gql(server.adminKey, `mutation { revokeApiKey(id: "${keyId}") { id } }`);
  return {
    key,
    credential: {
      keyId,
      caller,
      person: null,
      permissions,
      expiresAt: null,
      projects: null,
      agents: null,
      roles: null,
    },
  };
}

const OF_PEOPLE = PERMISSIONS.filter((each) => each !== "ACT");

test.each(ROOT_FIELDS.filter(({ kind }) => kind === "mutation").map((root) => [root.field.name, root]))(
  "%s refuses a key that another server has revoked",
  async (_, root) => {
    const { key } = await revokedElsewhere(
      /^(?:authorize|record|\w+Session)/.test(root.field.name) ? ["ACT"] : OF_PEOPLE,
    );
    const [variables] = variablesFor(root.field, { defaults: { ID: "0" }, ids: [] });
    await expect(second.gql(key, documentFor(root), variables)).rejects.toMatchObject({ code: "UNAUTHENTICATED" });
  },
);

test.each([
  ["/auth/link", () => ({})],
  ["/auth/sign-in", (key) => ({ key })],
])("%s refuses such a key too", async (path, bodyOf) => {
  const { key } = await revokedElsewhere(OF_PEOPLE);
  const headers = { "content-type": "application/json", authorization: `Bearer ${key}` };
  const { status } = await fetch(second.origin + path, { method: "POST", headers, body: JSON.stringify(bodyOf(key)) });
  expect(status).toBe(401);
});

test("a trial is not changed by a key that was revoked while its call was at work", async () => {
  const { gate } = second;
  const { credential } = await revokedElsewhere(OF_PEOPLE);
  const { keyId } = await server.gql(server.adminKey, "{ viewer { keyId } }");
  const start = (by) => startTrial(gate, by, "BACKTEST", gate.builtInPolicy.revision, { project: owner.project });
  const { owner, open } = await newProject(server);
  await (await open()).authorize({ operation: READ });
  const trial = await start({ ...credential, keyId });
  for (const change of [start, (by) => advanceTrial(gate, trial, by), (by) => stopTrial(gate, by, trial.id)]) {
    await expect(change(credential)).rejects.toMatchObject({ code: "UNAUTHENTICATED" });
  }
});
