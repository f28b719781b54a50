// Trials of decisions that an older shell reader made.
import { afterAll, expect, test } from "vitest";
import { decisionContent, decisionRecord } from "../../src/gate/decide/decision-entry.ts";
import { judgeCall } from "../../src/gate/decide/judge.ts";
import { withCall } from "../../src/gate/decide/read-call.ts";
import { draftOf } from "../../src/ledger/draft.ts";
import { toOperation } from "../../src/model/operation.ts";
import { evaluate } from "../../src/policy/runtime/evaluate.ts";
import { partsOf } from "../../src/shell/parts.ts";
import { READER_VERSION } from "../../src/shell/version.ts";
import { erase, exported, parseLines, verifyText } from "../audit/support.ts";
import { cliFor } from "../support/cli.ts";
import { policyOf } from "../support/policy.ts";
import { newProject } from "../support/project.ts";
import { startTestServer } from "../support/server.ts";

const TOKEN = `ghp_${"aB3dE5gH7j".repeat(4).slice(0, 36)}`;

const server = await startTestServer();
const { gate } = server;
const policy = policyOf(server);
afterAll(() => server.stop());

const shell = (command) => toOperation({ action: "shell.exec", params: { command } });
const denying = (...actions) => policy.publish({ operations: { rules: { mine: { effect: "deny", actions } } } });
const versionOf = async (id) =>
  (await policy.gql("query ($id: ID!) { decision(id: $id) { readerVersion } }", { id })).readerVersion;

async function fresh() {
  const project = await newProject(server);
  const session = await project.open();
  const filter = { project: project.owner.project };

  /** Stores the active policy's answer to `command`, from a reader that took it for `readAs`. Like 0.1.0, it names no version. */
  async function misread(command, readAs, reader?) {
    const operation = shell(command);
    const credential = { caller: session.principal.caller, projects: null, agents: null, roles: null };
    const { principal, id: sessionId } = session;
    const question = { credential, principal, sessionId, operation, approvalId: null, justification: null };
    const call = await withCall(gate, question, async (read) => read);
    const view = gate.views.current();
    const facts = await judgeCall(gate, view, call, gate.now());
    const parts = partsOf(shell(readAs), { workspace: "/srv/shop" });
    const { input, verdict } = await evaluate(await view.policy(), { ...facts.input, parts });
    const { reader: _, ...record } = decisionRecord(call, { ...facts, input }, verdict, facts.policy, null);
    const content = decisionContent(call, input, verdict);
    const event = {
      type: "decision.made",
      decision: { ...record, ...(reader && { reader }) },
      request: null,
      spend: null,
    };
    const draft = draftOf(event, principal.caller, gate.now(), { ...content, input: { ...content.input, parts } });
    await gate.ledger.append(draft, { basis: view.basis, retryKey: null });
    return record.id;
  }
  return { session, filter, misread, backtest: (revision) => policy.backtest(revision, filter) };
}

const causes = ({ differences }) => Object.fromEntries(differences.nodes.map((node) => [node.decision.id, node.cause]));

test("a decision records its reader, and one that names none had the first", async () => {
  const { session, misread } = await fresh();
  const { id, index } = await session.authorize({ operation: shell("ls") });
  const line = parseLines(await exported(server)).find((each) => each.index === Number(index));
  expect(JSON.parse(line.body).decision.reader).toBe(READER_VERSION);
  expect(await versionOf(id)).toBe(READER_VERSION);
  expect(await versionOf(await misread("ls", "ls"))).toBe(1);
  expect(await versionOf(await misread("ls", "ls", 7))).toBe(7);
});

test("under the revision that decided, a change is the reader's, and the old answer still replays", async () => {
  const { filter, misread, backtest } = await fresh();
  const missed = await misread("ls; git push origin main", "ls");
  await misread("ls src", "pwd");
  const feared = await misread("ls", "ls; rm -rf ~");
  const trial = await backtest("active");
  expect(trial.changes).toMatchObject({ looser: 1, stricter: 1, reader: 2 });
  expect(trial.differences.nodes).toMatchObject([
    { decision: { id: feared }, cause: "READER", after: "ALLOW", rules: ["catastrophic"], actions: ["fs.delete"] },
    { decision: { id: missed }, cause: "READER", before: "ALLOW", after: "REQUIRE_APPROVAL", actions: ["git.push"] },
  ]);
  expect(await verifyText(await exported(server), gate.ledger.signer, { replay: true })).toMatchObject({
    intact: true,
    replayed: { different: 0 },
  });

  const cli = cliFor(server);
  const report = await cli("policy", "backtest", "active", "--project", filter.project, "--fail-on", "looser");
  expect(report.code).toBe(1);
  expect(report.stdout).toContain(`git push origin main (${filter.project}, by the reader)`);
  expect(report.stdout).toContain("For 2 changes, the cause is the shell reader and not the policy.");
  const { stdout } = await cli("policy", "eval", "active", "--decision", missed);
  expect(stdout).toMatch(/^REQUIRE_APPROVAL under \w+\nIt was ALLOW under \w+, with shell reader 1\./);
});

test("a candidate's changes are told from the reader's", async () => {
  const { session, misread, backtest } = await fresh();
  const expected = {
    [(await session.authorize({ operation: shell("touch a") })).id]: "POLICY",
    [await misread("touch a; ls", "touch a")]: "POLICY",
    [await misread("git push", "ls")]: "READER",
    [await misread("touch a", "ls")]: "BOTH",
    [await misread("touch a; rm -rf ~", "touch a")]: "BOTH",
  };
  const trial = await backtest(await denying("fs.write"));
  expect(causes(trial)).toEqual(expected);
  expect(trial.changes).toMatchObject({ stricter: 5, reader: 1 });
});

test("neither a redaction nor an erasure is put down to the reader", async () => {
  const { session, misread, backtest } = await fresh();
  // The marker's brackets are a wildcard, and deleting by a wildcard asks.
  const marked = "rm notes/[REDACTED:github-token].txt";
  expect((await session.preview({ operation: shell(marked) })).outcome).toBe("REQUIRE_APPROVAL");
  expect((await session.authorize({ operation: shell(`rm notes/${TOKEN}.txt`) })).outcome).toBe("ALLOW");
  await misread(`rm notes/${TOKEN}.txt`, "rm notes/a.txt");
  await erase(server, { decision: await misread("git push", "ls") });
  expect(await backtest("active")).toMatchObject({ examined: 3, redacted: 2, erased: 1, differences: { nodes: [] } });

  const id = await misread(`echo ${TOKEN}; git push`, "echo");
  expect(await backtest("active")).toMatchObject({
    changes: { reader: 0, stricter: 0, redactedStricter: 1 },
    differences: { nodes: [{ decision: { id }, cause: "READER", redacted: true }] },
  });
});
