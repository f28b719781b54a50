import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { createMcpHandler, WebStandardStreamableHTTPServerTransport } from "@modelcontextprotocol/server";
import { onTestFinished } from "vitest";
import { makeServer } from "./tool-server.mjs";

export const STATELESS = "2026-07-28";

/** The tool server on loopback. `hooks.before` sees each message first, and may answer in the server's place. */
export async function serveHttp(revision: string) {
  const events: string[] = [];
  const requests: { method?: string; headers: any; message?: any }[] = [];
  const hooks: { before?: (message: any, outgoing: any) => unknown; noSession: number } = { noSession: 404 };
  const make = () => makeServer((event: string) => events.push(`server: ${event}`));
  const sessions = new Map();
  async function inSession(request: Request) {
    const id = request.headers.get("mcp-session-id");
    if (id !== null) return sessions.get(id)?.handleRequest(request) ?? new Response("", { status: hooks.noSession });
    const transport = new WebStandardStreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (id) => void sessions.set(id, transport),
    });
    await make().connect(transport);
    return transport.handleRequest(request);
  }
  const handle = revision === STATELESS ? createMcpHandler(make).fetch : inSession;
  const server = createServer(async (incoming, outgoing) => {
    const { method, headers } = incoming;
    const body = (await text(incoming)) || null;
    const message = body && JSON.parse(body);
    requests.push({ method, headers, message });
    if (message) await hooks.before?.(message, outgoing);
    if (outgoing.headersSent || outgoing.destroyed) return;
    const gone = new AbortController();
    outgoing.on("close", () => gone.abort());
    const response = await handle(new Request(url, { method, headers: headers as any, body, signal: gone.signal }));
    outgoing.writeHead(response.status, Object.fromEntries(response.headers)).flushHeaders();
    await pipeline(response.body ? Readable.fromWeb(response.body as any) : [], outgoing).catch(() => {});
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as any;
  const url = `http://127.0.0.1:${port}/mcp`;
  const stop = () => {
    sessions.clear();
    server.close();
    server.closeAllConnections();
  };
  onTestFinished(stop);
  return {
    ...{ url, port, events, requests, hooks, stop },
    start: () => once(server.listen(port, "127.0.0.1"), "listening"),
    forget: () => sessions.clear(),
    received: (method: string) => requests.filter(({ message }) => message?.method === method),
  };
}
