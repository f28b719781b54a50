import type { AuthorizeInput, StateFacts } from "../input.ts";
import type { Counting } from "../verdict.ts";
import { type Evaluation, heldToGuarantees, needsState } from "./guarantees.ts";
import type { Policy } from "./policy.ts";

/** Gives the counts of these counters, each over its window in seconds. */
export type HistorySource = (counting: Counting) => Promise<StateFacts["history"]>;

export const NO_COUNTS = { allowed: 0, denied: 0, asked: 0 } as const;

/**
 * Judges an input as the gate would, but records nothing: first without approvals and counts, and again with them if
 * they could matter. Approvals that the input does not hold are taken not to exist.
 */
export async function evaluate(
  policy: Pick<Policy, "authorize" | "clocksAt">,
  given: AuthorizeInput,
  historyOf: HistorySource = statedHistory(given),
): Promise<Evaluation> {
  const { approvals, standingGrants = [], retry = null, history: _, ...stated } = given;
  const call = { ...stated, ...policy.clocksAt(given.now) };
  let input: AuthorizeInput = call;
  let verdict = await policy.authorize(input);
  if (call.session !== null && (approvals !== undefined || needsState({ input, verdict }))) {
    input = { ...call, approvals: approvals ?? [], standingGrants, retry, history: await historyOf(verdict) };
    verdict = await policy.authorize(input);
  }
  return { input, verdict: heldToGuarantees(input, verdict) };
}

function statedHistory({ history = {} }: AuthorizeInput): HistorySource {
  const stated = new Map(Object.entries(history));
  const none = { task: NO_COUNTS, principal: NO_COUNTS };
  const measured = { ...none, project: NO_COUNTS, value: NO_COUNTS };
  return async ({ counters, measures = {} }) =>
    Object.fromEntries(
      Object.keys(counters).map((name) => [name, { ...(measures[name] ? measured : none), ...stated.get(name) }]),
    );
}
