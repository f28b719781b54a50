import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import {
  type JSONRPCMessage,
  type JSONRPCRequest,
  type RequestId,
  SdkHttpError,
  type Transport,
} from "@modelcontextprotocol/client";
import { isJsonObject } from "../../model/json.ts";
import { isStateless, type LinkEvents, linkTo, type Reply, type ServerLink } from "./server-link.ts";

const ANSWER_MS = 5000;

/** How long a call that the gate has allowed waits for a server that refuses connections. */
const RESTART_MS = 10_000;
const RETRY_MS = 250;

/** The specification says 404. Some servers say 400. */
const NO_SESSION = [404, 400];

/** What a call would get too, where another status may be only about the probe. */
const NO_SERVICE = [401, 502, 503, 504];

/**
 * A link that outlives the server's restarts. The client is on stdio and knows of no session, so when the server has
 * forgotten one, the client's handshake is repeated here.
 */
export function httpLinkTo(transport: Transport, events: LinkEvents): ServerLink {
  const unanswered = new Set<RequestId>();
  const link = linkTo(transport, {
    ...events,
    onMessage(message) {
      if ("method" in message && "id" in message) unanswered.add(message.id);
      events.onMessage(message);
    },
  });
  const notify = (method: string, params = {}): void => events.onMessage({ jsonrpc: "2.0", method, params });
  const ask = (method: string, params?: JSONRPCRequest["params"]): Promise<Reply | undefined> =>
    link.request({ jsonrpc: "2.0", id: `throughline-${randomUUID()}`, method, params }, AbortSignal.timeout(ANSWER_MS));

  let handshake: { params: JSONRPCRequest["params"]; protocolVersion: unknown } | undefined;
  /** What the client has set up in its session: the log level and its subscriptions. */
  const setUp = new Map<string, JSONRPCRequest>();
  let renewals = 0;
  let probing: Promise<void> | undefined;
  let renewing: Promise<void> | undefined;

  function learn(request: JSONRPCRequest, { response }: Reply): void {
    if (!("result" in response)) return;
    const { method, params } = request;
    if (method === "initialize") handshake = { params, protocolVersion: response.result.protocolVersion };
    else if (method === "logging/setLevel") setUp.set(method, request);
    else if (method === "resources/subscribe") setUp.set(`uri ${params?.uri}`, request);
    else if (method === "resources/unsubscribe") setUp.delete(`uri ${params?.uri}`);
  }

  async function renew(): Promise<void> {
    // The new session numbers its requests afresh, and must not get an answer that was meant for the old one.
    for (const requestId of unanswered) notify("notifications/cancelled", { requestId });
    unanswered.clear();
    const { response } = (await ask("initialize", handshake?.params)) ?? {};
    if (response === undefined || "error" in response) {
      throw new Error(`The MCP server started no new session. ${response?.error.message ?? "It did not answer."}`);
    }
    const { protocolVersion, capabilities } = response.result;
    if (protocolVersion !== handshake?.protocolVersion) {
      await transport.close();
      throw new Error("The MCP server came back on another revision of the protocol.");
    }
    await link.send({ jsonrpc: "2.0", method: "notifications/initialized" });
    await Promise.all([...setUp.values()].map(({ method, params }) => ask(method, params)));
    renewals++;
    for (const list of ["tools", "prompts", "resources"]) {
      const offered = isJsonObject(capabilities) && capabilities[list];
      if (isJsonObject(offered) && offered.listChanged) notify(`notifications/${list}/list_changed`);
    }
  }

  const isForgotten = (reply: Reply | undefined): boolean =>
    handshake !== undefined && transport.sessionId !== undefined && NO_SESSION.includes(statusOf(reply) ?? 0);

  async function probe(request: JSONRPCRequest): Promise<void> {
    const envelope = Object.entries(request.params?._meta ?? {}).filter(([key]) =>
      key.startsWith("io.modelcontextprotocol/"),
    );
    const once = (): Promise<Reply | undefined> =>
      isStateless(request) ? ask("server/discover", { _meta: Object.fromEntries(envelope) }) : ask("ping");
    let reply = await once();
    // A connection that was kept open to the old process fails once.
    if (reply?.failure instanceof TypeError) reply = await once();
    if (isForgotten(reply)) {
      renewing = renew();
      await renewing;
    } else if (reply?.failure instanceof TypeError || NO_SERVICE.includes(statusOf(reply) ?? 0)) {
      throw new Error(reply && "error" in reply.response ? reply.response.error.message : "");
    }
  }

  function reach(request: JSONRPCRequest): Promise<void> {
    probing ??= probe(request).finally(() => {
      probing = undefined;
    });
    return probing;
  }

  /** Sends again only what never reached a session: the connection was refused, or the session proves to be gone. */
  async function deliver(request: JSONRPCRequest, signal: AbortSignal): Promise<Reply | undefined> {
    const end = Date.now() + (request.method === "tools/call" ? RESTART_MS : 0);
    for (let mayRenew = request.method !== "initialize"; ; ) {
      await renewing?.catch(() => undefined);
      const before = renewals;
      const reply = await link.request(request, signal);
      if (isRefused(reply) && Date.now() < end) await sleep(RETRY_MS);
      else if (mayRenew && isForgotten(reply)) {
        mayRenew = false;
        if (renewals === before) await reach(request).catch(() => undefined);
        if (renewals === before) return reply;
      } else return reply;
    }
  }

  return {
    reach,
    async request(request, signal) {
      const reply = await deliver(request, signal);
      if (reply !== undefined) learn(request, reply);
      return reply;
    },
    async send(message: JSONRPCMessage) {
      if ("method" in message || message.id === undefined || unanswered.delete(message.id)) await link.send(message);
    },
  };
}

function statusOf(reply: Reply | undefined): number | undefined {
  return reply?.failure instanceof SdkHttpError ? reply.failure.status : undefined;
}

function isRefused(reply: Reply | undefined): boolean {
  return reply?.failure instanceof TypeError && (reply.failure.cause as NodeJS.ErrnoException)?.code === "ECONNREFUSED";
}
