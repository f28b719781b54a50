import type { Principal } from "./principal.ts";
import type { Owner } from "./session.ts";

export const OUTCOMES = ["ALLOW", "DENY", "REQUIRE_APPROVAL"] as const;

export type Outcome = (typeof OUTCOMES)[number];

export const CONTINUITY_STATUSES = ["HOLDS", "BROKEN", "NOT_APPLICABLE"] as const;

export type ContinuityStatus = (typeof CONTINUITY_STATUSES)[number];

export const QUESTIONS = ["conversation", "authority", "principal", "attribution"] as const;

export type Question = (typeof QUESTIONS)[number];

export type Reason = { code: string; message: string };

export type Finding = { status: ContinuityStatus; reasons: Reason[] };

/** Operations are compared by these, never by their stored copies, in which secrets are replaced. */
export type Digests = { operation: string; fingerprint: string; targets: string; snapshot: string };

/** What a call adds to a counter: an amount in decimals, and the digest of the value that it is counted under. */
export type Measure = { amount?: string; value?: string };

/** What the ledger says of a decision for good. Its operation and messages are content, which can be erased. */
export type DecisionRecord = {
  id: string;
  /** Of the session that was named, even when that was not the caller's own. */
  owner: Owner | null;
  /** Set only when the session was the caller's own. */
  session: string | null;
  principal: Principal;
  contract: string | null;
  action: string;
  /** The actions of the operation's parts: a push in a shell command is `git.push` here. */
  actions: string[];
  operation: string;
  outcome: Outcome;
  /** What the outcome would have been, if observe mode let the call through. */
  observed?: Exclude<Outcome, "ALLOW">;
  codes: string[];
  /** The rules whose ruling was the strictest. */
  rules: string[];
  continuity: Record<Question, ContinuityStatus>;
  reference: string | null;
  approval: string | null;
  standingGrants: string[];
  /** Set when it was allowed on a host's word, given now or remembered. */
  terminal?: true;
  /** Set when it was allowed, and runs a program that is a consequence in itself. */
  outward?: true;
  /** The policy's counters that this decision adds to. */
  counters: string[];
  /** For those that keep a total, or count for a project or a value too. */
  measures?: Record<string, Measure>;
  /** The task that they count it under, where that is not the owner's: a sub-agent's outermost ancestor's. */
  countedTask?: string;
  policy: string;
  /** The version of the shell reader that found its parts. Absent, as in 0.1.0, it is 1. */
  reader?: number;
};

export const BINDINGS = ["VERIFIED", "INVALID_CLAIM", "NOT_APPLICABLE"] as const;

export type Binding = (typeof BINDINGS)[number];

export const INVOCATION_RESULTS = ["SUCCEEDED", "FAILED", "UNKNOWN"] as const;

export type InvocationResult = (typeof INVOCATION_RESULTS)[number];

export type InvocationRecord = {
  id: string;
  project: string;
  agent: string;
  /** Known only from a VERIFIED session. */
  role: string | null;
  task: string | null;
  thread: string | null;
  principal: Principal;
  name: string;
  result: InvocationResult;
  operation: string | null;
  binding: Binding;
  codes: string[];
  claimedSession: string | null;
  claimedReceipt: string | null;
  session: string | null;
  receipt: string | null;
  policy: string;
};
