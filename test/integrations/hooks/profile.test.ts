import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { makeHome, payload, personAt, throughline, verdictOf } from "../../support/hooks.ts";
import { newProject } from "../../support/project.ts";
import { startTestServer } from "../../support/server.ts";

let server: Awaited<ReturnType<typeof startTestServer>>;
beforeAll(async () => {
  server = await startTestServer();
});
afterAll(() => server.stop());

test("the repository's other worktrees count as the workspace, and a call made in one is of its branch", async () => {
  const { home, repository, env } = makeHome();
  const admin = { ...env, THROUGHLINE_URL: server.url, THROUGHLINE_KEY: server.adminKey };
  expect(await throughline(["install", "claude-code"], { cwd: home, env: admin })).toMatchObject({ code: 0 });
  const [beside, inside, forged] = ["../fix", ".claude/worktrees/try", "../forged"].map((at) => join(repository, at));
  for (const path of [beside, inside]) execFileSync("git", ["worktree", "add", "-q", path], { cwd: repository, env });
  mkdirSync(forged);
  writeFileSync(join(forged, ".git"), `gitdir: ${repository}/.git/worktrees/fix\n`);
  const asks = async (tool, input, cwd = repository) => {
    const options = {
      cwd,
      env: { ...env, CLAUDE_PROJECT_DIR: repository },
      input: JSON.stringify(payload(cwd, tool, input)),
    };
    const { approvalId, blocked, reason } = verdictOf(await throughline(["hook", "claude-code"], options));
    expect(blocked && approvalId === undefined, reason).toBe(false);
    return approvalId;
  };
  const write = (path) => asks("Write", { file_path: path, content: "" });

  expect(await write(join(inside, "a.ts"))).toBeUndefined();
  expect(await asks("Bash", { command: `cd ${beside} && npm test > a.log` })).toBeUndefined();
  expect(await write(join(beside, ".env"))).toBeDefined();
  expect(await write(join(forged, "a.ts"))).toBeDefined();
  const id = await asks("Bash", { command: "npm publish" }, beside);
  const { approval } = await personAt(server).ask(`{ approval(id: "${id}") { requestedIn { task } } }`);
  expect(approval.requestedIn.task).toBe("fix");
}, 60_000);

test("a new store is balanced, and keeps an agent from the gate's own port", async () => {
  const session = await (await newProject(server)).open();
  const fetch = async (url) =>
    (await session.authorize({ operation: { action: "net.fetch", targets: [url] } })).outcome;
  expect([await fetch("http://localhost:9/"), await fetch(server.url)]).toEqual(["ALLOW", "REQUIRE_APPROVAL"]);
});
