import { useEffect, useState } from "react";
import { refreshLive } from "./queries.ts";
import { graphql, subscribe } from "./transport.ts";

export type Connection = "connecting" | "live" | "lost";

const CHANGES = graphql("subscription { approvalsChanged { id } }");

const RETRY_MS = 2_000;
const GATHER_MS = 150;

/** A request that expires sends no news, and a hidden tab has no stream. */
const POLL_MS = 30_000;

/**
 * Keeps the live queries current. Only a visible tab holds a stream: over HTTP/1.1 a browser opens six connections to
 * a server, and six forgotten tabs would take them all.
 */
export function useLiveApprovals(enabled: boolean): Connection {
  const [connection, setConnection] = useState<Connection>("connecting");
  useEffect(() => {
    if (!enabled) return;
    let stream = new AbortController();
    const restart = (): void => {
      stream.abort();
      stream = new AbortController();
      if (!document.hidden) void follow(stream.signal, setConnection);
    };
    restart();
    const poll = setInterval(refreshLive, POLL_MS);
    const mounted = new AbortController();
    document.addEventListener("visibilitychange", restart, mounted);
    // A stream that is opened in the instant that the network goes may hang, and seem alive.
    let retry: ReturnType<typeof setTimeout> | undefined;
    const pause = (): void => {
      stream.abort();
      setConnection("lost");
      clearTimeout(retry);
      retry = setTimeout(restart, RETRY_MS);
    };
    addEventListener("offline", pause, mounted);
    return () => {
      clearInterval(poll);
      clearTimeout(retry);
      mounted.abort();
      stream.abort();
    };
  }, [enabled]);
  return connection;
}

async function follow(signal: AbortSignal, report: (connection: Connection) => void): Promise<void> {
  const onResult = gathered(refreshLive);
  const onOpen = (): void => {
    report("live");
    onResult();
  };
  while (!signal.aborted) {
    await subscribe(CHANGES, { signal, onOpen, onResult }).catch(() => {});
    if (signal.aborted) return;
    report("lost");
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}

/** Runs `work` after each call, but one at a time, so that a stream of news never starves the read that it asks for. */
function gathered(work: () => Promise<void>): () => void {
  let [isWanted, isRunning] = [false, false];
  return async () => {
    isWanted = true;
    if (isRunning) return;
    isRunning = true;
    while (isWanted) {
      await new Promise((resolve) => setTimeout(resolve, GATHER_MS));
      isWanted = false;
      await work();
    }
    isRunning = false;
  };
}
