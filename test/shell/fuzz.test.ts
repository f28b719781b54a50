import { spawnSync } from "node:child_process";
import fc from "fast-check";
import { parse } from "unbash";
import { expect, test } from "vitest";
import { partSchema } from "../../src/shell/part-schema.ts";
import { inputFor, judgeWith, shell } from "../policy/operations/judge.ts";

const judge = judgeWith();

const SYNTAX = [..."'\"`\\(){}[]<>|&;$#!*?~=\n\r\0é", "$(", "${", "$((", "<<E\n", "\nE\n", "&&", "..", "/", "😀"];
const WORDS =
  "ls cat echo cd git npm find sed xargs env sh eval cp tar if then fi for in do done case esac a -c -exec -- - src"
    .split(" ")
    .map((word) => `${word} `);

const commands = fc
  .array(fc.oneof(fc.constantFrom(...SYNTAX), fc.constantFrom(...WORDS)), { maxLength: 10 })
  .chain((pieces) => fc.constantFrom("", "echo ", "ls ").map((start) => start + pieces.join("")));

test("any text gets well-formed parts and a ruling, and text that does not parse is never allowed", () => {
  const property = fc.property(commands, (command) => {
    const { parts } = inputFor(shell(command));
    expect(partSchema.array().min(1).parse(parts)).toEqual(parts);
    // This is also how a fault in the reader would show.
    expect(parts[0]?.overflow).toBeUndefined();
    const { effect, rulings } = judge(command);
    expect(rulings.length).toBeGreaterThanOrEqual(parts.length);
    if (parse(command).errors !== undefined) expect(effect).not.toBe("allow");
  });
  fc.assert(property, { seed: 4, numRuns: Number(process.env.FUZZ_RUNS ?? 5000) });
});

test("what is allowed is valid to bash itself", () => {
  const allowed = fc
    .sample(commands, { seed: 5, numRuns: 3000 })
    .filter((command) => judge(command).effect === "allow");
  expect(allowed.length).toBeGreaterThan(300);
  // With -n, bash only parses.
  const refused = allowed
    .slice(0, 300)
    .filter((input) => spawnSync("bash", ["-n"], { input, env: { PATH: process.env.PATH } }).status !== 0);
  expect(refused).toEqual([]);
});
