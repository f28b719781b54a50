import { EventEmitter } from "node:events";
import { ThroughlineError } from "../model/errors.ts";
import type { Entry, EventType } from "../model/events.ts";
import type { Limits } from "../model/limits.ts";
import { isStoreUnavailable } from "../store/errors.ts";
import type { Db } from "../store/tables.ts";
import { Batch } from "./batch.ts";
import type { Clock } from "./clock.ts";
import { type Basis, holds } from "./control.ts";
import type { Draft } from "./draft.ts";
import { FairQueue } from "./fair-queue.ts";
import { type Head, readHead } from "./head.ts";
import { type Job, runAlone, runWave, type Settled, type WaveJob } from "./jobs.ts";
import type { Signer } from "./note.ts";
import type { Keyring } from "./signing-key.ts";

/** What a draft takes for granted: that the records it rests on are current, and that its idempotency key is unused. */
export type Premises = { basis: Basis; retryKey: string | null };

type Task = { job: Job<unknown> } | { waveJob: WaveJob<unknown> } | { draft: Draft; premises: Premises };

type Queued = { task: Task; resolve(result: unknown): void; reject(error: unknown): void };

type Written = { entries: Entry[]; settled: Map<Queued, Settled> };

export type LedgerOptions = {
  db: Db;
  keys: Keyring;
  clock: Clock;
  limits: Pick<Limits, "queuedCommits" | "callsPerCaller">;
};

type LedgerEvents = {
  /** A later head, this server's or another's. It is told before any call under it is answered. */
  head: [head: Head];
  commit: [entries: Entry[], milliseconds: number];
  /** A batch that the database could not take. */
  failure: [];
};

/** Under load, smaller batches let the database write one while this thread prepares the next. */
const BATCH_ENTRIES = 128;
export const BATCH_JOBS = 32;
const BATCH_BYTES = 8 * 1024 * 1024;

/** The signed log. Calls that arrive during one commit form the next, and none is answered before it is durable. */
export class Ledger extends EventEmitter<LedgerEvents> {
  readonly keys: Keyring;
  readonly clock: Clock;
  readonly #options: LedgerOptions;
  #head: Head;
  readonly #queue = new FairQueue<Queued>();
  #draining: Promise<void> | undefined;
  #refreshing: Promise<Head> | undefined;
  #nextRefresh: Promise<Head> | undefined;
  /** Whether the last batch found the head where this server had left it. */
  #alone = false;
  #lastWritten = 0;

  static async open(options: LedgerOptions): Promise<Ledger> {
    return new Ledger(options, await readHead(options.db, options.keys, undefined, false));
  }

  private constructor(options: LedgerOptions, head: Head) {
    super();
    this.keys = options.keys;
    this.clock = options.clock;
    this.#options = options;
    this.#head = head;
    this.clock.catchUp(head.at);
  }

  /** The newest committed head that this server has seen. Another server may have gone further. */
  get head(): Head {
    return this.#head;
  }

  /** The key that signed that head. */
  get signer(): Signer {
    return this.#head.signer;
  }

  get queued(): number {
    return this.#queue.length;
  }

  /** The head as of now, with its signature checked. All who ask during one read share the next. */
  refresh(): Promise<Head> {
    if (this.#refreshing) {
      this.#nextRefresh ??= this.#refreshing
        .finally(() => {
          this.#nextRefresh = undefined;
        })
        .then(() => this.refresh());
      return this.#nextRefresh;
    }
    this.#refreshing = readHead(this.#options.db, this.keys, this.#head, false)
      .then((head) => this.#saw(head))
      .finally(() => {
        this.#refreshing = undefined;
      });
    return this.#refreshing;
  }

  /** Runs a job under the lock, and resolves once what it appended is durable. Callers take turns. */
  commit<Result>(job: Job<Result>, caller: string = "server"): Promise<Result> {
    return this.#enqueue({ job }, caller);
  }

  /** The same, for a job that says what it could conflict on, and so can share its statements with others. */
  commitInWave<Result>(waveJob: WaveJob<Result>, caller: string): Promise<Result> {
    return this.#enqueue({ waveJob }, caller);
  }

  /**
   * Appends an entry that was worked out from caches and that only adds rows. Resolves with null, and appends nothing,
   * if its premises no longer hold, or if its time has proved to be behind the ledger's.
   */
  append<Type extends EventType>(draft: Draft<Type>, premises: Premises): Promise<Entry<Type> | null> {
    return this.#enqueue({ draft: draft as Draft, premises }, draft.actor);
  }

  async idle(): Promise<void> {
    await this.#draining;
  }

  #saw(head: Head): Head {
    const grown = head.size - this.#head.size;
    if (grown >= 0) this.#head = head;
    if (grown > 0) {
      this.clock.catchUp(head.at);
      this.emit("head", head);
    }
    return head;
  }

