import fc from "fast-check";
import { expect, test } from "vitest";
import { formatDuration, parseDuration } from "../../src/cli/terminal/duration.ts";
import { details, shorten, table } from "../../src/cli/terminal/layout.ts";
import { collect } from "../../src/cli/terminal/pages.ts";
import { safeJson } from "../../src/cli/terminal/print.ts";
import { visible } from "../../src/model/visible.ts";

test("JSON output keeps its value, and holds nothing that a terminal would obey or hide", () => {
  const text = fc.oneof(fc.string({ unit: "binary" }), fc.constant("\x1b[2J\x7f\x9b\u202e\u2028\u{e0041}\u00a0\\"));
  fc.assert(
    fc.property(text, text, (key, value) => {
      const printed = safeJson({ [key]: [value] });
      expect(JSON.parse(printed)).toEqual({ [key]: [value] });
      for (const line of printed.split("\n")) expect(visible(line)).toBe(line);
    }),
    { seed: 1 },
  );
  expect(safeJson("日本語 é")).toBe('"日本語 é"');
});

test("a table lines up wide characters, and escapes every cell", () => {
  const rows = [
    ["日本語", "a\nb"],
    ["\x1b", "c"],
  ];
  expect(table(["ONE", "TWO"], rows)).toEqual(["ONE     TWO", "日本語  a\\nb", "\\u{1b}  c"]);
});

test("details give a list a line for each item, and leave out what has no value", () => {
  const rows = [
    ["targets", ["a", "b"]],
    ["goal", null],
    ["id", "c"],
  ];
  expect(details(rows)).toEqual(["targets  a", "         b", "id       c"]);
});

test("a shortened cell says how much is missing", () => {
  expect([shorten("😀😀😀", 3), shorten("😀😀😀😀😀", 3)]).toEqual(["😀😀😀", "😀😀😀… (+2)"]);
});

test.each(Object.entries({ "90s": 90, "15m": 900, " 2H ": 7_200, "1h 30m": 5_400, "1.5h": 5_400, "30 d": 2_592_000 }))(
  "%j is %d seconds",
  (text, seconds) => expect(parseDuration(text)).toBe(seconds),
);

test.each(["", "90", "0s", "-1h", "1h30", "1 5m", "5ms", "1e3s", "99999d"])("%j is no duration", (text) => {
  expect(() => parseDuration(text)).toThrow(/^Give /);
});

test("a duration is shown in its two largest units", () => {
  expect([0, 45, 5_430, 86_401].map(formatDuration)).toEqual(["0s", "45s", "1h30m", "1d"]);
});

test.each([1, 100, 101, 250, Number.POSITIVE_INFINITY])("paging yields each row once, up to %d", async (limit) => {
  const all = Array.from({ length: 250 }, (_, n) => n);
  const fetchPage = async ({ first, after }) => {
    const end = Number(after) + first;
    return { nodes: all.slice(Number(after), end), pageInfo: { hasNextPage: end < 250, endCursor: String(end) } };
  };
  expect(await collect(fetchPage, limit)).toEqual(all.slice(0, limit));
});
