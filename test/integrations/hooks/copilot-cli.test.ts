// The payloads and events are in the form that Copilot CLI 1.0.102 was seen to give.
import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { intentOf } from "../../../src/integrations/hooks/operation.ts";
import { host } from "../../../src/integrations/hosts/copilot-cli/host.ts";
import { setup } from "../../../src/integrations/hosts/copilot-cli/setup.ts";
import { temporaryDirectory } from "../../support/git.ts";
import { approvalIdIn, makeHome, payload, personAt, start, throughline } from "../../support/hooks.ts";
import { startTestServer } from "../../support/server.ts";

const server = await startTestServer();
afterAll(() => server.stop());
const person = personAt(server);

const FILE = ".copilot/hooks/throughline.json";

function write(path: string, text: string) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
  return path;
}

const call = (toolName: string, toolArgs: unknown, cwd = "/shop") => ({ sessionId: "main", cwd, toolName, toolArgs });

test("a push runs once, for the login that asked and not in a sub-agent, and its result is recorded", async () => {
  const { home, env, project, repository: cwd } = makeHome();
  const admin = { cwd, env: { ...env, THROUGHLINE_URL: server.url, THROUGHLINE_KEY: server.adminKey } };
  await throughline(["install", "copilot-cli"], admin);
  const { version, hooks } = JSON.parse(readFileSync(join(home, FILE), "utf8"));
  expect(version).toBe(1);
  const run = async (event: string, fields: object) => {
    const options = { cwd, env: { ...env, COPILOT_PROJECT_DIR: cwd }, input: JSON.stringify(fields) };
    const { code, stdout } = await start(["/bin/sh", "-c", hooks[event][0].command], options);
    const { permissionDecision: verdict, permissionDecisionReason: reason } = JSON.parse(stdout || "{}");
    return { code, verdict, reason };
  };
  const logIn = (login: string) =>
    write(join(home, ".copilot/config.json"), `// Managed\n${JSON.stringify({ lastLoggedInUser: { login } })}`);
  const push = call("bash", { command: "git push origin main" }, cwd);
  const by = (agentId: string, parentAgentId: string) => ({ sessionId: agentId, agentId, parentAgentId });

  logIn("alice");
  await person.approve(approvalIdIn((await run("preToolUse", push)).reason));
  await run("preToolUse", { ...call("task", { prompt: "p", agent_type: "task" }, cwd), ...by("child", "main") });
  expect((await run("preToolUse", { ...push, ...by("grandchild", "child") })).verdict).toBe("deny");
  logIn("bob");
  expect((await run("preToolUse", push)).reason).toContain("PRINCIPAL_CHANGED");
  logIn("alice");
  expect((await run("preToolUse", push)).verdict).toBe("allow");
  const textResultForLlm = "<shellId: 0 completed with exit code 0>\n<shellId: 0 completed with exit code 1>";
  await run("postToolUse", { ...push, toolResult: { resultType: "success", textResultForLlm } });
  await run("sessionEnd", { sessionId: "main", cwd, reason: "complete" });

  const decisions = await person.decisions(project);
  expect(decisions[2].session).toMatchObject({ conversation: "main", parent: { id: decisions[0].session.id } });
  expect(await person.invocations(project)).toMatchObject([
    { binding: "VERIFIED", result: "FAILED", receipt: decisions[4].receipt },
  ]);
  expect(await run("preToolUse", { sessionId: "main", cwd })).toMatchObject({ code: 2, verdict: "deny" });
  expect(await throughline(["doctor", "copilot-cli"], { cwd, env })).toMatchObject({ code: 0 });
  await throughline(["uninstall", "copilot-cli"], admin);
  expect(existsSync(join(home, FILE))).toBe(false);
});

test("a hook that another program borrows asks nothing, and blocks unless Copilot has its own", async () => {
  const home = temporaryDirectory();
  const hook = (name: string, variables: object, fields: object) => {
    const input = JSON.stringify(payload(home, "Bash", { command: "ls" }, fields));
    return throughline(["hook", name], { cwd: home, env: { HOME: home, ...variables }, input });
  };
  const [inCopilot, timed] = [{ COPILOT_PROJECT_DIR: home }, { timestamp: "2026-01-01T00:00:00Z" }];

  write(join(home, FILE), "{}");
  expect((await hook("claude-code", inCopilot, timed)).stdout).toMatch(/"deny".*install copilot-cli/);
  write(join(home, FILE), JSON.stringify({ hooks: { preToolUse: [{ command: "throughline hook copilot-cli" }] } }));
  const [borrowed, claude, editor] = await Promise.all([
    hook("claude-code", inCopilot, timed),
    hook("claude-code", inCopilot, {}),
    hook("copilot-cli", {}, timed),
  ]);
  expect([borrowed, editor]).toMatchObject(Array(2).fill({ code: 0, stdout: "" }));
  expect(claude).toMatchObject({ code: 2, stderr: expect.stringContaining("no key") });
});

