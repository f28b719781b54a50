// What the client's documents select. The compiler checks each against its document, and so against the schema.
import type { Account } from "../model/principal.ts";
import type { ApprovalStatus, Binding, ContinuityStatus, FeedbackKind, Outcome } from "./schema.generated.ts";

export type Reason = {
  /** Stable, for programs. */
  code: string;
  /** What differs and what to do next, for people and models. */
  message: string;
};

export type { Account };

export type Principal = { caller: string; account: Account | null };

export type Session = {
  id: string;
  project: string;
  agent: string;
  role: string;
  task: string;
  thread: string;
  conversation: string;
  principal: Principal;
  contract: { workspace: string | null; host: string | null; digest: string };
};

export type Approval = {
  id: string;
  status: ApprovalStatus;
  /** The request's page, for a person. */
  url: string;
  expiresAt: string;
};

/** What a person wrote with a vote or a rework. `message` is the comment in a sentence for a model. */
export type Feedback = { kind: FeedbackKind; name: string; comment: string; message: string };

export type Receipt = {
  id: string;
  /** A short-lived JWT that `verifyReceipt` checks. */
  token: string | null;
  session: { id: string };
};

export type Continuity = Record<
  "conversation" | "authority" | "principal" | "attribution",
  { status: ContinuityStatus }
>;

export type Preview = {
  outcome: Outcome;
  reasons: Reason[];
  /** What each rule says of each part of the operation, by the part's position. */
  rulings: { part: number; effect: "ALLOW" | "ASK" | "DENY"; rule: string }[];
  continuity: Continuity;
};

type Answer = {
  id: string;
  /** Every reason for the outcome, not only the first. */
  reasons: Reason[];
  continuity: Continuity;
  operation: { digest: string };
  /** True when this repeats an answer that was lost on its way. */
  replayed: boolean;
  policyRevision: string;
};

export type AllowDecision = Answer & { outcome: "ALLOW"; receipt: Receipt; approval: Approval | null };

export type DenyDecision = Answer & { outcome: "DENY"; receipt: null; approval: Approval | null };

export type PendingDecision = Answer & { outcome: "REQUIRE_APPROVAL"; receipt: null; approval: Approval };

export type Decision = AllowDecision | DenyDecision | PendingDecision;

export type Invocation = { id: string; binding: Binding; reasons: Reason[]; receipt: { id: string } | null };
