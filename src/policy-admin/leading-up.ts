// A counter or a mark that only the candidate has holds nothing in the tables. So before it is asked about one past
// decision, it is asked about those that led up to it.
import type { DecisionContent } from "../gate/decide/decision-entry.ts";
import type { Gate } from "../gate/gate.ts";
import { readContent, readEntry } from "../ledger/read.ts";
import type { Entry } from "../model/events.ts";
import type { Evaluation } from "../policy/runtime/guarantees.ts";
import type { Policy } from "../policy/runtime/policy.ts";
import type { Db } from "../store/tables.ts";
import { evaluateDecision } from "./rejudge.ts";
import { Simulation } from "./simulation.ts";

/** `partial` when there were too many earlier decisions to try them all. */
export type Simulated = Evaluation & { partial: boolean };

type Earlier = { index: number; at: string };

const MAX_SEARCHED = 20_000;
const MAX_REPLAYED = 1_000;
const MAX_REPLAY_MS = 5_000;

/** Answers as a backtest would. With the id of one that has passed this decision, it uses what that one found. */
export async function simulateDecision(
  gate: Gate,
  policy: Policy,
  entry: Entry<"decision.made">,
  content: DecisionContent,
  trial: string | null,
): Promise<Simulated> {
  const real = await evaluateDecision(gate, policy, entry, content);
  const window = Math.max(0, ...Object.values(real.verdict.counters));
  const hasMarks = policy.marks.size > 0;
  if (policy.revision === entry.decision.policy || (window === 0 && !hasMarks)) return { ...real, partial: false };

  const hasValues = Object.keys(real.verdict.measures ?? {}).length > 0;
  let { rows, partial } = trial
    ? { rows: [], partial: false }
    : await leadingUp(gate.db, entry, window, { hasMarks, hasValues });
  const simulation = new Simulation(gate, policy, trial ?? "", [...rows, entry]);
  const deadline = performance.now() + MAX_REPLAY_MS;
  for (const { index } of rows) {
    if (performance.now() > deadline) {
      partial = true;
      break;
    }
    const earlier = await readContent<DecisionContent>(gate.db, index);
    if (earlier) await simulation.judge(await readEntry<"decision.made">(gate.db, index), earlier);
    else partial = true;
  }
  return { ...(await simulation.judge(entry, content)).evaluation, partial };
}

/** Oldest first: the caller's and the task's decisions back to a pause as long as the window, and for marks all the task's. */
async function leadingUp(
  db: Db,
  { index, at, decision: { owner, principal } }: Entry<"decision.made">,
  seconds: number,
  { hasMarks, hasValues }: Record<"hasMarks" | "hasValues", boolean>,
): Promise<{ rows: Earlier[]; partial: boolean }> {
  if (!owner) return { rows: [], partial: false };
  const earlier = db
    .selectFrom("decisions")
    .select(["index", "at", "caller", "project", "task"])
    .where("index", "<", index)
    .orderBy("index", "desc");
  const inTask = earlier.where("task", "=", owner.task).where("project", "=", owner.project);
  const found = new Map(
    (hasMarks ? await inTask.limit(MAX_REPLAYED + 1).execute() : []).map((row) => [row.index, row]),
  );

  const recent = seconds > 0 ? await earlier.limit(MAX_SEARCHED).execute() : [];
  let [horizon, isCut] = [Date.parse(at) - seconds * 1000, recent.length === MAX_SEARCHED];
  for (const row of recent) {
    if (Date.parse(row.at) <= horizon) {
      isCut = false;
      break;
    }
    // A limit on each value of a parameter is shared by the whole project.
    const isNear = row.project === owner.project && (hasValues || row.task === owner.task);
    if (!isNear && row.caller !== principal.caller) continue;
    found.set(row.index, row);
    horizon = Date.parse(row.at) - seconds * 1000;
  }
  const rows = [...found.values()].sort((a, b) => a.index - b.index);
  return { rows: rows.slice(-MAX_REPLAYED), partial: isCut || rows.length > MAX_REPLAYED };
}
