import { afterAll, beforeAll, expect, test } from "vitest";
import { MAX_STRETCH_ENTRIES } from "../../src/audit/stretch.ts";
import { ACCOUNT_A, ACCOUNT_B, newProject } from "../support/project.ts";
import { startTestServer } from "../support/server.ts";
import { alterer, behindTheGuards, DEPLOY, fillSpan } from "./support.ts";

const TABLES = [
  "decisions",
  "sessions",
  "approvals",
  "votes",
  "spends",
  "invocations",
  "standing_grants",
  "mentions",
  "marks",
];

let altered: Awaited<ReturnType<typeof alterer>>;
let server: Awaited<ReturnType<typeof startTestServer>>;
let project: any;
let made: any;

const admin = (query, variables?) => server.gql(server.adminKey, query, variables);

beforeAll(async () => {
  server = await startTestServer({ settings: { marks: { pushed: { actions: ["git.push"] } } } });
  project = await newProject(server);
  const parent = await project.open();
  const { session, approvalId } = await project.approved({ parent: parent.id });
  const spent = await session.authorize();
  const run = await session.record({ receiptId: spent.receipt.id, result: "FAILED" });
  const grant = await server.gql(
    project.approverKey,
    "mutation ($input: CreateStandingGrantInput!) { createStandingGrant(input: $input) { id } }",
    { input: { sessionId: session.id, ...DEPLOY, validForSeconds: 600 } },
  );
  const granted = await session.authorize({ operation: DEPLOY });
  await project.rework();
  made = { parent, session, approvalId, spent, run, grant, granted };
  altered = await alterer(server, TABLES);
});
afterAll(() => server.stop());

/** A copy of a table's one row, with these columns changed. */
const copied = (table, changes) =>
  `create temp table copy on commit drop as table ${table}; update copy set ${changes}; insert into ${table} table copy`;

const problemsOf = async (field, id) =>
  (await admin(`{ ${field}(id: "${id}") { integrity { problems } } }`)).integrity.problems.join("\n");

const STRETCH = `query ($after: String, $since: DateTime, $until: DateTime) {
  checkedStretches(after: $after, since: $since, until: $until) { nodes { entries wrong problems } pageInfo { hasNextPage endCursor } } }`;

test("a decision's integrity covers every row that is shown with it", async () => {
  const { parent, session, spent, granted, approvalId } = made;
  for (const { id } of [spent, granted]) expect(await problemsOf("decision", id)).toBe("");
  const cases = [
    ["update votes set person = 'scapegoat'", spent, /person is "scapegoat"/],
    [copied("votes", `index = ${granted.index}, caller = 'key:ghost'`), spent, /did not make a row of votes/],
    [copied("votes", "index = 99999"), spent, /Entry 99999 is missing/],
    ["delete from votes", spent, /lacks a row of votes/],
    ["update spends set operation = 'other'", spent, /operation is "other"/],
    ["update approvals set uses_granted = 9", spent, /uses_granted is 9/],
    ["update invocations set result = 'SUCCEEDED'", spent, /result is "SUCCEEDED"/],
    ["update invocations set claimed_receipt_id = null, receipt_id = null", spent, /receipt_id is null/],
    [copied("invocations", `index = ${granted.index}, id = 'inv_forged'`), spent, /did not make the row inv_forged/],
    ["delete from invocations", spent, /lacks the row inv_/],
    [`update sessions set closed_at = now() where id = '${session.id}'`, spent, /closed_at is/],
    [`update sessions set agent = 'other' where id = '${parent.id}'`, spent, /agent is "other"/],
    [`delete from sessions where id = '${session.id}'`, spent, /lacks the row ses_/],
    [`update standing_grants set grantor = '{"caller":"key:ghost"}'`, granted, /grantor is/],
    ["update standing_grants set remembered = 'APPROVER'", granted, /remembered is "APPROVER"/],
    ["update standing_grants set revoked_at = null", granted, /revoked_at is null/],
    ["update marks set cleared_at = now()", granted, /cleared_at is/],
    ["delete from marks", granted, /lacks the row \S+ of marks/],
    ["delete from standing_grants", granted, /lacks the row grt_/],
  ];
  for (const [statement, { id }, expected] of cases)
    expect(await altered(statement, () => problemsOf("decision", id)), statement).toMatch(expected);
  const ofRequest = await altered("update invocations set result = 'SUCCEEDED'", () =>
    problemsOf("approval", approvalId),
  );
  expect(ofRequest).toMatch(/result is "SUCCEEDED"/);
});

