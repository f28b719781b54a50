import opaWasm from "@open-policy-agent/opa-wasm";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { compile, runOpa, withFiles } from "../../src/policy/authoring/opa.ts";
import { filesToCompile } from "../../src/policy/authoring/sources.ts";
import { builtInSources } from "../../src/policy/runtime/built-in.ts";
import { ENTRY_POINTS } from "../../src/policy/runtime/entry-points.ts";
import { judging } from "../support/examples.ts";
import { opa, withoutOpa } from "../support/policy.ts";

const joined = (pieces, maxLength, minLength = 0) =>
  fc.array(fc.constantFrom(...pieces), { minLength, maxLength }).map((chosen) => chosen.join(""));

test("a thousand rules with several wildcards each decide correctly", async () => {
  const rules = Array.from({ length: 1_000 }, (_, n) => [
    `t${n}`,
    { effect: "deny", targets: [n % 10 === 9 ? `**/team${n}/**/*.ts` : `**/team${n}/**`] },
  ]);
  const judge = judging({ operations: { rules: Object.fromEntries(rules) } });
  const denying = async (path) =>
    (await judge({ action: "fs.read", targets: [path] })).rulings.flatMap(({ effect, rule }) =>
      effect === "deny" ? [rule] : [],
    );
  expect(await denying("src/cart.ts")).toEqual([]);
  expect(await denying("src/team1000/a.ts")).toEqual([]);
  expect(await denying("src/team7/a.ts")).toEqual(["t7"]);
  expect(await denying("team999/x/a.ts")).toEqual(["t999"]);
  expect(await denying(`${Array.from({ length: 120 }, (_, n) => `team${n}`).join("/")}/a.ts`)).toHaveLength(120);
});

describe.skipIf(withoutOpa("patterns and globs in a compiled module"))("on generated patterns", () => {
  // In place of the three entry points, so that the module answers for each case.
  const [patterns, globs] = Object.values(ENTRY_POINTS);
  const probe = (entryPoint, test) =>
    `package ${entryPoint.split("/").slice(0, -1).join(".")}\nverdict := [[answer | ${test}] | some each in input]`;
  const { "lib/match.rego": match, "lib/glob.rego": glob } = builtInSources();
  const team = {
    "lib/patterns.rego": probe(patterns, "answer := data.throughline.lib.match.pattern(each[0], each[1])"),
    "lib/globs.rego": probe(globs, "answer := matches(each)").concat(
      "\nmatches([pattern, delimiters, text]) := glob.match(pattern, delimiters, text)",
    ),
    "lib/other.rego": probe(ENTRY_POINTS.binding, "answer := each"),
  };
  const files = filesToCompile({ builtIn: { "lib/match.rego": match, "lib/glob.rego": glob }, team });
  const loaded = opa && compile(opa, files).then((module) => opaWasm.loadPolicy(module, 64));
  const compiled = async (entryPoint, cases) => {
    const policy = await loaded;
    return cases.map((each) => policy.evaluate([each], entryPoint)[0].result[0][0]);
  };
  const interpreted = (sources, cases) =>
    withFiles({ ...sources, "input.json": JSON.stringify(cases) }, async (directory) => {
      const data = Object.keys(sources).flatMap((file) => ["-d", file]);
      const query = `data.${globs.replaceAll("/", ".")}`;
      const { stdout, stderr } = await runOpa(opa, directory, [
        "eval",
        "-f",
        "raw",
        "-i",
        "input.json",
        ...data,
        query,
      ]);
      expect(stderr).toBe("");
      return JSON.parse(stdout).map(([answer]) => answer);
    });

  test("a pattern means what the docs say", async () => {
    const pair = fc.tuple(
      joined(["a", "aa", "é", "/", "/", "*", "*", "**"], 7, 1),
      joined(["a", "a", "é", "/", "\n"], 8),
    );
    const cases = fc.sample(pair, { seed: 15, numRuns: 6_000 });
    const expression = (pattern) =>
      pattern.replace(/\/\*\*(?=\/|$)|\*\*|\*/g, (stars) => ({ "/**": "(?:/.*)?", "**": ".*", "*": "[^/]*" })[stars]);
    const expected = cases.map(([pattern, text]) => new RegExp(`^${expression(pattern)}$`, "su").test(text));
    const answers = await compiled(patterns, cases);
    expect(cases.filter((_, n) => (answers[n] ?? false) !== expected[n])).toEqual([]);
    expect(expected.filter(Boolean).length).toBeGreaterThan(500);
  });

  test("glob.match answers alike in the module and in opa, and as opa's own does where that is sound", async () => {
    const pieces = [
      "a",
      "b",
      "é",
      "/",
      ".",
      ",",
      "*",
      "*",
      "**",
      "?",
      "[ab]",
      "[!a]",
      "[a-c]",
      "\\*",
      "{a,b}",
      "{a*,}",
    ];
    const triple = fc.tuple(
      joined(pieces, 4, 1),
      fc.constantFrom(["/"], [], null, [".", "/"]),
      joined(["a", "a", "b", "é", "/", ".", "*", "\n"], 4),
    );
    const cases = fc.sample(triple, { seed: 15, numRuns: 2_000 });
    const answers = await compiled(globs, cases);
    expect(answers).toEqual(await interpreted(files, cases));
    expect(answers.filter(Boolean).length).toBeGreaterThan(150);

    // opa's own miscounts a short text and a character of several bytes, and may crash on an empty alternative.
    const sound = cases.filter(([pattern, , text]) => text.length > 1 && !/,\}|é/.test(pattern + text));
    const own = await interpreted({ "globs.rego": team["lib/globs.rego"] }, sound);
    const ours = await compiled(globs, sound);
    expect(sound.filter((_, n) => ours[n] !== own[n])).toEqual([]);
    expect(await compiled(globs, [["**/drop/**", ["/"], "a\n/drop/b"]])).toEqual([true]);
  });
});
