import { InvalidArgumentError, Option } from "commander";
import { note } from "./print.ts";

/** Select `nodes { ... } pageInfo { hasNextPage endCursor }` to get one. */
export type NodePage<Node> = { nodes: Node[]; pageInfo: { hasNextPage: boolean; endCursor: string | null } };

export type FetchPage<Node> = (page: { first: number; after: string | null }) => Promise<NodePage<Node>>;

export type LimitOptions = { limit: number };

const PAGE_ROWS = 100;

/** Yields a list's rows, a page at a time. It returns whether the limit left any out. */
export async function* eachNode<Node>(
  fetchPage: FetchPage<Node>,
  limit: number = Number.POSITIVE_INFINITY,
): AsyncGenerator<Node, boolean> {
  let after: string | null = null;
  for (let left = limit; left > 0; ) {
    const { nodes, pageInfo }: NodePage<Node> = await fetchPage({ first: Math.min(left, PAGE_ROWS), after });
    yield* nodes;
    if (!pageInfo.hasNextPage || pageInfo.endCursor === null) return false;
    left -= nodes.length;
    after = pageInfo.endCursor;
  }
  return true;
}

/** A list's rows up to the limit. If there are more, it says so on standard error. */
export async function collect<Node>(fetchPage: FetchPage<Node>, limit: number): Promise<Node[]> {
  const nodes: Node[] = [];
  const source = eachNode(fetchPage, limit);
  let step = await source.next();
  for (; !step.done; step = await source.next()) nodes.push(step.value);
  if (step.value) note(`There are more than these ${nodes.length}. Add --limit all to see the rest.`);
  return nodes;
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
