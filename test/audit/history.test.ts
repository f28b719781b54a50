import pg from "pg";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { isFullyMarked } from "../../src/audit/search/marks.ts";
import { shortRevision } from "../../src/policy/runtime/policy.ts";
import { newProject, READ } from "../support/project.ts";
import { startTestServer } from "../support/server.ts";
import { busyTask, fillSpan } from "./support.ts";

const FILTERS = { decisions: "Decision", approvals: "Approval", sessions: "Session", invocations: "Invocation" };

let server: any;
const tasks = {};

const page = (list, filter, { key = server.adminKey, ...rest } = {}) =>
  server.gql(
    key,
    `query ($filter: ${FILTERS[list]}Filter, $first: Int, $after: String) {
      ${list}(filter: $filter, first: $first, after: $after) { nodes { id } pageInfo { hasNextPage endCursor } } }`,
    { filter, ...rest },
  );
const ids = async (...args) => (await page(...args)).nodes.map(({ id }) => id).reverse();
const idsOf = (...records) => records.map(({ id }) => id);

beforeAll(async () => {
  server = await startTestServer();
  tasks.marked = await busyTask(server);
  await fillSpan(server);
  server.advance(86_400);
  tasks.recent = await busyTask(server);
});
afterAll(() => server.stop());

describe.each(["marked", "recent"])("among %s entries", (age) => {
  const within = (list, filter) => ids(list, { project: tasks[age].owner.project, ...filter });

  test("decisions are found by each filter", async () => {
    const { read, asked, spent, again, unreported, refused, denied, withdrawn, second, caller, owner } = tasks[age];
    const all = [read, asked, spent, again, unreported, refused, denied, withdrawn];
    const cases = [
      [{ ...owner, caller, provider: "anthropic", policyRevision: read.policyRevision }, all],
      [{ policyRevision: shortRevision(read.policyRevision) }, all],
      [{ policyRevision: "0123456789ab" }, []],
      [{ account: "account-a" }, [read, asked, spent]],
      [{ session: second.id, outcome: "ALLOW" }, [unreported]],
      [{ action: "deploy.run" }, [refused, denied]],
      [{ target: READ.targets[0] }, [read]],
      [{ code: "APPROVAL_REJECTED" }, [denied]],
      [{ approval: asked.approval.id }, [asked, spent]],
      [{ approver: caller.replace("host", "approver") }, [spent, unreported]],
      [{ continuity: { principal: "BROKEN" }, target: "origin/release" }, [again]],
      ...["agent", "role", "task", "thread", "caller", "provider", "target", "approver", "policyRevision"].map(
        (field) => [{ [field]: "other" }, []],
      ),
    ];
    for (const [filter, expected] of cases)
      expect(await within("decisions", filter), JSON.stringify(filter)).toEqual(idsOf(...expected));
  });

  test("approvals, sessions and invocations are found by each filter", async () => {
    const t = tasks[age];
    const approver = t.caller.replace("host", "approver");
    const cases = [
      ["approvals", { approver }, [t.asked.approval, t.again.approval, t.withdrawn.approval]],
      ["approvals", { approver, target: "origin/main", status: "REVOKED" }, [t.withdrawn.approval]],
      ["approvals", { target: "production", action: "deploy.run" }, [t.refused.approval]],
      [
        "approvals",
        { account: "account-a", code: "APPROVAL_REQUIRED", policyRevision: shortRevision(t.read.policyRevision) },
        [t.asked.approval],
      ],
      ["approvals", { status: "CONSUMED", continuity: { principal: "BROKEN" } }, [t.again.approval]],
      ["sessions", { account: "account-b", conversation: "thread-1" }, [t.second]],
      ["invocations", { action: "git.push" }, [t.ran, t.reused]],
      ["invocations", { approver, target: "origin/release", continuity: { authority: "HOLDS" } }, [t.ran, t.reused]],
      ["invocations", { target: READ.targets[0] }, [t.other]],
      ["invocations", { target: READ.targets[0], approver }, []],
      ["invocations", { continuity: { authority: "NOT_APPLICABLE" } }, [t.other]],
      ["invocations", { receipt: t.read.receipt.id }, [t.other]],
      [
        "invocations",
        {
          result: "SUCCEEDED",
          name: "tool",
          session: t.first.id,
          policyRevision: shortRevision(t.read.policyRevision),
        },
        [t.ran],
      ],
      ["invocations", { code: "SESSION_UNKNOWN", binding: "INVALID_CLAIM" }, [t.falseClaim]],
    ];
    for (const [list, filter, expected] of cases)
      expect(await within(list, filter), JSON.stringify(filter)).toEqual(idsOf(...expected));
  });

  test("each finding names its record and no other", async () => {
    const t = tasks[age];
    const filter = { project: t.owner.project };
    const found = async (kind) => {
      const query = `query ($kind: AuditFindingKind!, $filter: AuditFindingFilter) { findings(kind: $kind, filter: $filter) {
        nodes { invocation { id } decision { id } previousSession { id } session { id } } } }`;
      const { nodes } = await server.gql(server.adminKey, query, { kind, filter });
      return nodes.map((node) => Object.values(node).flatMap((record) => record?.id ?? []));
    };
    expect(await found("ACCOUNT_CHANGED")).toEqual([idsOf(t.first, t.second)]);
    expect(await found("INVALID_CLAIM")).toEqual([idsOf(t.falseClaim)]);
    expect(await found("SYSTEM_ACTION")).toEqual([idsOf(t.system)]);
    expect(await found("NO_RECEIPT")).toEqual([idsOf(t.unhooked, t.first)]);
    expect(await found("OPERATION_MISMATCH")).toEqual([idsOf(t.other, t.read, t.first)]);
    expect(await found("RECEIPT_REUSED")).toEqual([idsOf(t.reused, t.spent, t.first)]);
    expect(await found("NO_RESULT")).toEqual([idsOf(t.unreported, t.second)]);
    const counts = await server.gql(
      server.adminKey,
      "query ($filter: AuditFindingFilter) { findingCounts(filter: $filter) { count } }",
      { filter },
    );
    expect(counts).toEqual([...Array(7).fill({ count: 1 }), { count: 0 }]);
  });

  test("the timeline is whole and in order, however it is paged", async () => {
    const { owner, first } = tasks[age];
    const events = [];
    for (let after = null, more = true; more; ) {
      const { nodes, pageInfo } = await server.gql(
        server.adminKey,
        `query ($project: String!, $after: String) { timeline(project: $project, task: "task-1", first: 4, after: $after) {
          nodes { kind comment vote { kind } accountChangedFrom { id } } pageInfo { hasNextPage endCursor } } }`,
        { project: owner.project, after },
      );
      events.push(
        ...nodes.map(({ kind, vote, comment, accountChangedFrom }) =>
          [vote?.kind ?? kind, comment, accountChangedFrom?.id].filter(Boolean).join(" "),
        ),
      );
      [after, more] = [pageInfo.endCursor, pageInfo.hasNextPage];
    }
    expect(events).toEqual([
      ...["SESSION_OPENED", "DECIDED", "REQUESTED", "APPROVE looks right", "DECIDED", "REPLAYED"],
      ...Array(6).fill("INVOKED"),
      ...["SESSION_CLOSED", `SESSION_OPENED ${first.id}`, "REQUESTED", "APPROVE", "DECIDED"],
      ...["REQUESTED", "REJECT not on a Friday", "DECIDED", "REQUESTED", "APPROVE", "REVOKE", "REWORKED again"],
    ]);
  });

  test("a limited auditor sees nothing of another project, on any path", async () => {
    const [own, foreign] = [tasks[age], tasks[age === "marked" ? "recent" : "marked"]];
    const key = await server.createKey({
      subject: "auditor",
      permissions: ["AUDIT"],
      projects: [own.owner.project, "empty"],
    });
    for (const list of Object.keys(FILTERS)) {
      expect(await ids(list, {}, { key })).toEqual(await within(list));
      expect(await ids(list, {}, { key: own.agentKey })).toEqual(await within(list));
      expect(await ids(list, { project: foreign.owner.project }, { key })).toEqual([]);
    }
    const ask = (query) => server.gql(key, query);
    expect(await ask("{ decisionCounts(by: []) { count } }")).toEqual([{ count: 8 }]);
    expect(await ask("{ findingCounts { count } }")).toEqual([...Array(7).fill({ count: 1 }), { count: 0 }]);
    expect(await ask(`{ timeline(project: "${foreign.owner.project}", task: "task-1") { nodes { kind } } }`)).toEqual({
      nodes: [],
    });
    expect(await ask(`{ invocation(id: "${foreign.ran.id}") { id } }`)).toBeNull();
    expect(await ask(`{ invocation(id: "${own.ran.id}") { id } }`)).toEqual({ id: own.ran.id });
    await expect(ask('{ ledger { inclusionProof(index: "0") { body } } }')).rejects.toMatchObject({
      code: "FORBIDDEN",
    });
    const none = await server.createKey({ subject: "nobody", permissions: ["AUDIT"], projects: [] });
    expect(await ids("decisions", {}, { key: none })).toEqual([]);
  });
});

