import {
  INTERNAL_ERROR,
  type JSONRPCErrorResponse,
  type JSONRPCMessage,
  type JSONRPCRequest,
  type JSONRPCResponse,
  PROTOCOL_VERSION_META_KEY,
  type RequestId,
  type Transport,
} from "@modelcontextprotocol/client";
import { messageOf } from "../../model/errors.ts";
import { isJsonObject } from "../../model/json.ts";
import { paramHeaders } from "./param-headers.ts";

/**
 * `lost` when the server may have acted, but its answer will never come. The client gets `response` either way.
 * `failure` is what the transport threw.
 */
export type Reply = { response: JSONRPCResponse; lost: boolean; failure?: unknown };

/** The wrapped server's transport, with each request paired to its answer. */
export type ServerLink = {
  /** Resolves with nothing if `signal` aborts first. */
  request(message: JSONRPCRequest, signal: AbortSignal): Promise<Reply | undefined>;
  /** For notifications, and for answers to the server's own requests. */
  send(message: JSONRPCMessage): Promise<void>;
  /** Throws if this request could not be delivered now. A server on stdio is there for as long as the proxy is. */
  reach?(request: JSONRPCRequest): Promise<void>;
};

export type LinkEvents = { onMessage(message: JSONRPCMessage): void; onClose(): void };

export function linkTo(transport: Transport, { onMessage, onClose }: LinkEvents): ServerLink {
  const waiting = new Map<RequestId, (reply: Reply) => void>();
  const inputSchemas = new Map<unknown, unknown>();
  // Over HTTP each message is a POST of its own, and a request must not overtake `notifications/initialized`.
  let initialized: Promise<unknown> = Promise.resolve();

  transport.onmessage = (message): void => {
    if ("method" in message || message.id === undefined) onMessage(message);
    else waiting.get(message.id)?.({ response: message, lost: false });
  };
  transport.onclose = (): void => {
    for (const [id, settle] of waiting) settle(lost(id, "it has closed"));
    onClose();
  };

  /** What the SDK's Client would have told the transport. */
  function learn({ method }: JSONRPCRequest, response: JSONRPCResponse): void {
    if (!("result" in response)) return;
    const { protocolVersion, tools } = response.result;
    if (method === "initialize" && typeof protocolVersion === "string") transport.setProtocolVersion?.(protocolVersion);
    if (method !== "tools/list" || !Array.isArray(tools)) return;
    for (const tool of tools.filter(isJsonObject)) inputSchemas.set(tool.name, tool.inputSchema);
  }

  return {
    request(message, signal) {
      const { id, method, params } = message;
      const stream = new AbortController();
      const { promise, resolve } = deferred<Reply | undefined>();
      const settle = (reply: Reply | undefined): void => {
        if (waiting.get(id) !== settle) return;
        waiting.delete(id);
        signal.removeEventListener("abort", cancel);
        if (reply !== undefined) learn(message, reply.response);
        resolve(reply);
      };
      const cancel = (): void => {
        settle(undefined);
        stream.abort();
      };
      waiting.set(id, settle);
      signal.addEventListener("abort", cancel);
      const mirrors = method === "tools/call" && isStateless(message);
      initialized
        .then(() => {
          if (signal.aborted) return cancel();
          return transport.send(message, {
            requestSignal: stream.signal,
            onRequestStreamEnd: () => settle(lost(id, "its stream ended early")),
            headers: mirrors ? paramHeaders(inputSchemas.get(params?.name), params?.arguments) : undefined,
          });
        })
        .catch((failure: unknown) => settle({ ...lost(id, describeFailure(failure)), failure }));
      return promise;
    },
    send(message) {
      const sent = initialized.then(() => transport.send(message));
      if ("method" in message && message.method === "notifications/initialized")
        initialized = Promise.allSettled([sent]);
      return sent;
    },
  };
}

/** Revision 2026-07-28 has no `initialize`: each request names its version. */
export function isStateless({ params }: JSONRPCRequest): boolean {
  return params?._meta?.[PROTOCOL_VERSION_META_KEY] !== undefined;
}

export function errorResponse(id: RequestId, code: number, message: string): JSONRPCErrorResponse {
  return { jsonrpc: "2.0", id, error: { code, message } };
}

/** Promise.withResolvers, which Node 20 lacks. */
export function deferred<Value>(): { promise: Promise<Value>; resolve(value: Value): void } {
  let resolve!: (value: Value) => void;
  const promise = new Promise<Value>((given) => {
    resolve = given;
  });
  return { promise, resolve };
}

/** fetch says only "fetch failed", and keeps the reason in the last cause. */
export function describeFailure(error: unknown): string {
  return error instanceof Error && error.cause !== undefined ? describeFailure(error.cause) : messageOf(error);
}

function lost(id: RequestId, why: string): Reply {
  return { response: errorResponse(id, INTERNAL_ERROR, `The MCP server gave no answer: ${why}`), lost: true };
}
