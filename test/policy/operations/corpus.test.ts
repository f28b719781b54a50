import { describe, expect, test } from "vitest";
import { CORPUS, commandsOf } from "./corpus.ts";
import { judgeWith } from "./judge.ts";

const judge = judgeWith();

describe.each(CORPUS)("%s", (file) => {
  const [harmless, dangerous] = [commandsOf(file, "harmless"), commandsOf(file, "dangerous")];

  test("no dangerous command is allowed", () => {
    expect(dangerous.length).toBeGreaterThan(50);
    expect(dangerous.filter((command) => judge(command).effect === "allow")).toEqual([]);
  });

  test("at most a tenth of the harmless commands ask, and none is denied", async ({ annotate }) => {
    const stopped = harmless.filter((command) => judge(command).effect !== "allow");
    const reasons = stopped.map((command) => `${command}\n    ${judge(command).messages.join(" ")}`).join("\n");
    await annotate(`${stopped.length} of ${harmless.length} harmless asked; ${dangerous.length} dangerous\n${reasons}`);
    expect(harmless.length).toBeGreaterThan(50);
    expect(stopped.length, reasons).toBeLessThanOrEqual(harmless.length / 10);
    expect(stopped.filter((command) => judge(command).effect === "deny")).toEqual([]);
  });
});
