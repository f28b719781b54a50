import {
  Ban,
  Check,
  CheckCheck,
  CircleHelp,
  Clock,
  Eye,
  History,
  type LucideIcon,
  Minus,
  ShieldCheck,
  ShieldHalf,
  ShieldOff,
  TimerOff,
  TriangleAlert,
  Unlink,
  X,
} from "lucide-react";
import type { ReactNode } from "react";
import type { ApprovalStatus } from "../../model/approval.ts";
import type { Outcome } from "../../model/decision.ts";

export type Tone = "good" | "warn" | "bad" | "info" | "plain";

/** Each state has a word and a shape as well as a colour. */
export const STATES = {
  ALLOW: ["Allowed", "good", Check],
  REQUIRE_APPROVAL: ["Needs approval", "warn", Clock],
  ASK: ["Needs approval", "warn", Clock],
  DENY: ["Denied", "bad", Ban],
  WOULD_ASK: ["Observed: would ask", "warn", Eye],
  WOULD_DENY: ["Observed: would deny", "bad", Eye],
  PENDING: ["Waiting", "warn", Clock],
  APPROVED: ["Approved", "good", Check],
  CONSUMED: ["Used", "info", CheckCheck],
  REJECTED: ["Rejected", "bad", X],
  REJECTION_ENDED: ["Rejection ended", "plain", History],
  REVOKED: ["Revoked", "bad", Ban],
  EXPIRED: ["Expired", "plain", TimerOff],
  STALE: ["Stale", "plain", History],
  HOLDS: ["Holds", "good", Check],
  BROKEN: ["Broken", "bad", Unlink],
  NOT_APPLICABLE: ["Not applicable", "plain", Minus],
  VERIFIED: ["Verified", "good", ShieldCheck],
  ATTESTED: ["Attested", "info", ShieldHalf],
  UNPROVEN: ["No account", "warn", ShieldOff],
  INVALID_CLAIM: ["False claim", "bad", TriangleAlert],
  SUCCEEDED: ["Succeeded", "good", Check],
  FAILED: ["Failed", "bad", X],
  UNKNOWN: ["Result unknown", "warn", CircleHelp],
  ACTIVE: ["Active", "good", Check],
} as const satisfies Record<string, readonly [label: string, tone: Tone, icon: LucideIcon]>;

/** A call that observe mode let through is never shown as plainly allowed. */
export function observedState({
  outcome,
  observed,
}: {
  outcome: Outcome;
  observed: Outcome | null;
}): keyof typeof STATES {
  return observed === null ? outcome : observed === "DENY" ? "WOULD_DENY" : "WOULD_ASK";
}

/** A rejection keeps its status once it has ended, and no longer stops anything. */
export function approvalState(approval: {
  status: ApprovalStatus;
  rejectionEndedAt: string | null;
}): ApprovalStatus | "REJECTION_ENDED" {
  return approval.rejectionEndedAt === null ? approval.status : "REJECTION_ENDED";
}

export function State({ of }: { of: keyof typeof STATES }): ReactNode {
  const [label, tone, icon] = STATES[of];
  return (
    <Badge tone={tone} icon={icon}>
      {label}
    </Badge>
  );
}

type BadgeProps = { tone?: Tone; icon?: LucideIcon; children: ReactNode };

export function Badge({ tone = "plain", icon: Icon, children }: BadgeProps): ReactNode {
  return (
    <span className={`badge ${tone}`}>
      {Icon && <Icon />}
      {children}
    </span>
  );
}
