import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { periodOf } from "../../src/audit/export/report/period.ts";
import { openCheckpoint } from "../../src/ledger/note.ts";
import { cliFor } from "../support/cli.ts";
import { newProject, PUSH } from "../support/project.ts";
import { startTestServer } from "../support/server.ts";
import { busyQuarter } from "./quarter.ts";
import { behindTheGuards, DEPLOY, exported, fillSpan, parseLines } from "./support.ts";

let { server, project, ids, auditor }: any = {};
beforeAll(async () => {
  ({ server, project, ids, auditor } = await busyQuarter());
});
afterAll(() => server?.stop());

const Q3 = { period: "2025-Q3", timeZone: "Europe/Paris" };

async function reported(query: object = Q3, key = auditor) {
  const lines = parseLines(await exported(server, query, key, "report"));
  const names = new Map(Object.entries(ids).map(([name, id]) => [id, name]));
  const listed = lines.filter(({ kind }) => kind === "row");
  const rows = Object.fromEntries(listed.map((row) => [names.get(row.id) ?? row.operation, row]));
  const problems = lines.flatMap(({ kind, message }) => (kind === "problem" ? message : []));
  return { header: lines[0], rows, listed, problems, end: lines.at(-1) };
}

test("a quarter holds each consequential thing once, and no ordinary work", async () => {
  const { header, rows, listed, end } = await reported();
  const outline = ({ basis, approvers, ran, result, callouts }) =>
    [basis, approvers, ran, result ?? [], callouts].flat().join(" ");
  expect(Object.fromEntries(Object.entries(rows).map(([name, row]) => [name, outline(row)]))).toEqual({
    approved: "APPROVAL bo@x.example YES SUCCEEDED",
    reused: "NONE YES SUCCEEDED RECEIPT_REUSED",
    self: "APPROVAL ana@x.example YES FAILED SELF_APPROVAL",
    swapped: "APPROVAL bo@x.example SOMETHING_ELSE SUCCEEDED OPERATION_MISMATCH",
    terminal: "TERMINAL YES SUCCEEDED ANSWERED_IN_TERMINAL",
    remembered: "TERMINAL YES SUCCEEDED ANSWERED_IN_TERMINAL",
    first: "APPROVAL bo@x.example YES SUCCEEDED",
    always: "ALWAYS bo@x.example YES SUCCEEDED",
    granted: "STANDING_GRANT bo@x.example YES SUCCEEDED",
    budget: "BUDGET YES SUCCEEDED",
    rule: "RULE YES SUCCEEDED",
    command: "RULE UNCOMPARED SUCCEEDED",
    observed: "OBSERVED YES SUCCEEDED",
    erased: "RULE YES SUCCEEDED",
    denied: "DENIED NO",
    rejected: "UNUSED NO",
    unhooked: "NONE YES UNKNOWN NO_RECEIPT",
    strayed: "NONE SOMETHING_ELSE SUCCEEDED OPERATION_MISMATCH",
    late: "RULE YES SUCCEEDED",
    silent: "RULE NOT_REPORTED NO_RESULT",
  });
  expect(listed).toHaveLength(20);
  expect(rows.approved).toMatchObject({
    person: "ana@x.example",
    account: "anthropic:account-a (ATTESTED)",
    operation: 'git.push origin/release {"branch":"release"}',
    justification: '"it is due"',
    terms: [
      expect.stringMatching(/^Asked at 2025-07-01 01:0\S+ \+02:00\.$/),
      expect.stringMatching(/^bo@x.example approved at .*, with the comment "=cmd/),
      "Required: 1 approver, not the agent's own person.",
      expect.stringMatching(/^Use 1 of 1, valid until 2025-07-02/),
    ],
  });
  expect(rows.budget.terms).toContain("Took 12.5 of the budget payouts.");
  expect(rows.rejected.terms[0]).toMatch(/^bo@x.example rejected it/);
  expect(rows.erased.operation).toBe("mail.send (erased)");
  expect(end).toMatchObject({ rows: 20, problems: 0, bases: { APPROVAL: 4 }, callouts: { OPERATION_MISMATCH: 2 } });
  expect(openCheckpoint(header.checkpoint, server.gate.ledger.signer).size).toBe(end.entries);
});

test("the time zone decides the quarter, and filters and the reader's limits narrow it and are stated", async () => {
  expect(Object.keys((await reported({ period: "2025-Q3" })).rows)).toEqual([]);
  expect(Object.keys((await reported({ ...Q3, period: "2025-Q2" })).rows)).toEqual(["early"]);
  expect((await reported({ timeZone: Q3.timeZone })).header.period.name).toBe("2025-Q3");
  expect((await reported({ ...Q3, filter: { person: "Ana@x.example" } })).end.rows).toBe(20);
  expect(await reported({ ...Q3, filter: { account: "b" } })).toMatchObject({
    header: { only: ["account b"] },
    listed: [],
  });
  const limited = (projects) => server.createKey({ subject: "limited", permissions: ["AUDIT"], projects });
  expect((await reported(Q3, await limited([project.owner.project]))).end.rows).toBe(20);
  const outside = await reported(Q3, await limited(["other"]));
  expect(outside).toMatchObject({ header: { only: ["the reader's projects (other)"] }, listed: [] });
  await expect(reported(Q3, project.approverKey)).rejects.toThrow("takes the permission AUDIT");
});

test.each([
  ["q3 2025", "Asia/Kathmandu", "2025-06-30T18:15", "2025-09-30T18:15"],
  ["2023Q4", "America/Asuncion", "2023-10-01T04:00", "2024-01-01T03:00"],
  ["2024-11..2025-01", "Pacific/Kiritimati", "2024-10-31T10:00", "2025-01-31T10:00"],
  ["2025", "UTC", "2025-01-01T00:00", "2026-01-01T00:00"],
  ["last-quarter", "America/New_York", "2025-07-01T04:00", "2025-10-01T04:00"],
])("%s in %s has its own midnights", (name, timeZone, since, until) => {
  const period = periodOf(name, {}, timeZone, Date.parse("2026-01-01T01:00Z"));
  expect(period).toMatchObject({ since: `${since}:00.000Z`, until: `${until}:00.000Z` });
});

test.each([
  [{ period: "2025-Q5" }, "period must be"],
  [{ period: "2031-Q1" }, "has not begun"],
  [{ period: "2025-Q3..2025-Q1" }, "the earlier"],
  [{ timeZone: "IST" }, "timeZone must be"],
  [{ timeZone: "Europe/Nowhere" }, "timeZone must be"],
  [{ period: "2025", filter: { since: "2025-01-01T00:00:00Z" } }, "not both"],
  [{ filter: { projet: "shop" } }, "not valid"],
  [{ quarter: "2025-Q1" }, "each once"],
])("%j is refused", (query, message) => expect(reported(query)).rejects.toThrow(message));

test("the command writes a sheet and a page in which text stays text, each with its checkpoint", async () => {
  const cli = cliFor(server, { key: auditor });
  const written = async (name) => {
    const { code, stderr } = await cli("audit", "report", "--time-zone", "Europe/Paris", "--out", name);
    expect([code, stderr]).toEqual([0, expect.stringContaining("Self-approval: 1.")]);
    return readFileSync(join(cli.home, name), "utf8");
  };
  const [sheet, page] = await Promise.all([written("q3.csv"), written("q3.html")]);
  const { checkpoint } = server.gate.ledger.head;
  const records = sheet.trimEnd().split("\r\n");
  expect(records).toHaveLength(22);
  expect(records.at(-1)).toMatch(
    /^"end",.*2025-Q3: from 2025-07-01 00:00:00 \+02:00 up to 2025-10-01 00:00:00 \+02:00/,
  );
  expect(records.at(-1)).toContain(`"${checkpoint}"`);
  expect(sheet).toContain(`,"'=Bash()",`);
  expect(page).toContain(checkpoint);
  expect(page).toContain("&#60;img src=x");
  expect(sheet + page).not.toMatch(/\u202e|private@/);
});

test("a request or a grant that was ended says how, though that came after the period", async () => {
  const own = await startTestServer();
  onTestFinished(own.stop);
  const { open, approve, approved, revoke, rework, approverKey } = await newProject(own);
  const granted = async (task) => {
    const session = await open({ task });
    const input = { sessionId: session.id, ...DEPLOY, validForSeconds: 600 };
    const create = "mutation ($input: CreateStandingGrantInput!) { createStandingGrant(input: $input) { id } }";
    const { id } = await own.gql(approverKey, create, { input });
    await session.authorize({ operation: DEPLOY });
    return id;
  };
  await (await open({ task: "asked" })).authorize();
  await approved({ task: "reworked" });
  const revoked = await approved({ task: "revoked" });
  const used = await approved({ task: "used" }, PUSH, { uses: 2 });
  await used.session.authorize();
  const { session } = await approved({ task: "replaced" });
  const [grant] = [await granted("grant revoked"), await granted("grant reworked")];
  own.advance(10);
  const until = new Date(own.gate.now()).toISOString();
  own.advance(10);
  await fillSpan(own);
  await approve((await session.authorize({ operation: { ...PUSH, snapshot: { head: "other" } } })).approval.id);
  for (const task of ["asked", "reworked", "grant reworked"]) await rework(task);
  for (const { approvalId } of [revoked, used]) await revoke(approvalId);
  await own.gql(approverKey, "mutation ($id: ID!) { revokeStandingGrant(id: $id) { id } }", { id: grant });

  const lines = parseLines(await exported(own, { filter: { until } }, own.adminKey, "report"));
  const endings = lines.filter(({ kind }) => kind === "row").map(({ task, terms }) => [task, terms.at(-1)]);
  const saying = (text) => expect.stringMatching(new RegExp(`${text} at \\d`));
  expect(Object.fromEntries(endings)).toEqual({
    asked: saying("^It waited until its task was sent back"),
    reworked: saying("^Granted and not used, valid until its task was sent back"),
    revoked: saying("^Granted and not used, valid until it was revoked"),
    used: saying("^Use 1 of 2, valid until it was revoked"),
    replaced: saying("^Granted and not used, valid until another request for the same work took its place"),
    "grant revoked": saying("until it was revoked"),
    "grant reworked": saying("until its task was sent back"),
  });
  expect(lines.at(-1).problems).toBe(0);
});

describe("a database that was altered", () => {
  /** The report while some rows are changed or, with no change, gone. */
  async function altered(table, where, set?, query?) {
    const change = set ? `update ${table} set ${set}` : `delete from ${table}`;
    await behindTheGuards(
      server,
      `create table aside as select * from ${table} where ${where}; ${change} where ${where}`,
    );
    const report = await reported(query);
    const putBack = `delete from ${table} where ${where}; insert into ${table} select * from aside; drop table aside`;
    await behindTheGuards(server, putBack);
    return report;
  }
  const at = async (name) => `index = ${(await reported()).rows[name].index}`;

  test("hides no row and changes none, and the report says so", async () => {
    const { rows } = await reported();
    for (const [table, where, set] of [
      ["decisions", await at("self")],
      ["votes", "person = 'ana@x.example'", undefined],
      ["votes", "kind = 'REJECT'", "kind = 'REJECT', person = 'eve'"],
      ["invocations", `receipt_id = '${rows.self.receipt}'`, "result = 'SUCCEEDED'"],
    ]) {
      const report = await altered(table, where, set);
      expect(report.rows, table).toEqual(rows);
      expect(report.problems).toEqual([expect.stringContaining(`of ${table}`)]);
      expect(report.end.problems).toBe(1);
    }
  });

  test("never shows an entry or a text that was not signed", async () => {
    const entry = await altered("entries", await at("self"), "body = replace(body, 'ana@', 'eve@')");
    expect(JSON.stringify(entry.rows)).not.toContain("eve@");
    expect(entry.problems).toContainEqual(expect.stringContaining("cannot be shown to be the one that was signed"));
    for (const set of ["salt = salt || salt", undefined]) {
      const { rows, problems } = await altered("contents", await at("self"), set);
      expect([rows.self.operation, problems.length]).toEqual(["db.migrate (not as it was signed)", 1]);
    }
  });

  test("is found out across batches, and where the search index leaves a period out", async () => {
    const { session, approvalId } = await project.approved();
    await fillSpan(server);
    server.advance(30);
    const query = { filter: { since: new Date(server.gate.now()).toISOString() } };
    const spent = await session.authorize();
    await fillSpan(server);
    await session.record({ receiptId: spent.receipt.id, result: "FAILED" });
    const { listed, problems } = await reported(query);
    expect([listed, problems]).toMatchObject([
      [{ approvers: [expect.stringContaining("key:approver")], result: "FAILED" }],
      [],
    ]);
    const unvoted = await altered("votes", `approval_id = '${approvalId}'`, undefined, query);
    expect(unvoted.problems).toEqual([`The database lacks a vote on ${approvalId}.`]);

    await behindTheGuards(server, "update search_spans set latest = '2000' where span = 1");
    expect((await reported(query)).problems).toEqual([expect.stringContaining("The search index hides")]);
    const { code, stdout } = await cliFor(server, { key: auditor })("audit", "report", "--since", query.filter.since);
    expect([code, stdout]).toEqual([1, expect.stringContaining("Do not rely on this report")]);
  });
});
