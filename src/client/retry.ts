import { ThroughlineError } from "../model/errors.ts";
import { pause } from "./deadline.ts";
import { DEFAULT_TIMEOUT_MS, type RequestOptions } from "./transport.ts";

export type CallOptions = {
  /** Aborting rejects with the signal's reason. */
  signal?: AbortSignal | undefined;
  /** For the call with all of its retries. 10 seconds by default. */
  timeoutMs?: number | undefined;
  /** How often to try again when the gate is unavailable or busy. 3 by default. */
  retries?: number | undefined;
};

export function isTransient(error: unknown): error is ThroughlineError {
  return error instanceof ThroughlineError && (error.code === "UNAVAILABLE" || error.code === "RATE_LIMITED");
}

/** Doubles from 100 ms to 3 s, with jitter so that a restarted server is not met by every client at once. */
export function backOffMs(failures: number, error: ThroughlineError): number {
  const jittered = Math.min(100 * 2 ** failures, 3000) * (0.75 + Math.random() / 2);
  return Math.max(jittered, (error.retryAfterSeconds ?? 0) * 1000);
}

/** `attempt` must be safe to repeat: a request whose answer was lost may have been carried out. */
export async function withRetries<Result>(
  attempt: (options: RequestOptions) => Promise<Result>,
  { signal, timeoutMs = DEFAULT_TIMEOUT_MS, retries = 3 }: CallOptions = {},
): Promise<Result> {
  const end = Date.now() + timeoutMs;
  for (let failures = 0; ; failures++) {
    // The first try gets half of the time, so that one dead connection cannot use it all.
    const share = failures === 0 && retries > 0 ? timeoutMs / 2 : end - Date.now();
    try {
      return await attempt({ signal, timeoutMs: share });
    } catch (error) {
      if (!isTransient(error) || !(failures < retries)) throw error;
      const delay = backOffMs(failures, error);
      if (Date.now() + delay >= end) throw error;
      await pause(delay, signal);
    }
  }
}