test.each([
  ["bash", { command: "ls", description: "List" }, "shell.exec", [], { command: "ls", cwd: "/shop" }],
  ["view", { path: "../other/a" }, "fs.read", ["/other/a"], null],
  ["grep", { pattern: "x", glob: ".env" }, "fs.read", ["/shop", "/shop/.env"], expect.anything()],
  ["rg", { pattern: "x", paths: ["a", "/b"], path: "/c" }, "fs.read", ["/shop/a", "/b", "/c"], expect.anything()],
  ["glob", { pattern: "*", paths: "/other" }, "fs.read", ["/other"], expect.anything()],
  ["create", { path: "a", file_text: "x" }, "fs.write", ["/shop/a"], { content: "x" }],
  ["edit", { path: "a", old_str: "x", new_str: "y" }, "fs.write", ["/shop/a"], { edits: [{ old: "x", new: "y" }] }],
  ["apply_patch", "*** Delete File: a", "fs.delete", ["/shop/a"], null],
  ["web_fetch", { url: "https://a.example/" }, "net.fetch", ["https://a.example/"], null],
  ["task", { prompt: "p", agent_type: "explore" }, "agent.spawn", ["explore"], { prompt: "p" }],
  ["read_bash", { shellId: "0" }, "agent.note", ["read_bash"], null],
  ["write_bash", { input: "y" }, "tool.call", ["write_bash"], { input: { input: "y" } }],
  ["github-mcp-server-get_me", {}, "mcp.call", ["github-mcp-server/get_me"], { arguments: {} }],
])("%s %j", (name, input, action, targets, params) => {
  const { operation } = intentOf(host, host.toolCallOf(host.payloadOf(call(name, input))));
  expect(operation).toMatchObject({ action, targets, params });
});

describe("its transcript", () => {
  const transcriptOf = (...events: [string, object][]) =>
    write(
      join(temporaryDirectory(), "events.jsonl"),
      `${events.map(([type, data]) => `${JSON.stringify({ type, data })}\n`).join("")}{"type":"session.start","da`,
    );
  const payloadOf = (...events) => ({
    fields: { ...call("bash", { command: "frob" }), transcript_path: transcriptOf(...events) },
  });
  const started = ["session.start", {}];
  const permits = (allowAllPermissionMode: string) => ["session.permissions_changed", { allowAllPermissionMode }];
  const SCREEN = { COPILOT_LOADER_PID: "1" };

  test.each([
    [true, SCREEN, [started]],
    [true, SCREEN, [started, permits("auto"), permits("on")]],
    [false, {}, [started]],
    [false, SCREEN, []],
    [false, SCREEN, [started, permits("on"), permits("auto")]],
    [false, SCREEN, [started, ["session.permissions_changed", { mode: "assisted" }]]],
    [false, SCREEN, [started, ["session.mode_changed", { newMode: "autopilot" }]]],
  ])("says whether a prompt reaches a person: %s %j %j", (expected, env, events) => {
    expect(host.terminal.reachesPerson(payloadOf(...events), "/", env)).toBe(expected);
  });

  const asked = (requestId: string, command = "frob") => [
    "permission.requested",
    { requestId, permissionRequest: { kind: "hook", toolName: "bash", toolArgs: { command } } },
  ];
  const answered = (requestId: string, decisionSource = "human_response", kind = "approved") => [
    "permission.completed",
    { requestId, decisionSource, result: { kind } },
  ];

  test.each([
    [true, [asked("1"), answered("1")]],
    [false, [asked("1"), answered("1", "assisted_approval")]],
    [false, [asked("1"), answered("1", "human_response", "denied-interactively-by-user")]],
    [false, [asked("1", "another"), answered("1")]],
    [false, [asked("1"), answered("1"), asked("2")]],
  ])("says whether a person said yes: %#", (expected, events) => {
    expect(host.terminal.saidYes(payloadOf(...events))).toBe(expected);
  });
});

test("where it has run, a project's settings are named, and its hooks if they are behind a link", () => {
  const { home, env, repository } = makeHome();
  const named = () => host.ownFiles(join(repository, "web"), env).map(({ path }) => path);
  const files = [".github/hooks", "web/.github/copilot/settings.json"].map((name) => join(repository, name));
  mkdirSync(join(repository, ".github"));
  symlinkSync("../elsewhere", files[0]);
  expect(named()).not.toContain(files[1]);
  mkdirSync(join(home, ".copilot"));
  expect(named()).toEqual(expect.arrayContaining(files));
});

test.each([".github/copilot/settings.local.json", ".claude/settings.json"])("doctor sees hooks off in %s", (name) => {
  const [directory, HOME] = [temporaryDirectory(), temporaryDirectory()];
  const path = write(join(directory, name), '// Mine\n{ "disableAllHooks": true }');
  expect([...setup.checks.at(-1)({ host, directory, env: { HOME } })]).toEqual([
    ["problem", expect.stringContaining(path)],
  ]);
});
