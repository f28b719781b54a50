import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { hasPostgres } from "../support/database.ts";
import { buttonsOf, readMessage, startSlack } from "../support/slack.ts";
import { arrival, ask, eventually, messagesAbout, shows, startWithSlack } from "./support.ts";

const slack = await startSlack();
const PROJECTS = ["many", "lost", "failed", "dead", "click", "slow", "mended", "down"];
const channels = Object.fromEntries(PROJECTS.map((name) => [name, slack.addChannel()]));
const lead = slack.addUser("lead@example.com");
const NOT_JOINED = "C99999999";
const app = {
  routes: [
    { projects: ["slow"], to: [channels.slow], escalateTo: ["Lead@example.com"] },
    { projects: ["mended"], to: [NOT_JOINED] },
    ...PROJECTS.map((project) => ({ projects: [project], to: [channels[project]] })),
  ],
};
const settings = { approvals: { terms: { two: { projects: ["click"], approvers: 2 } } } };

describe.skipIf(!hasPostgres)("two servers", () => {
  let servers = [];
  beforeAll(async () => {
    servers = [await startWithSlack(slack, app, { settings })];
    servers.push(await startWithSlack(slack, app, { settings, beside: servers[0] }));
  });
  afterAll(async () => {
    for (const server of servers.toReversed()) await server.stop();
    slack.stop();
  });

  const running = () => servers.slice(-2);
  const advance = (seconds) => running().map((server) => server.advance(seconds));
  const admin = (query, id) => servers.at(-1).gql(servers[0].adminKey, query, { id });
  const reject = (id) => admin("mutation ($id: ID!) { reject(id: $id) { id } }", id);
  const failureOf = (id) =>
    eventually(() => {
      const line = servers.flatMap(({ logged }) => logged).find(({ fields }) => fields.approval === id);
      expect(line).toBeDefined();
      return line.fields;
    });
  const rowsOf = (id) =>
    servers.at(-1).gate.db.selectFrom("slack_messages").selectAll().where("approval_id", "=", id).execute();
  const putOff = (id) => eventually(async () => expect(await rowsOf(id)).toMatchObject([{ failures: 1 }]));
  const metric = async (name) =>
    Number(
      new RegExp(`^throughline_${name} (.+)$`, "m").exec(
        await (await fetch(`${servers.at(-1).origin}/metrics`)).text(),
      )[1],
    );

  /** Ends a request, and returns its messages once one of them shows that. */
  async function settled(project, id) {
    await reject(id);
    await eventually(() =>
      expect(messagesAbout(slack, channels[project], id).map(readMessage).join()).toContain("*Rejected*"),
    );
    return messagesAbout(slack, channels[project], id);
  }

  test("post each request once, and wait out a rate limit", async () => {
    const asked = await Promise.all([0, 1, 0, 1, 0, 1, 0].map((on) => ask(servers[on], "many")));
    for (const { id } of asked) await arrival(slack, channels.many, id);
    expect(slack.messagesIn(channels.many)).toHaveLength(asked.length);

    slack.failNext("chat.update", { retryAfter: 300 });
    await reject(asked[0].id);
    const updates = () => slack.calls.filter(({ method }) => method === "chat.update");
    const isPaused = (id) =>
      eventually(async () => {
        const { due_at } = (await rowsOf(id)).find(({ kind }) => kind === "request");
        expect(Date.parse(due_at) - Date.now()).toBeGreaterThan(200_000);
      });
    await isPaused(asked[0].id);
    await Promise.all(asked.slice(1).map(({ id }) => reject(id)));
    for (const { id } of asked) await isPaused(id);
    expect(updates()).toHaveLength(1);
    advance(300);
    for (const message of slack.messagesIn(channels.many)) await shows(message, "*Rejected*");
  });

  test("find a message whose answer was lost, and post one that Slack never took", async () => {
    slack.failNext("chat.postMessage", { channel: channels.lost, answerLost: true });
    slack.failNext("chat.postMessage", { channel: channels.failed, status: 503 });
    const [lost, failed] = await Promise.all([ask(servers[0], "lost"), ask(servers[0], "failed")]);
    await Promise.all([putOff(lost.id), putOff(failed.id)]);
    const later = await Promise.all([ask(servers[0], "lost"), ask(servers[0], "lost")]);
    for (const { id } of later) await arrival(slack, channels.lost, id);
    advance(10);
    await arrival(slack, channels.failed, failed.id);
    await eventually(async () => expect(await rowsOf(lost.id)).toHaveLength(2));
    for (const messages of await Promise.all([settled("lost", lost.id), settled("failed", failed.id)])) {
      expect(messages).toHaveLength(1);
    }
  });

  test("take over from one that went silent in the middle of a post", async () => {
    let release = () => {};
    slack.failNext("chat.postMessage", { channel: channels.dead, held: new Promise((resolve) => (release = resolve)) });
    const { id } = await ask(servers[0], "dead");
    await arrival(slack, channels.dead, id);
    advance(30);
    await eventually(async () => expect(await rowsOf(id)).toHaveLength(2));
    release();
    expect(await settled("dead", id)).toHaveLength(1);
  });

  test("count a click once, though both get it twice", async () => {
    await servers[0].createKey({ subject: "lead", person: "lead@example.com", permissions: ["APPROVE"] });
    const { id } = await ask(servers[0], "click");
    const message = await arrival(slack, channels.click, id);
    await Promise.all([1, 2].map(() => lead.click(message, "Approve", { everywhere: true })));
    await shows(message, "Approvals: 1 of 2");
    expect(await admin("query ($id: ID!) { approval(id: $id) { status votes { caller } } }", id)).toEqual({
      status: "PENDING",
      votes: [{ caller: "key:lead" }],
    });
  });

  test("keep trying a channel that the app is not in, and show that in a metric", async () => {
    const { id } = await ask(servers[0], "mended");
    expect(await failureOf(id)).toMatchObject({ recipient: NOT_JOINED, cause: "channel_not_found" });
    advance(60);
    await eventually(async () => expect(await metric("slack_lag_seconds")).toBeGreaterThan(60));
    slack.addChannel(NOT_JOINED);
    await eventually(() => {
      advance(1);
      expect(messagesAbout(slack, NOT_JOINED, id)).toHaveLength(1);
    });
    await eventually(async () => expect(await metric("slack_lag_seconds")).toBe(0));
  });

  test("replace their connections when Slack asks, though the first tries fail", async () => {
    const made = slack.connectionsMade;
    slack.failNext("apps.connections.open", { status: 503 });
    slack.failNext("apps.connections.open", { error: "invalid_auth" });
    slack.refresh();
    await eventually(() => expect(slack.connectionsMade).toBe(made + 2));
    await eventually(async () => expect(await metric("slack_connected")).toBe(1));
  });

  test("remind and then escalate, once each, and lose nothing across a restart", async () => {
    const [waiting, answered] = await Promise.all([ask(servers[0], "slow"), ask(servers[0], "slow")]);
    const request = await arrival(slack, channels.slow, waiting.id);
    await arrival(slack, channels.slow, answered.id);
    await settled("slow", answered.id);
    slack.failNext("chat.postMessage", { channel: channels.down, error: "internal_error" });
    const unsent = await ask(servers[0], "down");
    await putOff(unsent.id);

    for (const server of servers) await server.halt();
    await eventually(() => expect(slack.connections()).toBe(0));
    for (const _ of [1, 2]) servers.push(await startWithSlack(slack, app, { settings, beside: servers[0] }));
    advance(1_200);
    await arrival(slack, channels.down, unsent.id);
    await eventually(() => expect(messagesAbout(slack, channels.slow, waiting.id)).toHaveLength(2));
    expect(slack.messagesIn(slack.directTo(lead.id))).toEqual([]);

    advance(1_200);
    const escalation = await arrival(slack, slack.directTo(lead.id), waiting.id);
    expect(readMessage(escalation)).toContain("*Escalated");
    await lead.click(escalation, "Approve");
    for (const message of [request, escalation]) await shows(message, "*Approved*");
    expect(buttonsOf(request)).toEqual([]);
    expect(messagesAbout(slack, channels.slow, waiting.id).map(({ thread_ts }) => thread_ts)).toEqual([
      undefined,
      request.ts,
    ]);
    expect(messagesAbout(slack, channels.slow, answered.id)).toHaveLength(1);
    expect(slack.messagesIn(slack.directTo(lead.id))).toHaveLength(1);
  });
});
