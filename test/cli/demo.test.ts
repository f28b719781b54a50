import { chmodSync, existsSync, readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { cliFor } from "../support/cli.ts";
import { temporaryDirectory } from "../support/git.ts";

function demoWith(env = {}) {
  const scratch = temporaryDirectory();
  // As root, the database runs as another user, who must be able to pass through.
  chmodSync(scratch, 0o755);
  const cli = cliFor(undefined, { env: { TMPDIR: scratch, ...env } });
  return { running: cli("demo"), scratch, home: cli.home };
}

test("the demo tells its story, ignores the user's settings and leaves nothing behind", async () => {
  const settings = { DATABASE_URL: "not a URL", THROUGHLINE_CONFIG: "missing.yaml", PORT: "none" };
  const { running, scratch, home } = demoWith({ ...settings, THROUGHLINE_URL: "not a URL", THROUGHLINE_KEY: "tl_no" });
  const { code, stdout, stderr } = await running;
  expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
  expect(stdout.match(/(?<=^ {3})[A-Z_]{4,}/gm)).toEqual([
    ...["REQUIRE_APPROVAL", "APPROVAL_REQUIRED", "APPROVED", "ALLOW", "APPROVAL_GRANTED"],
    ...["DENY", "APPROVAL_ALREADY_CONSUMED", "APPROVED", "REQUIRE_APPROVAL", "PRINCIPAL_CHANGED", "VERIFIED"],
  ]);
  expect(stdout).toMatch(/conversation +HOLDS.*\n +authority +HOLDS.*\n +principal +BROKEN.*\n +attribution +HOLDS/);
  expect(readdirSync(scratch)).toEqual([]);
  expect(existsSync(`${home}/data`)).toBe(false);
}, 150_000);

test("an interrupted demo cleans up too", async () => {
  const { running, scratch } = demoWith();
  await expect.poll(() => readdirSync(scratch), { timeout: 60_000 }).not.toEqual([]);
  running.child.kill("SIGINT");
  expect(await running).toMatchObject({ code: 1, stderr: "throughline: The demo was interrupted.\n" });
  expect(readdirSync(scratch)).toEqual([]);
}, 150_000);
