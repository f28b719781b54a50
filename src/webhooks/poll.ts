import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../model/errors.ts";

const POLL_MS = 250;
const MAX_BACK_OFF_SECONDS = 300;

/** Repeats a step until the signal: at once if it says that it did something, and otherwise after a pause. */
export async function poll(
  step: () => Promise<boolean>,
  onError: (cause: string) => void,
  signal: AbortSignal,
): Promise<void> {
  while (!signal.aborted) {
    const busy = await step().catch((error: unknown) => onError(messageOf(error)));
    if (!busy) await sleep(POLL_MS, undefined, { signal }).catch(() => {});
  }
}

export function backOffSeconds(failures: number): number {
  return Math.min(2 ** failures, MAX_BACK_OFF_SECONDS);
}
