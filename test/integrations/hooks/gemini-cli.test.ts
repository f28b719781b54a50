import { join } from "node:path";
import { expect, test } from "vitest";
import { intentOf } from "../../../src/integrations/hooks/operation.ts";
import { stateOf } from "../../../src/integrations/hooks/state.ts";
import { host } from "../../../src/integrations/hosts/gemini-cli/host.ts";
import { temporaryDirectory } from "../../support/git.ts";
import { writeFiles } from "../../support/policy.ts";

const payloadOf = (tool_name: string, tool_input: object, fields = {}) =>
  host.payloadOf({ session_id: "one", cwd: "/shop", hook_event_name: "BeforeTool", tool_name, tool_input, ...fields });
const operationOf = (...args: Parameters<typeof payloadOf>) =>
  intentOf(host, host.toolCallOf(payloadOf(...args))).operation;
const SHELL = "run_shell_command";

test.each([
  [
    SHELL,
    { command: "ls", dir_path: "web", description: "List" },
    "shell.exec",
    [],
    { command: "ls", cwd: "/shop/web" },
  ],
  [SHELL, { command: "ls a/cmd && wc -c b" }, "shell.exec", [], { command: "ls a/cmd && wc -c b", cwd: "/shop" }],
  [SHELL, { command: "bash -c 'ls a'" }, "shell.exec", [], { command: "bash -c 'ls a'", cwd: "/shop" }],
  [
    "read_file",
    { file_path: "@%252Eenv\0" },
    "fs.read",
    ["/shop/@%252Eenv", "/shop/%252Eenv", "/shop/@%2Eenv", "/shop/%2Eenv", "/shop/@.env", "/shop/.env"],
    null,
  ],
  ["read_many_files", { include: ["**/.env"] }, "fs.read", ["/shop/**/.env", "/shop"], { include: ["**/.env"] }],
  ["glob", { pattern: "../*", wait_for_previous: true }, "fs.read", ["/"], { pattern: "../*" }],
  [
    "replace",
    { file_path: "/shop/a", old_string: "x", new_string: "y", instruction: "Mend" },
    "fs.write",
    ["/shop/a"],
    { edits: [{ old: "x", new: "y" }] },
  ],
  [
    "web_fetch",
    { prompt: "Compare https://a.example\nhttp://b.example" },
    "net.fetch",
    ["http://b.example", "https://a.example"],
    null,
  ],
  ["google_web_search", { query: "rego" }, "net.search", [], { query: "rego" }],
  ["invoke_agent", { agent_name: "generalist", prompt: "Go" }, "agent.spawn", ["generalist"], { prompt: "Go" }],
  [
    "invoke_agent",
    { agent_name: "billing", prompt: "Go" },
    "tool.call",
    ["invoke_agent/billing"],
    { input: { prompt: "Go" } },
  ],
  ["write_todos", { todos: [] }, "agent.note", ["write_todos"], null],
  ["mcp_shop_refund", { order: 1 }, "tool.call", ["mcp_shop_refund"], { input: { order: 1 } }],
])("%s %j", (name, input, action, targets, params) => {
  const operation = operationOf(name, input);
  expect([operation.action, operation.targets.toSorted(), operation.params]).toEqual([
    action,
    targets.toSorted(),
    params,
  ]);
});

test.each([
  [SHELL, { command: "bash -c git push" }],
  [SHELL, { command: "'/opt/my tools/pwsh' -c git push" }],
  ["read_file", { file_path: `%${"25".repeat(20)}2E` }],
  [SHELL, { command: `/bin/SH  -c "ba""sh -c git push"` }],
  [SHELL, { command: `"cmd.exe" /d /c git push` }],
  [SHELL, { command: "pwsh -NoProfile -Command 'git push'" }],
  ["replace", { file_path: "settings.json", old_string: "x", new_string: "y" }],
])("%s %j would not do what it says, and is refused", (name, input) => {
  expect(() => operationOf(name, input)).toThrow(/Give/);
});

