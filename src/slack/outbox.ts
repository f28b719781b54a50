// Keeps Slack's messages in step with the approvals. Each message has a row, which one server at a time takes.

import { sql, type UpdateQueryBuilder, type UpdateResult } from "kysely";
import type { Gate } from "../gate/gate.ts";
import { toApproval } from "../gate/records.ts";
import { messageOf } from "../model/errors.ts";
import { secondsAfter, timestamp } from "../model/time.ts";
import type { Tables } from "../store/tables.ts";
import { backOffSeconds } from "../webhooks/poll.ts";
import { RateLimited, refusalOf, type SlackApi } from "./api.ts";
import { channelOf, findPosted, type Posted, post, update } from "./conversations.ts";
import { type RequestView, viewOf } from "./request.ts";
import { planFor } from "./routes.ts";
import type { SlackSettings } from "./settings.ts";

/** Longer than a call, so that another server takes over only from one that has died. */
const LEASE_SECONDS = 30;
/** Slack may still be working on a call whose answer was lost. */
const DOUBT_SECONDS = 10;
const MAX_UPDATE_DELAY_MS = 86_400_000;

/** Slack's codes for a message that can never be updated. */
const BEYOND_REACH = [
  "message_not_found",
  "channel_not_found",
  "is_archived",
  "cant_update_message",
  "edit_window_closed",
];

type Row = Tables["slack_messages"];

type RowUpdate = UpdateQueryBuilder<Tables, "slack_messages", "slack_messages", UpdateResult>;

export class Outbox {
  readonly #gate: Gate;
  readonly #api: SlackApi;
  readonly #settings: SlackSettings;
  /** Requests before this index have their rows. Each start goes over all that are pending, and so misses none. */
  #next = 0;
  /** When the oldest unsent message was due. */
  since: number | null = null;

  constructor(gate: Gate, api: SlackApi, settings: SlackSettings) {
    this.#gate = gate;
    this.#api = api;
    this.#settings = settings;
  }

  /** Sends or updates one message, and says whether any was due. */
  async advance(): Promise<boolean> {
    const { db, now } = this.#gate;
    await this.#plan();
    const unsent = db.selectFrom("slack_messages").select("at").where("ts", "is", null);
    const oldest = await unsent.orderBy("at").limit(1).executeTakeFirst();
    this.since = oldest ? Date.parse(oldest.at) : null;

    const at = timestamp(now());
    const due = await db
      .selectFrom("slack_messages as m")
      .innerJoin("approvals", "approvals.id", "approval_id")
      .selectAll("m")
      .where("due_at", "<=", at)
      .where(sql<boolean>`(ts is null or shown_index < changed_index or expires_at <= ${at})`)
      .orderBy("due_at")
      .limit(1)
      .executeTakeFirst();
    if (!due) return false;
    const row = await this.#ifHeld(due)
      .set({ lease: due.lease + 1, due_at: secondsAfter(now(), LEASE_SECONDS) })
      .where("due_at", "<=", at)
      .returningAll()
      .executeTakeFirst();
    if (row) await this.#send(row);
    return true;
  }

  async #plan(): Promise<void> {
    const { db, now } = this.#gate;
    const pending = await db
      .selectFrom("approvals")
      .selectAll()
      .where("status", "=", "PENDING")
      .where("index", ">=", this.#next)
      .where("expires_at", ">", timestamp(now()))
      .orderBy("index")
      .execute();
    for (const request of pending) {
      const rows = planFor(toApproval(request), request.person, this.#settings).map((planned) =>
        newRow({ approval_id: request.id, ...planned }),
      );
      if (rows.length > 0) {
        await db
          .insertInto("slack_messages")
          .values(rows)
          .onConflict((conflict) => conflict.doNothing())
          .execute();
      }
      this.#next = request.index + 1;
    }
  }

