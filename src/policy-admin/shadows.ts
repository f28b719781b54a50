import type { Gate } from "../gate/gate.ts";
import { messageOf } from "../model/errors.ts";
import { advanceTrial, unfinishedShadows } from "./trials.ts";

const DELAY_MS = 1_000;

/**
 * Keeps the shadows up with the ledger, a moment after this server's commits and so never on an answer's path. An idle
 * server does nothing. The function that is returned stops it.
 */
export function followShadows(gate: Gate): () => Promise<void> {
  let timer: NodeJS.Timeout | undefined;
  let working: Promise<void> = Promise.resolve();
  let [busy, wanted, stopped] = [false, false, false];

  async function catchUp(): Promise<void> {
    // A fixed goal, so that steady traffic is examined a second's worth at a time and not one decision at a time.
    const goal = gate.ledger.head.size;
    for (let shadows = await unfinishedShadows(gate.db); shadows.length > 0 && !stopped; ) {
      const behind = [];
      for (const shadow of shadows) {
        const advanced = await advanceTrial(gate, shadow).catch(warn);
        if (advanced && advanced.next_index < Math.min(goal, advanced.end_index ?? goal)) behind.push(advanced);
      }
      shadows = behind;
    }
  }

  function warn(error: unknown): void {
    gate.log.warn(
      { cause: messageOf(error) },
      "A shadow could not go on. It will be tried again after the next decision.",
    );
  }

  function schedule(): void {
    wanted = true;
    if (busy || stopped) return;
    busy = true;
    timer = setTimeout(() => {
      wanted = false;
      working = catchUp()
        .catch(warn)
        .then(() => {
          busy = false;
          if (wanted) schedule();
        });
    }, DELAY_MS).unref();
  }

  gate.ledger.on("commit", schedule);
  schedule();
  return () => {
    stopped = true;
    clearTimeout(timer);
    return working;
  };
}
