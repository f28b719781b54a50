import type { Issuers } from "../identity/issuers.ts";
import type { Ledger } from "../ledger/ledger.ts";
import type { Limits } from "../model/limits.ts";
import type { Log } from "../model/log.ts";
import type { BuiltInPolicy } from "../policy/runtime/built-in.ts";
import type { Policies } from "../policy/runtime/policies.ts";
import type { Policy } from "../policy/runtime/policy.ts";
import type { Reads } from "../store/reads.ts";
import type { Db } from "../store/tables.ts";
import type { Sightings } from "./access/sightings.ts";
import type { Shares } from "./shares.ts";
import type { Views } from "./view.ts";

/** All that one server's calls share. */
export type Gate = {
  db: Db;
  /** Lets the calls that one commit answers share a statement. */
  reads: Reads;
  ledger: Ledger;
  views: Views;
  issuers: Issuers;
  /** The policy that is active in the state that `db` sees. */
  activePolicy(db: Db): Promise<Policy>;
  builtInPolicy: BuiltInPolicy;
  /** Any stored revision, for all but live decisions. */
  candidates: Policies;
  /** Whether one person's activation waits for another's. */
  secondPersonActivates: boolean;
  limits: Limits;
  /** What each caller has in progress: calls by their weight, requests by their bytes, and reads by their number. */
  shares: { calls: Shares; bytes: Shares; reads: Shares };
  /** Paths that the policy keeps agents away from. */
  protectedPaths: string[];
  /** The ports at which it is reached, which the policy also keeps them away from. */
  ports: number[];
  /** Where people reach the console, with no slash at the end. */
  publicUrl: string;
  receiptSeconds: number;
  /** How long a person stays signed in to the console. */
  signInSeconds: number;
  /** How long what an issuer said of a person counts where they show no credential. */
  rememberPeopleSeconds: number;
  /** How long an enrolled key lasts from its latest renewal. */
  enrolmentSeconds: number;
  /** This server's latest attempt to renew each enrolled key. */
  renewals: Map<string, { startedAt: number; done: Promise<void> }>;
  /** For each key that has ended, when a call with it may next be recorded. */
  refusals: Map<string, number>;
  sightings: Sightings;
  now(): number;
  log: Log;
};
