/** Beyond this, setTimeout fires at once. */
const MAX_TIMER_MS = 2 ** 31 - 1;

export type Deadline = {
  /** Aborts when the time is up, or when the caller's own signal does. */
  signal: AbortSignal;
  /** Starts the count again. */
  reset(ms: number): void;
  clear(): void;
};

/** Unlike AbortSignal.timeout, it can be restarted and leaves nothing behind once cleared. */
export function startDeadline(ms: number, parent?: AbortSignal): Deadline {
  const controller = new AbortController();
  const abort = (): void => controller.abort();
  let timer: NodeJS.Timeout | undefined;
  const reset = (next: number): void => {
    clearTimeout(timer);
    if (next <= MAX_TIMER_MS) timer = setTimeout(abort, Math.max(next, 0));
  };
  reset(ms);
  if (parent?.aborted) abort();
  parent?.addEventListener("abort", abort);
  return {
    signal: controller.signal,
    reset,
    clear(): void {
      clearTimeout(timer);
      parent?.removeEventListener("abort", abort);
    },
  };
}

/** Rejects with the signal's own reason, as every call in the client does. */
export async function pause(ms: number, signal?: AbortSignal): Promise<void> {
  const deadline = startDeadline(ms, signal);
  if (!deadline.signal.aborted) await new Promise((resolve) => deadline.signal.addEventListener("abort", resolve));
  deadline.clear();
  signal?.throwIfAborted();
}
