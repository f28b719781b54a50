// Posts, finds and updates one message.

import type { Tables } from "../store/tables.ts";
import { refusalOf, type SlackApi } from "./api.ts";
import { detailsOf } from "./details.ts";
import { type Message, markOf, messageFor } from "./message.ts";
import type { RequestView } from "./request.ts";
import { isChannel } from "./routes.ts";

type Row = Tables["slack_messages"];

export type Posted = { channel: string; ts: string };

/** Slack's clock need not agree with ours. */
const MAX_SKEW_SECONDS = 300;

const BLOCKS_REFUSED = ["invalid_blocks", "msg_blocks_too_long", "msg_too_long"];

export async function channelOf(api: SlackApi, recipient: string): Promise<string> {
  if (isChannel(recipient)) return recipient;
  const { user } = await api.call("users.lookupByEmail", ({ users }) => users.lookupByEmail({ email: recipient }));
  const users = user?.id as string;
  const { channel } = await api.call("conversations.open", ({ conversations }) => conversations.open({ users }));
  return channel?.id as string;
}

export async function post(api: SlackApi, row: Row & { channel: string }, view: RequestView): Promise<Posted> {
  const { channel, thread_ts } = row;
  const place = thread_ts === null ? { channel } : { channel, thread_ts, reply_broadcast: true };
  const { ts } = await wholeOrLink(row, view, (message) =>
    // Slack limits this method by channel.
    api.call(`chat.postMessage ${channel}`, ({ chat }) =>
      chat.postMessage({ ...place, ...message, unfurl_links: false, unfurl_media: false }),
    ),
  );
  return { channel, ts: ts as string };
}

export async function update(api: SlackApi, row: Row & Posted, view: RequestView): Promise<void> {
  const { channel, ts } = row;
  await wholeOrLink(row, view, (message) =>
    api.call("chat.update", ({ chat }) => chat.update({ channel, ts, ...message })),
  );
}

/** The message that an earlier try left, if it left one. */
export async function findPosted(api: SlackApi, row: Row): Promise<Posted | null> {
  const { bot } = await api.installation();
  const channel = row.channel as string;
  const oldest = String(Math.floor(Date.parse(row.tried_at as string) / 1000) - MAX_SKEW_SECONDS);
  const mark = markOf(row.approval_id, row.kind);
  let cursor: string | undefined;
  do {
    const { messages = [], response_metadata } = await api.call("conversations.history", ({ conversations }) =>
      conversations.history({ channel, oldest, limit: 200, ...(cursor && { cursor }) }),
    );
    const found = messages.find(({ bot_id, blocks }) => bot_id === bot && blocks?.[0]?.block_id?.startsWith(mark));
    if (found?.ts) return { channel, ts: found.ts };
    cursor = response_metadata?.next_cursor;
  } while (cursor);
  return null;
}

function wholeOrLink<Result>(
  { kind }: Row,
  view: RequestView,
  send: (message: Message) => Promise<Result>,
): Promise<Result> {
  return send(messageFor(view, kind, detailsOf(view))).catch((error: unknown) => {
    if (!BLOCKS_REFUSED.includes(refusalOf(error) ?? "")) throw error;
    return send(messageFor(view, kind, null));
  });
}
