import type { Approval, DenyDecision, PendingDecision, Reason } from "./types.ts";

/** Only REJECTED and REVOKED are a person's doing. */
export type NotAllowedCode = "DENIED" | "REJECTED" | "REVOKED" | "STALE" | "EXPIRED" | "PENDING";

const ENDINGS = ["REJECTED", "REVOKED", "STALE", "EXPIRED"] as const;

const HEADLINES: Record<NotAllowedCode, string> = {
  DENIED: "The gate denied this operation.",
  REJECTED: "A person rejected this operation.",
  REVOKED: "A person revoked the approval of this operation.",
  STALE: "The request for this operation no longer stands.",
  EXPIRED: "The request for this operation expired. Nobody refused it.",
  PENDING: "This operation is still waiting for a person. Nobody has refused it.",
};

/** The gate answered, and not with ALLOW, so nothing ran. The message is fit to hand to a model. */
export class NotAllowedError extends Error {
  override readonly name: string = "NotAllowedError";
  readonly code: NotAllowedCode;
  readonly decision: DenyDecision | PendingDecision;
  readonly reasons: Reason[];
  readonly approval: Approval | null;

  constructor(decision: DenyDecision | PendingDecision) {
    const code = codeOf(decision);
    const next =
      decision.outcome === "REQUIRE_APPROVAL"
        ? [`Once it is approved at ${decision.approval.url} repeat it unchanged.`]
        : [];
    super([HEADLINES[code], ...decision.reasons.map(describeReason), ...next].join("\n"));
    this.code = code;
    this.decision = decision;
    this.reasons = decision.reasons;
    this.approval = decision.approval;
  }
}

export function describeReason({ code, message }: Reason): string {
  return `${code}: ${message}`;
}

function codeOf({ outcome, reasons }: DenyDecision | PendingDecision): NotAllowedCode {
  if (outcome === "REQUIRE_APPROVAL") return "PENDING";
  return ENDINGS.find((ending) => reasons.some(({ code }) => code === `APPROVAL_${ending}`)) ?? "DENIED";
}
