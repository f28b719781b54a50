import { sql } from "kysely";
import type { Range } from "../../ledger/merkle.ts";
import type { Db } from "../../store/tables.ts";
import type { Facet, List, Sql } from "./facets.ts";
import { BLOCK, markOf, NO_BITS, SPAN, withoutJit } from "./marks.ts";

/** A record must have one of these values of a facet. */
export type Criterion = [facet: string, wanted: string[]];

/** `since` is included and `until` is not. */
export type Period = { since?: string | null | undefined; until?: string | null | undefined };

export type Search = Period & {
  list: List;
  criteria: Criterion[];
  /** Further tests of the row `t`. */
  tests?: Sql[];
  /** Set when an index of the table's own narrows the search more than the marks would. */
  direct?: boolean;
};

export type Order = "asc" | "desc";

const FIRST_BLOCKS = 8;
const MAX_BLOCKS = 256;

/** Up to `count` matching rows with an index in `window`. */
export async function findRows<Row extends { index: number }>(
  db: Db,
  asked: Search,
  window: Range,
  order: Order,
  count: number,
  columns: Sql = sql`t.*`,
): Promise<Row[]> {
  const search = await withWholeValues(db, asked);
  const found: Row[] = [];
  await withoutJit(db, async (transaction) => {
    for await (const ranges of rangesOf(transaction, search, window, order, Number.POSITIVE_INFINITY)) {
      const first = sql`order by t.index ${sql.raw(order)} limit ${count - found.length}`;
      const { rows } = await sql<Row>`select ${columns} from ${rowsIn(search, ranges, first)} ${first}`.execute(
        transaction,
      );
      found.push(...rows);
      if (found.length >= count) break;
    }
  });
  return found;
}

/** Runs `select ${columns} from MATCHES t ${rest}` over one stretch of the window after another, none of them long. */
export async function* scan<Row>(db: Db, asked: Search, window: Range, columns: Sql, rest: Sql): AsyncGenerator<Row[]> {
  const search = await withWholeValues(db, asked);
  for await (const ranges of rangesOf(db, search, window, "asc", MAX_BLOCKS * BLOCK)) {
    const query = sql<Row>`select ${columns} from ${rowsIn(search, ranges, sql`offset 0`)} ${rest}`;
    yield (await withoutJit(db, (transaction) => query.execute(transaction))).rows;
  }
}

function facetOf({ facets }: List, name: string): Facet {
  const facet = facets[name];
  if (!facet) throw new Error(`There is no facet ${name}.`);
  return facet;
}

async function withWholeValues(db: Db, search: Search): Promise<Search> {
  const criteria: Criterion[] = [];
  for (const [facet, wanted] of search.criteria) {
    const values: string[] = [];
    for (const value of wanted) {
      const query = facetOf(search.list, facet).whole?.(value);
      const rows = query ? (await sql<{ value: string }>`${query}`.execute(db)).rows : [{ value }];
      values.push(...rows.map((row) => row.value));
    }
    criteria.push([facet, values]);
  }
  return { ...search, criteria };
}

/** `fence` keeps the planner from merging the ranges into one walk of the whole table. */
function rowsIn({ list, criteria, tests = [], since, until }: Search, ranges: Range[], fence: Sql): Sql {
  const conditions = [
    sql`t.index >= r.start and t.index < r.stop`,
    ...criteria.map(([facet, wanted]) => facetOf(list, facet).has(wanted)),
    ...(since == null ? [] : [sql`t.at >= ${since}`]),
    ...(until == null ? [] : [sql`t.at < ${until}`]),
    ...tests,
  ];
  const bounds = ranges.map(({ start, end }) => sql`(${sql.lit(start)}::bigint, ${sql.lit(end)}::bigint)`);
  return sql`(values ${sql.join(bounds)}) r (start, stop),
    lateral (select t.* from ${list.rows} t where ${sql.join(conditions, sql` and `)} ${fence}) t`;
}

/** The parts of a window that may hold a match, in order, some at a time. */
async function* rangesOf(
  db: Db,
  search: Search,
  window: Range,
  order: Order,
  longest: number,
): AsyncGenerator<Range[]> {
  const { marked, start, end } = await spansOf(db, search);
  const clip = (range: Range): Range => ({
    start: Math.max(range.start, window.start),
    end: Math.min(range.end, window.end),
  });
  const [old, recent] = [clip({ start, end }), clip({ start: marked, end: window.end })];
  const { list, criteria, direct } = search;
  const marks = direct || list.name === null ? [] : criteria.filter(([facet]) => facetOf(list, facet).marked);
  const parts = [
    marks.length > 0 ? markedRanges(db, list, marks, old, order) : pieces(old, order, longest),
    pieces(recent, order, longest),
  ];
  for (const part of order === "asc" ? parts : parts.toReversed()) yield* part;
}

/** Where the marked entries end, and the stretch of them that the period reaches. Servers' clocks need not agree. */
async function spansOf(db: Db, { since, until }: Period): Promise<Range & { marked: number }> {
  const reached = sql`from search_spans where latest >= ${since ?? ""} and earliest < ${until ?? "~"}`;
  const { rows } = await sql<Range & { marked: number }>`select
    coalesce((select max(span) + 1 from search_spans), 0)::bigint * ${SPAN} as marked,
    coalesce((select min(span) ${reached}), 0)::bigint * ${SPAN} as start,
    coalesce((select max(span) + 1 ${reached}), 0)::bigint * ${SPAN} as end`.execute(db);
  return rows[0] as Range & { marked: number };
}

function* pieces({ start, end }: Range, order: Order, longest: number): Generator<Range[]> {
  for (let done = 0; done < end - start; done += longest) {
    yield order === "asc"
      ? [{ start: start + done, end: Math.min(start + done + longest, end) }]
      : [{ start: Math.max(end - done - longest, start), end: end - done }];
  }
}

async function* markedRanges(
  db: Db,
  { name }: List,
  marks: Criterion[],
  { start, end }: Range,
  order: Order,
): AsyncGenerator<Range[]> {
  const tables = marks.map((_, position) => sql.id(`m${position}`));
  const tests = marks.map(([facet, wanted], position) => {
    const mark = tables[position] as Sql;
    const values = wanted.map((value) => markOf(sql`${value}::text`));
    return sql`${mark}.facet = ${`${name}.${facet}`} and ${mark}.value in (${sql.join(values.length > 0 ? values : [null])})
      and ${mark}.block = m0.block`;
  });
  const bits = sql.join(
    tables.map((table) => sql`${table}.bits`),
    sql` & `,
  );
  let [low, high] = [Math.floor(start / BLOCK), Math.ceil(end / BLOCK)];
  for (let count = FIRST_BLOCKS; start < end; count = Math.min(count * 8, MAX_BLOCKS)) {
    const { rows } = await sql<{ block: number; bits: string }>`
      select m0.block, bit_or(${bits}) as bits from ${sql.join(tables.map((table) => sql`search_marks ${table}`))}
      where ${sql.join(tests, sql` and `)} and ${bits} <> ${NO_BITS} and m0.block >= ${low} and m0.block < ${high}
      group by 1 order by 1 ${sql.raw(order)} limit ${count}`.execute(db);
    const last = rows.at(-1)?.block;
    if (last === undefined) return;
    yield rows.map((row) => ({
      start: Math.max(row.block * BLOCK + row.bits.indexOf("1"), start),
      end: Math.min(row.block * BLOCK + row.bits.lastIndexOf("1") + 1, end),
    }));
    if (rows.length < count) return;
    if (order === "asc") low = last + 1;
    else high = last;
  }
}
