import { LRUCache } from "lru-cache";
import { notFound, ThroughlineError } from "../../model/errors.ts";
import type { Db } from "../../store/tables.ts";
import { loadPolicy, type Policy } from "./policy.ts";
import { findBundle, latestActivation } from "./revisions.ts";
import type { PolicyLimits } from "./runner.ts";

/**
 * The few stored revisions that were used last, each with a thread of its own. Live decisions have one such set and
 * trials another, so that a decision never waits behind a backtest.
 */
export class Policies {
  readonly #limits: PolicyLimits;
  readonly #loaded: LRUCache<string, Policy>;
  /** Shared only by calls on the same `db`: a job under the ledger's lock must not wait for another connection. */
  #loading: { db: Db; revision: string; policy: Promise<Policy> } | undefined;

  constructor(limits: PolicyLimits, most: number) {
    this.#limits = limits;
    this.#loaded = new LRUCache({ max: most, dispose: (policy) => policy.release() });
  }

  async active(db: Db): Promise<Policy> {
    const activation = await latestActivation(db);
    if (!activation) throw new ThroughlineError("UNAVAILABLE", "No policy is active. Start the server again.");
    return this.revision(db, activation.revision);
  }

  async revision(db: Db, revision: string): Promise<Policy> {
    const known = this.#loaded.get(revision);
    if (known) return known;
    if (this.#loading?.db !== db || this.#loading.revision !== revision) {
      const policy = this.#load(db, revision).finally(() => {
        if (this.#loading?.policy === policy) this.#loading = undefined;
      });
      this.#loading = { db, revision, policy };
    }
    return this.#loading.policy;
  }

  stop(): void {
    for (const policy of this.#loaded.values()) policy.stop();
  }

  async #load(db: Db, revision: string): Promise<Policy> {
    const bundle = await findBundle(db, revision);
    if (!bundle) throw notFound("policy revision", revision);
    const policy = this.#loaded.get(revision) ?? loadPolicy(bundle, this.#limits);
    this.#loaded.set(revision, policy);
    return policy;
  }
}
