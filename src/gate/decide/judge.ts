import type { Reading } from "../../ledger/jobs.ts";
import { conflict } from "../../model/errors.ts";
import { type Evaluation, heldToGuarantees } from "../../policy/runtime/guarantees.ts";
import type { AuthorizeVerdict } from "../../policy/verdict.ts";
import { findRemembered, kindsIn } from "../approvals/remembered.ts";
import type { Gate } from "../gate.ts";
import { markFacts } from "../marks/carry.ts";
import type { View } from "../view.ts";
import { CLAIMS } from "./claims.ts";
import { type Call, type Facts, gatherFacts } from "./facts.ts";
import { recall } from "./rehearsal.ts";
import { countedFor, gatherState, type State } from "./state.ts";

export type Judgement = Facts & { verdict: AuthorizeVerdict; state: State | null; policy: string };

/** The first evaluation, from the call and the caches alone. Most calls need no other. */
export async function judgeCall(gate: Gate, view: View, call: Call, now: number): Promise<Judgement> {
  const { session, input } = await gatherFacts(gate, view, call, now);
  const policy = await view.policy();
  Object.assign(input, policy.clocksAt(now), await markFacts(view, policy, session));
  const verdict = await policy.authorize(input);
  return { session, input, verdict, state: null, policy: policy.revision };
}

/** The second evaluation, with the state that other calls can change. With a rehearsal, the policy is not run. */
export async function judgeWithState(
  reading: Reading,
  view: View,
  call: Call,
  first: Judgement,
  now: number,
  rehearsed?: Evaluation,
): Promise<Judgement> {
  if (first.session === null) return first;
  const policy = await view.policy();
  const known = { ...first.input, now, ...policy.clocksAt(now) };
  // The wait for the lock may have crossed into a counter's schedule.
  const hasCrossed = known.clocks !== first.input.clocks;
  const counting = hasCrossed ? (rehearsed?.verdict ?? (await policy.authorize(known))) : first.verdict;
  const state = await gatherState(reading, view, call, first.session, known, counting);
  const remembered = await findRemembered(
    reading.reads,
    first.session.project,
    call.principal.caller,
    kindsIn(first.verdict),
  );
  const facts = { ...known, ...state.facts, ...(remembered.length > 0 && { remembered }) };
  const { input, verdict } = rehearsed
    ? recall(rehearsed, facts)
    : { input: facts, verdict: await policy.authorize(facts) };
  reading.claim(...CLAIMS.tallies(countedFor(call, first.session, input), verdict));
  // The session, a deny and a freeze come before a retry. Whatever concerns an approval comes after it.
  const barred =
    verdict.outcome === "DENY" &&
    verdict.continuity.authority.status === "NOT_APPLICABLE" &&
    !verdict.reasons.some(({ code }) => code === "APPROVAL_UNKNOWN");
  if (state.pin && state.pin.operation !== call.digests.operation && !barred) {
    throw conflict("This idempotencyKey spent an approval of another operation. Make a new key for each attempt.");
  }
  return { ...first, input, state, verdict };
}

export function enforced(judgement: Judgement): Judgement {
  return { ...judgement, verdict: heldToGuarantees(judgement.input, judgement.verdict) };
}
