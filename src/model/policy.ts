import type { Outcome } from "./decision.ts";

/** How the server knows that a revision's sources are what its module was compiled from, if it does. */
export type Provenance = "SHIPPED" | "RECOMPILED" | "UNVERIFIED";

/** What the ledger says of a revision. `module`, `settings` and `sources` are the digests of stored bytes. */
export type PublishedRevision = {
  id: string;
  module: string;
  settings: string;
  sources: string;
  provenance: Provenance;
  /** The digests of the built-in module and settings that it adds to. */
  base: { module: string; settings: string };
  /** Of the server that stored it. */
  version: string;
  /** A server stored it at its start, from its package and its configuration. */
  builtIn: boolean;
};

/** A change of the active revision. */
export type Switch = {
  revision: string;
  /** A person chose it, so no server replaces it at its start. */
  pinned: boolean;
  rollback: boolean;
  /** The index of the activation to which a rollback from this one returns. */
  previous: number | null;
};

/** A backtest evaluates a stretch of the past, and a shadow follows the ledger from its start until it is stopped. */
export type TrialKind = "BACKTEST" | "SHADOW";

export type TrialFilter = Partial<
  Record<"project" | "agent" | "task" | "action" | "decidedBy" | "since" | "until", string> & { outcome: Outcome }
>;

export type Direction = "LOOSER" | "STRICTER";

/** Which of the two gives a changed answer by itself. BOTH where it takes the two together, or either would do. */
export type Cause = "POLICY" | "READER" | "BOTH";

/** How a candidate's answer differs from the one that was given. It holds no content, so erasure need not touch it. */
export type Difference = {
  direction: Direction;
  cause: Cause;
  before: Outcome;
  after: Outcome;
  /** The rules whose rulings differ, or else the reason codes that do. */
  rules: string[];
  /** The actions of the parts that those rules are about. */
  actions: string[];
  /** The candidate's reason codes. */
  codes: string[];
  /** Where both ask for an approval, the terms that differ. */
  terms: string[];
  redacted: boolean;
  /** The candidate would have looked for an approval where the gate did not, and was told of none. */
  assumed: boolean;
};

/** What `throughline policy build` made. `base` is the digest of the built-in module whose sources it included. */
export type CompiledRules = { module: string; files: { path: string; text: string }[]; base: string; compiler: string };