  async #send(row: Row): Promise<void> {
    const { db, now } = this.#gate;
    const request = await db
      .selectFrom("approvals")
      .selectAll()
      .where("id", "=", row.approval_id)
      .executeTakeFirstOrThrow();
    const view = await viewOf(this.#gate, toApproval(request));
    const isLive = view.status === "PENDING" || view.status === "APPROVED";
    try {
      if (row.ts !== null) await update(this.#api, row as Row & Posted, view);
      else if (row.tried_at !== null) return await this.#settleDoubt(row);
      else if (view.status === "PENDING") return await this.#post(row, view, request.changed_index);
      // What was answered before it could be sent needs no message.
      if (row.ts === null || !isLive) return await this.#drop(row);
      await this.#ifHeld(row)
        .set({ shown_index: request.changed_index, failures: 0, due_at: timestamp(now()) })
        .execute();
    } catch (error) {
      const isLate = now() - Date.parse(request.expires_at) > MAX_UPDATE_DELAY_MS;
      if (!isLive && (isLate || BEYOND_REACH.includes(refusalOf(error) ?? ""))) return this.#drop(row);
      await this.#putOff(row, error);
    }
  }

  /** Slack has no idempotency key. So the try is recorded first, and only a clear answer takes that record away. */
  async #post(row: Row, view: RequestView, shownIndex: number): Promise<void> {
    const channel = row.channel ?? (await channelOf(this.#api, row.recipient));
    const attempt = { channel, tried_at: timestamp(Date.now()), due_at: secondsAfter(this.#gate.now(), LEASE_SECONDS) };
    if ((await this.#ifHeld(row).set(attempt).executeTakeFirst()).numUpdatedRows === 0n) return;
    const posted = await post(this.#api, { ...row, channel }, view).catch(async (error: unknown) => {
      if (error instanceof RateLimited || refusalOf(error)) await this.#ifHeld(row).set({ tried_at: null }).execute();
      else row.tried_at = attempt.tried_at;
      throw error;
    });
    await this.#record(row, posted, shownIndex);
  }

  async #settleDoubt(row: Row): Promise<void> {
    const posted = await findPosted(this.#api, row);
    if (posted) return this.#record(row, posted, -1);
    await this.#ifHeld(row)
      .set({ tried_at: null, due_at: timestamp(this.#gate.now()) })
      .execute();
  }

  async #record(row: Row, posted: Posted, shownIndex: number): Promise<void> {
    const { db, now } = this.#gate;
    const { remindAfterSeconds } = this.#settings;
    const sent = { ...posted, shown_index: shownIndex, failures: 0, due_at: timestamp(now()) };
    await db.transaction().execute(async (transaction) => {
      const { numUpdatedRows } = await this.#ifHeld(row, transaction).set(sent).executeTakeFirst();
      if (numUpdatedRows === 0n || row.kind !== "request" || remindAfterSeconds === null) return;
      const reminder = newRow({ ...row, kind: "reminder", at: secondsAfter(now(), remindAfterSeconds) });
      await transaction
        .insertInto("slack_messages")
        .values({ ...reminder, channel: posted.channel, thread_ts: posted.ts })
        .onConflict((conflict) => conflict.doNothing())
        .execute();
    });
  }

  async #putOff(row: Row, error: unknown): Promise<void> {
    const { now, log } = this.#gate;
    if (error instanceof RateLimited) return void (await this.#ifHeld(row).set({ due_at: error.until }).execute());
    const isInDoubt = row.ts === null && row.tried_at !== null;
    const seconds = Math.max(backOffSeconds(row.failures), isInDoubt ? DOUBT_SECONDS : 0);
    const { approval_id: approval, recipient, failures } = row;
    const cause = refusalOf(error) ?? messageOf(error);
    log.warn({ approval, recipient, cause, retryInSeconds: seconds }, "A Slack message was not delivered.");
    await this.#ifHeld(row)
      .set({ failures: failures + 1, due_at: secondsAfter(now(), seconds) })
      .execute();
  }

  async #drop({ approval_id, kind, recipient, lease }: Row): Promise<void> {
    const rows = this.#gate.db.deleteFrom("slack_messages");
    await rows.where((where) => where.and({ approval_id, kind, recipient, lease })).execute();
  }

  /** Changes nothing if another server has taken the row since. */
  #ifHeld({ approval_id, kind, recipient, lease }: Row, db = this.#gate.db): RowUpdate {
    return db.updateTable("slack_messages").where((where) => where.and({ approval_id, kind, recipient, lease }));
  }
}

function newRow({ approval_id, kind, recipient, at }: Pick<Row, "approval_id" | "kind" | "recipient" | "at">): Row {
  const unsent = { channel: null, ts: null, thread_ts: null, tried_at: null, shown_index: -1 };
  return { approval_id, kind, recipient, at, ...unsent, due_at: at, lease: 0, failures: 0 };
}
