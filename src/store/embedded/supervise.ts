import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../../model/errors.ts";
import type { StoreLog } from "../backend.ts";

export type Running = { exited: Promise<void>; stop(): Promise<void> };

const FIRST_DELAY_MS = 100;
const MAX_DELAY_MS = 5_000;

/** Starts a database, and starts it again whenever it dies. Only the first start can fail. Returns how to stop it. */
export async function supervise(
  start: (signal: AbortSignal) => Promise<Running>,
  log: StoreLog,
): Promise<() => Promise<void>> {
  const stopping = new AbortController();
  const { signal } = stopping;

  async function restart(): Promise<Running | undefined> {
    for (let delay = FIRST_DELAY_MS; !signal.aborted; delay = Math.min(delay * 2, MAX_DELAY_MS)) {
      try {
        await sleep(delay, undefined, { signal });
        const running = await start(signal);
        log.info("The embedded database is running again.");
        return running;
      } catch (error) {
        if (!signal.aborted) log.warn(`The embedded database could not be restarted yet: ${messageOf(error)}`);
      }
    }
    return undefined;
  }

  async function watch(running: Running | undefined): Promise<void> {
    const stopRequested = once(signal, "abort");
    while (running) {
      await Promise.race([running.exited, stopRequested]);
      if (signal.aborted) return running.stop();
      log.warn("The embedded database stopped unexpectedly. Restarting it.");
      running = await restart();
    }
  }

  const watching = watch(await start(signal));
  return () => {
    stopping.abort();
    return watching;
  };
}
