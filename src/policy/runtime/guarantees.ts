// What the gate does with any policy's answer. It rests on the input alone, so that it can be done again later.
import type { AuthorizeInput } from "../input.ts";
import type { AuthorizeVerdict } from "../verdict.ts";
import { failedVerdict } from "./policy.ts";

export type Evaluation = { input: AuthorizeInput; verdict: AuthorizeVerdict };

/** The marks that this answer sets, and that the work does not carry yet. */
export function newMarks({ input, verdict: { outcome, marks = [] } }: Evaluation): string[] {
  // A yes is reported after its call has run, whatever the answer. The word is safe to take: no mark makes a call easier.
  const runs = outcome === "ALLOW" || input.answeredInTerminal === true;
  return runs ? marks.filter((name) => !Object.hasOwn(input.marks ?? {}, name)) : [];
}

/** Whether approvals or counters could change a first evaluation's answer, or it sets a mark. */
export function needsState({ input, verdict }: Evaluation): boolean {
  if (input.session === null) return false;
  if (Object.keys(verdict.counters).length > 0 || newMarks({ input, verdict }).length > 0) return true;
  // With no approvals to look at, a call that names one is refused as unknown.
  return verdict.step.kind !== "allow" && (verdict.step.kind !== "refuse" || input.approvalId !== null);
}

/** Holds a verdict to what is true whatever a policy says. */
export function heldToGuarantees(input: AuthorizeInput, verdict: AuthorizeVerdict): AuthorizeVerdict {
  const problem = breach(input, verdict);
  return problem === null ? verdict : failedVerdict(new Error(problem));
}

function breach(input: AuthorizeInput, { step, continuity }: AuthorizeVerdict): string | null {
  if (step.kind === "refuse") return null;
  const isOwn = input.session?.principal.caller === input.principal.caller && !input.session.closed;
  if (!isOwn || continuity.attribution.status !== "HOLDS") {
    return "it did not deny a call without an open session of its own";
  }
  const approval = input.approvals?.find(({ id }) => "approval" in step && id === step.approval);
  const status = approval && approval.expiresAt > input.now ? approval.status : null;
  switch (step.kind) {
    case "spend":
      if (input.retry) return "it spent a second approval on one idempotency key";
      if (step.terminal) {
        const isAnswered = input.answeredInTerminal && input.approvalId === step.approval && status === "PENDING";
        return isAnswered ? null : "it took a host's word that was not given for a pending request";
      }
      // The spend of the last use makes an approval CONSUMED, so one that is APPROVED has a use left.
      return status === "APPROVED" ? null : "it spent an approval that is not granted";
    case "replay":
      return input.retry?.operation === input.digests.operation ? null : "it repeated an answer that was never given";
    case "stand":
      return step.grants.every((id) =>
        [input.standingGrants, input.remembered].flat().some((grant) => grant?.id === id),
      )
        ? null
        : "it used a standing grant that is not in force";
    case "await":
      return status === "PENDING" ? null : "it awaits a request that is not pending";
    default:
      return null;
  }
}
