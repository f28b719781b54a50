// Calls with a key that has ended. Whoever still holds one can send any number, so few of them are recorded.
import { credentialOf, findApiKey, isInForce } from "../../identity/api-keys.ts";
import type { Transaction } from "../../ledger/jobs.ts";
import { messageOf } from "../../model/errors.ts";
import { personField } from "../../model/person.ts";
import type { Gate } from "../gate.ts";

const MINUTE_MS = 60_000;
const HOUR_MS = 60 * MINUTE_MS;

/** After this many entries, a key gets one a day. */
const MAX_HOURLY_REFUSALS = 24;

/** Works behind the call, and never fails. All ended keys share one turn in the ledger's queue. */
export function recordRefusal({ refusals, ledger, log, now }: Gate, keyId: string): void {
  if (now() < (refusals.get(keyId) ?? 0)) return;
  refusals.set(keyId, now() + MINUTE_MS);
  ledger
    .commit((transaction) => appendIfDue(transaction, keyId), "ended keys")
    .then(
      (due) => refusals.set(keyId, due),
      (error: unknown) => log.warn({ key: keyId, cause: messageOf(error) }, "A refused key was not recorded."),
    );
}

/** Returns when the next is due. The ledger itself says so, which holds across servers and restarts. */
async function appendIfDue({ db, now, append }: Transaction, keyId: string): Promise<number> {
  const key = await findApiKey(db, "id", keyId);
  if (!key || isInForce(key, now)) return now;
  const { count, last } = await db
    .selectFrom("mentions")
    .select([db.fn.countAll<number>().as("count"), db.fn.max<string | null>("at").as("last")])
    .where("kind", "=", "key.refused")
    .where("subject", "=", keyId)
    .executeTakeFirstOrThrow();
  const due = last === null ? now : Date.parse(last) + pauseAfter(count);
  if (now < due) return due;
  const cause = key.revokedAt === null ? "EXPIRED" : "REVOKED";
  append({ type: "key.refused", key: keyId, cause, ...personField(key) }, credentialOf(key).caller);
  return now + pauseAfter(count + 1);
}

function pauseAfter(refusals: number): number {
  return refusals < MAX_HOURLY_REFUSALS ? HOUR_MS : 24 * HOUR_MS;
}
