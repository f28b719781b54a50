// Cursor cannot be run here. These payloads are written from cursor.com/docs/hooks.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { intentOf } from "../../../src/integrations/hooks/operation.ts";
import { host } from "../../../src/integrations/hosts/cursor/host.ts";
import { hookCommands } from "../../../src/integrations/install/hook-commands.ts";
import { firstWords } from "../../../src/shell/syntax/first-words.ts";
import { approvalIdIn, makeHome, payload, personAt, start, throughline, verdictOf } from "../../support/hooks.ts";
import { startTestServer } from "../../support/server.ts";

const server = await startTestServer();
afterAll(() => server.stop());
const person = personAt(server);

const common = (...workspace_roots: string[]) => ({
  conversation_id: "one",
  generation_id: "turn",
  cursor_version: "3.18.0",
  workspace_roots,
  user_email: "alice@example.com",
  transcript_path: null,
});
const PUSH = { tool_name: "Shell", tool_input: { command: "git push origin main" }, tool_use_id: "push", cwd: "" };

function setUp() {
  const made = makeHome();
  const { home, repository } = made;
  const env = { ...made.env, CURSOR_VERSION: "3.18.0" };
  const file = join(home, ".cursor/hooks.json");
  const run = (...args: string[]) =>
    throughline(args, {
      cwd: repository,
      env: { ...env, THROUGHLINE_URL: server.url, THROUGHLINE_KEY: server.adminKey },
    });
  /** The payload comes on stdin, or as a here-document after the command. */
  const send = async (command: string, fields: object, asDocument = true) => {
    const input = JSON.stringify({ ...common(repository), ...fields });
    const line = asDocument ? `${command} <<'END'\n${input}\nEND` : command;
    const { code, stdout } = await start(["sh", "-c", line], { cwd: home, env, input: asDocument ? "" : input });
    expect(code).toBe(0);
    return JSON.parse(stdout);
  };
  const fire = (event: string, fields: object) =>
    send(JSON.parse(readFileSync(file, "utf8")).hooks[event][0].command, { hook_event_name: event, ...fields });
  return { ...made, env, file, run, send, fire };
}

test("a push stops, is approved, runs once for the account that asked, and stops again", async () => {
  const { project, head, file, run, fire } = setUp();
  await run("install", "cursor");
  const stopped = await fire("preToolUse", PUSH);
  expect(stopped).toMatchObject({ permission: "deny", user_message: stopped.agent_message });
  await fire("postToolUseFailure", { ...PUSH, failure_type: "permission_denied", error_message: "Denied" });
  const id = approvalIdIn(stopped.agent_message);
  expect((await person.approval(id)).operation.snapshot.pushes).toMatchObject([{ commit: head }]);

  await person.approve(id);
  const resumed = { ...PUSH, conversation_id: "two" };
  expect(await fire("preToolUse", resumed)).toEqual({ permission: "allow" });
  await fire("postToolUse", { ...resumed, tool_output: '{"exitCode":0,"stdout":""}' });
  await fire("sessionEnd", { conversation_id: "two" });
  expect(await person.invocations(project)).toMatchObject([{ binding: "VERIFIED", result: "SUCCEEDED" }]);
  const again = (await fire("preToolUse", resumed)).agent_message;
  expect(again).toContain("APPROVAL_ALREADY_CONSUMED");
  await person.approve(approvalIdIn(again));
  expect((await fire("preToolUse", { ...resumed, user_email: "bob@example.com" })).agent_message).toContain(
    "PRINCIPAL_CHANGED",
  );

  await run("uninstall", "cursor");
  expect(existsSync(file)).toBe(false);
});

test("an MCP call is announced twice, and asked about once", async () => {
  const { project, run, fire } = setUp();
  await run("install", "cursor");
  const generic = { tool_name: "MCP:refund", tool_input: { order: 1 }, tool_use_id: "refund" };
  const call = { tool_name: "refund", tool_input: '{"order":1}', mcp_server_name: "shop", command: "shop-server" };
  await person.approve(approvalIdIn((await fire("beforeMCPExecution", call)).agent_message));
  expect([await fire("preToolUse", generic), await fire("beforeMCPExecution", call)]).toEqual([
    { permission: "allow" },
    { permission: "allow" },
  ]);
  await Promise.all([
    fire("afterMCPExecution", { ...call, result_json: '{"isError":true}' }),
    fire("postToolUse", generic),
  ]);
  await fire("sessionEnd", {});

  const operation = { action: "mcp.call", targets: ["shop/refund"], params: { arguments: { order: 1 } } };
  expect(await person.decisions(project)).toMatchObject([{ operation }, { operation, outcome: "ALLOW" }]);
  expect(await person.invocations(project)).toMatchObject([{ binding: "VERIFIED", result: "FAILED" }]);
  expect(await fire("beforeMCPExecution", { ...call, mcp_server_name: undefined })).toMatchObject({
    permission: "deny",
  });
});

