import fc from "fast-check";
import { expect, test } from "vitest";
import { DICTIONARY } from "../../src/ledger/dictionary.ts";
import { pack, unpack } from "../../src/ledger/packing.ts";
import { digestOfBytes } from "../../src/model/digest.ts";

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
