import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { callsIn, findTranscripts } from "../../src/cli/rehearse/read.ts";
import { cliFor } from "../support/cli.ts";
import { temporaryDirectory } from "../support/git.ts";

const SHOP = "/srv/shop";
const TOKEN = `ghp_${"a1B2".repeat(9)}`;

let calls = 0;
/** The lines are in the forms that the real hosts were seen to write. test/hosts/ holds them to that. */
const used = (name, input, fields = {}) => ({
  type: "assistant",
  cwd: SHOP,
  sessionId: "one",
  timestamp: "2026-01-05T12:00:00.000Z",
  message: { content: [{ type: "tool_use", id: `toolu_${calls++}`, name, input }] },
  ...fields,
});
const bash = (command, fields?) => used("Bash", { command }, fields);
const item = (payload) => ({ type: "response_item", payload: { call_id: `call_${calls++}`, ...payload } });
const called = (name, input, more = {}) =>
  item({ type: "function_call", name, arguments: JSON.stringify(input), ...more });
const completed = (item) => ({ type: "event_msg", payload: { type: "item_completed", item } });
const META = { type: "session_meta", payload: { id: "two", cwd: SHOP } };

function write(path, lines, end = "\n") {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, lines.map((line) => (typeof line === "string" ? line : JSON.stringify(line))).join(end));
  return path;
}

async function read(path) {
  const skipped = { lines: 0, calls: 0, files: [] };
  const found = [];
  for await (const each of callsIn(findTranscripts([path], skipped), skipped, () => {})) found.push(each);
  return { found, skipped };
}

test("it finds both hosts' transcripts, tells consequences from other causes, and writes nothing", async () => {
  const cli = cliFor();
  const push = bash("git push origin main");
  write(join(cli.home, ".claude/projects/shop/one.jsonl"), [
    bash("ls"),
    push,
    bash("frob scan"),
    used("Bash", {}),
    '{"type":"assi',
  ]);
  write(join(cli.home, ".claude/projects/shop/fork.jsonl"), [push]);
  write(join(cli.home, ".codex/sessions/2026/rollout.jsonl"), [
    META,
    called("exec_command", { cmd: "cat ~/.throughline/admin.key" }),
  ]);
  const before = readdirSync(cli.home, { recursive: true });

  expect(await cli.json("rehearse")).toMatchObject({
    calls: 4,
    byHost: { "claude-code": 3, codex: 1 },
    asked: 2,
    denied: 1,
    consequences: { stops: 2, causes: [{ cause: "fs.read (own-files)" }, { cause: "git.push", stops: 1 }] },
    others: { stops: 1, causes: [{ cause: "frob scan", example: "frob scan" }] },
    skipped: { lines: 1, calls: 1, files: [] },
  });
  expect(readdirSync(cli.home, { recursive: true })).toEqual(before);
});

test("what it prints holds no secret and no control character", async () => {
  const cli = cliFor();
  const file = write(join(cli.home, "log.txt"), [
    bash(`frob --token ${TOKEN}`),
    bash(TOKEN),
    bash("'\x1b[2J\u202e' x"),
  ]);
  for (const { code, stdout } of await Promise.all([cli("rehearse", file), cli("rehearse", file, "--json")])) {
    expect([code, stdout]).toEqual([0, expect.stringContaining("frob --token [REDACTED")]);
    for (const text of [TOKEN, "\x1b", "\u202e"]) expect(stdout).not.toContain(text);
  }
});

test("--policy takes a project or a file of settings, and judges as if it were enforced", async () => {
  const cli = cliFor();
  const file = write(join(cli.home, "one.jsonl"), [bash("ls"), bash("frob")]);
  const settings = write(join(cli.home, "policy/settings.yaml"), [{ operations: { commands: { frob: "deny" } } }]);
  for (const policy of [settings, dirname(settings)]) {
    expect(await cli.json("rehearse", file, "--policy", policy)).toMatchObject({ calls: 2, denied: 1 });
  }
});

