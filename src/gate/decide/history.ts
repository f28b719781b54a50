// The counts and totals of the counters that a call falls under.
import { sql } from "kysely";
import { type Counted, measuresOf, type Scope, talliesOf } from "../../ledger/tallies.ts";
import type { Outcome } from "../../model/decision.ts";
import { secondsAfter } from "../../model/time.ts";
import type { Counts, StateFacts } from "../../policy/input.ts";
import type { Counting } from "../../policy/verdict.ts";
import type { Db } from "../../store/tables.ts";

/** Reads one key's tallies over a window. */
export type CountReader = (scope: Scope, key: string, seconds: number) => Promise<Required<Counts>>;

export async function historyOf(
  counted: Counted,
  { counters, measures = {} }: Counting,
  read: CountReader,
): Promise<StateFacts["history"]> {
  const history = new Map<string, object>();
  for (const { counter, keys } of talliesOf(counted, Object.keys(counters), measuresOf(measures))) {
    for (const [scope, key] of Object.entries(keys)) {
      const { total, ...counts } = await read(scope as Scope, key, counters[counter] as number);
      const isBudget = measures[counter]?.amount !== undefined;
      history.set(counter, { ...history.get(counter), [scope]: isBudget ? { ...counts, total } : counts });
    }
  }
  return Object.fromEntries(history) as StateFacts["history"];
}

/** The database adds in decimals. */
export function storedCounts(db: Db, now: number): CountReader {
  return async (scope, key, seconds) => {
    const { rows } = await sql<{ outcome: Outcome; count: number; total: string | null }>`
      select outcome, count(*) as count, trim_scale(sum(amount::numeric))::text as total from tallies
      where ${sql.ref(`${scope}_key`)} = ${key} and at > ${secondsAfter(now, -seconds)} group by outcome`.execute(db);
    const [allowed, denied, asked] = ["ALLOW", "DENY", "REQUIRE_APPROVAL"].map((wanted) =>
      rows.find(({ outcome }) => outcome === wanted),
    );
    const total = allowed?.total ?? "0";
    return { allowed: allowed?.count ?? 0, denied: denied?.count ?? 0, asked: asked?.count ?? 0, total };
  };
}
