// RFC 6962 trees. Sizes can pass 2^32, so there is division here where one might expect shifts.
import { sha256 } from "../model/digest.ts";

export const HASH_BYTES = 32;

const LEAF = Buffer.of(0);
const NODE = Buffer.of(1);

/** All that it takes to extend a tree: the roots of its complete subtrees, largest first. */
export type Tree = { readonly size: number; readonly frontier: readonly Buffer[] };

export const EMPTY_TREE: Tree = { size: 0, frontier: [] };

/** The leaves from `start` up to but not including `end`. */
export type Range = { start: number; end: number };

export function leafHash(body: string | Uint8Array): Buffer {
  return sha256(LEAF, body);
}

function nodeHash(left: Buffer, right: Buffer): Buffer {
  return sha256(NODE, left, right);
}

/** Adds a leaf. `hashes` are the roots of the complete subtrees that it closes, from its own hash upwards. */
export function extend(tree: Tree, body: string | Uint8Array): { tree: Tree; hashes: Buffer[] } {
  const frontier = [...tree.frontier];
  let hash = leafHash(body);
  const hashes = [hash];
  for (let size = tree.size; size % 2 === 1; size = Math.floor(size / 2)) {
    hash = nodeHash(frontier.pop() as Buffer, hash);
    hashes.push(hash);
  }
  return { tree: { size: tree.size + 1, frontier: [...frontier, hash] }, hashes };
}

export function rootOf(frontier: readonly Buffer[]): Buffer {
  return frontier.length === 0 ? sha256() : frontier.reduceRight((right, left) => nodeHash(left, right));
}

export function splitHashes(bytes: Buffer): Buffer[] {
  return Array.from({ length: Math.ceil(bytes.length / HASH_BYTES) }, (_, position) =>
    bytes.subarray(position * HASH_BYTES, (position + 1) * HASH_BYTES),
  );
}

/** The largest power of two that is less than `count`. */
export function splitPoint(count: number): number {
  let power = 1;
  while (power * 2 < count) power *= 2;
  return power;
}

/** The ranges whose roots make a leaf's inclusion proof, from the leaf upwards. */
export function inclusionRanges(index: number, size: number): Range[] {
  const ranges: Range[] = [];
  for (let start = 0, end = size; end - start > 1; ) {
    const middle = start + splitPoint(end - start);
    if (index < middle) {
      ranges.unshift({ start: middle, end });
      end = middle;
    } else {
      ranges.unshift({ start, end: middle });
      start = middle;
    }
  }
  return ranges;
}

/** The ranges whose roots prove that the tree of `size` leaves extends that of `earlier`, in the order of RFC 6962. */
export function consistencyRanges(earlier: number, size: number): Range[] {
  if (earlier === 0) return [];
  const ranges: Range[] = [];
  let [start, end] = [0, size];
  while (end > earlier) {
    const middle = start + splitPoint(end - start);
    if (earlier <= middle) {
      ranges.unshift({ start: middle, end });
      end = middle;
    } else {
      ranges.unshift({ start, end: middle });
      start = middle;
    }
  }
  return start === 0 ? ranges : [{ start, end }, ...ranges];
}

type Rooted = { size: number; root: Buffer };

/** With a hash of another length, bytes could be moved between the two children of a node. */
function areHashes(...hashes: Buffer[]): boolean {
  return hashes.every(({ length }) => length === HASH_BYTES);
}

function areCounts(...counts: number[]): boolean {
  return counts.every((count) => Number.isSafeInteger(count) && count >= 0);
}

/** False from an empty tree to a larger one: every tree extends it, so a proof would say nothing of the later root. */
export function provesConsistency(earlier: Rooted, later: Rooted, proof: Buffer[]): boolean {
  if (!areCounts(earlier.size, later.size) || earlier.size > later.size) return false;
  const ranges = consistencyRanges(earlier.size, later.size);
  if (proof.length !== ranges.length || !areHashes(earlier.root, later.root, ...proof)) return false;
  if (earlier.size === 0) return later.size === 0 && [earlier, later].every(({ root }) => root.equals(rootOf([])));
  // An earlier tree that is a subtree of the later one is left out of the proof, since the verifier has its root.
  const skipped = ranges[0]?.end === earlier.size ? 1 : 0;
  let before = skipped ? (proof[0] as Buffer) : earlier.root;
  let after = before;
  for (const [position, hash] of [...proof.entries()].slice(skipped)) {
    if ((ranges[position] as Range).start >= earlier.size) after = nodeHash(after, hash);
    else [before, after] = [nodeHash(hash, before), nodeHash(hash, after)];
  }
  return before.equals(earlier.root) && after.equals(later.root);
}

export function provesInclusion(leaf: Buffer, index: number, size: number, proof: Buffer[], root: Buffer): boolean {
  if (!areCounts(index, size) || index >= size) return false;
  const ranges = inclusionRanges(index, size);
  if (proof.length !== ranges.length || !areHashes(leaf, root, ...proof)) return false;
  const computed = proof.reduce(
    (hash, sibling, level) =>
      (ranges[level] as Range).start > index ? nodeHash(hash, sibling) : nodeHash(sibling, hash),
    leaf,
  );
  return computed.equals(root);
}
