import { type RawBuilder, sql } from "kysely";
import type { Gate } from "../gate/gate.ts";
import { allows } from "../identity/access.ts";
import { readEntry } from "../ledger/read.ts";
import { messageOf } from "../model/errors.ts";
import { newsAt, nextCandidate } from "./news.ts";
import { backOffSeconds, poll } from "./poll.ts";
import { post, Refusal } from "./post.ts";
import type { Destination } from "./settings.ts";

/** Longer than a delivery, so that another server takes over only from one that has died. */
const LEASE_SECONDS = 15;

/** A destination as this server last saw it, whichever server sends. `since` is the time of its oldest unsent event. */
export type Backlog = { since: number | null; gone: boolean };

export type Webhooks = { backlogs: Backlog[]; stop(): Promise<void> };

/**
 * Sends each destination its events in ledger order, at least once. Its cursor is in the database and moves only after
 * a 2xx, so it survives a restart and any server can carry on.
 */
export async function startWebhooks(gate: Gate, destinations: Destination[]): Promise<Webhooks> {
  const stopping = new AbortController();
  for (const { name } of destinations) {
    // A new destination hears only of what happens from now on. A restart may have mended one that was failing.
    await sql`insert into webhook_cursors values (${name}, ${gate.ledger.head.size}, 0, now())
      on conflict (name) do update set due_at = now()
      where webhook_cursors.failures > 0 and not webhook_cursors.asked_to_wait`.execute(gate.db);
  }
  const senders = destinations.map((destination) => {
    const backlog: Backlog = { since: null, gone: false };
    const step = (): Promise<boolean> => advance(gate, destination, backlog, stopping.signal);
    const onError = (cause: string): void =>
      gate.log.debug({ webhook: destination.name, cause }, "A webhook cannot read the ledger.");
    return { backlog, stopped: poll(step, onError, stopping.signal) };
  });
  return {
    backlogs: senders.map(({ backlog }) => backlog),
    async stop() {
      stopping.abort();
      await Promise.all(senders.map(({ stopped }) => stopped));
    },
  };
}

/** Tries the next event, and says whether the cursor moved. */
async function advance(gate: Gate, destination: Destination, backlog: Backlog, signal: AbortSignal): Promise<boolean> {
  const { db, log } = gate;
  const { name, events, projects } = destination;
  const cursor = await db.selectFrom("webhook_cursors").selectAll().where("name", "=", name).executeTakeFirstOrThrow();
  if (cursor.gone === destination.endpoint) {
    if (!backlog.gone)
      log.warn({ webhook: name }, "A webhook answered 410, and is off until its address or secret changes.");
    Object.assign(backlog, { since: null, gone: true });
    return false;
  }
  const index = await nextCandidate(db, cursor.next_index);
  backlog.since = index === null ? null : Date.parse((await readEntry(db, index)).at);
  if (index === null) return false;

  const unmoved = db
    .updateTable("webhook_cursors")
    .where("name", "=", name)
    .where("next_index", "=", cursor.next_index);
  const lease = await unmoved
    .set({ due_at: inSeconds(LEASE_SECONDS) })
    .where(sql<boolean>`due_at <= now() and failures = ${cursor.failures}`)
    .executeTakeFirst();
  if (lease.numUpdatedRows === 0n) return false;

  const news = await newsAt(gate, index);
  try {
    if (news && events.includes(news.type) && allows(projects, news.data.approval.project)) {
      await post(destination, `msg_${gate.ledger.signer.name.replace(/\W/g, "_")}_${index}`, news, signal);
    }
  } catch (error) {
    const { status = null, waitSeconds = 0 } = error instanceof Refusal ? error : {};
    const seconds = Math.max(waitSeconds, signal.aborted ? 0 : backOffSeconds(cursor.failures));
    const gone = status === 410 ? destination.endpoint : null;
    const cause = messageOf((error as Error).cause ?? error);
    if (!gone) log.warn({ webhook: name, index, cause, retryInSeconds: seconds }, "A webhook was not delivered.");
    const failure = { failures: cursor.failures + 1, asked_to_wait: waitSeconds > 0, gone };
    await unmoved.set({ ...failure, due_at: inSeconds(seconds) }).execute();
    return false;
  }
  const success = { failures: 0, asked_to_wait: false, gone: null };
  await unmoved.set({ ...success, next_index: index + 1, due_at: inSeconds(0) }).execute();
  return true;
}

function inSeconds(seconds: number): RawBuilder<string> {
  return sql`now() + make_interval(secs => ${seconds})`;
}