test("Claude Code's hook, which Cursor also runs, leaves the call to Cursor's own or blocks it", async () => {
  const { home, project, repository, env, run, send } = setUp();
  await run("install", "claude-code");
  const { command } = JSON.parse(readFileSync(join(home, ".claude/settings.json"), "utf8")).hooks.PreToolUse[0]
    .hooks[0];
  const answers = () =>
    Promise.all(
      [true, false].map((asDocument) => send(command, { ...PUSH, hook_event_name: "preToolUse" }, asDocument)),
    );
  const blocked = { permission: "deny", agent_message: expect.stringContaining("install cursor") };
  expect(await answers()).toMatchObject([blocked, blocked]);
  await run("install", "cursor");
  expect(await answers()).toEqual([{ permission: "allow" }, { permission: "allow" }]);
  expect(await person.decisions(project)).toEqual([]);

  // Claude Code itself may have been started with Cursor's environment.
  const input = JSON.stringify(payload(repository, "Bash", PUSH.tool_input));
  expect(verdictOf(await start(["sh", "-c", command], { cwd: repository, env, input })).blocked).toBe(true);
});

test("doctor names each fault, and with the gate down nothing runs", async () => {
  const { file, run, fire } = setUp();
  const keyFile = (await run("install", "cursor")).stdout.match(/kept in (.*)\.$/m)[1];
  expect(await run("doctor")).toMatchObject({ code: 0, stdout: expect.not.stringContaining("warning") });

  const { beforeMCPExecution: _, ...hooks } = JSON.parse(readFileSync(file, "utf8")).hooks;
  delete hooks.preToolUse[0].failClosed;
  writeFileSync(file, JSON.stringify({ hooks }));
  const down = await startTestServer();
  await down.stop();
  writeFileSync(keyFile, JSON.stringify({ url: down.url, key: "made-up" }));
  const [doctor, answer] = await Promise.all([
    run("doctor"),
    fire("preToolUse", { tool_name: "Read", tool_input: { file_path: "a" } }),
  ]);
  expect(doctor.stdout).toMatch(/no hook for beforeMCPExecution.*no version.*failClosed/s);
  expect(answer).toMatchObject({ permission: "deny", agent_message: expect.stringContaining("Nobody has refused it") });
});

test("managed hooks name the gate with nothing that reads as a comment", async () => {
  const words = ["/bin/throughline", "hook", "cursor", "--enrolled", "https://gate.example/graphql"];
  const text = (await host.loadSetup()).setup.managed.text(hookCommands(words, {}));
  expect(text).not.toContain("//");
  const { version, hooks } = JSON.parse(text);
  expect([version, firstWords(hooks.preToolUse[0].command), hooks.beforeMCPExecution[0].failClosed]).toEqual([
    1,
    words,
    true,
  ]);
});

test.each([
  ["Shell", { command: "ls", working_directory: "/web/a" }, "shell.exec", [], { command: "ls", cwd: "/web/a" }, "/web"],
  ["Shell", { command: "ls", cwd: "a", timeout: 5 }, "shell.exec", [], { command: "ls", cwd: "/shop/a" }, "/shop"],
  ["Read", { file_path: "/web/a" }, "fs.read", ["/web/a"], null, "/web"],
  ["Grep", { pattern: "x", glob: ".env" }, "fs.read", ["/shop", "/shop/.env"], { pattern: "x", glob: ".env" }, "/shop"],
  ["Write", { file_path: "/other/a", content: "x" }, "fs.write", ["/other/a"], { content: "x" }, "/shop"],
  ["Delete", { file_path: "a" }, "fs.delete", ["/shop/a"], null, "/shop"],
  ["Fetch", { url: "https://a.example" }, "net.fetch", ["https://a.example"], null, "/shop"],
  ["Task", { subagent_type: "explore", prompt: "Go" }, "agent.spawn", ["explore"], { prompt: "Go" }, "/shop"],
  ["Task", { environment: "cloud" }, "tool.call", ["Task"], { input: { environment: "cloud" } }, "/shop"],
  ["WriteShellStdin", { chars: "y" }, "tool.call", ["WriteShellStdin"], { input: { chars: "y" } }, "/shop"],
])("%s %j", (tool_name, tool_input, action, targets, params, root) => {
  const read = host.payloadOf({ ...common("/shop", "/web"), hook_event_name: "preToolUse", tool_name, tool_input });
  expect(intentOf(host, host.toolCallOf(read)).operation).toMatchObject({ action, targets, params });
  expect(host.startDirectory(read, undefined, {})).toBe(root);
});

test("a payload with no folder, or of an event that would spend an approval twice, is refused", () => {
  expect(() => host.payloadOf({ ...common(), ...PUSH })).toThrow(/no folder/);
  expect(() => host.stageOf({ hook_event_name: "beforeShellExecution", command: "ls" })).toThrow(/does not answer/);
});
