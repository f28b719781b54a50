import { EventEmitter } from "node:events";
import { ThroughlineError } from "../model/errors.ts";
import type { Entry, Event, EventType } from "../model/events.ts";
import type { Limits } from "../model/limits.ts";
import { isStoreUnavailable } from "../store/errors.ts";
import type { Db } from "../store/tables.ts";
import { Batch } from "./batch.ts";
import type { Clock } from "./clock.ts";
import { type Draft, draftOf, entryOf } from "./draft.ts";
import { FairQueue } from "./fair-queue.ts";
import { type Head, readHead } from "./head.ts";
import type { Signer } from "./note.ts";
import type { Keyring } from "./signing-key.ts";

/** One job's turn under the ledger's lock. */
export type Transaction = {
  /** Sees every earlier entry, but not this job's own. A job must use no other connection. */
  db: Db;
  now: number;
  /** Null when an earlier job has moved the counter and that is not yet committed. */
  control: number | null;
  append<Type extends EventType>(
    event: Event<Type> & { type: Type },
    actor: string,
    content?: object | null,
  ): Entry<Type>;
};

/** A job may run more than once, so it does nothing but read and append. If it throws, it has appended nothing. */
export type Job<Result> = (transaction: Transaction) => Promise<Result>;

/** What a draft takes for granted: that its caches are current, and that its idempotency key has spent nothing. */
export type Premises = { control: number; retryKey: string | null };

type Task = { job: Job<unknown> } | { draft: Draft; premises: Premises };

type Queued = { task: Task; resolve(result: unknown): void; reject(error: unknown): void };

type Settled = { result: unknown } | { error: unknown };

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
const BATCH_JOBS = 32;
const BATCH_BYTES = 8 * 1024 * 1024;

/** The signed log. Calls that arrive during one commit form the next, and none is answered before it is durable. */
export class Ledger extends EventEmitter<LedgerEvents> {
  readonly keys: Keyring;
  readonly clock: Clock;
  readonly #options: LedgerOptions;
  #head: Head;
  readonly #queue = new FairQueue<Queued>();
  #draining: Promise<void> | undefined;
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

  /** The head as of now, with its signature checked. */
  async refresh(): Promise<Head> {
    return this.#saw(await readHead(this.#options.db, this.keys, this.#head, false));
  }

  /** Runs a job under the lock, and resolves once what it appended is durable. Callers take turns. */
  commit<Result>(job: Job<Result>, caller: string = "server"): Promise<Result> {
    return this.#enqueue({ job }, caller);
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

  async #settle(calls: Queued[]): Promise<void> {
    const started = performance.now();
    let written: Written;
    try {
      written = (await this.#writeUnlocked(calls)) ?? (await this.#writeLocked(calls));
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
  }

  /** While no other server writes, a batch with nothing to read takes one statement instead of four. */
  async #writeUnlocked(calls: Queued[]): Promise<Written | null> {
    if (!this.#alone || calls.some(({ task }) => "job" in task)) return null;
    const batch = new Batch(this.#head);
    const settled = addDrafts(batch, this.clock, calls, [], new Map());
    const head = await batch.seal(this.#options.db, this.keys, retryKeysOf(calls));
    if (!head) return null;
    this.#lastWritten = this.#saw(head).size;
    return { entries: batch.entries, settled };
  }

  async #writeLocked(calls: Queued[]): Promise<Written> {
    const settled = new Map<Queued, Settled>();
    const { head, entries } = await this.#options.db.transaction().execute(async (db) => {
      const batch = new Batch(this.#saw(await readHead(db, this.keys, this.#head, true)));
      this.#alone = batch.base.size === this.#lastWritten;
      for (const call of calls) if ("job" in call.task) settled.set(call, await this.#run(call.task.job, batch, db));
      addDrafts(batch, this.clock, calls, await batch.pinnedAmong(db, retryKeysOf(calls)), settled);
      const sealed = await batch.seal(db, this.keys);
      if (!sealed) throw new Error("The ledger's head moved while it was locked.");
      return { head: sealed, entries: batch.entries };
    });
    this.#lastWritten = this.#saw(head).size;
    return { entries, settled };
  }

  async #run(job: Job<unknown>, batch: Batch, db: Db): Promise<Settled> {
    await batch.flush(db);
    const now = this.clock.now();
    const drafts: Draft[] = [];
    try {
      const result = await job({
        db,
        now,
        control: batch.control === batch.base.control ? batch.control : null,
        append(event, actor, content) {
          const draft = draftOf(event, actor, now, content);
          return entryOf(draft, batch.size + drafts.push(draft as Draft) - 1);
        },
      });
      for (const draft of drafts) batch.add(draft);
      return { result };
    } catch (error) {
      // Anything but a deliberate refusal may have aborted the transaction.
      if (error instanceof ThroughlineError) return { error };
      throw error;
    }
  }
}

function retryKeysOf(calls: Queued[]): string[] {
  return calls.flatMap(({ task }) => ("draft" in task ? (task.premises.retryKey ?? []) : []));
}

function addDrafts(
  batch: Batch,
  clock: Clock,
  calls: Queued[],
  pinned: (string | null)[],
  settled: Map<Queued, Settled>,
): Map<Queued, Settled> {
  for (const call of calls) {
    if (!("draft" in call.task)) continue;
    const { draft, premises } = call.task;
    const holds = premises.control === batch.control && !pinned.includes(premises.retryKey) && clock.standsBy(draft.at);
    settled.set(call, { result: holds ? batch.add(draft) : null });
  }
  return settled;
}

/** Counts the calls that join one batch, and says when it is full. */
function batchMeter(): (call: Queued) => boolean {
  let [length, jobs, bytes] = [0, 0, 0];
  return ({ task }) => {
    length += 1;
    if ("job" in task) jobs += 1;
    else bytes += task.draft.content?.body.length ?? 0;
    return length >= BATCH_ENTRIES || jobs >= BATCH_JOBS || bytes >= BATCH_BYTES;
  };
}
