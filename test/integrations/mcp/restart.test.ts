import { StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { expect, onTestFinished, test } from "vitest";
import { httpLinkTo } from "../../../src/integrations/mcp/http-session.ts";
import { eventually, useAgentGate } from "../../support/agent-gate.ts";
import { connectThroughProxy, newClient, textOf } from "./connect.ts";
import { STATELESS, serveHttp } from "./serve-http.ts";

const newGate = useAgentGate();

const LEGACY = "2025-11-25";
const ECHO = { name: "echo", arguments: { n: 1 } };

test.each([LEGACY, STATELESS])(
  "on %s, an approval outlives the server's restart and is spent once",
  async (revision) => {
    const { env, pending, approve, status, proxy } = await newGate();
    const http = await serveHttp(revision);
    const client = newClient({ versionNegotiation: { mode: revision === STATELESS ? { pin: revision } : "legacy" } });
    await connectThroughProxy(client, ["--url", http.url], env);

    const calling = client.callTool(ECHO);
    const { approval } = await pending();
    http.stop();
    await approve(approval.id);
    expect(await calling).toMatchObject({ isError: true, _meta: { "throughline/outcome": { code: "SERVER_DOWN" } } });
    expect(await status(approval.id)).toBe("APPROVED");

    await http.start();
    expect(textOf(await client.callTool(ECHO))).toBe('{"n":1}');
    expect([http.events, await status(approval.id)]).toEqual([["server: echo"], "CONSUMED"]);
    await eventually(() => expect(proxy.inputs("recordInvocation")).toMatchObject([{ result: "SUCCEEDED" }]));
  },
);

async function openLink() {
  const http = await serveHttp(LEGACY);
  const transport = new StreamableHTTPClientTransport(new URL(http.url));
  const heard: any[] = [];
  const link = httpLinkTo(transport, { onMessage: (each) => heard.push(each), onClose: () => heard.push("closed") });
  await transport.start();
  onTestFinished(() => transport.close());
  let id = 0;
  const request = (method: string, params?: any): Promise<any> =>
    link.request({ jsonrpc: "2.0", id: id++, method, params }, new AbortController().signal);
  await request("initialize", { protocolVersion: LEGACY, capabilities: {}, clientInfo: { name: "t", version: "1" } });
  await link.send({ jsonrpc: "2.0", method: "notifications/initialized" });
  return { http, link, transport, heard, request, echo: () => request("tools/call", ECHO) };
}

const answer = (outgoing: any, id: unknown, result: object) =>
  outgoing.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify({ jsonrpc: "2.0", id, result }));

test.each([404, 400])("calls that get %i for their session share one new one, and each runs once", async (status) => {
  const { http, echo, heard } = await openLink();
  http.hooks.noSession = status;
  http.forget();
  expect(await Promise.all([echo(), echo(), echo()])).toMatchObject(Array(3).fill({ lost: false }));
  expect(http.events).toHaveLength(3);
  const [first, second, ...more] = http.received("initialize");
  expect([second.message.params, second.headers["mcp-session-id"], more]).toEqual([
    first.message.params,
    undefined,
    [],
  ]);
  expect(http.received("notifications/initialized")).toHaveLength(2);
  expect(heard).toContainEqual(expect.objectContaining({ method: "notifications/tools/list_changed" }));
});

test("a call whose connection is refused waits for the server", async () => {
  const { http, echo, transport, request } = await openLink();
  http.stop();
  await eventually(async () => expect((await request("ping")).response.error.message).toContain("ECONNREFUSED"));
  transport.onerror = () => {
    transport.onerror = undefined;
    void http.start();
  };
  expect(await echo()).toMatchObject({ lost: false });
  expect(http.events).toEqual(["server: echo"]);
});

test.each([
  ["a 404 from a session that lives", (outgoing: any) => outgoing.writeHead(404).end(), false],
  ["a 502", (outgoing: any) => outgoing.writeHead(502).end(), true],
  ["a connection that breaks", (outgoing: any) => outgoing.destroy(), true],
])("after %s, the call may have arrived and is not sent again", async (_name, fail, restarts) => {
  const { http, echo } = await openLink();
  http.hooks.before = ({ method }, outgoing) => {
    if (method !== "tools/call") return;
    if (restarts) http.forget();
    fail(outgoing);
  };
  expect(await echo()).toMatchObject({ lost: true });
  expect(http.received("tools/call")).toHaveLength(1);
});

test("a server that forgets every session gets a call twice at most", async () => {
  const { http, echo } = await openLink();
  http.hooks.before = ({ method }) => method === "tools/call" && http.forget();
  expect(await echo()).toMatchObject({ lost: true });
  expect([http.received("tools/call").length, http.events]).toEqual([2, []]);
});

test("the new session gets the client's subscriptions, and no answer that was for the old one", async () => {
  const { http, request, link, transport, heard } = await openLink();
  http.hooks.before = ({ id, method }, outgoing) => /subscribe|setLevel/.test(method) && answer(outgoing, id, {});
  await request("logging/setLevel", { level: "debug" });
  for (const uri of ["note://a", "note://b"]) await request("resources/subscribe", { uri });
  await request("resources/unsubscribe", { uri: "note://a" });
  transport.onmessage?.({ jsonrpc: "2.0", id: 0, method: "roots/list" });
  http.forget();
  expect(await request("tools/list")).toMatchObject({ lost: false });
  expect(http.received("logging/setLevel")).toHaveLength(2);
  expect(http.received("resources/subscribe").map(({ message }) => message.params.uri.at(-1))).toEqual(["a", "b", "b"]);
  expect(heard).toContainEqual({ jsonrpc: "2.0", method: "notifications/cancelled", params: { requestId: 0 } });
  await link.send({ jsonrpc: "2.0", id: 0, result: { roots: [] } });
  expect(http.requests.filter(({ message }) => message?.result)).toEqual([]);
});

test("a server that comes back on another revision ends the link", async () => {
  const { http, echo, heard } = await openLink();
  http.forget();
  http.hooks.before = ({ id, method }, outgoing) =>
    method === "initialize" && answer(outgoing, id, { protocolVersion: "2025-03-26" });
  expect(await echo()).toMatchObject({ lost: true });
  expect([heard, http.events]).toEqual([["closed"], []]);
});
