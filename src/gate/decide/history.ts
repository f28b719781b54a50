// The counts and totals of the counters that a call falls under.
import { sql } from "kysely";
import { type Counted, measuresOf, type Scope, talliesOf } from "../../ledger/tallies.ts";
import type { Outcome } from "../../model/decision.ts";
import { secondsAfter } from "../../model/time.ts";
import type { Counts, StateFacts } from "../../policy/input.ts";
import type { Counting } from "../../policy/verdict.ts";
import { forEachAsked, type Query, type Reads } from "../../store/reads.ts";

/** Reads one key's tallies over a window. */
export type CountReader = (scope: Scope, key: string, seconds: number) => Promise<Required<Counts>>;

export async function historyOf(
  counted: Counted,
  { counters, measures = {} }: Counting,
  read: CountReader,
): Promise<StateFacts["history"]> {
  const tallies = talliesOf(counted, Object.keys(counters), measuresOf(measures));
  const history = tallies.map(async ({ counter, keys }) => {
    const isBudget = measures[counter]?.amount !== undefined;
    const scopes = Object.entries(keys).map(async ([scope, key]) => {
      const { total, ...counts } = await read(scope as Scope, key, counters[counter] as number);
      return [scope, isBudget ? { ...counts, total } : counts];
    });
    return [counter, Object.fromEntries(await Promise.all(scopes))];
  });
  return Object.fromEntries(await Promise.all(history));
}

type Sum = { outcome: Outcome; count: number; total: string | null };

/**
 * The database adds in decimals. The planner cannot see the window, and takes one with no end for a third of all time.
 * It would then read the whole table for a key that most rows share.
 */
function sumsBy(scope: Scope): Query<{ key: string; since: string }, Sum> {
  return forEachAsked(
    { key: "text", since: "timestamptz" },
    sql`select outcome, count(*) as count, trim_scale(sum(amount::numeric))::text as total from tallies
      where ${sql.ref(`${scope}_key`)} = asked.key and at > asked.since and at < 'infinity' group by outcome`,
  );
}

const SUMS = {
  task: sumsBy("task"),
  principal: sumsBy("principal"),
  project: sumsBy("project"),
  value: sumsBy("value"),
};

export function storedCounts(reads: Reads, now: number): CountReader {
  return async (scope, key, seconds) => {
    const rows = await reads.rows(SUMS[scope], { key, since: secondsAfter(now, -seconds) });
    const [allowed, denied, asked] = ["ALLOW", "DENY", "REQUIRE_APPROVAL"].map((wanted) =>
      rows.find(({ outcome }) => outcome === wanted),
    );
    const total = allowed?.total ?? "0";
    return { allowed: allowed?.count ?? 0, denied: denied?.count ?? 0, asked: asked?.count ?? 0, total };
  };
}
