import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import { EMPTY_TREE, extend, inclusionRanges, leafHash, provesInclusion, rootOf } from "../../src/ledger/merkle.ts";
import {
  generateSigningKey,
  openCheckpoint,
  parseSigningKey,
  parseVerifierKey,
  signCheckpoint,
} from "../../src/ledger/note.ts";

/** RFC 6962's definition, as it is written there. */
function definedRoot(leaves) {
  const hash = createHash("sha256");
  if (leaves.length === 0) return hash.digest();
  if (leaves.length === 1) return hash.update("\x00").update(leaves[0]).digest();
  const split = 2 ** (Math.ceil(Math.log2(leaves.length)) - 1);
  return hash
    .update("\x01")
    .update(definedRoot(leaves.slice(0, split)))
    .update(definedRoot(leaves.slice(split)))
    .digest();
}

const LEAVES = Array.from({ length: 70 }, (_, n) => `leaf é ${n}`);

test("the frontier gives the defined root at every size", () => {
  let tree = EMPTY_TREE;
  for (const leaf of LEAVES) {
    expect(rootOf(tree.frontier)).toEqual(definedRoot(LEAVES.slice(0, tree.size)));
    ({ tree } = extend(tree, leaf));
  }
});

test.for([1, 2, 7, 16, 21])("in a tree of %i, a proof holds for its own leaf and place alone", (size) => {
  const root = definedRoot(LEAVES.slice(0, size));
  for (let index = 0; index < size; index++) {
    const proof = inclusionRanges(index, size).map(({ start, end }) => definedRoot(LEAVES.slice(start, end)));
    expect(provesInclusion(leafHash(LEAVES[index]), index, size, proof, root)).toBe(true);
    expect(provesInclusion(leafHash("another"), index, size, proof, root)).toBe(false);
    expect(provesInclusion(leafHash(LEAVES[index]), index + 1, size, proof, root)).toBe(false);
  }
});

test("a checkpoint opens only unchanged and under its own key", () => {
  const [signer, other] = [1, 2].map(() => parseSigningKey(generateSigningKey("throughline/test")));
  const checkpoint = { size: 70, root: definedRoot(LEAVES) };
  const note = signCheckpoint(checkpoint, signer);
  expect(openCheckpoint(note, parseVerifierKey(signer.verifierKey))).toEqual(checkpoint);
  expect(openCheckpoint(note, other)).toBeNull();
  expect(openCheckpoint(note.replace("\n70\n", "\n69\n"), signer)).toBeNull();
});
