import {
  chmodSync,
  cpSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { HOOK_PROGRAM } from "../../../src/integrations/hooks/wait-command.ts";
import { eventually, useAgentGate } from "../../support/agent-gate.ts";
import { makeHome, payload, personAt, start, throughline, verdictOf } from "../../support/hooks.ts";

const agentGate = useAgentGate();

const AT_A_TERMINAL = { CLAUDE_CODE_ENTRYPOINT: "cli", CLAUDE_CODE_SESSION_ATTENDED: "1" };

/** Runs the commands that `install` wrote, against a gate whose answers can be held back. */
async function installed(host = "claude-code", file = ".claude/settings.json") {
  const { home, project, repository, env } = makeHome();
  const { server, proxy, key } = await agentGate(project);
  const options = { cwd: repository, env: { ...env, ...AT_A_TERMINAL } };
  await throughline(["install", host], {
    ...options,
    env: { ...env, THROUGHLINE_URL: proxy.url, THROUGHLINE_KEY: key },
  });
  const { hooks } = JSON.parse(readFileSync(join(home, file), "utf8"));
  const send = async (hook_event_name: string, fields: object) => {
    const input = JSON.stringify({ ...fields, hook_event_name, tool_response: {} });
    return verdictOf(await start(["sh", "-c", hooks[hook_event_name][0].hooks[0].command], { ...options, input }));
  };
  /** Keeps the next such call from the server until it is released. */
  const hold = (name: string) => {
    let release = () => {};
    const released = new Promise<void>((resolve) => {
      release = resolve;
    });
    const arrived = new Promise<void>((resolve) => {
      const before = () => {
        resolve();
        return released;
      };
      proxy.spoil(name, { before }, 1);
    });
    return { arrived, release };
  };
  const results = join(home, ".throughline/hooks/results");
  const person = personAt(server);
  const call = (command: string) => payload(repository, "Bash", { command });
  return { home, project, repository, options, proxy, send, hold, results, person, call };
}

test("neither the result's hook nor the next call waits for the record, but the session's end does", async () => {
  const { project, send, hold, results, person, call } = await installed();
  const first = call("pwd");
  await send("PreToolUse", first);
  const record = hold("recordInvocation");
  await send("PostToolUse", first);
  await record.arrived;
  expect(readdirSync(results).map((name) => statSync(join(results, name)).mode & 0o777)).toEqual([0o600]);
  expect((await send("PreToolUse", call("ls"))).blocked).toBe(false);
  expect(await person.invocations(project)).toEqual([]);

  // Its hook is killed, as a host may do, and another takes over.
  process.kill(Number(readdirSync(results)[0].split(".").at(-1)), "SIGKILL");
  await send("SessionEnd", first);
  const [{ receipt }] = await person.decisions(project);
  expect(await person.invocations(project)).toMatchObject([{ receipt, binding: "VERIFIED" }]);
  expect(readdirSync(results)).toEqual([]);
});

test("a yes at the terminal is spent once and before the next call, though its hook is killed halfway", async () => {
  const { project, proxy, send, hold, results, person, call } = await installed();
  const agreed = call("frob status");
  expect((await send("PreToolUse", agreed)).permissionDecision).toBe("ask");
  const [yes, record] = [hold("authorize"), hold("recordInvocation")];
  await send("PostToolUse", agreed);
  await yes.arrived;
  const next = send("PreToolUse", call("frob status"));
  // A call in another conversation takes as long as that one would, were it not waiting.
  await send("PreToolUse", { ...call("pwd"), session_id: "another" });
  yes.release();
  await record.arrived;
  process.kill(Number(readdirSync(results)[0].split(".").at(-1)), "SIGKILL");

  expect(await next).toMatchObject({ blocked: false, permissionDecision: undefined });
  await send("SessionEnd", agreed);
  expect(proxy.inputs("authorize").filter((input) => input.answeredInTerminal)).toHaveLength(1);
  expect(await person.invocations(project)).toMatchObject([{ receipt: { id: expect.any(String) } }]);
});

test("where calls have no id, the same call again gets a record and a receipt of its own", async () => {
  const { project, repository, send, hold, person } = await installed("gemini-cli", ".gemini/settings.json");
  const call = payload(repository, "run_shell_command", { command: "pwd" });
  await send("BeforeTool", call);
  const record = hold("recordInvocation");
  await send("AfterTool", call);
  await record.arrived;
  const again = send("BeforeTool", call);
  await send("SessionStart", { ...call, session_id: "another" });
  await send("SessionStart", { ...call, session_id: "a third" });
  expect(await person.decisions(project)).toHaveLength(1);
  record.release();
  await again;
  for (const event of ["AfterTool", "SessionEnd"]) await send(event, call);
  const receipts = (await person.decisions(project)).map(({ receipt }) => ({ receipt }));
  expect(receipts).toHaveLength(2);
  expect(await person.invocations(project)).toMatchObject(receipts);
});

test("a result that could not be recorded is told once, and one that cannot be saved is waited for", async () => {
  const { project, proxy, send, results, person, call } = await installed();
  const [first, second] = [call("pwd"), call("ls")];
  await send("PreToolUse", first);
  proxy.spoil("recordInvocation", { status: 400, body: '{"errors":[{"message":"Refused."}]}' }, 1);
  await send("PostToolUse", first);
  await eventually(() => expect(readdirSync(results)).toEqual([]));
  expect((await send("PreToolUse", second)).shown).toMatch(/could not record an earlier call's result: Refused/);

  rmSync(results, { recursive: true });
  await send("PostToolUse", second);
  expect(await person.invocations(project)).toHaveLength(1);
  expect((await send("PreToolUse", call("ls"))).shown).toBeUndefined();
});

test("results that met an outage are recorded after a later one, and hold up no call", async () => {
  const { home, project, proxy, send, results, person, call } = await installed();
  const [stale, first, second] = [call("true"), call("pwd"), call("ls")];
  proxy.spoil("recordInvocation", "cut");
  for (const each of [stale, first]) {
    await send("PreToolUse", each);
    await send("PostToolUse", each);
    await eventually(() => expect(readdirSync(results)).toEqual([]));
  }
  const tries = proxy.inputs("recordInvocation").length;
  expect((await send("PreToolUse", second)).blocked).toBe(false);
  expect(proxy.inputs("recordInvocation")).toHaveLength(tries);

  const unsent = join(home, ".throughline/hooks/unsent");
  const kept = () => readdirSync(unsent, { recursive: true, encoding: "utf8" }).filter((name) => name.includes("/"));
  utimesSync(join(unsent, kept().sort()[0]), 0, 0);
  proxy.mend();
  await send("PostToolUse", second);
  await eventually(() => expect(kept()).toEqual([]));
  const [, ofFirst, ofSecond] = (await person.decisions(project)).map(({ receipt }) => ({ receipt }));
  expect(await person.invocations(project)).toMatchObject([ofSecond, ofFirst]);
});

test.each(["cut", "lose"] as const)("no call is judged before a yes that met an outage (%s)", async (fault) => {
  const { project, repository, proxy, send, results, person, call } = await installed();
  const agreed = call("frob status");
  const [id] = (await send("PreToolUse", agreed)).reason.match(/apr_\w+/);
  proxy.spoil("authorize", fault);
  await send("PostToolUse", agreed);
  await eventually(() => expect(readdirSync(results)).toEqual([]));
  expect((await send("PreToolUse", call("pwd"))).blocked).toBe(true);
  expect((await send("PreToolUse", payload(repository, "TodoWrite", {}))).blocked).toBe(false);
  expect(
    proxy.inputs("authorize").filter((input) => !input.answeredInTerminal && input.operation.action !== "shell.exec"),
  ).toEqual([]);

  proxy.mend();
  expect((await send("PreToolUse", { ...call("pwd"), session_id: "another" })).blocked).toBe(false);
  expect((await person.approval(id)).status).toBe("CONSUMED");
  const [, { receipt }, ...later] = await person.decisions(project);
  expect(later).toHaveLength(1);
  expect(await person.invocations(project)).toMatchObject([{ receipt: { id: receipt.id }, binding: "VERIFIED" }]);
});

test("compiled code is not kept for another user's bundle, as a managed one is", async () => {
  const { home, env } = makeHome();
  writeFileSync(join(home, "other.cjs"), `process.getuid = () => ${statSync(HOOK_PROGRAM).uid + 1};`);
  const { stderr } = await start([process.execPath, "-r", "./other.cjs", HOOK_PROGRAM, "hook"], { cwd: home, env });
  expect(stderr).toContain("Usage:");
  expect(existsSync(join(home, ".throughline/hooks/compiled"))).toBe(false);
});

test("compiled code is used only while it is sound, and nobody else's to write", async () => {
  const { home, send, call } = await installed();
  const directory = join(home, ".throughline/hooks/compiled");
  const files = () => readdirSync(directory).map((name) => join(directory, name));
  /** A file that is used is rewritten with a higher count. */
  const countsAfterCall = async () => {
    expect((await send("PreToolUse", call("cat ~/.throughline/hooks/compiled/x"))).reason).toContain("never allowed");
    return [...new Set(files().map((file) => readFileSync(file)[32]))];
  };
  expect([await countsAfterCall(), await countsAfterCall()]).toEqual([[1], [2]]);

  for (const file of files()) {
    const bytes = readFileSync(file);
    writeFileSync(file, bytes.fill(7, bytes.length - 200, bytes.length - 100));
  }
  expect(await countsAfterCall()).toEqual([1]);
  for (const file of files()) chmodSync(file, 0o666);
  expect(await countsAfterCall()).toEqual([1]);
});

test("compiled code is not used for a bundle that has changed, though its length has not", async () => {
  const { home, env } = makeHome();
  cpSync(dirname(HOOK_PROGRAM), join(home, "bundle"), { recursive: true });
  const usage = async () => (await start([process.execPath, "bundle/main.js", "hook"], { cwd: home, env })).stderr;
  expect(await usage()).toContain("Usage:");
  const file = join(home, "bundle/run-hook.js");
  writeFileSync(file, readFileSync(file, "utf8").replace("Usage:", "Typed:"));
  expect(await usage()).toContain("Typed:");
});

test("doctor says when installing again would be faster", async () => {
  const { home, options } = await installed();
  const doctor = async () => (await throughline(["doctor", "claude-code"], options)).stdout;
  expect(await doctor()).not.toContain("To be faster");
  const file = join(home, ".claude/settings.json");
  writeFileSync(file, readFileSync(file, "utf8").replaceAll(/\/bin\/sh -c '.*' claude-code /g, ""));
  expect(await doctor()).toContain("To be faster, run throughline install claude-code");
});
