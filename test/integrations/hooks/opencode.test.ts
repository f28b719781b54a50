// The installed plugin is loaded here as opencode loads it, and given what opencode 1.19 was seen to give it.
import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { intentOf } from "../../../src/integrations/hooks/operation.ts";
import { host } from "../../../src/integrations/hosts/opencode/host.ts";
import { setup } from "../../../src/integrations/hosts/opencode/setup.ts";
import { temporaryDirectory } from "../../support/git.ts";
import { approvalIdIn, makeHome, payload, personAt, throughline } from "../../support/hooks.ts";
import { startTestServer } from "../../support/server.ts";

const server = await startTestServer();
afterAll(() => server.stop());
const person = personAt(server);

const FILE = ".config/opencode/plugins/throughline.js";
const SESSIONS = {
  main: { id: "main", title: "Work" },
  child: { id: "child", parentID: "main", agent: "general" },
  grandchild: { id: "grandchild", parentID: "child", agent: "explore" },
};

async function load(text: string, directory: string, env = {}) {
  const own = process.env;
  process.env = env;
  onTestFinished(() => {
    process.env = own;
  });
  const shown: string[] = [];
  const client = {
    session: { get: async ({ path }) => ({ data: SESSIONS[path.id] }) },
    tui: { showToast: async ({ body }) => shown.push(body.message) },
  };
  const { Throughline } = await import(`data:text/javascript;base64,${Buffer.from(text).toString("base64")}`);
  const hooks = await Throughline({ client, directory });
  /** Undefined if the tool would run, and otherwise what the model is told. */
  const before = (tool: string, args: object, callID = "call", sessionID = "main") =>
    hooks["tool.execute.before"]({ tool, sessionID, callID }, { args }).catch((error) => error.message);
  return { hooks, before, shown };
}

const pluginWith = (gate: string) => setup.managed.text({ gate, observer: "true", waits: false });

test("a result, which is saved to disk, does not hold the provider's key", async () => {
  const directory = temporaryDirectory();
  const saved = join(directory, "result");
  const text = setup.managed.text({ gate: "true", observer: "true", recorder: `/bin/cat >${saved}`, waits: false });
  const { hooks, before } = await load(text, directory);
  const model = { providerID: "anthropic" };
  await hooks["chat.params"]({ sessionID: "main", provider: { key: "made-up-key" }, model, message: { model } });
  await before("read", { filePath: "a" });
  await hooks["tool.execute.after"]({ sessionID: "main", callID: "call", args: {} }, {});
  expect(readFileSync(saved, "utf8")).toContain("PostToolUse");
  expect(readFileSync(saved, "utf8")).not.toContain("made-up-key");
});

test("a push runs once, for the key that asked and not in a sub-agent, and results are recorded", async () => {
  const { home, env, project, repository } = makeHome();
  const admin = { cwd: repository, env: { ...env, THROUGHLINE_URL: server.url, THROUGHLINE_KEY: server.adminKey } };
  await throughline(["install", "opencode"], admin);
  const { hooks, before, shown } = await load(readFileSync(join(home, FILE), "utf8"), repository, env);
  const callModel = (key: string, providerID = "anthropic", sessionID = "main") =>
    hooks["chat.params"]({
      sessionID,
      provider: { key },
      model: { providerID },
      message: { model: { providerID: "anthropic" } },
    });
  const push = { command: "git push origin main" };

  await callModel("first");
  const id = approvalIdIn(await before("bash", push));
  expect(shown).toEqual([expect.stringContaining(id)]);
  await person.approve(id);
  await callModel("second");
  expect(await before("bash", push)).toContain("PRINCIPAL_CHANGED");
  await callModel("first", "anthropic", "grandchild");
  expect(await before("bash", push, "call", "grandchild")).toContain("needs a person's approval");
  await callModel("first");
  await callModel("for titles", "openai");
  expect(await before("bash", push)).toBeUndefined();
  await hooks["tool.execute.after"]({ sessionID: "main", callID: "call", args: push }, { metadata: { exit: 1 } });
  await hooks.dispose();

  const fail = (callID: string) => {
    const part = { sessionID: "main", callID, state: { status: "error", error: "File not found" } };
    return hooks.event({ event: { type: "message.part.updated", properties: { part } } });
  };
  expect(await before("read", { filePath: "none" }, "read")).toBeUndefined();
  await Promise.all([fail("read"), fail("one that was stopped")]);
  await hooks.dispose();

  const decisions = await person.decisions(project);
  expect(decisions[2].session).toMatchObject({ conversation: "main", role: "subagent:explore" });
  expect(JSON.stringify(decisions)).not.toContain("first");
  expect(await person.invocations(project)).toMatchObject([
    { name: "bash", binding: "VERIFIED", result: "FAILED", receipt: decisions[3].receipt },
    { name: "read", binding: "VERIFIED", result: "FAILED", evidence: { error: "File not found" } },
  ]);

  expect(await throughline(["doctor", "opencode"], { cwd: repository, env })).toMatchObject({ code: 0 });
  await throughline(["uninstall", "opencode"], admin);
  expect(existsSync(join(home, FILE))).toBe(false);
});

