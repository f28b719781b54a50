import { statusAt } from "../model/approval.ts";
import { conflict } from "../model/errors.ts";
import { failedVerdict } from "../policy/policy.ts";
import type { AuthorizeVerdict } from "../policy/verdict.ts";
import type { Db } from "../store/tables.ts";
import { type Call, type Facts, gatherFacts } from "./facts.ts";
import type { Gate } from "./gate.ts";
import { gatherState, isSpendable, type State } from "./state.ts";
import type { View } from "./view.ts";

export type Judgement = Facts & { verdict: AuthorizeVerdict; state: State | null; policy: string; control: number };

/** The first evaluation, from the call and the caches alone. Most calls need no other. */
export async function judgeCall(gate: Gate, view: View, call: Call, now: number): Promise<Judgement> {
  const { session, input } = await gatherFacts(gate, view, call, now);
  const policy = await view.policy();
  const verdict = await policy.authorize(input);
  return { session, input, verdict, state: null, policy: policy.revision, control: view.control };
}

/** Whether approvals or counters could change a first evaluation's answer. */
export function needsState({ session, verdict, input }: Judgement): boolean {
  if (session === null) return false;
  if (Object.keys(verdict.counters).length > 0) return true;
  // With no approvals to look at, a call that names one is refused as unknown.
  return verdict.step.kind !== "allow" && (verdict.step.kind !== "refuse" || input.approvalId !== null);
}

/** The second evaluation, with the state that `db` sees. */
export async function judgeWithState(
  db: Db,
  view: View,
  call: Call,
  first: Judgement,
  now: number,
): Promise<Judgement> {
  if (first.session === null) return first;
  const known = { ...first.input, now };
  const state = await gatherState(db, view, call, first.session, known, first.verdict.counters);
  const input = { ...known, ...state.facts };
  const verdict = await (await view.policy()).authorize(input);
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

/** Holds a verdict to what is true whatever a policy says. */
export function enforced(call: Call, judgement: Judgement): Judgement {
  const problem = breach(call, judgement);
  return problem === null ? judgement : { ...judgement, verdict: failedVerdict(new Error(problem)) };
}

function breach(call: Call, { session, verdict: { step, continuity }, state, input }: Judgement): string | null {
  if (step.kind === "refuse") return null;
  const isOwn = session?.principal.caller === call.principal.caller && session.closedAt === null;
  if (!isOwn || continuity.attribution.status !== "HOLDS")
    return "it did not deny a call without an open session of its own";
  const approval = state?.approvals.find(({ id }) => "approval" in step && id === step.approval);
  switch (step.kind) {
    case "spend":
      if (state?.pin) return "it spent a second approval on one idempotency key";
      return isSpendable(approval, input.now) ? null : "it spent an approval that is not granted";
    case "replay":
      return state?.pin?.operation === call.digests.operation ? null : "it repeated an answer that was never given";
    case "stand":
      return step.grants.every((id) => state?.facts.standingGrants.some((grant) => grant.id === id))
        ? null
        : "it used a standing grant that is not in force";
    case "await":
      return approval && statusAt(approval, input.now) === "PENDING" ? null : "it awaits a request that is not pending";
    default:
      return null;
  }
}
