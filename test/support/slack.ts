// A stand-in for Slack's Web API and Socket Mode, written from their documentation. It grants the manifest's scopes alone.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { WebSocketServer } from "ws";
import { parse } from "yaml";
import { packagePath } from "../../src/model/package-root.ts";

export const SLACK_ENV = { SLACK_BOT_TOKEN: "xoxb-made-up", SLACK_APP_TOKEN: "xapp-made-up" };
export const TEAM = "T0000001";

const BOT = "B0000001";
const MANIFEST = parse(readFileSync(packagePath("docs/slack-manifest.yaml"), "utf8"));
const MAX_CONNECTIONS = 10;
/** A channel takes one message a second, after a short burst whose size Slack does not publish. */
const BURST = 5;
/** Small, so that a search has to turn the page. Slack may return fewer than were asked for. */
const PAGE = 2;

const HISTORY = { C: "channels:history", G: "groups:history", D: "im:history" };
const SCOPES = {
  "chat.postMessage": () => ["chat:write"],
  "chat.postEphemeral": () => ["chat:write"],
  "chat.update": () => ["chat:write"],
  "conversations.open": () => ["im:write"],
  "conversations.history": ({ channel }) => [HISTORY[channel[0]]],
  "users.info": () => ["users:read"],
  "users.lookupByEmail": () => ["users:read.email"],
};

const failure = (error) => ({ ok: false, error });
const nodesOf = (value) =>
  typeof value === "object" && value !== null ? [value, ...Object.values(value).flatMap(nodesOf)] : [];

function blocksError(blocks, maxLength) {
  const nodes = nodesOf(blocks);
  const isBad = ({ type, text, confirm, value = "", block_id = "" }) =>
    (["plain_text", "mrkdwn"].includes(type) && !(text.length >= 1 && text.length <= 3_000)) ||
    (type === "text" && text === "") ||
    (type === "button" && (text.text.length > 75 || value.length > 2_000 || confirm?.text.text.length > 300)) ||
    block_id.length > 255;
  if (blocks.length > 50 || nodes.some(isBad)) return "invalid_blocks";
  return JSON.stringify(blocks).length > maxLength ? "msg_blocks_too_long" : null;
}

/** What a reader sees. Slack decodes three entities in text objects, and none in rich text. */
export function readMessage({ blocks }) {
  const decoded = (text) => text.replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&amp;", "&");
  return nodesOf(blocks.filter(({ type }) => type !== "actions"))
    .filter(({ text }) => typeof text === "string")
    .map(({ type, text }) => (type === "text" ? text : decoded(text)))
    .join("\n");
}

export const buttonsOf = ({ blocks }) => nodesOf(blocks).filter(({ type }) => type === "button");