test.each([
  ["Output: Exit Code: 1\nProcess Group PGID: 7\n</untrusted_context>", "SUCCEEDED"],
  ["Output: no\nExit Code: 3\nBackground PIDs: 8\nProcess Group PGID: 7\n</untrusted_context>", "FAILED"],
  ["Command moved to background (PID: 7).", "UNKNOWN"],
])("a command that ends in %j is %s", (llmContent, result) => {
  const call = host.toolCallOf(payloadOf(SHELL, { command: "x" }, { tool_response: { llmContent } }));
  expect(host.resultOf(call, {}).result).toBe(result);
});

test("the account is that of the selected sign-in", async () => {
  const home = temporaryDirectory();
  const env = {
    HOME: home,
    GEMINI_API_KEY: "key",
    GOOGLE_CLOUD_PROJECT: "shop",
    GEMINI_CLI_SYSTEM_SETTINGS_PATH: join(home, "system.json"),
  };
  const selecting = (selectedType: string) => `// Mine\n${JSON.stringify({ security: { auth: { selectedType } } })}`;
  const identity = () => host.identity(join(home, "shop"), env);
  writeFiles(home, { ".gemini/google_accounts.json": '{"active":"dana@example.com"}' });
  expect(await identity()).toEqual({ kind: "api-key", secret: "key" });
  writeFiles(home, { ".gemini/settings.json": selecting("oauth-personal") });
  expect(await identity()).toEqual({ id: "dana@example.com", organization: "shop" });
  writeFiles(home, { "shop/.gemini/settings.json": selecting("vertex-ai") });
  expect(await identity()).toEqual({ kind: "vertex", secret: expect.stringContaining("shop") });
});

test("a person is asked only if they typed in this run, and only about a tool that waits for them", () => {
  const home = temporaryDirectory();
  const env = { HOME: home };
  const reaches = (name: string, input: object, fields = {}) =>
    host.terminal.reachesPerson(
      payloadOf(name, input, { transcript_path: join(home, "chats/a.jsonl"), ...fields }),
      "/shop",
      env,
    );
  const begin = (began: number) =>
    stateOf(host.name, "one", env).write("conversation", undefined, { start: "/shop", began });
  writeFiles(home, {
    "logs.json": JSON.stringify([
      { sessionId: "one", timestamp: new Date(2_000) },
      { sessionId: "two", timestamp: new Date(4_000) },
    ]),
  });

  begin(1_000);
  expect(reaches(SHELL, { command: "frob" })).toBe(true);
  expect([
    reaches(SHELL, { command: "gem''ini" }),
    reaches("invoke_agent", {}),
    reaches("web_fetch", {}, { mcp_context: {} }),
  ]).toEqual([false, false, false]);
  begin(3_000);
  expect(reaches(SHELL, { command: "frob" })).toBe(false);
});

test("doctor names each thing that switches the hooks off", async () => {
  const home = temporaryDirectory();
  const env = { HOME: home, GEMINI_CLI_SYSTEM_SETTINGS_PATH: join(home, "system.json") };
  const { setup } = await host.loadSetup();
  const check = () =>
    [...setup.checks.at(-1)({ host, directory: join(home, "a/b"), env })].map((each) => each.join(" "));
  expect(check()).toEqual([expect.stringMatching(/^warning .*whether to trust/)]);
  writeFiles(home, { ".gemini/trustedFolders.json": JSON.stringify({ [join(home, "a/c")]: "TRUST_PARENT" }) });
  expect(check()).toEqual([]);
  writeFiles(home, {
    ".gemini/trustedFolders.json": JSON.stringify({ [home]: "TRUST_FOLDER", [join(home, "a")]: "DO_NOT_TRUST" }),
    ".gemini/settings.json": '{"hooksConfig":{"disabled":["throughline"]}}',
    "a/b/.gemini/settings.json":
      '{"hooksConfig":{"enabled":false},"tools":{"sandbox":{"enabled":true,"command":"docker"}}}',
  });
  expect(check()).toEqual(
    [/enabled to false/, /hooksConfig.disabled/, /container/, /distrusts/].map((cause) => expect.stringMatching(cause)),
  );
});
