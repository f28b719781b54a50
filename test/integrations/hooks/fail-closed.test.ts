import { once } from "node:events";
import { cpSync, writeFileSync } from "node:fs";
import { createServer, type RequestListener } from "node:http";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { PROGRAM } from "../../../src/integrations/hooks/wait-command.ts";
import { makeHome, payload, start, throughline, verdictOf } from "../../support/hooks.ts";

/** Stands where the gate should be. */
async function setUp(listener: RequestListener) {
  const server = createServer(listener);
  await once(server.listen(0, "127.0.0.1"), "listening");
  const stop = () => void server.close().closeAllConnections();
  onTestFinished(stop);
  const { home, repository, env } = makeHome();
  Object.assign(env, { THROUGHLINE_URL: `http://127.0.0.1:${server.address().port}/graphql`, THROUGHLINE_KEY: "key" });
  const call = payload(repository, "Bash", { command: "ls" });
  return { server, stop, home, call, options: { cwd: repository, env, input: JSON.stringify(call) } };
}

const silence = () => {};

function expectBlocked(ending, reason: RegExp) {
  expect(verdictOf(ending)).toMatchObject({ blocked: true, reason: expect.stringMatching(reason) });
}

describe.each(["claude-code", "codex"])("%s", (host) => {
  test("blocks on input that it cannot read", async () => {
    const { call, options } = await setUp(silence);
    const changes = [
      { hook_event_name: undefined },
      { hook_event_name: "pretooluse" },
      { session_id: "" },
      { cwd: "shop" },
      { tool_name: 7 },
      { tool_input: undefined },
      { tool_input: { command: ["ls"] } },
    ];
    const inputs = ["", "{", "null", Buffer.from([0x22, 0xff, 0x22])];
    for (const input of [...inputs, ...changes.map((change) => JSON.stringify({ ...call, ...change }))]) {
      expectBlocked(await throughline(["hook", host], { ...options, input }), /The hook's input/);
    }
  });

  test("blocks without a key", async () => {
    const { options } = await setUp(silence);
    const env = { ...options.env, THROUGHLINE_KEY: undefined };
    expectBlocked(await throughline(["hook", host], { ...options, env }), /no key.*throughline install/);
  });

  test("blocks when the server is down, but never fails a tool that has run", async () => {
    const { stop, call, options } = await setUp(silence);
    stop();
    const input = JSON.stringify({ ...call, hook_event_name: "PostToolUse", tool_response: "" });
    const [before, after] = await Promise.all(
      [options, { ...options, input }].map((o) => throughline(["hook", host], o)),
    );
    expectBlocked(before, /could not be reached.*Nobody has refused it/);
    expect(verdictOf(after)).toMatchObject({ blocked: false, shown: expect.stringContaining("could not record") });
  });
});

test("blocks on bad usage", async () => {
  const { options } = await setUp(silence);
  for (const args of [[], ["no-such-host"], ["codex", "--what"], ["codex", "--wait", "soon"]]) {
    expectBlocked(await throughline(["hook", ...args], options), /Usage|option|seconds/);
  }
});

test.each([
  ["a web page", "<html>"],
  ["no decision", '{"data":{"openSession":{"id":"s"}}}'],
  ["a bare ALLOW", '{"data":{"openSession":{"id":"s"},"authorize":{"id":"d","outcome":"ALLOW","reasons":[]}}}'],
])("blocks when the answer is %s", async (_, body) => {
  const { options } = await setUp((_request, response) => response.end(body));
  expectBlocked(await throughline(["hook", "codex"], options), /answer/);
});

test("ends by itself when the server or its input hangs", async () => {
  const { options } = await setUp(silence);
  const endings = await Promise.all(
    [options, { ...options, input: null }].map((o) => throughline(["hook", "codex"], o)),
  );
  for (const ending of endings) expectBlocked(ending, /in time/);
});

test("blocks when it is told to stop", async () => {
  const { server, options } = await setUp(silence);
  const running = throughline(["hook", "claude-code"], options);
  await once(server, "request");
  running.child.kill("SIGTERM");
  expectBlocked(await running, /SIGTERM/);
});

test("blocks when the rest of the package cannot be loaded", async () => {
  const { home, options } = await setUp(silence);
  cpSync(PROGRAM, join(home, "cli/main.mjs"));
  expectBlocked(await start([process.execPath, join(home, "cli/main.mjs"), "hook", "codex"], options), /find module/);
});

test("blocks on an error that nothing catches", async () => {
  const { server, home, options } = await setUp(silence);
  const fault = join(home, "fault.cjs");
  writeFileSync(fault, 'process.on("SIGUSR2", () => { throw new Error("injected"); });');
  const running = start([process.execPath, "--require", fault, PROGRAM, "hook", "codex"], options);
  await once(server, "request");
  running.child.kill("SIGUSR2");
  expectBlocked(await running, /injected/);
});
