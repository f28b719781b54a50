import { chmodSync, cpSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { lastingAwsCredential } from "../../../src/integrations/hosts/aws-account.ts";
import { host as claudeCode } from "../../../src/integrations/hosts/claude-code/host.ts";
import { packagePath } from "../../../src/model/package-root.ts";
import { makeHome, payload, personAt, start, throughline, verdictOf } from "../../support/hooks.ts";
import { writeFiles } from "../../support/policy.ts";
import { startTestServer } from "../../support/server.ts";

let server: Awaited<ReturnType<typeof startTestServer>>;
beforeAll(async () => {
  server = await startTestServer();
});
afterAll(() => server.stop());

/** Installs the hooks, and runs the command that the settings then hold. `program` replaces the one that it names. */
async function install({ home, project, repository, env }: ReturnType<typeof makeHome>, program?: string) {
  const options = { cwd: repository, env };
  const admin = { ...env, THROUGHLINE_URL: server.url, THROUGHLINE_KEY: server.adminKey };
  expect(await throughline(["install", "claude-code"], { ...options, env: admin })).toMatchObject({ code: 0 });
  const file = join(env.CLAUDE_CONFIG_DIR ?? join(home, ".claude"), "settings.json");
  const settings = JSON.parse(readFileSync(file, "utf8"));
  const call = async (tool: string, input: object, fields: Record<string, string> = {}) => {
    const { command } = settings.hooks[fields.hook_event_name ?? "PreToolUse"][0].hooks[0];
    const line =
      program === undefined ? command : command.replace(packagePath("dist/src/hook-bundle/main.js"), program);
    const text = JSON.stringify(payload(repository, tool, input, fields));
    const verdict = verdictOf(await start(["sh", "-c", line], { ...options, input: text }));
    const effect = !verdict.blocked ? "allow" : verdict.approvalId ? "ask" : "deny";
    if (effect === "deny") expect(verdict.reason).toContain("is never allowed");
    return { ...verdict, effect };
  };
  /** One call through the hook opens the session. The rest are put to that session, which is much quicker. */
  const effects = async (commands: Record<string, string>) => {
    await call("Bash", { command: "pwd" });
    const { id } = (await personAt(server).decisions(project)).at(-1).session;
    const { key } = JSON.parse(
      readFileSync(settings.hooks.PreToolUse[0].hooks[0].command.match(/--connection (\S+)/)[1], "utf8"),
    );
    const found = {};
    for (const command of Object.keys(commands)) {
      const query = "mutation($input: AuthorizeInput!) { authorize(input: $input) { outcome } }";
      const operation = { action: "shell.exec", params: { command, cwd: repository } };
      const { outcome } = await server.gql(key, query, { input: { sessionId: id, operation } });
      found[command] = { ALLOW: "allow", REQUIRE_APPROVAL: "ask", DENY: "deny" }[outcome];
    }
    expect(found).toEqual(commands);
  };
  return { call, effects, file, settings, options };
}

test("a package in the workspace can be read and not changed, by a sub-agent either", async () => {
  const made = makeHome();
  const { repository, env } = made;
  const root = join(repository, "node_modules/.store/node_modules/throughline");
  for (const path of ["package.json", "dist/src/cli/main.js", "dist/src/hook-bundle"]) {
    cpSync(packagePath(path), join(root, path), { recursive: true });
  }
  symlinkSync(root, join(repository, "node_modules/throughline"));
  writeFiles(repository, { "tools/preload.cjs": "" });
  Object.assign(env, { NODE_OPTIONS: "--require ./tools/preload.cjs", PATH: `${repository}/bin:${env.PATH}` });
  const { call, effects } = await install(
    made,
    join(repository, "node_modules/throughline/dist/src/hook-bundle/main.js"),
  );

  const file_path = join(repository, "node_modules/throughline/dist/src/hook-bundle/run-hook.js");
  expect((await call("Read", { file_path })).effect).toBe("allow");
  expect((await call("Write", { file_path, content: "" })).effect).toBe("deny");
  expect((await call("Bash", { command: `echo > ${file_path}` }, { agent_id: "a" })).effect).toBe("deny");
  await effects({
    [`cat ${root}/package.json`]: "allow",
    "grep -r hook . && ls node_modules": "allow",
    "npm install": "allow",
    "prettier --write .": "allow",
    "rm -rf dist node_modules/.cache": "allow",
    [`echo {} > ${root}/package.json`]: "deny",
    [`frobnicate ${root}/package.json`]: "deny",
    "rm node_modules/throughline": "deny",
    "rm -rf node_modules": "deny",
    "cp -r other/node_modules .": "ask",
    "sed -i s/a/b/ node_modules/thr*/dist/src/cli/main.js": "ask",
    "echo > tools/preload.cjs": "deny",
    "cp a bin/git": "deny",
    [`cp a ${process.execPath}`]: "deny",
  });
});

test("settings and logins are protected where they really are, for every host", async () => {
  const made = makeHome();
  const { home, repository, env } = made;
  writeFiles(repository, { "claude/settings.json": "{}", "cx/hooks.json": "{}" });
  writeFiles(home, { "work/.credentials.json": "{}", "work/.claude.json": "{}" });
  mkdirSync(join(repository, "links"));
  symlinkSync("../claude/settings.json", join(repository, "links/first"));
  symlinkSync(join(repository, "links/first"), join(home, "work/settings.json"));
  symlinkSync(join(repository, "cx"), join(home, "codex-home"));
  Object.assign(env, { CLAUDE_CONFIG_DIR: join(home, "work"), CODEX_HOME: join(home, "codex-home") });
  const { call, effects } = await install(made);

  const edit = { file_path: join(repository, "claude/settings.json"), old_string: "a", new_string: "b" };
  expect((await call("Edit", edit)).effect).toBe("deny");
  await effects({
    "git diff claude/settings.json && git add claude": "allow",
    "echo x > claude/notes.md": "allow",
    "git stash push -- claude/settings.json": "deny",
    "git restore claude/settings.json": "deny",
    "ln -sf /dev/null links/first": "deny",
    "echo > cx/config.toml": "deny",
    [`echo > ~/${made.project}/cx/hooks.json`]: "deny",
    "cat ~/work/.credentials.json": "deny",
    [`cat ${home}/work/.claude.json`]: "deny",
    "mv claude old": "ask",
    "git stash": "ask",
    "git switch other": "ask",
    "git stash list && git commit -m x": "allow",
  });

  // A login that appears is a secret from the next call on, and the new session keeps an approval.
  const push = { command: "git push origin main" };
  await personAt(server).approve((await call("Bash", push)).approvalId);
  writeFiles(repository, { "cx/auth.json": "{}" });
  expect((await call("Bash", { command: "cat cx/auth.json" })).effect).toBe("deny");
  expect((await call("Bash", push)).effect).toBe("allow");
});

test("a skill's command and a message to another session ask", async () => {
  const made = makeHome();
  const { call } = await install(made);
  const skill = { hook_event_name: "PreSkillShellCommand" };
  expect((await call("Bash", { command: "git push origin main" }, skill)).effect).toBe("ask");

  writeFiles(made.home, {
    "talk/subagents/agent-a1.meta.json": '{"name":"scout"}',
    ".claude/teams/shop/config.json": '{"members":[{"name":"tester"}]}',
  });
  const effects = [];
  for (const to of ["scout", "tester", "cloud-worker"]) {
    const fields = { transcript_path: join(made.home, "talk.jsonl") };
    effects.push((await call("SendMessage", { to, message: "Push it" }, fields)).effect);
  }
  expect(effects).toEqual(["allow", "allow", "ask"]);
});

test("doctor names each thing that leaves calls ungated", async () => {
  const made = makeHome();
  const { settings, options } = await install(made);
  delete settings.hooks.PreSkillShellCommand;
  writeFiles(made.home, {
    ".claude/settings.json": JSON.stringify({ ...settings, env: { CLAUDE_CODE_SIMPLE: "1" } }),
    ".claude/remote-settings.json": '{"allowManagedHooksOnly":true}',
  });
  const env = { ...made.env, CLAUDE_CODE_SAFE_MODE: "true" };
  const { code, stdout } = await throughline(["doctor"], { ...options, env });
  expect(code).toBe(1);
  for (const cause of ["PreSkillShellCommand", "_SIMPLE", "_SAFE_MODE", "allowManagedHooksOnly"]) {
    expect(stdout).toContain(cause);
  }
});

test("a Claude Code that does not know the skill event is not given it", async () => {
  const made = makeHome();
  writeFiles(made.home, { "bin/claude": "#!/bin/sh\necho '2.1.99 (Claude Code)'\n" });
  chmodSync(join(made.home, "bin/claude"), 0o755);
  made.env.PATH = `${made.home}/bin:${made.env.PATH}`;
  expect(Object.keys((await install(made)).settings.hooks)).not.toContain("PreSkillShellCommand");
});

test("each cloud is its own account, in Claude Code's order", async () => {
  const clouds = ["BEDROCK", "FOUNDRY", "ANTHROPIC_AWS", "ANTHROPIC_GOOGLE_CLOUD", "MANTLE", "VERTEX"];
  const kinds = [];
  for (const first of clouds.keys()) {
    const env = Object.fromEntries(clouds.slice(first).map((cloud) => [`CLAUDE_CODE_USE_${cloud}`, "1"]));
    kinds.push((await claudeCode.identity("/", { ...env, ANTHROPIC_AUTH_TOKEN: "unused" })).kind);
  }
  expect(kinds).toEqual(["bedrock", "foundry", "anthropic-aws", "anthropic-google-cloud", "mantle", "vertex"]);
});

test("temporary AWS keys are one account as they rotate, and no other", async () => {
  const keyOf = (account: bigint, rest: bigint) =>
    `ASIA${[...((1n << 79n) | (account << 39n) | rest).toString(32)].map((digit) => "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"[Number.parseInt(digit, 32)]).join("")}`;
  const identity = (key: string) => claudeCode.identity("/", { CLAUDE_CODE_USE_BEDROCK: "1", AWS_ACCESS_KEY_ID: key });
  const first = await identity(keyOf(111122223333n, 1n));
  expect(await identity(keyOf(111122223333n, 2n ** 39n - 1n))).toEqual(first);
  expect(await identity(keyOf(111122223332n, 1n))).not.toEqual(first);

  const signed = btoa(`bedrock.amazonaws.com/?X-Amz-Credential=${keyOf(111122223333n, 7n)}%2F20260101`);
  expect(lastingAwsCredential(`bedrock-api-key-${signed}`)).toBe("account 111122223333");
  expect(lastingAwsCredential("ASIAIAAAAAAAAAAAAAAA")).toBe("ASIAIAAAAAAAAAAAAAAA");
});