test("a stretch finds a decision's row that was altered, deleted or added, and tells an outsider only where", async () => {
  const { spent, run } = made;
  const outsider = await server.createKey({ subject: "outsider", permissions: ["AUDIT"], projects: ["elsewhere"] });
  const check = async (key = server.adminKey) => (await server.gql(key, STRETCH)).nodes;
  expect(await check()).toEqual([{ entries: server.gate.ledger.head.size, wrong: 0, problems: [] }]);
  const only = `where id = '${spent.id}'`;
  const cases = [
    [`update decisions set outcome = 'DENY' ${only}`, /outcome is "DENY" where the ledger says "ALLOW"/],
    [`delete from decisions ${only}`, new RegExp(`lacks the row ${spent.id}`)],
    [
      copied("decisions", `id = 'dec_forged', index = ${run.index} ${only}; delete from copy where id <> 'dec_forged'`),
      /did not make the row dec_forged/,
    ],
  ];
  for (const [statement, expected] of cases) {
    const [own, others] = await altered(statement, async () => [await check(), await check(outsider)]);
    expect(own, statement).toMatchObject([{ wrong: 1, problems: [expect.stringMatching(expected)] }]);
    expect(others[0].problems, statement).toEqual([
      expect.stringMatching(/^The tables do not agree with entry \d+\.$/),
    ]);
  }
});

test("a request's integrity covers the one that it corrects", async () => {
  const other = await newProject(server);
  const session = await other.open();
  const first = (await session.authorize()).approval;
  await other.reject(first.id);
  const { id } = (await session.authorize({ operation: { action: "git.push", targets: ["origin/fix"] } })).approval;
  expect(await problemsOf("approval", id)).toBe("");
  const statement = `update votes set kind = 'REVOKE' where approval_id = '${first.id}'`;
  await behindTheGuards(server, statement);
  expect(await problemsOf("approval", id)).toMatch(/kind is "REVOKE"/);
  await behindTheGuards(server, statement.replace("REVOKE", "REJECT"));
});

test("a resume on another account is a finding in a new conversation too, and stretches cover a long ledger", async () => {
  const other = await newProject(server);
  const first = await other.open({ account: ACCOUNT_A, conversation: "one" });
  await other.open({ account: ACCOUNT_A, conversation: "two", resumes: first.id });
  const switched = await other.open({ account: ACCOUNT_B, conversation: "three", resumes: first.id });
  const found = async () =>
    (await admin("{ findings(kind: ACCOUNT_CHANGED) { nodes { session { id } previousSession { id } } } }")).nodes;
  const expected = [{ session: { id: switched.id }, previousSession: { id: first.id } }];
  expect(await found()).toEqual(expected);
  await fillSpan(server);
  expect(await found()).toEqual(expected);

  const sizes = [];
  for (let page = { hasNextPage: true, endCursor: null }; page.hasNextPage; ) {
    const { nodes, pageInfo } = await admin(STRETCH, { after: page.endCursor });
    expect(nodes[0].wrong).toBe(0);
    sizes.push(nodes[0].entries);
    page = pageInfo;
  }
  expect(sizes).toEqual([
    MAX_STRETCH_ENTRIES,
    MAX_STRETCH_ENTRIES,
    server.gate.ledger.head.size - 2 * MAX_STRETCH_ENTRIES,
  ]);
  expect((await admin(STRETCH, { until: "2020-01-01T00:00:00Z" })).nodes).toEqual([]);
});
