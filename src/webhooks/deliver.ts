import { setTimeout as sleep } from "node:timers/promises";
import { type RawBuilder, sql } from "kysely";
import type { Gate } from "../gate/gate.ts";
import { allows } from "../identity/access.ts";
import { messageOf } from "../model/errors.ts";
import { type News, newsAt, nextCandidate } from "./news.ts";
import type { Destination } from "./settings.ts";
import { slackMessage } from "./slack.ts";

const POLL_MS = 500;
const TIMEOUT_MS = 10_000;
/** Longer than a delivery, so that another server takes over only from one that has died. */
const LEASE_SECONDS = 15;
const MAX_BACK_OFF_SECONDS = 300;

/**
 * Sends each destination its events in ledger order, at least once. Its cursor is in the database and moves only after
 * a 2xx, so it survives a restart and any server can carry on. Returns the way to stop.
 */
export async function startWebhooks(gate: Gate, destinations: Destination[]): Promise<() => Promise<void>> {
  const stopping = new AbortController();
  for (const { name } of destinations) {
    // A new destination hears only of what happens from now on. A restart may have mended one that was failing.
    await sql`insert into webhook_cursors values (${name}, ${gate.ledger.head.size}, 0, now())
      on conflict (name) do update set due_at = now() where webhook_cursors.failures > 0`.execute(gate.db);
  }
  const loops = destinations.map(async (destination) => {
    while (!stopping.signal.aborted) {
      const busy = await advance(gate, destination, stopping.signal).catch((error: unknown) => {
        gate.log.debug({ webhook: destination.name, cause: messageOf(error) }, "A webhook cannot read the ledger.");
        return false;
      });
      if (!busy) await sleep(POLL_MS, undefined, { signal: stopping.signal }).catch(() => {});
    }
  });
  return async () => {
    stopping.abort();
    await Promise.all(loops);
  };
}

/** Tries the next event, and says whether the cursor moved. */
async function advance(gate: Gate, destination: Destination, signal: AbortSignal): Promise<boolean> {
  const { db, log } = gate;
  const { name, events, projects } = destination;
  const isDue = sql<boolean>`name = ${name} and due_at <= now()`;
  const cursor = await db.selectFrom("webhook_cursors").selectAll().where(isDue).executeTakeFirst();
  const index = cursor ? await nextCandidate(db, cursor.next_index) : null;
  if (!cursor || index === null) return false;

  const unmoved = db
    .updateTable("webhook_cursors")
    .where("name", "=", name)
    .where("next_index", "=", cursor.next_index);
  const lease = await unmoved
    .set({ due_at: inSeconds(LEASE_SECONDS) })
    .where(isDue)
    .executeTakeFirst();
  if (lease.numUpdatedRows === 0n) return false;

  const news = await newsAt(gate, index);
  try {
    if (news && events.includes(news.type) && allows(projects, news.data.approval.project)) {
      await post(destination, `msg_${gate.ledger.signer.name.replace(/\W/g, "_")}_${index}`, news, signal);
    }
  } catch (error) {
    const seconds = signal.aborted ? 0 : Math.min(2 ** cursor.failures, MAX_BACK_OFF_SECONDS);
    const cause = messageOf((error as Error).cause ?? error);
    log.warn({ webhook: name, index, cause, retryInSeconds: seconds }, "A webhook was not delivered.");
    await unmoved.set({ failures: cursor.failures + 1, due_at: inSeconds(seconds) }).execute();
    return false;
  }
  await unmoved.set({ next_index: index + 1, failures: 0, due_at: inSeconds(0) }).execute();
  return true;
}

function inSeconds(seconds: number): RawBuilder<string> {
  return sql`now() + make_interval(secs => ${seconds})`;
}

async function post({ url, signer, format }: Destination, id: string, news: News, signal: AbortSignal): Promise<void> {
  const body = JSON.stringify(format === "slack" ? slackMessage(news) : news);
  const sentAt = new Date();
  const headers = {
    "content-type": "application/json",
    "webhook-id": id,
    "webhook-timestamp": String(Math.floor(sentAt.getTime() / 1000)),
    ...(signer && { "webhook-signature": signer.sign(id, sentAt, body) }),
  };
  const attempt = new AbortController();
  const abort = (): void => attempt.abort(new Error("no answer came in time"));
  const timer = setTimeout(abort, TIMEOUT_MS);
  signal.addEventListener("abort", abort);
  try {
    const response = await fetch(url, { method: "POST", headers, body, redirect: "manual", signal: attempt.signal });
    await response.body?.cancel();
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
  } finally {
    clearTimeout(timer);
    signal.removeEventListener("abort", abort);
  }
}
