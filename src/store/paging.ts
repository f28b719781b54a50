import { type Expression, type SelectQueryBuilder, type SqlBool, sql } from "kysely";
import { badInput, checkId, type Limits } from "../model/limits.ts";

export const DEFAULT_PAGE_ROWS = 50;

export type PageArgs = { first?: number | null | undefined; after?: string | null | undefined };

/** Which page, and any of a list's filters. */
export type ListArgs<Filter> = PageArgs & { [Field in keyof Filter]?: Filter[Field] | null | undefined };

export type Page<Node> = { edges: { cursor: string; node: Node }[]; hasNextPage: boolean };

export function pageRowsOf(given: PageArgs["first"], { pageRows }: Limits): number {
  const first = given ?? DEFAULT_PAGE_ROWS;
  if (first < 0 || first > pageRows) throw badInput(`first must be from 0 to ${pageRows}. Follow the cursor for more.`);
  return first;
}

export function parseIndex(field: string, text: string): number {
  if (!/^\d{1,15}$/.test(text))
    throw badInput(`${field} is not a position in the ledger. Send one that this API gave.`);
  return Number(text);
}

/**
 * A page of a table, newest first. A cursor is a ledger index, and indexes become visible in order, so paging neither
 * skips nor repeats while others write.
 */
export async function pageOf<Db, Table extends keyof Db, Row extends { index: number }, Node>(
  query: SelectQueryBuilder<Db, Table, Row>,
  { first, after }: PageArgs,
  limits: Limits,
  toNode: (row: Row) => Node,
): Promise<Page<Node>> {
  const count = pageRowsOf(first, limits);
  const index = sql.ref("index");
  const rest = after == null ? query : query.where(index, "<", parseIndex("after", after));
  const newestFirst = rest.orderBy(index, "desc");
  return pageFrom(await newestFirst.limit(count + 1).execute(), count, toNode);
}

/** A row beyond `count` shows that there are more. */
export function pageFrom<Row extends { index: number }, Node>(
  rows: Row[],
  count: number,
  toNode: (row: Row) => Node,
): Page<Node> {
  const edges = rows.slice(0, count).map((row) => ({ cursor: String(row.index), node: toNode(row) }));
  return { edges, hasNextPage: rows.length > count };
}

/** Equality on each column for which a filter gives a value. */
export function matching(columns: Record<string, string | null | undefined>): Expression<SqlBool> {
  const given = Object.entries(columns).flatMap(([column, value]) =>
    value == null ? [] : [sql`${sql.ref(column)} = ${checkId(`The filter on ${column}`, value, 4_096)}`],
  );
  return sql`(${sql.join([sql`true`, ...given], sql` and `)})`;
}
