import { existsSync, lstatSync, mkdirSync, readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { HOOK_PROGRAM } from "../../../src/integrations/hooks/wait-command.ts";
import { makeHome, payload, start, throughline, verdictOf } from "../../support/hooks.ts";
import { ALICE, logInToClaude } from "../../support/host-accounts.ts";
import { startTestServer } from "../../support/server.ts";

let server: Awaited<ReturnType<typeof startTestServer>>;
beforeAll(async () => {
  server = await startTestServer();
});
afterAll(() => server.stop());

const THEIRS = { matcher: "Bash", hooks: [{ type: "command", command: "./lint.sh" }] };

function setUp(host = "claude-code", content?: string) {
  const { home, repository, env } = makeHome();
  // A name that a shell would split.
  const directory = join(home, "it's mine");
  env[host === "codex" ? "CODEX_HOME" : "CLAUDE_CONFIG_DIR"] = directory;
  env.HOME = join(home, "o'home $x");
  env.PATH = "/usr/bin:/bin";
  const file = join(directory, host === "codex" ? "hooks.json" : "settings.json");
  const write = (text: string) => {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text);
  };
  if (content !== undefined) write(content);
  const admin = { THROUGHLINE_URL: server.url, THROUGHLINE_KEY: server.adminKey };
  const run = (command: string, given = {}, ...args: string[]) =>
    throughline([command, host, ...args], { cwd: repository, env: { ...env, ...admin, ...given } });
  const read = () => readFileSync(file, "utf8");
  const gate = () => JSON.parse(read()).hooks.PreToolUse.at(-1).hooks[0].command;
  const input = JSON.stringify(payload(repository, "Bash", { command: "ls" }));
  /** As the host does, in a shell that has a person's key. */
  const callHook = async () =>
    verdictOf(await start(["/bin/sh", "-c", gate()], { cwd: repository, env: { ...env, ...admin }, input }));
  const callWith = async (key: string) =>
    verdictOf(await throughline(["hook", host], { cwd: home, env: { ...env, ...admin, THROUGHLINE_KEY: key }, input }));
  return { home, directory, file, write, run, read, callHook, callWith };
}

const keyFileOf = ({ stdout }) => stdout.match(/kept in (.*)\.$/m)[1];
const keyOf = (ending) => JSON.parse(readFileSync(keyFileOf(ending), "utf8")).key;

describe.each(["claude-code", "codex"])("%s", (host) => {
  test("from nothing to a working hook and back", async () => {
    const { file, run, read, callHook, callWith } = setUp(host);
    const installed = await run("install");
    const key = keyOf(installed);
    expect(statSync(keyFileOf(installed)).mode & 0o777).toBe(0o600);
    expect(installed.stdout + read()).not.toContain(key);
    expect(await callHook()).toMatchObject({ blocked: false, reason: "" });

    expect(await run("uninstall")).toMatchObject({ code: 0 });
    expect([file, keyFileOf(installed)].map(existsSync)).toEqual([false, false]);
    expect(await callWith(key)).toMatchObject({ blocked: true });
    expect(await run("uninstall")).toMatchObject({ code: 0 });
  });
});

test("installing again changes no setting and replaces the key", async () => {
  const { run, read, callHook, callWith } = setUp();
  const key = keyOf(await run("install"));
  const before = read();
  await run("install");
  expect(read()).toBe(before);
  expect([(await callHook()).blocked, (await callWith(key)).blocked]).toEqual([false, true]);
});

test("installing again keeps the key's holder and limits, unless it is given others", async () => {
  const { run } = setUp();
  const viewerAfter = async (...args: string[]) =>
    server.gql(keyOf(await run("install", {}, ...args)), "{ viewer { caller person projects } }");
  const first = await viewerAfter("--project", "shop", "--subject", "desk", "--person", "ana@x.example");
  expect(first).toEqual({ caller: "key:desk", person: "ana@x.example", projects: ["shop"] });
  expect(await viewerAfter()).toEqual(first);
  expect(await viewerAfter("--project", "blog")).toEqual({ ...first, projects: ["blog"] });
  await run("uninstall");
  expect((await run("install")).stdout).toContain("in all projects");
});

test.each([
  ["other hooks", `${JSON.stringify({ hooks: { PreToolUse: [THEIRS], Stop: [THEIRS] }, model: "m" }, null, 4)}\n`],
  ["tabs and CRLF", '{\r\n\t"n": 12345678901234567890,\r\n\t"list": [1, 2],\r\n\t"name": "Zoë \\u00e9"\r\n}\r\n'],
  ["a last line with a list", '{\n  "allow": ["a", "b"]\n}\n'],
])("a file with %s comes back byte for byte", async (_, content) => {
  const { run, read } = setUp("claude-code", content);
  await run("install");
  const { hooks: theirs, ...others } = JSON.parse(content);
  const { hooks, ...rest } = JSON.parse(read());
  expect(rest).toEqual(others);
  expect(hooks.PreToolUse.slice(0, -1)).toEqual(theirs?.PreToolUse ?? []);
  await run("uninstall");
  expect(read()).toBe(content);
});

