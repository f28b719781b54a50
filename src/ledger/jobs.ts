// What runs under the ledger's lock. A job may run more than once, so it does nothing but read and append. If it throws,
// it has appended nothing.
import { ThroughlineError } from "../model/errors.ts";
import type { Entry, Event, EventType } from "../model/events.ts";
import { Reads } from "../store/reads.ts";
import type { Db } from "../store/tables.ts";
import type { Batch } from "./batch.ts";
import { type Basis, type Control, holds } from "./control.ts";
import { type Draft, draftOf, entryOf } from "./draft.ts";

export type Append = <Type extends EventType>(
  event: Event<Type> & { type: Type },
  actor: string,
  content?: object | null,
) => Entry<Type>;

export type Turn = {
  /** Sees every earlier entry, but none of this job's or its wave's. A job must use no other connection. */
  db: Db;
  now: number;
  /** The counter as it is committed, and as earlier jobs have moved it since. */
  committed: number;
  control: Control;
};

export type Transaction = Turn & { append: Append };

/** Has the ledger to itself. */
export type Job<Result> = (transaction: Transaction) => Promise<Result>;

/** The state that a job reads, which other calls can change. */
export type Reading = {
  reads: Reads;
  /**
   * Names what the job depends on or changes, of all that jobs in waves can change. If another job of the wave has claimed
   * the same, this throws, and the job runs again in the next. Claiming early saves the work that is then lost.
   */
  claim(...keys: string[]): void;
};

export type Wave = Turn &
  Reading & {
    /** The job runs again if another of its wave changes one of these cached records first. */
    restOn(basis: Basis): void;
  };

export type Write<Result> = (append: Append) => Result;

/** Reads and judges beside other jobs, all on the same state. What it resolves with is then run, one job at a time. */
export type WaveJob<Result> = (wave: Wave) => Promise<Write<Result>>;

export type Settled = { result: unknown } | { error: unknown };

const DEFERRED = new Error("The job waits for the next wave.");

/** For an answer that commits nothing. */
export function unclaimed(db: Db): Reading {
  return { reads: new Reads(db), claim() {} };
}

export async function runAlone(job: Job<unknown>, batch: Batch, db: Db, now: number): Promise<Settled> {
  const { append, keep } = appender(batch, now);
  try {
    return keep(await job({ ...turnAt(batch, db, now), append }));
  } catch (error) {
    return refusal(error);
  }
}

/** Gives undefined for each job that must run again. At least one is settled. */
export async function runWave(
  jobs: WaveJob<unknown>[],
  batch: Batch,
  db: Db,
  now: number,
): Promise<(Settled | undefined)[]> {
  const shared = { ...turnAt(batch, db, now), reads: new Reads(db) };
  const claimants = new Map<string, Member>();
  const members = jobs.map((job): Member => ({ job, isDeferred: false, bases: [] }));
  const waveFor = (member: Member): Wave => ({
    ...shared,
    restOn: (basis) => member.bases.push(basis),
    claim(...keys) {
      const rivals = keys.map((key) => claimants.get(key));
      member.isDeferred ||= rivals.some((rival) => rival && rival !== member && !rival.isDeferred);
      if (member.isDeferred) throw DEFERRED;
      for (const key of keys) claimants.set(key, member);
    },
  });
  const judged = await Promise.allSettled(members.map((member) => member.job(waveFor(member))));

  return judged.map((outcome, position) => {
    const { isDeferred, bases } = members[position] as Member;
    if (outcome.status === "rejected") return outcome.reason === DEFERRED ? undefined : refusal(outcome.reason);
    if (isDeferred || !bases.every((basis) => holds(basis, batch.control))) return undefined;
    const { append, keep } = appender(batch, now);
    try {
      return keep(outcome.value(append));
    } catch (error) {
      return refusal(error);
    }
  });
}

type Member = { job: WaveJob<unknown>; isDeferred: boolean; bases: Basis[] };

function turnAt({ base, control }: Batch, db: Db, now: number): Turn {
  return { db, now, committed: base.control, control };
}

/** Holds a job's entries back until it has succeeded. */
function appender(batch: Batch, now: number): { append: Append; keep(result: unknown): Settled } {
  const drafts: Draft[] = [];
  return {
    append(event, actor, content) {
      const draft = draftOf(event, actor, now, content);
      return entryOf(draft, batch.size + drafts.push(draft as Draft) - 1);
    },
    keep(result) {
      for (const draft of drafts) batch.add(draft);
      return { result };
    },
  };
}

/** Anything but a deliberate refusal may have aborted the transaction. */
function refusal(error: unknown): Settled {
  if (error instanceof ThroughlineError) return { error };
  throw error;
}
