import { sql } from "kysely";
import type { Db, WithDb } from "../store/tables.ts";
import {
  consistencyRanges,
  HASH_BYTES,
  inclusionRanges,
  leafHash,
  provesInclusion,
  type Range,
  rootOf,
  splitPoint,
  type Tree,
} from "./merkle.ts";
import { findEntries, type Leaf } from "./read.ts";

export type ProvedLeaf = Leaf & { hashes: Buffer[] };

/** Gives the root of any of these ranges, from the hashes that are stored with the entries. A missing hash reads as empty. */
async function rootsOf(db: Db, ranges: Range[]): Promise<(range: Range) => Buffer> {
  const nameOf = ({ start, end }: Range): string => `${start} ${end}`;
  const distinct = new Map(ranges.map((range) => [nameOf(range), range]));
  const subtrees = [...distinct].map(([name, range]) => ({ name, parts: completeSubtrees(range) }));
  const lastLeaves = [...new Set(subtrees.flatMap(({ parts }) => parts.map(({ end }) => end - 1)))];
  const rows = await db
    .selectFrom("entries")
    .select(["index", "hashes"])
    .where("index", "=", sql<number>`any(${lastLeaves})`)
    .execute();
  const stored = new Map(rows.map(({ index, hashes }) => [index, hashes]));
  const hashOf = ({ start, end }: Range): Buffer => {
    const offset = Math.round(Math.log2(end - start)) * HASH_BYTES;
    return stored.get(end - 1)?.subarray(offset, offset + HASH_BYTES) ?? Buffer.alloc(0);
  };
  const roots = new Map(subtrees.map(({ name, parts }) => [name, rootOf(parts.map(hashOf))]));
  return (range) => roots.get(nameOf(range)) as Buffer;
}

/** One proof for each entry, in one query. */
export async function inclusionProofs(db: Db, entries: { index: number }[], size: number): Promise<Buffer[][]> {
  const paths = entries.map(({ index }) => inclusionRanges(index, size));
  const root = await rootsOf(db, paths.flat());
  return paths.map((path) => path.map(root));
}

export async function findProvedEntries(db: Db, indexes: number[], size: number): Promise<ProvedLeaf[]> {
  const leaves = await findEntries(db, indexes);
  const proofs = await inclusionProofs(db, leaves, size);
  return leaves.map((leaf, position) => ({ ...leaf, hashes: proofs[position] as Buffer[] }));
}

export async function consistencyProof({ db }: WithDb, earlier: number, size: number): Promise<Buffer[]> {
  const ranges = consistencyRanges(earlier, size);
  return ranges.map(await rootsOf(db, ranges));
}

/** Whether these bytes are the leaf at that index of a tree whose signature has been checked. */
export async function isIncluded(db: Db, tree: Tree, index: number, body: string): Promise<boolean> {
  const [proof = []] = await inclusionProofs(db, [{ index }], tree.size);
  return provesInclusion(leafHash(body), index, tree.size, proof, rootOf(tree.frontier));
}

function completeSubtrees({ start, end }: Range): Range[] {
  if (start === end) return [];
  const middle = start + splitPoint(end - start + 1);
  return [{ start, end: middle }, ...completeSubtrees({ start: middle, end })];
}
