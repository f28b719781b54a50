import type { Generated, Kysely } from "kysely";
import type { Offer, StoredStatus, Terms, VoteKind, Voter } from "../model/approval.ts";
import type { Binding, ContinuityStatus, Digests, InvocationResult, Outcome, Question } from "../model/decision.ts";
import type { RememberedBy } from "../model/kind.ts";
import type { SetMark } from "../model/mark.ts";
import type { Difference, Provenance, Switch, TrialFilter, TrialKind } from "../model/policy.ts";
import type { NamedAccount, Scope } from "../model/principal.ts";
import type { Owner } from "../model/session.ts";

type Nullable<Row> = { [Column in keyof Row]: Row[Column] | null };

/** The entry that made a row. */
type Origin = { index: number; at: string };

type AccountColumns = { account_provider: string | null; account_id: string | null };

export type PrincipalColumns = AccountColumns & { caller: string; person: string | null };

export type SwitchColumns = Origin & Switch & { actor: string };

/** The tables that hold nothing but what the ledger's entries say. See ledger/projection.ts. */
export type Projections = {
  api_keys: Origin &
    Scope &
    Record<"id" | "created_by" | "subject" | "secret_digest", string> &
    Record<"person" | "machine" | "expires_at" | "revoked_at", string | null>;
  removals: Origin & { id: string; name: string; restored_at: string | null };
  sessions: Origin &
    Owner &
    PrincipalColumns & {
      id: string;
      conversation: string;
      account_organization: string | null;
      retry_key: string | null;
      closed_at: string | null;
    };
  decisions: Origin &
    Nullable<Owner> &
    PrincipalColumns &
    Record<Question, ContinuityStatus> & {
      id: string;
      session_id: string | null;
      action: string;
      actions: string[];
      operation: string;
      outcome: Outcome;
      codes: string[];
      approval_id: string | null;
      policy: string;
    };
  approvals: Origin &
    Owner &
    PrincipalColumns & {
      id: string;
      changed_index: number;
      status: StoredStatus;
      session_id: string;
      action: string;
      work: string;
      operation: string;
      digests: Digests;
      terms: Terms;
      replaces: string | null;
      expires_at: string;
      granted_at: string | null;
      uses_granted: number;
      uses_spent: number;
      accounts: NamedAccount[];
    };
  votes: Origin &
    Omit<Voter, "person"> & {
      person: string | null;
      via: string | null;
      approval_id: string;
      kind: VoteKind;
      offer: Offer | null;
    };
  spends: Origin & {
    approval_id: string;
    use: number;
    receipt_id: string;
    operation: string;
    retry_key: string | null;
  };
  reworks: Origin & { project: string; task: string };
  standing_grants: Origin &
    Omit<Owner, "thread"> & {
      id: string;
      session_id: string;
      caller: string;
      action: string;
      targets: string[];
      grantor: Voter;
      remembered: RememberedBy | null;
      expires_at: string;
      revoked_at: string | null;
    };
  freezes: Origin &
    Nullable<PrincipalColumns & { project: string; agent: string; lifted_at: string }> & {
      id: string;
      frozen_by: string;
    };
  tallies: Origin &
    Nullable<Record<"project_key" | "value_key" | "amount", string>> & {
      counter: string;
      outcome: Outcome;
      task_key: string;
      principal_key: string;
    };
  marks: Origin &
    Omit<SetMark, "sessionId"> &
    Nullable<{ cleared_index: number; cleared_at: string; cleared_by: string }> & { session_id: string };
  policy_revisions: Origin &
    Record<
      "id" | "author" | "module" | "settings" | "sources" | "base_module" | "base_settings" | "version",
      string
    > & {
      provenance: Provenance;
      built_in: boolean;
    };
  policy_activations: SwitchColumns & { proposer: string | null };
  policy_proposals: SwitchColumns & { id: string; expires_at: string };
  /** Finds the entries that bear on a record but make no other row that names it. */
  mentions: Origin & {
    kind:
      | "session.closed"
      | "decision.replayed"
      | "grant.used"
      | "grant.revoked"
      | "mark.cleared"
      | "key.renewed"
      | "key.refused"
      | "person.signed_in";
    subject: string;
  };
  rotations: Origin & { note: string };
  erasures: Origin & { actor: string; first: number; last: number };
  invocations: Origin &
    PrincipalColumns &
    Nullable<Pick<Owner, "role" | "task" | "thread">> & {
      id: string;
      project: string;
      agent: string;
      name: string;
      result: InvocationResult;
      operation: string | null;
      binding: Binding;
      codes: string[];
      session_id: string | null;
      policy: string;
      claimed_receipt_id: string | null;
      receipt_id: string | null;
      retry_key: string | null;
    };
};

