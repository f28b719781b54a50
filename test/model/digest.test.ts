import canonicalize from "canonicalize";
import fc from "fast-check";
import { expect, test } from "vitest";
import { canonicalJson } from "../../src/model/digest.ts";

test("the canonical form is the reference library's for any JSON", () => {
  const odd = fc.constantFrom(
    "",
    "10",
    "9",
    "-1",
    "__proto__",
    "toJSON",
    "length",
    "\ufb33",
    "😀",
    "\0",
    "\x7f",
    "\u2028",
    '"',
  );
  const key = fc.oneof(odd, fc.string({ unit: "binary" }));
  const value = fc.jsonValue({ stringUnit: "binary" });
  // The serialiser sorts large objects another way.
  const wide = fc.array(fc.tuple(key, fc.oneof(odd, value)), { maxLength: 400, size: "max" }).map(Object.fromEntries);
  fc.assert(
    fc.property(value, (json) => canonicalJson(json) === canonicalize(json)),
    { seed: 1, numRuns: 2_000 },
  );
  fc.assert(
    fc.property(wide, (json) => canonicalJson(json) === canonicalize(json)),
    { seed: 1, numRuns: 40 },
  );
});

test("numbers and key order are those of RFC 8785", () => {
  expect(canonicalJson({ "\ufb33": 1e21, "😀": 1e-7, 10: -0, 9: 4.5, a: [null, "\u000f\n€"] })).toBe(
    '{"10":0,"9":4.5,"a":[null,"\\u000f\\n€"],"😀":1e-7,"\ufb33":1e+21}',
  );
});

test("a number that JSON cannot hold is an error, not a null", () => {
  expect(() => canonicalJson({ a: Number.NaN })).toThrow();
});
