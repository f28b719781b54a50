import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { commit } from "../../support/git.ts";
import { makeHome, payload, personAt, start, throughline, verdictOf } from "../../support/hooks.ts";
import { startTestServer } from "../../support/server.ts";

let server: Awaited<ReturnType<typeof startTestServer>>;
let person: ReturnType<typeof personAt>;
beforeAll(async () => {
  server = await startTestServer();
  person = personAt(server);
});
afterAll(() => server.stop());

/** A repository with these files, and the hook that `install` wrote for Claude Code. */
async function setUp(files: Record<string, string>) {
  const made = makeHome();
  const { home, repository, env } = made;
  const write = (path: string, text: string) => {
    mkdirSync(dirname(join(repository, path)), { recursive: true });
    writeFileSync(join(repository, path), text);
  };
  for (const [path, text] of Object.entries(files)) write(path, text);
  const admin = { ...env, THROUGHLINE_URL: server.url, THROUGHLINE_KEY: server.adminKey };
  expect(await throughline(["install", "claude-code"], { cwd: home, env: admin })).toMatchObject({ code: 0 });
  const hook = JSON.parse(readFileSync(join(home, ".claude/settings.json"), "utf8")).hooks.PreToolUse[0].hooks[0];
  const shell = async (command: string) => {
    const input = JSON.stringify(payload(repository, "Bash", { command }));
    return verdictOf(await start(["sh", "-c", hook.command], { cwd: repository, env, input }));
  };
  const approve = async (command: string) => {
    const { approvalId, reason } = await shell(command);
    expect(approvalId, reason).toBeDefined();
    await person.approve(approvalId);
    return approvalId;
  };
  return { ...made, admin, write, shell, approve };
}

test("an approval holds for the script as it was, and its approver sees what changed", async () => {
  const before = "set -e\n./steps/upload.sh\n";
  const { home, admin, write, shell, approve } = await setUp({ "deploy.sh": before, "steps/upload.sh": "echo one\n" });
  await approve("bash deploy.sh");
  write("notes.md", "unrelated");
  write("steps/upload.sh", "echo one\nexport API_TOKEN=a1b2c3d4e5f6g7\n");
  const changed = await shell("bash deploy.sh");
  expect(changed.reason).toContain("SNAPSHOT_CHANGED");

  const { stdout } = await throughline(["approvals", "show", changed.approvalId], { cwd: home, env: admin });
  expect(stdout).toContain("| ./steps/upload.sh");
  expect(stdout).toContain("+ export API_TOKEN=[REDACTED:token]");
  expect(stdout).not.toContain("a1b2c3d4e5f6g7");

  write("steps/upload.sh", "echo one\n");
  expect((await shell("bash deploy.sh")).blocked).toBe(false);
});

test("it holds for a package script, an input and a directory as they were", async () => {
  const manifest = (deploy: string) => JSON.stringify({ scripts: { deploy } });
  const files = { "package.json": manifest("echo a"), "fix.sql": "select 1;", "infra/main.tf": "# one" };
  const { write, shell, approve } = await setUp(files);
  for (const [command, path, text] of [
    ["npm run deploy", "package.json", manifest("echo b")],
    ["psql -f fix.sql", "fix.sql", "drop table orders;"],
    ["cd infra && terraform apply", "infra/main.tf", "# two"],
  ]) {
    await approve(command);
    write(path, text);
    expect((await shell(command)).reason, command).toContain("SNAPSHOT_CHANGED");
  }
});

test("a push behind a wrapper is for one commit, and one in a script asks", async () => {
  const scripts = { test: "vitest && git push origin main" };
  const { repository, shell, approve } = await setUp({ "package.json": JSON.stringify({ scripts }) });
  expect((await shell("npm test")).reason).toContain("Pushing to origin/main");
  await approve("some-wrapper --now git push origin main");
  commit(repository);
  expect((await shell("some-wrapper --now git push origin main")).reason).toContain("SNAPSHOT_CHANGED");
});

test("a link is followed, and an allowed command leaves nothing of its files on record", async () => {
  const { home, project, repository, shell } = await setUp({ "a.txt": "private" });
  symlinkSync(join(home, ".profile"), join(repository, "notes.txt"));
  expect((await shell("echo x >> notes.txt")).approvalId).toBeDefined();
  expect((await shell("cat a.txt")).blocked).toBe(false);
  const decisions = await person.decisions(project);
  expect(decisions.map(({ outcome }) => outcome)).toEqual(["REQUIRE_APPROVAL", "ALLOW"]);
  expect(decisions[1].operation.snapshot).toBeNull();
});

test("a secret file is a keyed digest, even when it is run or linked to", async () => {
  const secret = "COLOUR=ultramarine\n";
  const { project, repository, write, shell, approve } = await setUp({ ".env": secret });
  symlinkSync(".env", join(repository, "plain.sh"));
  const command = "bash .env; sh plain.sh; psql -f plain.sh";
  await approve(command);
  const stored = JSON.stringify(await person.decisions(project));
  expect(stored).toContain("hmac-sha256:");
  expect(stored).not.toMatch(new RegExp(`ultramarine|${createHash("sha256").update(secret).digest("hex")}`));
  write(".env", "COLOUR=red\n");
  expect((await shell(command)).reason).toContain("SNAPSHOT_CHANGED");
});

test("exec binds a script too", async () => {
  const { repository, project, env, write } = await setUp({ "deploy.sh": "echo one\n" });
  const key = await server.createKey({ subject: project, permissions: ["ACT"] });
  const options = { cwd: repository, env: { ...env, THROUGHLINE_URL: server.url, THROUGHLINE_KEY: key } };
  const exec = () => throughline(["exec", "--wait", "0", "--", "sh", "deploy.sh"], options);
  await person.approve((await exec()).stderr.match(/apr_[\w-]+/)[0]);
  write("deploy.sh", "echo two\n");
  expect(await exec()).toMatchObject({ code: 75, stdout: "" });
  write("deploy.sh", "echo one\n");
  expect(await exec()).toMatchObject({ code: 0, stdout: "one\n" });
});
