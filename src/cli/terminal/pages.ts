import { InvalidArgumentError, Option } from "commander";
import { type Connection, type RequestOptions, request, type TypedDocument } from "../../client/transport.ts";
import { table } from "./layout.ts";
import { type JsonOptions, note, print, printJson, say, type Text } from "./print.ts";

/** Select `nodes { ... } pageInfo { hasNextPage endCursor }` to get one. */
export type NodePage<Node> = { nodes: Node[]; pageInfo: { hasNextPage: boolean; endCursor: string | null } };

export type FetchPage<Node> = (page: { first: number; after: string | null }) => Promise<NodePage<Node>>;

export type ListOptions = JsonOptions & { limit: number };

const PAGE_ROWS = 100;

/** The pages of a query that selects one list, and takes `$first` and `$after`. */
export function pagesOf<Node, Variables>(
  connection: Connection,
  document: TypedDocument<Record<string, NodePage<Node>>, Variables>,
  variables: NoInfer<Variables>,
  options?: RequestOptions,
): FetchPage<Node> {
  return async (page) =>
    Object.values(await request(connection, document, { ...variables, ...page }, options))[0] as NodePage<Node>;
}

/** A list's rows up to the limit. If there are more, it tells `remark`. */
export async function collect<Node>(fetchPage: FetchPage<Node>, limit: number, remark = note): Promise<Node[]> {
  const rows: Node[] = [];
  for (let after: string | null = null; rows.length < limit; ) {
    const page: NodePage<Node> = await fetchPage({ first: Math.min(limit - rows.length, PAGE_ROWS), after });
    rows.push(...page.nodes);
    after = page.pageInfo.endCursor;
    if (!page.pageInfo.hasNextPage || after === null) return rows;
  }
  remark(`There are more than these ${rows.length}. Add --limit all to see the rest.`);
  return rows;
}

/** Prints a list as JSON, as a table, or as a sentence if it is empty. Returns whether it was a table. */
export async function printList<Node>(
  fetchPage: FetchPage<Node>,
  { limit, json, empty = "Nothing matches." }: ListOptions & { empty?: string },
  headings: string[],
  row: (node: Node) => Text[],
): Promise<boolean> {
  const rows = await collect(fetchPage, limit);
  if (json) printJson(rows);
  else if (rows.length === 0) say(empty);
  else print(table(headings, rows.map(row)));
  return !json && rows.length > 0;
}

export function limitOption(rows: number = 50): Option {
  return new Option("--limit <rows>", 'how many to list, or "all"')
    .default(rows)
    .argParser((text) => (text.trim() === "all" ? Number.POSITIVE_INFINITY : parseCount(text)));
}

/** An option's parser for a count that GraphQL's Int can hold. */
export function parseCount(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text.trim())) throw new InvalidArgumentError("Give a whole number from 1 up.");
  return Number(text);
}