test("the settings that it prints load, and end the stops that it says and no consequence", async () => {
  const cli = cliFor();
  const unknown = [bash("frob scan"), bash("frob scan src"), used("WebFetch", { url: "https://docs.example.com/a" })];
  const file = write(join(cli.home, "one.jsonl"), [...unknown, bash("frob scan && git push"), bash('eval "$X"')]);
  const { stdout } = await cli("rehearse", file);
  expect(stdout).toContain("These settings end 3 of those stops, and leave 1 ");
  const settings = write(join(cli.home, "settings.yaml"), [stdout.match(/^approvals:.*?\n\n/ms)[0]]);
  expect(await cli.json("rehearse", file, "--policy", settings)).toMatchObject({
    consequences: { stops: 1 },
    others: { stops: 1 },
    suggestion: null,
  });
});

test("with no --policy it judges by the profile that a new store starts with", async () => {
  const cli = cliFor();
  const file = write(join(cli.home, "one.jsonl"), [bash("pdflatex main.tex")]);
  const strict = write(join(cli.home, "strict.yaml"), [{ operations: { profile: "strict" } }]);
  const both = await Promise.all([cli.json("rehearse", file), cli.json("rehearse", file, "--policy", strict)]);
  expect(both.map(({ asked }) => asked)).toEqual([0, 1]);
});

test("a script that is still there is judged by what it runs", async () => {
  const cli = cliFor();
  const cwd = dirname(write(join(cli.home, "shop/package.json"), [{ scripts: { test: "npm publish" } }]));
  const file = write(join(cli.home, "one.jsonl"), [bash("npm test", { cwd })]);
  expect((await cli.json("rehearse", file)).consequences.causes).toMatchObject([{ example: "npm test" }]);
});

test("with nothing to read it says where it looked", async () => {
  const cli = cliFor();
  expect(await cli("rehearse")).toMatchObject({ code: 4, stderr: expect.stringContaining(".claude/projects") });
  expect(await cli("rehearse", "gone")).toMatchObject({
    code: 4,
    stderr: expect.stringContaining("no file or folder gone"),
  });
});

test("a mark, CRLF and a line separator change nothing, and a sub-agent has its parent's workspace", async () => {
  const folder = temporaryDirectory();
  write(
    join(folder, "one.jsonl"),
    [`\uFEFF${JSON.stringify(bash("echo '\u2028'"))}`, "", bash("pwd", { cwd: "/tmp" })],
    "\r\n",
  );
  write(join(folder, "one/subagents/a.jsonl"), [
    bash("ls", { cwd: "/tmp", isSidechain: true, attributionAgent: "Explore" }),
  ]);
  const { found, skipped } = await read(folder);
  expect(found.map(({ start, subagent, call }) => [start, subagent, call.cwd])).toEqual([
    [SHOP, undefined, SHOP],
    [SHOP, undefined, "/tmp"],
    [SHOP, "Explore", "/tmp"],
  ]);
  expect(skipped.lines).toBe(0);
});

test("Codex's calls are named as its hook names them, each once, those of a script too", async () => {
  const direct = called("exec_command", { cmd: "pwd", workdir: "sub" });
  const ran = (id, script) =>
    completed({ type: "CommandExecution", id, command: ["/bin/bash", "-lc", script], cwd: "file:///srv/a%20b" });
  const { found } = await read(
    write(join(temporaryDirectory(), "rollout.jsonl"), [
      META,
      direct,
      ran(direct.payload.call_id, "pwd"),
      called("shell", { command: ["ls", "a b"] }),
      called("write_stdin", {}),
      called("search", { q: 1 }, { namespace: "mcp__docs" }),
      item({ type: "custom_tool_call", name: "exec", input: "await tools.exec_command({ cmd })" }),
      ran("exec-1", "make"),
      completed({ type: "FileChange", id: "exec-2", changes: { "/srv/shop/a": { type: "delete" } } }),
    ]),
  );
  expect(found.map(({ call }) => [call.name, call.input, call.cwd])).toEqual([
    ["Bash", { command: "pwd" }, `${SHOP}/sub`],
    ["Bash", { command: "ls 'a b'" }, SHOP],
    ["mcp__docs__search", { q: 1 }, SHOP],
    ["Bash", { command: "make" }, "/srv/a b"],
    ["apply_patch", { command: "*** Delete File: /srv/shop/a" }, SHOP],
  ]);
});