test("a hook written by hand is replaced, and its neighbour kept", async () => {
  const group = { ...THEIRS, hooks: [...THEIRS.hooks, { type: "command", command: "npx throughline hook codex" }] };
  const { run, read } = setUp("codex", `\uFEFF${JSON.stringify({ hooks: { PreToolUse: [group] } })}`);
  await run("install");
  expect(JSON.parse(read()).hooks.PreToolUse).toEqual([THEIRS, { hooks: [expect.objectContaining({ timeout: 600 })] }]);
});

test("a linked file stays a link, with its mode", async () => {
  const { home, directory, file, run } = setUp();
  const real = join(home, "dotfiles.json");
  writeFileSync(real, "", { mode: 0o640 });
  mkdirSync(directory);
  symlinkSync(real, file);
  await run("install");
  expect([lstatSync(file).isSymbolicLink(), statSync(real).mode & 0o777]).toEqual([true, 0o640]);
  expect(readFileSync(real, "utf8")).toContain("PreToolUse");
});

test.each([
  ['{\n  // mine\n  "a": 1\n}', /line 2: invalid comment/],
  ['{"a": 1,}', /line 1/],
  ["[]", /must hold an object/],
  ['{"hooks": {"PreToolUse": {}}}', /must be a list/],
  ['{"hooks": {}, "hooks": {}}', /twice/],
])("%j is refused and left alone", async (content, message) => {
  const { run, read } = setUp("claude-code", content);
  expect(await run("install")).toMatchObject({ code: 1, stderr: expect.stringMatching(message) });
  expect(read()).toBe(content);
});

test("without a key that the server accepts, nothing is installed, and uninstall leaves the key for later", async () => {
  const { file, run } = setUp();
  const refused = { THROUGHLINE_KEY: "made-up" };
  expect([(await run("install", refused)).code, existsSync(file)]).toEqual([3, false]);
  await run("install");
  expect(await run("uninstall", refused)).toMatchObject({ code: 1, stderr: expect.stringContaining("not revoked") });
  expect(existsSync(file)).toBe(false);
  expect((await run("uninstall")).stdout).toContain("Revoked");
});

test("an agent's key is used as it is, and not revoked", async () => {
  const { run, callHook, callWith } = setUp();
  const key = await server.createKey({ subject: "handed out", permissions: ["ACT"] });
  await run("install", { THROUGHLINE_KEY: key });
  expect(await callHook()).toMatchObject({ blocked: false });
  await run("uninstall");
  expect(await callWith(key)).toMatchObject({ blocked: false });
});

test("doctor names each fault", async () => {
  const { home, directory, write, run, read, callHook } = setUp();
  const expectProblem = async (message: RegExp) =>
    expect(await run("doctor")).toMatchObject({ code: 1, stdout: expect.stringMatching(message) });
  await expectProblem(/nothing is gated/);

  logInToClaude(home, ALICE, directory);
  const installed = await run("install");
  const healthy = await run("doctor");
  expect(healthy).toMatchObject({ code: 0, stdout: expect.stringContaining(ALICE.user) });
  expect(healthy.stdout).not.toMatch(/warning|problem/);

  const good = read();
  const { hooks } = JSON.parse(good);
  const [group] = hooks.PreToolUse;
  for (const [settings, message] of [
    [{ hooks, disableAllHooks: true }, /disableAllHooks/],
    [{ hooks: { PreToolUse: [{ ...group, matcher: "Bash" }] } }, /some tools/],
    [{ hooks: { PreToolUse: [group, group] } }, /twice/],
  ]) {
    write(JSON.stringify(settings));
    await expectProblem(message);
  }
  write(good.replaceAll(HOOK_PROGRAM, "/gone/main.js"));
  await expectProblem(/main.js, which is gone/);
  expect(await callHook()).toMatchObject({ blocked: true });

  write(good);
  writeFileSync(keyFileOf(installed), JSON.stringify({ url: server.url, key: "made-up" }));
  await expectProblem(/Every call is blocked. Run throughline install/);
  rmSync(keyFileOf(installed));
  await expectProblem(/no key/);
  await run("install", {}, "--project", "another");
  await expectProblem(/not for the project/);
});