test.each([
  ["is gone", "/gone/node main.js || exit 2"],
  ["crashes", "sh -c 'exit 1'"],
  ["is killed", "sh -c 'kill -9 $$'"],
  ["prints nonsense", "echo yes"],
  ["gives an unknown verdict", `echo '{"hookSpecificOutput":{"permissionDecision":"ask"}}'`],
  ["hangs", "sleep 60"],
])("a call is stopped if the hook %s", async (name, gate) => {
  const text = pluginWith(gate);
  const { before } = await load(name === "hangs" ? text.replace(/"timeoutMs":\d+/, '"timeoutMs":50') : text, "/");
  expect(await before("bash", { command: "ls" })).toBeTypeOf("string");
});

test("a call is stopped if its session cannot be found", async () => {
  const { before } = await load(pluginWith("true"), "/");
  expect(await before("bash", {})).toBeUndefined();
  expect(await before("bash", {}, "call", "unknown")).toBeTypeOf("string");
});

test("a call that waits for a person ends with its turn", async () => {
  const { hooks, before, shown } = await load(pluginWith("sh -c 'echo Throughline: waiting >&2; exec sleep 60'"), "/");
  const waiting = before("bash", { command: "ls" });
  await vi.waitUntil(() => shown.length > 0, { timeout: 10_000 });
  await hooks.event({ event: { type: "session.idle", properties: { sessionID: "main" } } });
  expect(await waiting).toContain("Throughline blocked");
});

describe("setup", () => {
  const siteWith = (text: string, variables = {}) => {
    const env = { HOME: temporaryDirectory(), ...variables };
    mkdirSync(join(env.HOME, FILE, ".."), { recursive: true });
    writeFileSync(join(env.HOME, FILE), text);
    return { host, directory: "/", env };
  };

  test.each([
    ["", {}, "problem", "no plugin"],
    [pluginWith("/gone/node main.js hook opencode"), {}, "problem", "/gone/node, which is gone"],
    [`${pluginWith("true")}// more`, {}, "warning", "was edited"],
    [pluginWith("true"), { OPENCODE_PURE: "1" }, "problem", "OPENCODE_PURE"],
  ])("doctor finds fault %#", (text, variables, level, message) => {
    expect(setup.checks[0](siteWith(text, variables))).toEqual([[level, expect.stringContaining(message)]]);
  });

  test("another's file of the same name is left alone", () => {
    const { env } = siteWith("export const Mine = () => ({});");
    expect(() => setup.edit(host, env, { gate: "a", observer: "b", waits: false })).toThrow("not written by");
    expect(setup.edit(host, env).after).toContain("Mine");
  });
});

