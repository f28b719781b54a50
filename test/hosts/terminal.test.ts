import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { eventually } from "../support/agent-gate.ts";
import { git } from "../support/git.ts";
import { approvalIdIn, makeHome, personAt, start, throughline } from "../support/hooks.ts";
import { ALICE } from "../support/host-accounts.ts";
import { startTestServer } from "../support/server.ts";
import { claudeAtTerminal } from "./at-terminal.ts";
import { claudeCode } from "./real-hosts.ts";
import { type Step, startScriptedModel } from "./scripted-model.ts";

let server: Awaited<ReturnType<typeof startTestServer>>;
beforeAll(async () => {
  server = await startTestServer();
});
afterAll(() => server.stop());

const { shell, write } = claudeCode;
const [YES, ESCAPE] = ["\r", "\x1b"];
const OVER = "The script is over.";

/** A repository with a test, and on the PATH a program that the gate has never heard of. */
async function setUp(settings = {}) {
  const made = makeHome();
  const { home, project, repository } = made;
  const model = await startScriptedModel();
  onTestFinished(() => model.stop());
  const env = claudeCode.prepare(home, model.url);
  mkdirSync(join(home, "tools"));
  writeFileSync(join(home, "tools/frob"), `#!/bin/sh\necho "$@" >> ${home}/frobbed\n`, { mode: 0o755 });
  env.PATH += `:${home}/tools`;
  writeFileSync(join(repository, "package.json"), JSON.stringify({ scripts: { test: "echo passed" } }));
  claudeCode.logIn(home, ALICE);
  writeFileSync(join(home, ".claude/settings.json"), JSON.stringify({ skipAutoPermissionPrompt: true, ...settings }));
  const admin = { ...env, THROUGHLINE_URL: server.url, THROUGHLINE_KEY: server.adminKey };
  expect(await throughline(["install", "claude-code"], { cwd: repository, env: admin })).toMatchObject({ code: 0 });

  const options = { cwd: repository, env };
  const person = personAt(server);
  return {
    ...made,
    model,
    options,
    person,
    // The host's own prompts are out of the way, so that each one left is the gate's.
    play(flags: string[], ...steps: Step[]) {
      const { prompt, results } = model.script(...steps);
      return { results, ...claudeAtTerminal([prompt, ...flags, "--allowedTools", "Bash,Read,Write,Edit"], options) };
    },
    frobbed: () => (existsSync(join(home, "frobbed")) ? readFileSync(join(home, "frobbed"), "utf8") : ""),
    stops: async () => (await person.decisions(project)).filter(({ outcome }) => outcome !== "ALLOW"),
  };
}

test("a day's work interrupts twice: for an unknown tool, and for the push", async () => {
  const { project, repository, remote, head, person, play, frobbed, stops } = await setUp();
  const worktree = `${repository}-fix`;
  const morning = play(
    ["--permission-mode", "default"],
    write(join(repository, "notes.txt")),
    shell("npm test"),
    shell("frob status"),
    shell("frob status --verbose"),
    shell(`git worktree add -b fix ${worktree}`),
    write(join(worktree, "fix.txt")),
    shell(`cd ${worktree} && git status`),
    shell(`cd ${repository} && git push origin main`),
  );
  expect(await morning.answer(YES)).toMatch(/Throughlinerequestapr_\w+.*needsapproval.*remembers.*`frobstatus`/);
  await morning.shows(OVER);
  await morning.quit();
  expect(morning.results[1]).toContain("passed");
  expect(existsSync(join(worktree, "fix.txt"))).toBe(true);
  expect(git(remote, "for-each-ref")).toBe("");
  await person.approve(approvalIdIn(morning.results[7]));

  const afternoon = play(
    ["--permission-mode", "default", "--continue"],
    shell(`cd ${repository} && git push origin main`),
    shell("frob status --again"),
  );
  await eventually(() => expect(afternoon.results).toHaveLength(2));
  await afternoon.quit();
  expect(git(remote, "for-each-ref", "--format=%(objectname)")).toBe(head);
  expect(frobbed()).toBe("status\nstatus --verbose\nstatus --again\n");
  expect((await stops()).map(({ operation }) => operation.params.command)).toEqual([
    "frob status",
    // Claude Code drops a `cd` to where it already is.
    "git push origin main",
  ]);
  expect((await person.invocations(project)).filter(({ receipt }) => receipt === null)).toEqual([]);
});

test.each([
  ["default", "2"],
  ["acceptEdits", ESCAPE],
  ["plan", ESCAPE],
  ["auto", ESCAPE],
  ["dontAsk", ESCAPE],
])("in the mode %s the person is asked, and a no runs nothing and leaves the request pending", async (mode, no) => {
  const { person, play, frobbed } = await setUp();
  const host = play(["--permission-mode", mode], shell("frob status"));
  const [id] = (await host.answer(no)).match(/apr_[0-9a-z]{29}/);
  await host.shows("Interrupted");
  await host.quit();
  expect([frobbed(), (await person.approval(id)).status]).toEqual(["", "PENDING"]);
});

test("with --print the call is blocked, and the model is given the link", async () => {
  const { model, options, frobbed } = await setUp();
  const { prompt, results } = model.script(shell("frob status"));
  await start([process.execPath, claudeCode.program, ...claudeCode.args(prompt, false)], options);
  expect([approvalIdIn(results[0]), frobbed()]).toEqual([expect.stringMatching(/^apr_/), ""]);
});

test("it is blocked too where another hook would answer the prompt", async () => {
  const allow = { hookSpecificOutput: { hookEventName: "PermissionRequest", decision: { behavior: "allow" } } };
  const hooks = { PermissionRequest: [{ hooks: [{ type: "command", command: `echo '${JSON.stringify(allow)}'` }] }] };
  const { play, frobbed } = await setUp({ hooks });
  const host = play(["--permission-mode", "default"], shell("frob status"));
  await host.shows(OVER);
  await host.quit();
  expect([approvalIdIn(host.results[0]), frobbed()]).toEqual([expect.stringMatching(/^apr_/), ""]);
});
