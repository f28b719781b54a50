// One stored decision, as today's shell reader and another revision would answer it.
import type { DecisionContent } from "../gate/decide/decision-entry.ts";
import { partFacts } from "../gate/decide/facts.ts";
import type { Gate } from "../gate/gate.ts";
import { canonicalJson } from "../model/digest.ts";
import type { Entry } from "../model/events.ts";
import type { Difference } from "../model/policy.ts";
import { differenceOf } from "../policy/difference.ts";
import { evaluate, type HistorySource } from "../policy/runtime/evaluate.ts";
import type { Evaluation } from "../policy/runtime/guarantees.ts";
import type { Policy } from "../policy/runtime/policy.ts";
import { withPlainMarkers } from "../redact/redact.ts";
import { SimulatedCounts } from "./counts.ts";

type Input = DecisionContent["input"];

/** With the counters as they really stood. */
export function evaluateDecision(
  gate: Gate,
  policy: Policy,
  entry: Entry<"decision.made">,
  { input }: DecisionContent,
): Promise<Evaluation> {
  return evaluate(policy, readAgain(input), realHistory(gate, entry));
}

/** The candidate's answer and, if that is not the real one, how it differs and why. */
export async function rejudge(
  gate: Gate,
  candidate: Policy,
  entry: Entry<"decision.made">,
  real: DecisionContent,
  history: HistorySource,
): Promise<{ evaluation: Evaluation; difference: Difference | null }> {
  const { input: stored, redacted } = real;
  const today = readAgain(stored);
  const evaluation = await evaluate(candidate, today, history);
  const unchanged = { evaluation, difference: null };
  const change = differenceOf(real, evaluation);
  if (!change) return unchanged;

  const decider = (): Promise<Policy> => gate.candidates.revision(gate.db, entry.decision.policy);
  const agrees = async (policy: Policy, input: Input, counts = history): Promise<boolean> =>
    !differenceOf(await evaluate(policy, input, counts), evaluation);
  // If the revision that decided says the same of what is left, the change is the redaction's.
  if (redacted && (await agrees(await decider(), stored, realHistory(gate, entry)))) return unchanged;
  // The stored parts were read after the redaction, so both readers had the same text.
  if (canonicalJson(today) === canonicalJson(stored))
    return { evaluation, difference: { ...change, redacted, cause: "POLICY" } };

  const [byReader, byPolicy] = [await agrees(await decider(), today), await agrees(candidate, stored)];
  if (redacted && !byPolicy) {
    // Today's reader may make something of a marker's brackets, which the real command did not have.
    const plain = readAgain(stored, withPlainMarkers(stored.operation));
    if (!differenceOf(real, await evaluate(candidate, plain, history))) return unchanged;
  }
  const cause = byReader === byPolicy ? "BOTH" : byReader ? "READER" : "POLICY";
  return { evaluation, difference: { ...change, redacted, cause } };
}

function readAgain(input: Input, operation = input.operation): Input {
  return { ...input, ...partFacts(operation, input.session, input.ancestors) };
}

function realHistory({ db }: Gate, entry: Entry<"decision.made">): HistorySource {
  const at = Date.parse(entry.at);
  const span = { first: entry.index, last: entry.index, earliest: at, latest: at };
  return new SimulatedCounts(db, null, span).historyAt(entry);
}
