import { DefaultQueryExecutor, sql } from "kysely";
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { storedCounts } from "../../src/gate/decide/history.ts";
import { Reads } from "../../src/store/reads.ts";
import { hasPostgres } from "../support/database.ts";
import { codes, newProject, PUSH, READ } from "../support/project.ts";
import { startTestServer } from "../support/server.ts";

const FETCH = { action: "net.fetch", targets: ["https://example.com/ticket"] };
const SEND = { action: "mail.send", targets: ["someone@example.com"] };
const settings = {
  counters: { refunds: { actions: ["refund.create"], windowSeconds: 3600, sum: "/params/amount", maxPerProject: 100 } },
  marks: { untrusted: { actions: ["net.fetch"] } },
  operations: {
    rules: {
      ordinary: { effect: "allow", actions: ["refund.create", "net.fetch", "mail.send"] },
      injection: { effect: "ask", actions: ["mail.send", "net.fetch"], after: ["untrusted"] },
    },
  },
};

let server: Awaited<ReturnType<typeof startTestServer>>;
beforeAll(async () => {
  server = await startTestServer({ settings, config: { limits: { pendingPerCaller: 40 } } });
});
afterAll(() => server.stop());

/** Holds the ledger's lock until all the calls wait for it, in their order, so that they form one batch. */
async function inOneBatch(calls) {
  const { ledger } = server.gate;
  const release = await new Promise((taken) => ledger.commit(() => new Promise((done) => taken(done))));
  const answers = [];
  for (const call of calls) {
    answers.push(call().catch(({ code }) => ({ outcome: code })));
    await vi.waitFor(() => expect(ledger.queued).toBe(answers.length), { interval: 1, timeout: 20_000 });
  }
  release();
  return Promise.all(answers);
}

/** The text of each statement that is run from now on. */
function watchStatements() {
  const spy = vi.spyOn(DefaultQueryExecutor.prototype, "executeQuery");
  onTestFinished(() => spy.mockRestore());
  return (pattern) => spy.mock.calls.filter(([{ sql }]) => pattern.test(sql)).length;
}

async function tasks(count, input?) {
  const project = await newProject(server);
  const sessions = await Promise.all(
    Array.from({ length: count }, (_, n) => project.open({ task: `t${n}`, ...input })),
  );
  return { project, sessions };
}

const outcomes = (answers) => answers.map(({ outcome }) => outcome);
const refund = (amount) => ({ operation: { action: "refund.create", params: { amount } } });

// PGlite has one connection, so nothing can be loaded while its lock is held.
const onPostgres = test.skipIf(!hasPostgres);

onPostgres("tasks that ask, are approved and spend together take one write for each step", async () => {
  const { project, sessions } = await tasks(12);
  const count = watchStatements();
  const asked = await inOneBatch(sessions.map((session) => () => session.authorize({ idempotencyKey: "ask" })));
  await inOneBatch(asked.map((decision) => () => project.approve(decision.approval.id)));
  const spent = await inOneBatch(sessions.map((session) => () => session.authorize({ idempotencyKey: "run" })));

  expect(spent.map(({ outcome, approval }) => [outcome, approval.id])).toEqual(
    asked.map(({ approval }) => ["ALLOW", approval.id]),
  );
  expect(count(/insert into entries/)).toBe(3);
  expect(count(/same where expires_at/)).toBe(2);
});

onPostgres("calls of one task each see what the one before did", async () => {
  const { session } = await (await newProject(server)).approved({}, PUSH, { uses: 2 });
  const answers = await inOneBatch(Array(4).fill(() => session.authorize()));
  expect(outcomes(answers)).toEqual(["ALLOW", "ALLOW", "REQUIRE_APPROVAL", "REQUIRE_APPROVAL"]);
  expect(answers[3].approval.id).toBe(answers[2].approval.id);
});

onPostgres("tasks that share a budget never pass it", async () => {
  const { sessions } = await tasks(5);
  const answers = await inOneBatch(sessions.map((session) => () => session.authorize(refund(40))));
  expect(outcomes(answers)).toEqual(["ALLOW", "ALLOW", "DENY", "DENY", "DENY"]);
});

onPostgres("a count reads its window alone, though one key has the whole table", async () => {
  const db = await server.gate.db.startTransaction().execute();
  onTestFinished(() => db.rollback().execute());
  const now = Date.now();
  await sql`insert into tallies (index, counter, at, outcome, task_key, principal_key, project_key, value_key)
    select -n, 'c', to_timestamp(${now / 1000}::float8 - n * 60), 'ALLOW', 'k', 'k', 'k', 'k'
    from generate_series(1, 5000) n order by md5(n::text)`.execute(db);
  await sql`analyze tallies`.execute(db);
  const rowsRead = async () =>
    (await sql`select pg_stat_get_xact_tuples_returned('tallies'::regclass) as n`.execute(db)).rows[0].n;
  const before = await rowsRead();
  for (const scope of ["task", "principal", "project", "value"]) {
    expect(await storedCounts(new Reads(db), now)(scope, "k", 630)).toMatchObject({ allowed: 10 });
  }
  expect((await rowsRead()) - before).toBeLessThan(100);
});

onPostgres("tasks of one caller never pass the limit of its inbox", async () => {
  const { sessions } = await tasks(21);
  const ask = (snapshot) => sessions.map((session) => () => session.authorize({ operation: { ...PUSH, snapshot } }));
  await inOneBatch(ask(1));
  expect(outcomes(await inOneBatch(ask(2)))).toEqual([
    ...Array(19).fill("REQUIRE_APPROVAL"),
    "RATE_LIMITED",
    "RATE_LIMITED",
  ]);
});