export type SlackMessageKind = "request" | "reminder" | "escalation";

export type Tables = Projections & {
  ledger_head: {
    size: number;
    frontier: Buffer;
    checkpoint: string | null;
    control: number;
    /** The counter's latest values, each with the cached records that it changed. See ledger/control.ts. */
    moves: [control: number, records: string[]][];
    latest_at: string;
    /** When the restore step was last run. */
    restored_at: string | null;
  };
  /** `hashes` holds the root of each complete subtree that ends at this leaf, from the leaf's own hash upwards. */
  entries: { index: number; body: string; hashes: Buffer };
  policy_blobs: { digest: string; body: Buffer };
  /** A trial has examined the decisions before `next_index`, and ends before `end_index`. */
  policy_trials: Record<"id" | "at" | "changed_at" | "actor" | "revision", string> &
    Record<"next_index" | "examined" | "redacted" | "erased" | "failed" | "simulated", number> & {
      index: Generated<number>;
      person: string | null;
      kind: TrialKind;
      filter: TrialFilter;
      end_index: number | null;
      total: number | null;
    };
  policy_differences: Difference & { trial: string; index: number; decision: string };
  /** What a trial's answers would add to `tallies` (weight 1) or take from it (weight -1). */
  policy_trial_tallies: Origin & {
    trial: string;
    key: string;
    outcome: Outcome;
    weight: number;
    amount: string | null;
  };
  /** A mark that a trial's answer would have set and the real one did not or, without `set`, the other way round. */
  policy_trial_marks: Origin & Record<"trial" | "conversation" | "name" | "decision", string> & { set: boolean };
  /** `credential` is JSON. A session's `digest` is of both its secrets. */
  sign_ins: { digest: string; kind: "link" | "session"; credential: string; expires_at: string };
  /** `gone` is the endpoint that answered 410. */
  /** What an issuer last said that a person may do. */
  known_people: { caller: string; person: string; scope: Scope; at: string };
  /** `sealed_token` is the issuer's refresh token, which only the key's own secret opens. */
  renewals: Record<"key_id" | "issuer" | "caller" | "sealed_token" | "busy_until", string> & { problem: string | null };
  key_uses: { key_id: string; at: string };
  /** `host` is empty in the row that an enrolment makes. */
  installations: Record<"key_id" | "machine" | "host", string> &
    Record<"agent" | "version" | "seen_at", string | null> & { index: Generated<number> };
  webhook_cursors: {
    name: string;
    next_index: number;
    failures: number;
    due_at: string;
    asked_to_wait: boolean;
    gone: string | null;
  };
  /** One message to a channel or a person, from when it is planned until it shows how its request ended. */
  slack_messages: Record<"approval_id" | "recipient" | "at" | "due_at", string> &
    Record<"channel" | "ts" | "thread_ts", string | null> & {
      kind: SlackMessageKind;
      /** Set with no `ts`, it marks a post that Slack may have taken. */
      tried_at: string | null;
      /** The approval's `changed_index`, as of what the message shows. */
      shown_index: number;
      /** Rises each time that a server takes the row. */
      lease: number;
      failures: number;
    };
  slack_pauses: { name: string; until: string };
  /** The text is in `body` or `packed`. See ledger/packing.ts. */
  contents: { index: number; salt: Buffer; body: string | null; packed: Buffer | null; targets: string[] };
  search_spans: { span: number; earliest: string; latest: string };
  search_marks: { facet: string; value: string; block: number; bits: string };
};

export type Db = Kysely<Tables>;

/** Whatever carries a database: the gate, or a transaction. */
export type WithDb = { db: Db };
