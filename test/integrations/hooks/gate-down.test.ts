import { once } from "node:events";
import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { serviceScript } from "../../../src/integrations/hooks/gate-down.ts";
import { replaceFile } from "../../../src/integrations/hooks/local-files.ts";
import { ownCommand } from "../../../src/integrations/hooks/wait-command.ts";
import { makeHome, payload, throughline, verdictOf } from "../../support/hooks.ts";

/** A gate that answers everything with this error, or that has stopped. */
async function setUp(code?: string) {
  const body = JSON.stringify({ errors: [{ message: "No.", extensions: { code } }] });
  const server = createServer((_, response) => response.end(body)).listen(0, "127.0.0.1");
  await once(server, "listening");
  const { repository, env } = makeHome();
  Object.assign(env, { THROUGHLINE_URL: `http://127.0.0.1:${server.address().port}`, THROUGHLINE_KEY: "key" });
  if (code === undefined) server.close();
  else onTestFinished(() => void server.close());
  const call = async (host, tool, given = {}, fields = {}) => {
    const input = JSON.stringify(payload(repository, tool, given, fields));
    return verdictOf(await throughline(["hook", host], { cwd: repository, env, input }));
  };
  return { env, call, start: () => call("claude-code", undefined, {}, { hook_event_name: "SessionStart" }) };
}

test("the start tells the person, with the command that mends it", async () => {
  const { env, start } = await setUp();
  expect(await start()).toMatchObject({ blocked: false, shown: expect.stringMatching(/reached.* service install$/) });
  replaceFile(serviceScript(env), "");
  expect((await start()).shown).toMatch(/ service start$/);
});

test("tools that only talk or plan pass, without skipping the host's prompt, and nothing else does", async () => {
  const { call } = await setUp();
  const passing = [call("claude-code", "TodoWrite"), call("codex", "update_plan")];
  const stopped = [
    call("claude-code", "Read", { file_path: "README.md" }),
    call("claude-code", "Agent", { prompt: "Help" }),
    call("claude-code", "Skill", { skill: "deploy" }),
    call("claude-code", "Bash", { command: ownCommand("wait", "apr_1") }),
    call("claude-code", "mcp__notes__TodoWrite"),
    call("claude-code", "EnterWorktree"),
    call("claude-code", "ExitWorktree", { action: "remove" }),
    call("claude-code", "SendMessage", { to: "main", message: "Go on" }),
    call("claude-code", "ScheduleWakeup"),
    call("codex", "multi_agent_v1resume_agent"),
    call("codex", "multi_agent_v1send_input"),
    call("gemini-cli", "activate_skill", { name: "deploy" }, { hook_event_name: "BeforeTool" }),
  ];
  for (const each of await Promise.all(passing)) {
    expect(each).toMatchObject({ blocked: false, permissionDecision: undefined });
  }
  for (const each of await Promise.all(stopped)) {
    expect(each).toMatchObject({ blocked: true, reason: expect.stringContaining("could not be reached") });
  }
});

test("a gate that refuses the key is not down", async () => {
  const { call, start } = await setUp("UNAUTHENTICATED");
  expect(await call("claude-code", "TodoWrite")).toMatchObject({ blocked: true });
  expect((await start()).shown).toMatch(/Every call will be blocked.* install claude-code$/);
});
