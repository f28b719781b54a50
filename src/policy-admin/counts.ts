// The counts that a candidate's counters would have given: the real tallies, corrected by each answer that it changes.
import { isDeepStrictEqual } from "node:util";
import Big from "big.js";
import { sql } from "kysely";
import { historyOf } from "../gate/decide/history.ts";
import { measuresOf, type Scope, type Tally, talliesOf } from "../ledger/tallies.ts";
import type { Outcome } from "../model/decision.ts";
import type { Entry } from "../model/events.ts";
import { secondsAfter, timestamp } from "../model/time.ts";
import type { Counts } from "../policy/input.ts";
import type { HistorySource } from "../policy/runtime/evaluate.ts";
import type { AuthorizeVerdict } from "../policy/verdict.ts";
import type { Db, Tables } from "../store/tables.ts";

export type Correction = Omit<Tables["policy_trial_tallies"], "trial">;

/** The first and last index, and the earliest and latest time, of the decisions that will be asked about. */
export type ChunkSpan = { first: number; last: number; earliest: number; latest: number };

type Weighed = Omit<Correction, "key">;

const FIELD = { ALLOW: "allowed", DENY: "denied", REQUIRE_APPROVAL: "asked" } as const;

/** Serves one chunk of a trial, in the ledger's order. It reads each key once, however many decisions share it. */
export class SimulatedCounts {
  /** What this chunk adds to those that the trial has stored. */
  readonly corrections: Correction[] = [];
  readonly #db: Db;
  readonly #trial: string | null;
  readonly #span: ChunkSpan;
  readonly #stored = new Map<string, Weighed[]>();

  constructor(db: Db, trial: string | null, span: ChunkSpan) {
    this.#db = db;
    this.#trial = trial;
    this.#span = span;
  }

  historyAt({ decision, index, at }: Entry<"decision.made">): HistorySource {
    return (counting) =>
      historyOf(decision, counting, (scope, key, seconds) => this.#count(scope, key, seconds, index, Date.parse(at)));
  }

  /** Takes back what the real answer added to the counters, and adds what the candidate's would have. */
  record({ decision, index, at }: Entry<"decision.made">, verdict: AuthorizeVerdict): void {
    if (decision.session === null) return;
    const real = talliesOf(decision, decision.counters, decision.measures);
    const simulated = talliesOf(decision, Object.keys(verdict.counters), measuresOf(verdict.measures));
    const correct = (tallies: Tally[], others: Tally[], outcome: Outcome, weight: number): void => {
      for (const tally of tallies) {
        if (decision.outcome === verdict.outcome && others.some((other) => isDeepStrictEqual(other, tally))) continue;
        const amount = tally.amount === undefined ? null : Big(tally.amount).times(weight).toString();
        for (const key of Object.values(tally.keys)) this.corrections.push({ key, index, at, outcome, weight, amount });
      }
    };
    correct(real, simulated, decision.outcome, -1);
    correct(simulated, real, verdict.outcome, 1);
  }

  async #count(scope: Scope, key: string, seconds: number, index: number, now: number): Promise<Required<Counts>> {
    const stored = this.#stored.get(key) ?? (await this.#read(scope, key, seconds));
    this.#stored.set(key, stored);
    const since = secondsAfter(now, -seconds);
    const counts = { allowed: 0, denied: 0, asked: 0 };
    let total = Big(0);
    for (const tally of [...stored, ...this.corrections.filter((correction) => correction.key === key)]) {
      if (tally.index >= index || tally.at <= since) continue;
      counts[FIELD[tally.outcome]] += tally.weight;
      if (tally.outcome === "ALLOW" && tally.amount !== null) total = total.plus(tally.amount);
    }
    return { ...counts, total: total.toFixed() };
  }

  /** The tallies that every decision of the span would count come back as one row an outcome, however many they are. */
  async #read(scope: Scope, key: string, seconds: number): Promise<Weighed[]> {
    const { first, last, earliest, latest } = this.#span;
    const since = secondsAfter(earliest, -seconds);
    const withinEveryWindow = timestamp(latest - seconds * 1000 + 1);
    const { rows } = await sql<Weighed>`
      select outcome, greatest(index, ${first - 1}) as index, least(at, ${withinEveryWindow}) as at,
        sum(weight) as weight, sum(amount::numeric)::text as amount
      from (
        select outcome, index, at, 1 as weight, amount from tallies
        where ${sql.ref(`${scope}_key`)} = ${key} and at > ${since}
        union all
        select outcome, index, at, weight, amount from policy_trial_tallies
        where trial = ${this.#trial} and key = ${key} and at > ${since}
      ) as counted
      where index < ${last} group by 1, 2, 3`.execute(this.#db);
    return rows;
  }
}
