import { setMaxListeners } from "node:events";
import {
  INVALID_REQUEST,
  type JSONRPCMessage,
  type JSONRPCRequest,
  type RequestId,
  type Transport,
} from "@modelcontextprotocol/client";
import type { AgentSession } from "../../client/index.ts";
import { messageOf } from "../../model/errors.ts";
import { blockedTasks } from "./blocked-tasks.ts";
import { httpLinkTo } from "./http-session.ts";
import { type Progress, progressOn } from "./progress.ts";
import { deferred, errorResponse, isStateless, linkTo } from "./server-link.ts";
import { type OpenRequest, toolGate } from "./tool-calls.ts";
import type { Upstream } from "./upstream.ts";

export type ProxyOptions = {
  client: Transport;
  server: Upstream;
  /** Called at the first tool call, so that a gate that is down does not keep a host from listing the tools. */
  openSession(): Promise<AgentSession>;
  waitMs: number;
  log(message: string): void;
};

type Open = { request: JSONRPCRequest; cancel: AbortController; progress: Progress; forwarded: boolean };

/**
 * Relays messages, not methods, so that the two sides agree on their revision and capabilities with each other, and
 * what this code has never heard of still gets through. Resolves with the side that closed first.
 */
export async function runProxy({
  client,
  server,
  openSession,
  waitMs,
  log,
}: ProxyOptions): Promise<"client" | "server"> {
  const open = new Map<RequestId, Open>();
  const running = new Set<Promise<unknown>>();
  const closed = deferred<"client" | "server">();
  const closing = new AbortController();
  setMaxListeners(0, closing.signal);
  let opened: Promise<AgentSession> | undefined;

  function session(): Promise<AgentSession> {
    opened ??= openSession().catch((error: unknown) => {
      opened = undefined;
      throw error;
    });
    return opened;
  }

  // Both transports report their own failures through onerror.
  const toClient = (message: JSONRPCMessage): void => void client.send(message).catch(() => undefined);
  const toServer = (message: JSONRPCMessage): void => void link.send(message).catch(() => undefined);

  const link = (server.transport.hasPerRequestStream ? httpLinkTo : linkTo)(server.transport, {
    onMessage(message) {
      const continued = [...open.values()].map(({ progress }) => progress.continued(message)).find(Boolean);
      toClient(continued ?? message);
    },
    onClose: () => closed.resolve("server"),
  });
  const tasks = blockedTasks();
  const callTool = toolGate({ session, server, reach: link.reach, tasks, waitMs, log }, closing.signal);

  function begin(request: JSONRPCRequest): OpenRequest {
    const entry = { request, cancel: new AbortController(), progress: progressOn(request, toClient), forwarded: false };
    const { signal } = entry.cancel;
    open.set(request.id, entry);
    const answer: OpenRequest["answer"] = (response) => {
      if (open.get(request.id) !== entry) return;
      open.delete(request.id);
      toClient(response);
    };
    const forward: OpenRequest["forward"] = async (message) => {
      entry.forwarded = true;
      const reply = await link.request(message, signal);
      if (reply !== undefined) answer(reply.response);
      return reply;
    };
    return { request, signal, progress: entry.progress, answer, forward };
  }

  /** Returns whether the server needs to be told. */
  function cancel(id: RequestId): boolean {
    const entry = open.get(id);
    if (entry === undefined) return false;
    open.delete(id);
    entry.progress.stop();
    entry.cancel.abort();
    // Over stateless HTTP, closing the request's stream is the cancellation.
    return entry.forwarded && !(server.transport.hasPerRequestStream && isStateless(entry.request));
  }

  client.onmessage = (message): void => {
    if (closing.signal.aborted) return;
    if (!("method" in message)) toServer(message);
    else if ("id" in message) {
      if (open.has(message.id)) {
        toClient(errorResponse(message.id, INVALID_REQUEST, "A request with this id is still open."));
        return;
      }
      const own = tasks.answer(message);
      if (own !== undefined) {
        toClient(own);
        return;
      }
      const call = begin(message);
      const work = message.method === "tools/call" ? callTool(call) : call.forward(message);
      running.add(work);
      void work.finally(() => running.delete(work));
    } else if (message.method === "tools/call") log("A tools/call with no id was dropped.");
    else if (message.method !== "notifications/cancelled" || cancel(message.params?.requestId as RequestId)) {
      toServer(message);
    }
  };
  client.onclose = (): void => closed.resolve("client");

  await server.transport.start().catch((cause: unknown) => {
    throw new Error(`The MCP server could not be started: ${messageOf(cause)}`, { cause });
  });
  server.transport.onerror = (error): void => {
    if (!closing.signal.aborted) log(`From the MCP server: ${brief(error)}`);
  };
  client.onerror = (error): void => log(`From the MCP client: ${brief(error)}`);
  await client.start();

  const first = await closed.promise;
  // Lets the errors for what the server left unanswered reach the client.
  await new Promise(setImmediate);
  closing.abort();
  for (const id of open.keys()) cancel(id);
  await Promise.allSettled([server.close(), client.close(), ...running]);
  await opened?.then((each) => each.close()).catch(() => undefined);
  return first;
}

function brief(error: Error): string {
  return error.name === "ZodError" ? "a message that is not JSON-RPC was dropped." : error.message;
}
