// Searches as pages. Indexes become visible in order, so a cursor neither skips nor repeats.
import { sql } from "kysely";
import type { Gate } from "../../gate/gate.ts";
import { findEntries, type Leaf } from "../../ledger/read.ts";
import type { Credential } from "../../model/principal.ts";
import { type Page, type PageArgs, pageFrom, pageRowsOf, parseIndex } from "../../store/paging.ts";
import { TASK_LISTS } from "./facets.ts";
import { searchOf } from "./filter.ts";
import { indexesOf } from "./indexes.ts";
import { findRows, type Search } from "./search.ts";

const WITH_BODY = sql`t.*, (select body from entries where index = t.index)`;

/** Newest first. */
export async function searchPage<Row extends Leaf, Node>(
  { db, ledger, limits }: Gate,
  search: Search,
  { first, after }: PageArgs,
  toNode: (row: Row) => Node,
): Promise<Page<Node>> {
  const count = pageRowsOf(first, limits);
  const end = Math.min(after == null ? ledger.head.size : parseIndex("after", after), ledger.head.size);
  return pageFrom(await findRows<Row>(db, search, { start: 0, end }, "desc", count + 1, WITH_BODY), count, toNode);
}

/** Every entry of one task, oldest first. */
export async function taskPage<Node>(
  { db, ledger, limits }: Gate,
  credential: Credential,
  { first, after, project, task }: PageArgs & { project: string; task: string },
  toNode: (leaf: Leaf) => Node,
): Promise<Page<Node>> {
  const count = pageRowsOf(first, limits);
  const window = { start: after == null ? 0 : parseIndex("after", after) + 1, end: ledger.head.size };
  const searches = TASK_LISTS.map((list) => searchOf(list, credential, { project, task }));
  const indexes: number[] = (await indexesOf(db, searches, window, count + 1).next()).value ?? [];
  const leaves = await findEntries(db, indexes.slice(0, count));
  return { ...pageFrom(leaves, count, toNode), hasNextPage: indexes.length > count };
}
