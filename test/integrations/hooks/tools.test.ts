import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { intentOf } from "../../../src/integrations/hooks/operation.ts";
import { ownCommand } from "../../../src/integrations/hooks/wait-command.ts";
import { host as claudeCode } from "../../../src/integrations/hosts/claude-code/host.ts";
import { host as codex } from "../../../src/integrations/hosts/codex/host.ts";
import { temporaryDirectory } from "../../support/git.ts";

const operationOf = (host, name: string, input: unknown, cwd = "/shop", isRemote = false) =>
  intentOf(host, { name, input, cwd, id: "1", isRemote }).operation;

const patch = (...lines: string[]) => ["*** Begin Patch", ...lines, "*** End Patch"].join("\n");
const MOVE = patch("*** Update File: a", "*** Move to: ../b", "@@", "-x", "+y", "  *** Delete File: c \r");
const EDIT = { old_string: "x", new_string: "y" };

test.each([
  ["Bash", { command: "ls", description: "List", timeout: 5 }, "shell.exec", [], { command: "ls", cwd: "/shop" }],
  [
    "Bash",
    { command: "ls", dangerouslyDisableSandbox: true },
    "shell.exec",
    [],
    { command: "ls", cwd: "/shop", unsandboxed: true },
  ],
  ["Monitor", { command: "ls", description: "List" }, "shell.exec", [], { command: "ls", cwd: "/shop" }],
  [
    "Monitor",
    { ws: { url: "ws://a" }, description: "" },
    "tool.call",
    ["Monitor"],
    { input: { ws: { url: "ws://a" } } },
  ],
  ["PowerShell", { command: "dir", description: "List" }, "tool.call", ["PowerShell"], { input: { command: "dir" } }],
  ["Read", { file_path: "../other/a", limit: 5 }, "fs.read", ["/other/a"], null],
  ["Glob", { pattern: "src/**/*.ts" }, "fs.read", ["/shop/src"], { pattern: "src/**/*.ts" }],
  ["Glob", { pattern: "/other/*" }, "fs.read", ["/other"], { pattern: "/other/*" }],
  ["Glob", { pattern: "*/../../*" }, "fs.read", ["/"], { pattern: "*/../../*" }],
  ["Grep", { pattern: "x", glob: ".env" }, "fs.read", ["/shop", "/shop/.env"], { pattern: "x", glob: ".env" }],
  ["Write", { file_path: "/shop/a", content: "" }, "fs.write", ["/shop/a"], { content: "" }],
  [
    "Edit",
    { file_path: "a", ...EDIT, replace_all: true },
    "fs.write",
    ["/shop/a"],
    { edits: [{ old: "x", new: "y", all: true }] },
  ],
  ["MultiEdit", { file_path: "a", edits: [EDIT] }, "fs.write", ["/shop/a"], { edits: [{ old: "x", new: "y" }] }],
  [
    "NotebookEdit",
    { notebook_path: "a", new_source: "1", cell_id: "c" },
    "fs.write",
    ["/shop/a"],
    { content: "1", cell: { cell_id: "c" } },
  ],
  ["WebFetch", { url: "https://a.example", prompt: "Sum up" }, "net.fetch", ["https://a.example"], null],
  ["WebSearch", { query: "q" }, "net.search", [], { query: "q" }],
  ["Agent", { description: "d", prompt: "p", subagent_type: "Explore" }, "agent.spawn", ["Explore"], { prompt: "p" }],
  [
    "Agent",
    { prompt: "p", isolation: "remote" },
    "tool.call",
    ["Agent"],
    { input: { prompt: "p", isolation: "remote" } },
  ],
  ["TodoWrite", { todos: [] }, "agent.note", ["TodoWrite"], null],
  [
    "mcp__hub__new__issue",
    { description: "kept" },
    "mcp.call",
    ["hub/new__issue"],
    { arguments: { description: "kept" } },
  ],
  ["constructor", { a: 1 }, "tool.call", ["constructor"], { input: { a: 1 } }],
])("Claude Code's %s %j", (name, input, action, targets, params) => {
  expect(operationOf(claudeCode, name, input)).toEqual({ action, targets, params, snapshot: null });
});

test.each([
  ["Bash", { command: "ls" }, "shell.exec", [], { command: "ls", cwd: "/shop" }],
  ["apply_patch", { command: MOVE }, "fs.write", ["/shop/a", "/b", "/shop/c"], { patch: MOVE, deletes: ["/shop/c"] }],
  ["apply_patch", { command: patch("*** Delete File: a") }, "fs.delete", ["/shop/a"], null],
  ["apply_patch", { command: "?" }, "tool.call", ["apply_patch"], { input: { command: "?" } }],
  ["view_image", { path: "a.png" }, "fs.read", ["/shop/a.png"], null],
  ["spawn_agent", { message: "m" }, "agent.spawn", ["default"], { input: { message: "m" } }],
  ["multi_agent_v1wait_agent", {}, "agent.note", ["wait_agent"], null],
  ["mcp__files__read", { path: "a" }, "mcp.call", ["files/read"], { arguments: { path: "a" } }],
])("Codex's %s %j", (name, input, action, targets, params) => {
  expect(operationOf(codex, name, input)).toEqual({ action, targets, params, snapshot: null });
});

test("a path on another machine is not taken for one in the workspace", () => {
  expect(operationOf(codex, "apply_patch", { command: MOVE }, "/shop", true).action).toBe("tool.call");
});

test("a symbolic link also names where it leads", () => {
  const root = temporaryDirectory();
  const shop = join(root, "shop");
  mkdirSync(shop);
  mkdirSync(join(root, "outside/deep"), { recursive: true });
  symlinkSync("../outside/new", join(shop, "dangling"));
  symlinkSync("../outside/deep", join(shop, "folder"));
  const targets = (path: string) => operationOf(claudeCode, "Write", { file_path: path, content: "" }, shop).targets;

  expect(targets("dangling")).toEqual([join(shop, "dangling"), join(root, "outside/new")]);
  expect(targets("folder/a")).toEqual([join(root, "outside/deep/a")]);
  expect(targets("folder/../a")).toEqual([join(shop, "a"), join(root, "outside/a")]);
});

test("only the exact command for waiting is harmless", () => {
  const action = (command: string) => operationOf(codex, "Bash", { command }).action;
  const wait = ownCommand("wait", "abc-1");
  expect([wait, `${wait}; rm a`, `${wait}\nrm a`, `${wait}$(rm a)`].map(action)).toEqual([
    "agent.note",
    ...Array(3).fill("shell.exec"),
  ]);
});

test("every tool that the docs call harmless is so", () => {
  const docs = readFileSync(new URL("../../../docs/agent-hosts.md", import.meta.url), "utf8");
  const [, , ...cells] = docs.match(/^\| `agent\.note` .*/m)[0].split("|");
  for (const [index, host] of [claudeCode, codex].entries()) {
    const names = cells[index].match(/\w+(?=`)/g);
    expect(names.map((name) => operationOf(host, name, {}).action)).toEqual(names.map(() => "agent.note"));
  }
});