test("the first span is marked, so that the cases above went through the marks", async () => {
  expect(await isFullyMarked(server.gate.db, 0)).toBe(true);
});

test("decisions are counted by time, outcome, reason and action", async () => {
  const counts = (args) =>
    server.gql(server.adminKey, `{ decisionCounts(${args}) { start outcome code action count } }`);
  const plain = async (args) => (await counts(args)).map((row) => Object.values(row).filter(Boolean).join(" "));
  expect(await plain("by: [OUTCOME]")).toEqual(["REQUIRE_APPROVAL 8", "ALLOW 6", "DENY 2"]);
  expect(await plain("by: [REASON, ACTION], filter: { outcome: DENY }")).toEqual(["APPROVAL_REJECTED deploy.run 2"]);
  const days = await counts('by: [DAY], timeZone: "Asia/Kolkata", filter: { action: "fs.read" }');
  expect(days.map(({ start, count }) => [start.slice(11), count])).toEqual(Array(2).fill(["18:30:00.000Z", 1]));
  expect((await counts('by: [HOUR], filter: { action: "fs.read" }')).map(({ start }) => start.slice(14))).toEqual(
    Array(2).fill("00:00.000Z"),
  );
  for (const zone of ["Mars/Olympus", "+02:00"]) {
    await expect(counts(`by: [DAY], timeZone: "${zone}"`)).rejects.toMatchObject({ code: "BAD_USER_INPUT" });
  }
});

