// The counts that a candidate's counters would have given: the real tallies, corrected by each answer that it changes.
import { sql } from "kysely";
import { tallyKeys } from "../ledger/projection.ts";
import type { Outcome } from "../model/decision.ts";
import type { Entry } from "../model/events.ts";
import { secondsAfter, timestamp } from "../model/time.ts";
import type { StateFacts } from "../policy/input.ts";
import type { HistorySource } from "../policy/runtime/evaluate.ts";
import type { AuthorizeVerdict } from "../policy/verdict.ts";
import type { Db, Tables } from "../store/tables.ts";

export type Correction = Omit<Tables["policy_trial_tallies"], "trial">;

/** The first and last index, and the earliest and latest time, of the decisions that will be asked about. */
export type ChunkSpan = { first: number; last: number; earliest: number; latest: number };

type Tally = Omit<Correction, "key">;

type Counts = StateFacts["history"][string]["task"];

const FIELD = { ALLOW: "allowed", DENY: "denied", REQUIRE_APPROVAL: "asked" } as const;

/** Serves one chunk of a trial, in the ledger's order. It reads each key once, however many decisions share it. */
export class SimulatedCounts {
  /** What this chunk adds to those that the trial has stored. */
  readonly corrections: Correction[] = [];
  readonly #db: Db;
  readonly #trial: string | null;
  readonly #span: ChunkSpan;
  readonly #stored = new Map<string, Tally[]>();

  constructor(db: Db, trial: string | null, span: ChunkSpan) {
    this.#db = db;
    this.#trial = trial;
    this.#span = span;
  }

  historyAt({ decision: { owner, principal, countedTask }, index, at }: Entry<"decision.made">): HistorySource {
    const now = Date.parse(at);
    return async (windows) => {
      const history: StateFacts["history"] = {};
      for (const [counter, seconds] of Object.entries(windows)) {
        if (!owner) continue;
        const keys = tallyKeys(counter, owner, principal, countedTask);
        history[counter] = {
          task: await this.#count("task_key", keys.task, seconds, index, now),
          principal: await this.#count("principal_key", keys.principal, seconds, index, now),
        };
      }
      return history;
    };
  }

  /** Takes back what the real answer added to the counters, and adds what the candidate's would have. */
  record({ decision, index, at }: Entry<"decision.made">, verdict: AuthorizeVerdict): void {
    const { owner, principal, session, countedTask, ...real } = decision;
    if (!owner || session === null) return;
    const counters = Object.keys(verdict.counters);
    const same = (counter: string): boolean =>
      real.outcome === verdict.outcome && real.counters.includes(counter) && counters.includes(counter);
    const correct = (names: string[], outcome: Outcome, weight: number): void => {
      for (const counter of names.filter((name) => !same(name))) {
        for (const key of Object.values(tallyKeys(counter, owner, principal, countedTask))) {
          this.corrections.push({ key, index, at, outcome, weight });
        }
      }
    };
    correct(real.counters, real.outcome, -1);
    correct(counters, verdict.outcome, 1);
  }

  async #count(column: string, key: string, seconds: number, index: number, now: number): Promise<Counts> {
    const stored = this.#stored.get(key) ?? (await this.#read(column, key, seconds));
    this.#stored.set(key, stored);
    const since = secondsAfter(now, -seconds);
    const counts = { allowed: 0, denied: 0, asked: 0 };
    for (const tally of [...stored, ...this.corrections.filter((correction) => correction.key === key)]) {
      if (tally.index < index && tally.at > since) counts[FIELD[tally.outcome]] += tally.weight;
    }
    return counts;
  }

  /** The tallies that every decision of the span would count come back as one row an outcome, however many they are. */
  async #read(column: string, key: string, seconds: number): Promise<Tally[]> {
    const { first, last, earliest, latest } = this.#span;
    const since = secondsAfter(earliest, -seconds);
    const withinEveryWindow = timestamp(latest - seconds * 1000 + 1);
    const { rows } = await sql<Tally>`
      select outcome, greatest(index, ${first - 1}) as index, least(at, ${withinEveryWindow}) as at, sum(weight) as weight
      from (
        select outcome, index, at, 1 as weight from tallies where ${sql.ref(column)} = ${key} and at > ${since}
        union all
        select outcome, index, at, weight from policy_trial_tallies
        where trial = ${this.#trial} and key = ${key} and at > ${since}
      ) as counted
      where index < ${last} group by 1, 2, 3`.execute(this.#db);
    return rows;
  }
}