onPostgres("one person's always to two tasks gives one grant", async () => {
  const { project, sessions } = await tasks(2);
  const operation = { action: "shell.exec", params: { command: "frob status", cwd: "/srv/shop" } };
  const asked = await Promise.all(sessions.map((session) => session.authorize({ operation })));
  const answers = await inOneBatch(asked.map((each) => () => project.approve(each.approval.id, { always: true })));
  expect(answers).toMatchObject([{ status: "APPROVED" }, { status: "APPROVED" }]);
  expect((await server.gql(project.approverKey, "{ standingGrants { nodes { id } } }")).nodes).toHaveLength(1);
});

onPostgres("a mark that one task sets holds for the next call of its conversation", async () => {
  const [one, two, three] = (await tasks(3, { conversation: "shared" })).sessions;
  const answers = await inOneBatch([
    () => one.authorize({ operation: FETCH }),
    () => two.authorize({ operation: FETCH }),
    () => three.authorize({ operation: SEND }),
  ]);
  expect(outcomes(answers)).toEqual(["ALLOW", "REQUIRE_APPROVAL", "REQUIRE_APPROVAL"]);
});

onPostgres("a session that closes in a batch is closed for the calls after it, and for no other's", async () => {
  const [closing, other] = (await tasks(2)).sessions;
  const [, late, unrelated] = await inOneBatch([
    () => closing.close(),
    () => closing.authorize({ operation: READ }),
    () => other.authorize({ operation: READ }),
  ]);
  expect([codes(late), unrelated.outcome]).toEqual([["SESSION_CLOSED"], "ALLOW"]);
  // Only the first was judged again.
  expect(Number(unrelated.index)).toBeLessThan(Number(late.index));
});

onPostgres("a run that is reported twice in one batch is recorded once", async () => {
  const [session] = (await tasks(1)).sessions;
  const { receipt } = await session.authorize({ operation: READ });
  const [first, second] = await inOneBatch(
    Array(2).fill(() => session.record({ receiptId: receipt.id, idempotencyKey: "once" })),
  );
  expect(first).toMatchObject({ binding: "VERIFIED", receipt: { id: receipt.id } });
  expect(second.id).toBe(first.id);
});

test("a read and the report of its run read nothing from the database", async () => {
  const { project, sessions } = await tasks(1);
  const [{ id: sessionId, agent, authorize }] = sessions;
  const call = async () => {
    const { id: receiptId } = (await authorize({ operation: READ })).receipt;
    const input = {
      project: project.owner.project,
      agent,
      name: "tool",
      sessionId,
      receiptId,
      idempotencyKey: receiptId,
    };
    const query = "mutation ($input: RecordInvocationInput!) { recordInvocation(input: $input) { id } }";
    await server.gql(project.agentKey, query, { input });
  };
  await call();
  const count = watchStatements();
  await call();
  expect([count(/insert into entries/), count(/for update|from "(decisions|api_keys)"/)]).toEqual([2, 0]);
});

onPostgres("another server forgets only the session that closed, unless it has missed too many changes", async () => {
  const second = await startTestServer({ beside: server, settings });
  onTestFinished(second.stop);
  const { sessions } = await tasks(40);
  const [kept, first, missed, ...rest] = sessions;
  const read = (session) => session.authorize({ operation: READ }, second);
  for (const session of [kept, first, missed]) await read(session);

  await first.close();
  expect(codes(await read(first))).toEqual(["SESSION_CLOSED"]);
  const count = watchStatements();
  await read(kept);
  expect(count(/from "(sessions|api_keys|freezes)"/)).toBe(0);

  // The second server hears of nothing in between, as when it is cut off for a while.
  const refresh = vi.spyOn(second.gate.ledger, "refresh").mockResolvedValue(second.gate.ledger.head);
  for (const session of [missed, ...rest]) await session.close();
  refresh.mockRestore();
  expect(codes(await read(missed))).toEqual(["SESSION_CLOSED"]);
});

onPostgres("a server that thinks itself alone does not answer from what another has changed since", async () => {
  const second = await startTestServer({ beside: server, settings });
  onTestFinished(second.stop);
  const project = await newProject(server);
  const { session, approvalId } = await project.approved();
  // The other server spends the approval after this one has read it, and before this one writes.
  const policy = await server.gate.views.current().policy();
  const judge = policy.authorize;
  let overtaking: Promise<unknown> | undefined;
  const spy = vi.spyOn(policy, "authorize").mockImplementation(async (input) => {
    if (input.approvals) overtaking ??= session.authorize({ approvalId }, second);
    await overtaking;
    return judge(input);
  });
  onTestFinished(() => spy.mockRestore());
  expect(codes(await session.authorize({ approvalId }))).toEqual(["APPROVAL_ALREADY_CONSUMED"]);
  expect(await overtaking).toMatchObject({ outcome: "ALLOW" });
});

onPostgres("a key that spends in a batch is not taken by another operation in the same batch", async () => {
  const { session } = await (await newProject(server)).approved();
  const answers = await inOneBatch(
    [PUSH, READ].map((operation) => () => session.authorize({ operation, idempotencyKey: "k" })),
  );
  expect(outcomes(answers)).toEqual(["ALLOW", "CONFLICT"]);
});
