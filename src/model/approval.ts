import type { Digests } from "./decision.ts";
import type { RememberedBy } from "./kind.ts";
import type { NamedAccount } from "./principal.ts";
import type { Owner } from "./session.ts";

export const APPROVAL_STATUSES = [
  "PENDING",
  "APPROVED",
  "REJECTED",
  "CONSUMED",
  "EXPIRED",
  "REVOKED",
  "STALE",
] as const;

export type ApprovalStatus = (typeof APPROVAL_STATUSES)[number];

/** Nothing is written when an approval expires: `statusAt` reads that from the clock. */
export type StoredStatus = Exclude<ApprovalStatus, "EXPIRED">;

/** What the policy asks of an approval. */
export type Terms = {
  /** An approver must be in at least one group of every list. */
  groups: string[][];
  approvers: number;
  comment: boolean;
  selfApproval: boolean;
  /** Set when only the person behind the agent may approve. */
  ownPerson?: boolean | undefined;
  waitSeconds: number;
  validSeconds: number;
  maxUses: number;
  otherAccounts: boolean;
  standingSeconds: number;
  /** Set when a host's word may answer the request. */
  terminal?: true;
};

/** An approver, as the terms see one. */
export type Voter = { caller: string; person?: string; groups: string[]; commented: boolean };

/** What one approver offers. A grant is the narrowest of its approvers' offers. */
export type Offer = { validSeconds: number | null; uses: number; accounts: NamedAccount[] };

export type VoteKind = "APPROVE" | "REJECT" | "REVOKE";

export type Vote = Voter & {
  index: number;
  at: string;
  via: string | null;
  approvalId: string;
  kind: VoteKind;
  offer: Offer | null;
};

export type Approval = Owner & {
  id: string;
  /** Of the decision that asked for it, whose content holds the operation. */
  index: number;
  requestedAt: string;
  status: StoredStatus;
  sessionId: string;
  caller: string;
  action: string;
  /** The digest of owner, action, targets and params. */
  work: string;
  digests: Digests;
  terms: Terms;
  replaces: string | null;
  /** When the request, the grant or the rejection stops counting. */
  expiresAt: string;
  grantedAt: string | null;
  usesGranted: number;
  usesSpent: number;
  accounts: NamedAccount[];
};

export function statusAt({ status, expiresAt }: Approval, now: number): ApprovalStatus {
  return (status === "PENDING" || status === "APPROVED") && Date.parse(expiresAt) <= now ? "EXPIRED" : status;
}

/** Such a request went from pending to spent with no vote, so it was never granted. */
export function wasAnsweredInTerminal({ usesSpent, grantedAt }: Approval): boolean {
  return usesSpent > 0 && grantedAt === null;
}

/** Leave to repeat one action on matching targets, for the task, principal and workspace of one session. */
export type IssuedGrant = {
  id: string;
  sessionId: string;
  project: string;
  agent: string;
  role: string;
  task: string;
  caller: string;
  action: string;
  targets: string[];
  grantor: Voter;
  expiresAt: string;
  /** Set for a remembered kind. Its one target is the kind's pattern, and it holds in every task of the project. */
  remembered?: RememberedBy;
};

export type StandingGrant = IssuedGrant & { index: number; grantedAt: string; revokedAt: string | null };