  #enqueue<Result>(task: Task, caller: string): Promise<Result> {
    const { queuedCommits, callsPerCaller } = this.#options.limits;
    // One request may hold many calls, and its calls outlive a client that hangs up.
    if (this.#queue.lengthOf(caller) >= callsPerCaller) {
      const message = `${caller} has ${callsPerCaller} calls waiting, which is the limit. Try again shortly.`;
      return Promise.reject(new ThroughlineError("RATE_LIMITED", message, { retryAfterSeconds: 1 }));
    }
    if (this.#queue.length >= queuedCommits) {
      const message = "The server has more calls waiting than it can commit. Try again shortly.";
      return Promise.reject(new ThroughlineError("UNAVAILABLE", message, { retryAfterSeconds: 1 }));
    }
    return new Promise((resolve, reject) => {
      this.#queue.push(caller, { task, resolve: resolve as Queued["resolve"], reject });
      this.#draining ??= this.#drain();
    });
  }

  async #drain(): Promise<void> {
    // Calls that became ready in the same turn of the event loop go together.
    await new Promise(setImmediate);
    while (this.#queue.length > 0) await this.#settle(this.#queue.take(batchMeter()));
    this.#draining = undefined;
  }

  async #settle(calls: Queued[], takesLock: boolean = false): Promise<void> {
    const started = performance.now();
    let written: Written;
    try {
      written = (takesLock ? null : await this.#writeUnlocked(calls)) ?? (await this.#writeLocked(calls));
    } catch (error) {
      this.#alone = false;
      if (isStoreUnavailable(error)) this.emit("failure");
      if (isStoreUnavailable(error) || error instanceof ThroughlineError) {
        // Those who queued behind a dead database would only wait out the same timeout again.
        for (const call of [...calls, ...this.#queue.take()]) call.reject(error);
      } else if (calls.length === 1) calls[0]?.reject(error);
      else for (const call of calls) await this.#settle([call]);
      return;
    }
    for (const [call, outcome] of written.settled) {
      if ("error" in outcome) call.reject(outcome.error);
      else call.resolve(outcome.result);
    }
    if (written.entries.length > 0) this.emit("commit", written.entries, performance.now() - started);
    // They conflict, and under the lock each wave can see the last one's rows with no commit between.
    const deferred = calls.filter((call) => !written.settled.has(call));
    if (deferred.length > 0) await this.#settle(deferred, true);
  }

  /**
   * While no other server writes, one wave and the drafts need no transaction. What the wave read is a projection of the
   * ledger, so it still holds if the one statement that writes finds the head unmoved.
   */
  async #writeUnlocked(calls: Queued[]): Promise<Written | null> {
    if (!this.#alone || calls.some(({ task }) => "job" in task)) return null;
    const { db } = this.#options;
    const batch = new Batch(this.#head);
    const settled = new Map<Queued, Settled>();
    // One connection, as several would each wake a backend and plan the same statements.
    if (calls.some(({ task }) => "waveJob" in task)) {
      await db.connection().execute((connection) => this.#runWave(calls, batch, connection, settled));
    }
    addDrafts(batch, this.clock, calls, settled);
    // With nothing to write, nothing would check the head.
    const head = batch.entries.length > 0 && (await batch.seal(db, this.keys, retryKeysOf(calls)));
    if (!head) return null;
    this.#lastWritten = this.#saw(head).size;
    return { entries: batch.entries, settled };
  }

  async #writeLocked(calls: Queued[]): Promise<Written> {
    const settled = new Map<Queued, Settled>();
    const { head, entries } = await this.#options.db.transaction().execute(async (db) => {
      const batch = new Batch(this.#saw(await readHead(db, this.keys, this.#head, true)));
      this.#alone = batch.base.size === this.#lastWritten;
      await this.#runJobs(calls, batch, db, settled);
      await batch.readPins(db, retryKeysOf(calls));
      addDrafts(batch, this.clock, calls, settled);
      const sealed = await batch.seal(db, this.keys);
      if (!sealed) throw new Error("The ledger's head moved while it was locked.");
      return { head: sealed, entries: batch.entries };
    });
    this.#lastWritten = this.#saw(head).size;
    return { entries, settled };
  }

  async #runJobs(calls: Queued[], batch: Batch, db: Db, settled: Map<Queued, Settled>): Promise<void> {
    for (const call of calls) {
      while (!("draft" in call.task) && !settled.has(call)) {
        await batch.flush(db);
        if ("job" in call.task) settled.set(call, await runAlone(call.task.job, batch, db, this.clock.now()));
        else await this.#runWave(calls, batch, db, settled);
      }
    }
  }

  async #runWave(calls: Queued[], batch: Batch, db: Db, settled: Map<Queued, Settled>): Promise<void> {
    const wave = calls.filter((call) => "waveJob" in call.task && !settled.has(call));
    if (wave.length === 0) return;
    const jobs = wave.flatMap(({ task }) => ("waveJob" in task ? task.waveJob : []));
    for (const [position, outcome] of (await runWave(jobs, batch, db, this.clock.now())).entries()) {
      if (outcome) settled.set(wave[position] as Queued, outcome);
    }
  }
}

function retryKeysOf(calls: Queued[]): string[] {
  return calls.flatMap(({ task }) => ("draft" in task ? (task.premises.retryKey ?? []) : []));
}

function addDrafts(batch: Batch, clock: Clock, calls: Queued[], settled: Map<Queued, Settled>): void {
  for (const call of calls) {
    if (!("draft" in call.task)) continue;
    const { draft, premises } = call.task;
    const isUsed = premises.retryKey !== null && batch.pinned.has(premises.retryKey);
    const stands = !isUsed && holds(premises.basis, batch.control) && clock.standsBy(draft.at);
    settled.set(call, { result: stands ? batch.add(draft) : null });
  }
}

/** Counts the calls that join one batch, and says when it is full. */
function batchMeter(): (call: Queued) => boolean {
  let [length, jobs, bytes] = [0, 0, 0];
  return ({ task }) => {
    length += 1;
    if ("draft" in task) bytes += task.draft.content?.body?.length ?? 0;
    else jobs += 1;
    return length >= BATCH_ENTRIES || jobs >= BATCH_JOBS || bytes >= BATCH_BYTES;
  };
}