export async function startSlack() {
  const [users, channels, triggers, tickets] = [new Map(), new Map(), new Map(), new Set()];
  const acks = new Map();
  const faults = [];
  let serial = 0;
  const newId = (prefix) => `${prefix}${String(++serial).padStart(8, "0")}`;
  const addChannel = (id) => channels.set(id, { messages: [], tokens: BURST, at: Date.now() }) && id;
  const granted = (scope) => MANIFEST.oauth_config.scopes.bot.includes(scope);
  const inChannel = (work) => (args) =>
    channels.has(args.channel) ? work(args, channels.get(args.channel)) : failure("channel_not_found");

  const methods = {
    "apps.connections.open"() {
      const ticket = randomUUID();
      tickets.add(`/link?ticket=${ticket}`);
      return { url: `ws://127.0.0.1:${http.address().port}/link?ticket=${ticket}` };
    },
    "auth.test": () => ({ team_id: TEAM, user_id: "U0000000", bot_id: BOT }),
    "users.info": ({ user }) => (users.has(user) ? { user: users.get(user) } : failure("user_not_found")),
    "users.lookupByEmail"({ email }) {
      const user = [...users.values()].find(({ profile }) => profile.email?.toLowerCase() === email.toLowerCase());
      return user && !user.deleted && user.team_id === TEAM ? { user } : failure("users_not_found");
    },
    "conversations.open": ({ users: user }) => ({ channel: { id: slack.directTo(user) } }),
    "conversations.history": inChannel(({ oldest, cursor = 0 }, { messages }) => {
      const shown = messages.filter((each) => each.ts > oldest && (!each.thread_ts || each.subtype)).reverse();
      const end = Number(cursor) + PAGE;
      const has_more = end < shown.length;
      return {
        messages: shown.slice(cursor, end),
        has_more,
        response_metadata: { next_cursor: has_more ? `${end}` : "" },
      };
    }),
    "chat.postMessage": inChannel(({ channel, text, blocks, thread_ts, reply_broadcast }, { messages }) => {
      const ts = `${Math.floor(Date.now() / 1000)}.${String(++serial).padStart(6, "0")}`;
      const subtype = reply_broadcast === "true" ? "thread_broadcast" : undefined;
      messages.push({ type: "message", subtype, bot_id: BOT, channel, ts, thread_ts, text, blocks });
      return { channel, ts };
    }),
    "chat.update": inChannel(({ channel, ts, text, blocks }, { messages }) => {
      const message = messages.find((each) => each.ts === ts);
      return message ? Object.assign(message, { text, blocks }) && { channel, ts } : failure("message_not_found");
    }),
    "chat.postEphemeral": inChannel(({ user, blocks }) => users.get(user).told.push(readMessage({ blocks })) && {}),
    "views.open"({ trigger_id, view }) {
      const trigger = triggers.get(trigger_id);
      triggers.delete(trigger_id);
      if (!trigger) return failure("exchanged_trigger_id");
      trigger.user.form = JSON.parse(view);
      return { view: trigger.user.form };
    },
  };

  /** The seconds to wait, or 0. */
  function throttle(method, args) {
    const channel = method === "chat.postMessage" && channels.get(args.channel);
    if (!channel) return 0;
    channel.tokens = Math.min(BURST, channel.tokens + (Date.now() - channel.at) / 1000);
    channel.at = Date.now();
    if (channel.tokens < 1) return 1;
    channel.tokens--;
    return 0;
  }

  const http = createServer(async (request, response) => {
    const method = request.url.replace("/api/", "");
    const args = Object.fromEntries(new URLSearchParams(await text(request)));
    if (args.blocks) args.blocks = JSON.parse(args.blocks);
    const send = (body, status = 200, headers = {}) =>
      response
        .writeHead(status, { "content-type": "application/json", ...headers })
        .end(JSON.stringify({ ok: true, ...body }));
    const at = faults.findIndex((each) => each.method === method && (each.channel ?? args.channel) === args.channel);
    const fault = at === -1 ? {} : faults.splice(at, 1)[0];
    slack.calls.push({ method, channel: args.channel });

    const token = SLACK_ENV[method === "apps.connections.open" ? "SLACK_APP_TOKEN" : "SLACK_BOT_TOKEN"];
    if (request.headers.authorization !== `Bearer ${token}`) return send(failure("invalid_auth"));
    if (!methods[method]) return send(failure("unknown_method"));
    if (SCOPES[method]?.(args).every(granted) === false) return send(failure("missing_scope"));
    const wait = fault.retryAfter ?? throttle(method, args);
    if (wait) {
      return send(failure("ratelimited"), 429, { "retry-after": String(wait) });
    }
    if (fault.status) return send({}, fault.status);
    const error = fault.error ?? (args.blocks && blocksError(args.blocks, slack.maxBlocksLength));
    if (error) return send(failure(error));
    const result = methods[method](args);
    await fault.held;
    if (fault.answerLost) request.socket.destroy();
    else send(result);
  });

  const sockets = new WebSocketServer({
    server: http,
    verifyClient: ({ req }) => tickets.delete(req.url) && sockets.clients.size < MAX_CONNECTIONS,
  });
  sockets.on("connection", (socket) => {
    slack.connectionsMade++;
    socket.on("message", (data) => acks.get(JSON.parse(data).envelope_id)?.());
    socket.send(JSON.stringify({ type: "hello", num_connections: sockets.clients.size }));
  });
  await once(http.listen(0, "127.0.0.1"), "listening");

  /** Sends a payload down one connection, or all, and resolves once each has acknowledged it. */
  async function deliver(payload, everywhere) {
    const open = [...sockets.clients];
    const sent = (everywhere ? open : [open[serial++ % open.length]]).map((socket) => {
      const envelope_id = randomUUID();
      socket.send(JSON.stringify({ type: "interactive", envelope_id, payload, accepts_response_payload: false }));
      return new Promise((resolve) => acks.set(envelope_id, resolve));
    });
    await Promise.all(sent);
  }

  const slack = {
    apiUrl: `http://127.0.0.1:${http.address().port}/api/`,
    calls: [],
    connectionsMade: 0,
    maxBlocksLength: 13_000,
    connections: () => sockets.clients.size,
    addChannel: (id = newId("C")) => addChannel(id),
    directTo: (user) => (channels.has(`D${user}`) ? `D${user}` : addChannel(`D${user}`)),
    messagesIn: (channel) => channels.get(channel)?.messages ?? [],
    /** The next such call meets `retryAfter`, `status` or `error`, or takes effect and then `held` or `answerLost`. */
    failNext: (method, fault) => faults.push({ method, ...fault }),
    /** As Slack does every few hours. */
    refresh() {
      for (const socket of sockets.clients)
        socket.send(JSON.stringify({ type: "disconnect", reason: "refresh_requested" }));
    },
    addUser(email, fields = {}) {
      const user = { id: newId("U"), team_id: TEAM, is_email_confirmed: true, profile: { email }, told: [], ...fields };
      const from = { user: { id: user.id, team_id: user.team_id }, team: { id: TEAM } };
      users.set(user.id, user);
      return Object.assign(user, {
        click(message, label, { everywhere = false } = {}) {
          const { action_id, value } = buttonsOf(message).find(({ text }) => text.text === label);
          const trigger_id = randomUUID();
          triggers.set(trigger_id, { user });
          const container = { type: "message", channel_id: message.channel, message_ts: message.ts };
          const actions = [{ type: "button", action_id, value, action_ts: `${Date.now() / 1000}` }];
          const payload = { type: "block_actions", ...from, channel: { id: message.channel }, container, trigger_id };
          return deliver({ ...payload, actions }, everywhere);
        },
        submit(value) {
          const { form } = user;
          const [{ block_id, element }] = form.blocks;
          user.form = null;
          const state = { values: { [block_id]: { [element.action_id]: { type: element.type, value } } } };
          return deliver({ type: "view_submission", ...from, view: { ...form, state } });
        },
      });
    },
    stop() {
      for (const socket of sockets.clients) socket.terminate();
      http.close().closeAllConnections();
    },
  };
  return slack;
}
