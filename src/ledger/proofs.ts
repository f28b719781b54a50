import type { Db } from "../store/tables.ts";
import {
  HASH_BYTES,
  inclusionRanges,
  leafHash,
  provesInclusion,
  type Range,
  rootOf,
  splitPoint,
  type Tree,
} from "./merkle.ts";

/** The root of each range, from the hashes that are stored with the entries. A missing hash reads as empty. */
export async function rangeRoots(db: Db, ranges: Range[]): Promise<Buffer[]> {
  const subtrees = ranges.map(completeSubtrees);
  const lastLeaves = [...new Set(subtrees.flat().map(({ end }) => end - 1))];
  if (lastLeaves.length === 0) return [];
  const rows = await db.selectFrom("entries").select(["index", "hashes"]).where("index", "in", lastLeaves).execute();
  const stored = new Map(rows.map(({ index, hashes }) => [index, hashes]));
  const hashOf = ({ start, end }: Range): Buffer => {
    const offset = Math.round(Math.log2(end - start)) * HASH_BYTES;
    return stored.get(end - 1)?.subarray(offset, offset + HASH_BYTES) ?? Buffer.alloc(0);
  };
  return subtrees.map((parts) => rootOf(parts.map(hashOf)));
}

export function inclusionProof(db: Db, index: number, size: number): Promise<Buffer[]> {
  return rangeRoots(db, inclusionRanges(index, size));
}

/** Whether these bytes are the leaf at that index of a tree whose signature has been checked. */
export async function isIncluded(db: Db, tree: Tree, index: number, body: string): Promise<boolean> {
  const proof = await inclusionProof(db, index, tree.size);
  return provesInclusion(leafHash(body), index, tree.size, proof, rootOf(tree.frontier));
}

function completeSubtrees({ start, end }: Range): Range[] {
  if (start === end) return [];
  const middle = start + splitPoint(end - start + 1);
  return [{ start, end: middle }, ...completeSubtrees({ start: middle, end })];
}
