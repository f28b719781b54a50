import { fileURLToPath } from "node:url";
import { describe, expect, test } from "vitest";
import { commandUpstream } from "../../../src/integrations/mcp/upstream.ts";
import { CLI, eventually, start, useAgentGate } from "../../support/agent-gate.ts";
import { connectThroughProxy, newClient, textOf } from "./connect.ts";
import { STATELESS, serveHttp } from "./serve-http.ts";

const newGate = useAgentGate();

const COMMAND = ["--", process.execPath, fileURLToPath(new URL("tool-server.mjs", import.meta.url))];

async function setUp(kind: string, revision: string, env = (_key: string) => ({})) {
  const gate = await newGate();
  const http = kind === "HTTP" ? await serveHttp(revision) : undefined;
  const client = newClient({
    capabilities: { elicitation: { form: {} } },
    versionNegotiation: { mode: revision === STATELESS ? { pin: revision } : "legacy" },
  });
  client.setRequestHandler("elicitation/create", () => ({ action: "accept", content: { sure: true } }));
  const args = http ? ["--url", http.url, "--bearer-env", "TOKEN", "--header", "X-Team: a:b"] : COMMAND;
  const log = await connectThroughProxy(client, args, { ...gate.env, TOKEN: "made-up", ...env(gate.key) });
  const approved = async (params: any, options = {}) => {
    const [result] = await Promise.all([
      client.callTool(params, options),
      gate.pending().then(({ approval }) => gate.approve(approval.id)),
    ]);
    return result;
  };
  const results = () => gate.proxy.inputs("recordInvocation").map(({ result }) => result);
  return { ...gate, client, http: http as any, approved, results, events: () => http?.events.join("\n") ?? log() };
}

describe.each([
  ["stdio", "2025-11-25"],
  ["stdio", STATELESS],
  ["HTTP", "2025-11-25"],
  ["HTTP", STATELESS],
])("a %s server on revision %s", (kind, revision) => {
  test("gets only the calls that are allowed, and everything else", async () => {
    const { client, approved, pending, reject, events, results } = await setUp(kind, revision);
    expect(client.getNegotiatedProtocolVersion()).toBe(revision);
    await client.listTools();
    expect((await client.readResource({ uri: "note://motto" })).contents).toMatchObject([{ text: "Ask first" }]);

    const refused = client.callTool({ name: "echo", arguments: {} });
    await reject((await pending()).approval.id);
    expect((await refused).isError).toBe(true);
    expect(events()).not.toContain("server: echo");

    const input = { region: "Zürich ", deep: [null, 1.5, { "": "\0" }] };
    expect(JSON.parse(textOf(await approved({ name: "echo", arguments: input })))).toEqual(input);

    // A question to the user is part of the run, and needs no second approval.
    expect(textOf(await approved({ name: "confirm" }))).toBe('{"sure":true}');
    await eventually(() => expect(results()).toEqual(["SUCCEEDED", "SUCCEEDED"]));
  });

  test("has its progress follow the proxy's, and hears of a cancellation", async () => {
    const { approved, events, results } = await setUp(kind, revision);
    const controller = new AbortController();
    const progress: any[] = [];
    const onprogress = (step: any) => progress.push(step) && step.message === "working" && controller.abort();
    await expect(approved({ name: "slow" }, { signal: controller.signal, onprogress })).rejects.toThrow();
    expect(progress.map((step) => step.progress)).toEqual(progress.map((_step, index) => index));
    expect(progress.at(-1)).toMatchObject({ message: "working", total: progress.length + 1 });
    await eventually(() => expect(events()).toContain("server: cancelled"));
    await eventually(() => expect(results()).toEqual(["UNKNOWN"]));
  });
});

test("a command gets the environment, but the gate's key under no name", async () => {
  const { approved, key } = await setUp("stdio", "2025-11-25", (key) => ({ COPY: `Bearer ${key}` }));
  const text = textOf(await approved({ name: "environment" }));
  expect(JSON.parse(text).TOKEN).toBe("made-up");
  expect(text).not.toContain(key);
  expect(text).not.toContain("THROUGHLINE_");
});

