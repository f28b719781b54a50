import type { Handler } from "../api/http/endpoint.ts";
import { sendJson } from "../api/http/respond.ts";
import type { Gate } from "../gate/gate.ts";
import { trialWrite } from "../ledger/trial-write.ts";

/** A trial leaves dead rows behind, and anyone may ask for one, so a write that worked stands for this long. */
const WRITE_STANDS_MS = 1_000;

/** Ready means that a decision could be made now: the head is this key's, the policy loads, and an entry can be written. */
export function readiness(gate: Gate): Handler {
  const { ledger } = gate;
  let workedAt = Number.NEGATIVE_INFINITY;
  let isInDoubt = false;
  ledger.on("failure", () => {
    isInDoubt = true;
  });

  async function check(): Promise<void> {
    const tries = isInDoubt || gate.now() - workedAt >= WRITE_STANDS_MS;
    const refusal = await ledger.commit(async (transaction) => {
      await gate.views.within(transaction).policy();
      return tries ? trialWrite(transaction.db, isInDoubt) : null;
    });
    if (tries) [workedAt, isInDoubt] = [gate.now(), refusal !== null];
    if (refusal) throw refusal.error;
  }

  let checking: Promise<void> | undefined;
  return async (_, response) => {
    checking ??= check().finally(() => {
      checking = undefined;
    });
    await checking;
    sendJson(response, 200, { status: "ready" });
  };
}
