import type { JSONRPCMessage, JSONRPCRequest } from "@modelcontextprotocol/client";

const INTERVAL_MS = 5000;

/** Progress on one request: the proxy's own while a person decides, then the server's. */
export type Progress = {
  /** Sends this now and every few seconds, if the client asked for progress. */
  start(message: string): void;
  stop(): void;
  /** Progress must only rise, so the server's count goes on from the proxy's. Undefined for any other message. */
  continued(message: JSONRPCMessage): JSONRPCMessage | undefined;
};

export function progressOn(request: JSONRPCRequest, send: (message: JSONRPCMessage) => void): Progress {
  const progressToken = request.params?._meta?.progressToken;
  let sent = 0;
  let timer: NodeJS.Timeout | undefined;
  return {
    start(message) {
      if (progressToken === undefined) return;
      const tick = (): void =>
        send({
          jsonrpc: "2.0",
          method: "notifications/progress",
          params: { progressToken, progress: sent++, message },
        });
      clearInterval(timer);
      timer = setInterval(tick, INTERVAL_MS);
      tick();
    },
    stop: () => clearInterval(timer),
    continued(message) {
      if (sent === 0 || !("method" in message) || message.method !== "notifications/progress") return undefined;
      if (message.params?.progressToken !== progressToken) return undefined;
      const params: Record<string, unknown> = { ...message.params };
      for (const field of ["progress", "total"]) if (typeof params[field] === "number") params[field] += sent;
      return { ...message, params };
    },
  };
}
