import { sql } from "kysely";
import type { Range } from "../../ledger/merkle.ts";
import type { Db } from "../../store/tables.ts";
import { findRows, type Search } from "./search.ts";

/** The indexes that any of the searches finds in a window, in order, in batches of at most `count`. */
export async function* indexesOf(db: Db, searches: Search[], window: Range, count: number): AsyncGenerator<number[]> {
  const sources = searches.map((search) => ({ search, start: window.start, held: [] as number[] }));
  for (;;) {
    // With `count` held from each search that has more, no index that is yet to be read belongs in this batch.
    for (const source of sources) {
      const wanted = count - source.held.length;
      if (wanted === 0 || source.start >= window.end) continue;
      const rest = { start: source.start, end: window.end };
      const rows = await findRows(db, source.search, rest, "asc", wanted, sql`t.index`);
      source.held.push(...rows.map(({ index }) => index));
      source.start = rows.length < wanted ? window.end : (source.held.at(-1) as number) + 1;
    }
    const batch = [...new Set(sources.flatMap(({ held }) => held))].sort((a, b) => a - b).slice(0, count);
    const last = batch.at(-1);
    if (last === undefined) return;
    for (const source of sources) source.held = source.held.filter((index) => index > last);
    yield batch;
  }
}
