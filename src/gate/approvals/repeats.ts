import { grouped } from "../../model/grouped.ts";
import type { Credential } from "../../model/principal.ts";
import type { DecisionContent } from "../decide/decision-entry.ts";
import type { Gate } from "../gate.ts";
import { voterOf } from "./votes.ts";

/** The action that a standing grant must name to cover a request, and the targets that its patterns must match. */
export type Repeats = { action: string; targets: string[] };

/** Each costs an evaluation, and one grant can cover several only where the rest are remembered. */
const MAX_ACTIONS = 4;

/** Asks the active policy whether this call would be allowed, had this person given one standing grant. */
export async function repeatsOf(
  gate: Gate,
  credential: Credential,
  { input, verdict }: DecisionContent,
): Promise<Repeats | null> {
  const { session, parts } = input;
  if (session === null) return null;
  const policy = await gate.views.current().policy();
  const now = gate.now();
  const asking = parts.filter((_, index) =>
    verdict.rulings.some(({ part, effect }) => part === index && effect === "ask"),
  );
  const grantor = voterOf(credential, { comment: "" });
  const unanswered = { now, approvalId: null, approvals: [], retry: null, ...policy.clocksAt(now) };
  for (const [action, own] of [...grouped(asking, (part) => part.action)].slice(0, MAX_ACTIONS)) {
    const grant = { id: "grt_tried", action, targets: ["**"], grantor, session, grantedAt: now, expiresAt: now + 1 };
    const { step } = await policy.authorize({ ...input, ...unanswered, standingGrants: [grant] });
    if (step.kind === "stand" && step.grants.includes(grant.id))
      return { action, targets: [...new Set(own.flatMap(({ targets }) => targets))] };
  }
  return null;
}