test("a period holds even when a server's clock is behind", async () => {
  const noon = new Date(Date.now() + 43_200_000).toISOString();
  // The gate's clock never goes back, but a ledger from 0.1.0 may hold such entries.
  const behind = vi.spyOn(server.gate.ledger.clock, "now").mockImplementation(Date.now);
  const late = await (await (await newProject(server)).open()).authorize({ operation: READ });
  behind.mockRestore();
  await fillSpan(server);
  expect(await ids("decisions", { action: "fs.read", until: noon })).toEqual(idsOf(tasks.marked.read, late));
  expect(await ids("decisions", { action: "fs.read", since: noon })).toEqual(idsOf(tasks.recent.read));
});

test("a spend stops being a finding once its result arrives", async () => {
  const { second, unreported, owner } = tasks.marked;
  await second.record({ receiptId: unreported.receipt.id });
  const query = `{ findings(kind: NO_RESULT, filter: { project: "${owner.project}" }) { nodes { index } } }`;
  expect(await server.gql(server.adminKey, query)).toEqual({ nodes: [] });
});

test("cursors neither skip nor repeat while others write and spans get marked", async () => {
  const project = await newProject(server);
  const session = await project.open();
  const write = (count) => Promise.all(Array.from({ length: count }, () => session.authorize({ operation: READ })));
  const before = await write(12);
  await fillSpan(server);
  before.push(...(await write(12)));
  const seen = [];
  let writing = null;
  for (let after = null, more = true; more; ) {
    const { nodes, pageInfo } = await page("decisions", { project: project.owner.project }, { first: 5, after });
    seen.push(...idsOf(...nodes));
    [after, more] = [pageInfo.endCursor, pageInfo.hasNextPage];
    writing ??= write(20).then(() => fillSpan(server));
  }
  await writing;
  expect(seen).toEqual(idsOf(...before.sort((a, b) => b.index - a.index)));
});

test("nested fields take as many statements for a long page as for a short one", async () => {
  const project = await newProject(server);
  for (let task = 0; task < 12; task++) {
    const { session } = await project.approved({ task: `task-${task}` });
    await session.record({ receiptId: (await session.authorize()).receipt.id });
  }
  const statements = vi.spyOn(pg.Client.prototype, "query");
  onTestFinished(() => statements.mockRestore());
  async function statementsFor(first) {
    statements.mockClear();
    const { nodes } = await server.gql(
      server.adminKey,
      `{ decisions(filter: { project: "${project.owner.project}", outcome: ALLOW }, first: ${first}) { nodes {
        operation { targets } session { task } erasure { at } proof { hashes } integrity { intact } invocations { result }
        receipt { approval { votes { caller comment } requestedIn { id } } } } } }`,
    );
    expect(nodes).toHaveLength(first);
    return statements.mock.calls.length;
  }
  // The least of a few, since the server also has statements of its own to run.
  const least = async (first) =>
    Math.min(await statementsFor(first), await statementsFor(first), await statementsFor(first));
  const short = await least(2);
  expect(short).toBeGreaterThan(0);
  expect(await least(12)).toBeLessThan(short + 10);
});