test("an HTTP server gets its own headers, never the gate's key, and the end of its session", async () => {
  const { client, approved, http, key } = await setUp("HTTP", "2025-11-25");
  await approved({ name: "echo", arguments: {} });
  await client.close();
  expect(http.requests.at(-1)).toMatchObject({
    method: "DELETE",
    headers: { authorization: "Bearer made-up", "x-team": "a:b", "mcp-protocol-version": "2025-11-25" },
  });
  expect(JSON.stringify(http.requests)).not.toContain(key);
});

test("a server that dies in a call leaves an error and an UNKNOWN result", async () => {
  const { approved, results } = await setUp("stdio", "2025-11-25");
  await expect(approved({ name: "crash" })).rejects.toThrow(/gave no answer/);
  await eventually(() => expect(results()).toEqual(["UNKNOWN"]));
});

test("so does an HTTP server that goes away", async () => {
  const { approved, results, http } = await setUp("HTTP", STATELESS);
  const onprogress = ({ message }: any) => message === "working" && http.stop();
  await expect(approved({ name: "slow" }, { onprogress })).rejects.toThrow(/gave no answer/);
  await eventually(() => expect(results()).toEqual(["UNKNOWN"]));
});

test("malformed calls never reach the server, and the proxy ends with its input", async () => {
  const { env } = await newGate();
  const mirror = ["--", process.execPath, "-e", "process.stdin.pipe(process.stderr)"];
  const { child, output, ended } = start(process.execPath, [CLI, "mcp", "--wait", "0", ...mirror], {
    cwd: env.HOME,
    env,
  });
  const call = (id: unknown, params: unknown) => ({ jsonrpc: "2.0", id, method: "tools/call", params });
  const messages = [
    call(undefined, { name: "echo" }),
    [call(1, { name: "echo" })],
    call(2, {}),
    call(3, { name: "echo", arguments: [] }),
    call(4, { name: "echo", Arguments: {} }),
    call(5, { name: "echo", arguments: { id: 2 ** 60 } }),
    call(6, { name: "echo", requestState: "never given", inputResponses: {} }),
    { jsonrpc: "2.0", method: "custom/unheard-of", params: { a: 1 } },
  ];
  child.stdin.write(`not JSON\n${messages.map((message) => `${JSON.stringify(message)}\r\n`).join("")}`);
  const answers = () =>
    output.stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
  await eventually(() => expect(answers()).toHaveLength(5));
  expect(Object.fromEntries(answers().map(({ id, error, result }) => [id, error?.code ?? textOf(result)]))).toEqual({
    2: -32602,
    3: -32602,
    4: -32602,
    5: expect.stringContaining("beyond 2^53"),
    6: expect.stringContaining("waiting for a person"),
  });
  child.stdin.end();
  const { code, stderr } = await ended;
  expect(code).toBe(0);
  expect(stderr.match(/"method":"[^"]*"/g)).toEqual(['"method":"custom/unheard-of"']);
});

test("bad settings are named before anything starts", async () => {
  const { env, proxy } = await newGate();
  const cases: [string[], number, RegExp][] = [
    [[], 2, /command after --, or its --url/],
    [["--url", proxy.url, "--bearer-env", "THROUGHLINE_KEY"], 2, /for the gate alone/],
    [["--url", proxy.url, "--header", "secret"], 2, /"Name: value"/],
    [["--name", "a/b", ...COMMAND], 2, /--name/],
    [["--", "no-such-program"], 1, /could not be started/],
  ];
  for (const [args, code, message] of cases) {
    const { ended } = start(process.execPath, [CLI, "mcp", ...args], { cwd: env.HOME, env });
    expect(await ended).toMatchObject({ code, stdout: "", stderr: expect.stringMatching(message) });
  }
});

test.each([
  ["npx -y @modelcontextprotocol/server-filesystem@1.2.3 /srv", "server-filesystem"],
  ["uvx mcp-server-git", "mcp-server-git"],
  ["/usr/bin/python3 /opt/weather.py", "weather"],
  ["node /opt/tracker/dist/index.js", "tracker"],
  ["python3 ./server.py", "server"],
  ["github-mcp-server stdio", "github-mcp-server"],
])("%s is named %s", (line, name) => {
  const [command, ...args] = line.split(" ");
  expect(commandUpstream(command, args, {}).name).toBe(name);
});
