import fc from "fast-check";
import { expect, test } from "vitest";
import { abbreviate, PHRASES, spellOut } from "../../src/ledger/abbreviations.ts";
import { DICTIONARY } from "../../src/ledger/dictionary.ts";
import { pack, unpack } from "../../src/ledger/packing.ts";
import { digestOf, digestOfBytes } from "../../src/model/digest.ts";

test("any content reads back as it was written, short or long", () => {
  const repeats = fc.constantFrom(1, 1, 50, 2_000);
  fc.assert(
    fc.property(fc.string({ unit: "binary" }), repeats, (text, times) => {
      const content = JSON.stringify({ comment: text.repeat(times) });
      expect(unpack(pack(content))).toBe(content);
    }),
    { seed: 1 },
  );
  const widest = "\uffff".repeat(16 * 1024);
  expect([pack(widest).body, unpack(pack(widest))]).toEqual([null, widest]);
});

test("damaged bytes give no text, and do not throw", () => {
  expect(unpack({ body: null, packed: pack('{"comment":"yes"}').packed.subarray(0, 3) })).toBe("");
});

test("the dictionary is the one that stored content was packed with", () => {
  expect(digestOfBytes(DICTIONARY)).toBe("sha256:037deb679db9a4a7059303c6fac4a7dae3862ed93f3e34cc78db3ac2048e8177");
});

test("any entry is spelt out as it was hashed, whatever its names hold", () => {
  const text = fc.array(fc.oneof(fc.string({ unit: "binary-ascii" }), fc.constantFrom(...PHRASES)));
  fc.assert(
    fc.property(fc.array(fc.oneof(text.map(JSON.stringify), fc.constantFrom(...PHRASES))), (pieces) => {
      const stored = abbreviate("decision.made", pieces.join(""));
      expect(spellOut(stored)).toBe(pieces.join(""));
      expect(stored).not.toMatch(/[\n\0]/);
    }),
    { seed: 1 },
  );
  expect(abbreviate("decision.made", PHRASES.join(" "))).toHaveLength(2 * PHRASES.length - 1);
});

test("the phrases are those that stored entries were abbreviated with", () => {
  const signs = PHRASES.map((phrase) => [phrase, abbreviate("decision.made", phrase)]);
  expect(digestOf(signs)).toBe("sha256:fa6444efbd59981de49cac397b5affbc9ea41aec24f06bed2c234033b0a4e47f");
});