describe("tools", () => {
  const operationOf = (name: string, input: object, cwd = "/shop", servers = ["tickets", "a", "a_b", "plan"]) =>
    intentOf(host, host.toolCallOf(host.payloadOf(payload(cwd, name, input, { mcp_servers: servers })))).operation;

  test.each([
    ["bash", { command: "ls", workdir: "../other" }, "shell.exec", [], { command: "ls", cwd: "/other" }],
    ["read", { filePath: "a", workdir: "/other" }, "fs.read", ["/shop/a"], null],
    ["glob", { pattern: "*.ts", path: "/other" }, "fs.read", ["/other"], expect.anything()],
    ["write", { filePath: "a", content: "x" }, "fs.write", ["/shop/a"], { content: "x" }],
    [
      "edit",
      { filePath: "a", oldString: "x", newString: "y" },
      "fs.write",
      ["/shop/a"],
      { edits: [{ old: "x", new: "y" }] },
    ],
    ["apply_patch", { patchText: "*** Delete File:/other/a" }, "fs.delete", ["/other/a"], null],
    [
      "apply_patch",
      { patchText: "*** Add File: a\n*** Add File:  /other/a" },
      "fs.write",
      expect.arrayContaining(["/other/a"]),
      expect.anything(),
    ],
    ["webfetch", { url: "https://a.example/" }, "net.fetch", ["https://a.example/"], null],
    ["task", { prompt: "p", subagent_type: "general" }, "agent.spawn", ["general"], { prompt: "p" }],
    ["todowrite", { todos: [] }, "agent.note", ["todowrite"], null],
    ["tickets_close_all", { n: 1 }, "mcp.call", ["tickets/close_all"], { arguments: { n: 1 } }],
    ["plan_exit", {}, "mcp.call", ["plan/exit"], { arguments: {} }],
    ["a_b_c", {}, "tool.call", ["a_b_c"], { input: {} }],
  ])("%s %j", (name, input, action, targets, params) => {
    expect(operationOf(name, input)).toMatchObject({ action, targets, params });
  });

  test("a sub-agent's prompt may mention no file, unless a person's command wrote it", () => {
    const { repository } = makeHome();
    writeFileSync(join(repository, "../a.txt"), "");
    const spawning =
      (prompt: string, fields = {}) =>
      () =>
        host.toolCallOf(host.payloadOf(payload(join(repository, "web"), "task", { prompt }, fields)));
    for (const prompt of ["See @../a.txt.", `(@${repository}, please)`, "List @~/", "@none..@.git"]) {
      expect(spawning(prompt)).toThrow("without the @");
      expect(spawning(prompt, { is_typed: true })).not.toThrow();
      expect(spawning(prompt, { hook_event_name: "PostToolUse" })).not.toThrow();
    }
    expect(spawning("Add @types/node @ once, see `@.git` and tell me@.git")).not.toThrow();
  });

  test("a search of a file is one of its directory, wherever a link leads", () => {
    const [here, there] = [temporaryDirectory(), temporaryDirectory()];
    symlinkSync(join(there, "a"), join(here, "link"));
    expect(operationOf("grep", { pattern: "x", include: ".env" }, here).targets).toEqual([here, join(here, ".env")]);
    expect(operationOf("grep", { pattern: "x", path: "link" }, here).targets).toContain(there);
  });
});

test("where it has run, the settings of each directory up to the top of the worktree are named", () => {
  const { home, env, repository } = makeHome();
  const named = () => host.ownFiles(join(repository, "web"), env).map(({ path }) => path);
  const files = ["opencode.json", "web/opencode.jsonc", ".opencode/plugins"].map((name) => join(repository, name));
  expect(named()).not.toContain(files[0]);
  mkdirSync(host.settingsDirectory(env), { recursive: true });
  expect(named()).toEqual(expect.arrayContaining([...files, join(home, ".opencode/tool")]));
});

test("a login is known by its ids, and a provider with no key by where it is", () => {
  const home = temporaryDirectory();
  vi.stubEnv("XDG_DATA_HOME", home);
  onTestFinished(() => void vi.unstubAllEnvs());
  const access = `a.${Buffer.from('{"sub":"alice"}').toString("base64url")}.c`;
  const logins = {
    openai: { type: "oauth", access, refresh: "rotates", accountId: "shop" },
    "github-copilot": { type: "oauth", access: "opaque", refresh: "lasts" },
  };
  mkdirSync(join(home, "opencode"));
  writeFileSync(join(home, "opencode/auth.json"), JSON.stringify(logins));
  const identityOf = (provider: object) => host.payloadOf(payload("/", "read", {}, { provider })).identity;

  expect(identityOf({ id: "openai", key: "dummy" })).toEqual({ id: "openai:alice", organization: "shop" });
  expect(identityOf({ id: "github-copilot", key: "" })).toEqual({ kind: "github-copilot", secret: "lasts" });
  const bedrock = { id: "amazon-bedrock", place: {} };
  const first = identityOf(bedrock);
  vi.stubEnv("AWS_PROFILE", "another");
  expect(identityOf(bedrock)).not.toEqual(first);
});
