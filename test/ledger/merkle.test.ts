import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import {
  EMPTY_TREE,
  extend,
  inclusionRanges,
  leafHash,
  provesConsistency,
  provesInclusion,
  rootOf,
} from "../../src/ledger/merkle.ts";
import {
  generateSigningKey,
  isSignedBy,
  openCheckpoint,
  parseSigningKey,
  parseVerifierKey,
  signCheckpoint,
  signNote,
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

const treeOf = (size) => ({ size, root: definedRoot(LEAVES.slice(0, size)) });

test("an empty tree is consistent with itself, and proves nothing of any other", () => {
  const other = { size: 0, root: leafHash("other") };
  expect(provesConsistency(treeOf(0), treeOf(0), [])).toBe(true);
  for (const [earlier, later] of [
    [treeOf(0), other],
    [other, treeOf(0)],
    [other, other],
    [treeOf(0), treeOf(1)],
  ]) {
    expect(provesConsistency(earlier, later, [])).toBe(false);
  }
});

test.for([0, 31, 33])("a hash of %i bytes proves nothing", (length) => {
  const odd = Buffer.alloc(length);
  expect(provesInclusion(odd, 0, 1, [], odd)).toBe(false);
  expect(provesConsistency({ size: 1, root: odd }, { size: 1, root: odd }, [])).toBe(false);
  // The two children, cut at another place, still hash to the root.
  const children = Buffer.concat(LEAVES.slice(0, 2).map((leaf) => leafHash(leaf)));
  const [left, right] = [children.subarray(0, length), children.subarray(length)];
  expect(provesInclusion(left, 0, 2, [right], treeOf(2).root)).toBe(false);
  expect(provesConsistency({ size: 1, root: left }, treeOf(2), [right])).toBe(false);
});

test.for([0.5, -1, Number.NaN, Number.POSITIVE_INFINITY])("%d is no index and no size", (count) => {
  const { root } = treeOf(1);
  expect([provesInclusion(root, count, 1, [], root), provesInclusion(root, 0, count, [], root)]).toEqual([
    false,
    false,
  ]);
  expect(provesConsistency({ size: count, root }, { size: count, root }, [])).toBe(false);
});

test("a note's text ends at its last empty line, and only signatures follow", () => {
  const [signer, witness] = ["ours", "witness"].map((name) => parseSigningKey(generateSigningKey(name)));
  const note = signNote(["first", "", "second"], [witness, signer]);
  expect([isSignedBy(note, signer), isSignedBy(note, witness)]).toEqual([true, true]);

  const plain = signNote(["first"], [signer]);
  const [signature, ofOtherText] = [plain, note].map((each) => `${each.split("\n").at(-2)}\n`);
  const spoilt = {
    "text after the signature": `${plain}unsigned\n`,
    "text before the signature": `first\n\nunsigned\n\n${signature}`,
    "no last line end": plain.trimEnd(),
    "a bad signature under the same key": plain + ofOtherText,
    "signs that are not base64": plain.replace(/\n$/, "!\n"),
    "a control character": signNote(["first\r"], [signer]),
    "too many signatures": plain + signature.repeat(100),
  };
  expect(Object.keys(spoilt).filter((fault) => isSignedBy(spoilt[fault], signer))).toEqual([]);
});
