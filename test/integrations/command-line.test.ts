import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { expect, test } from "vitest";
import { commandLine } from "../../src/integrations/command-line.ts";

test("a shell reads the line back as the same words", () => {
  const unit = fc.constantFrom(..."az=-/ '\"\\$`*?~#&|;<>(){}[],!\n\té😀");
  const words = fc.sample(fc.string({ unit, maxLength: 6 }), { seed: 4, numRuns: 500 });
  const printed = execFileSync("sh", ["-c", commandLine(["printf", "%s\\0", ...words])], { encoding: "utf8" });
  expect(printed.split("\0").slice(0, -1)).toEqual(words);
});

test.each([
  [["git", "push", "--force-with-lease=main", "origin"], "git push --force-with-lease=main origin"],
  [["A=b", "ls"], "'A=b' ls"],
  [["time", "time"], "'time' time"],
  [["echo", ""], "echo ''"],
])("%j is %s", (words, line) => {
  expect(commandLine(words)).toBe(line);
});
