import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { Webhook } from "standardwebhooks";
import { expect, onTestFinished, test, vi } from "vitest";
import { Refusal } from "../../src/webhooks/post.ts";
import { hasPostgres } from "../support/database.ts";
import { ACCOUNT_A, newProject, PUSH } from "../support/project.ts";
import { startTestServer } from "../support/server.ts";

const SECRET = `whsec_${Buffer.from("a made-up secret of enough bytes").toString("base64")}`;

const NEW_SECRET = `whsec_${Buffer.from("another made-up secret, as long").toString("base64")}`;

/** `status` and `headers` are what it answers with, and can be changed. */
async function startReceiver() {
  const receiver = { url: "", status: 200, headers: {}, attempts: [], delivered: [] };
  const http = createServer(async (request, response) => {
    const attempt = { path: request.url, headers: request.headers, body: await text(request) };
    receiver.attempts.push(attempt);
    if (receiver.status === 200) receiver.delivered.push(attempt);
    response.writeHead(receiver.status, { location: "/elsewhere", ...receiver.headers }).end();
  });
  await once(http.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void http.close().closeAllConnections());
  receiver.url = `http://127.0.0.1:${http.address().port}/hook`;
  return receiver;
}

async function start(webhook, beside?) {
  const server = await startTestServer({ config: { webhooks: [webhook] }, beside });
  onTestFinished(server.stop);
  return server;
}

const until = (list, length) =>
  vi.waitFor(() => expect(list.length).toBeGreaterThanOrEqual(length), { timeout: 30_000 });
const verified = ({ body, headers }) => new Webhook(SECRET).verify(body, headers);

test("an approval's life arrives signed and in order", async () => {
  const receiver = await startReceiver();
  const server = await start({ url: receiver.url, secret: SECRET });
  const project = await newProject(server);
  const { session, approvalId } = await project.approved({ account: ACCOUNT_A });
  await session.authorize();
  await project.reject((await session.authorize()).approval.id, "once is enough");

  await until(receiver.delivered, 5);
  const events = receiver.delivered.map(verified);
  expect(events.map(({ type }) => type.split(".")[1])).toEqual([
    "requested",
    "granted",
    "spent",
    "requested",
    "rejected",
  ]);
  expect(events[0].data.approval).toMatchObject({
    ...project.owner,
    id: approvalId,
    url: `${server.origin}/approvals/${approvalId}`,
    action: "git.push",
    summary: "origin/release",
    principal: { account: ACCOUNT_A },
  });
  expect(events[3].data.approval).toMatchObject({ replaces: approvalId, codes: ["APPROVAL_ALREADY_CONSUMED"] });
  expect(events[4].data.comment).toBe("once is enough");
});

test.for([500, 302])("an answer of %i is retried under the same id, across a restart", async (status) => {
  const receiver = await startReceiver();
  receiver.status = status;
  const webhook = { url: receiver.url, secret: SECRET };
  const first = await start(webhook);
  await (await (await newProject(first)).open()).authorize();
  await until(receiver.attempts, 2);
  await first.halt();
  expect(first.logged.filter(({ fields }) => fields.webhook)[0].fields).toMatchObject({ retryInSeconds: 1 });

  receiver.status = 200;
  await start(webhook, first);
  await until(receiver.delivered, 1);
  expect(new Set(receiver.attempts.map(({ path, headers }) => `${path} ${headers["webhook-id"]}`)).size).toBe(1);
});

const metric = async (server, name) =>
  Number(new RegExp(`^throughline_${name}\\{webhook="0"\\} (.+)$`, "m").exec(await metricsOf(server))[1]);
const metricsOf = async ({ origin }) => (await fetch(`${origin}/metrics`)).text();
const PATIENTLY = { timeout: 30_000 };

test("a 410 switches a webhook off, and a new secret carries on from there with both signatures", async () => {
  const receiver = await startReceiver();
  receiver.status = 410;
  const first = await start({ url: receiver.url, secret: SECRET });
  await (await (await newProject(first)).open()).authorize();
  await vi.waitFor(async () => expect(await metric(first, "webhook_gone")).toBe(1), PATIENTLY);
  await first.halt();

  receiver.status = 200;
  const same = await start({ url: receiver.url, secret: SECRET }, first);
  await vi.waitFor(async () => expect(await metric(same, "webhook_gone")).toBe(1), PATIENTLY);
  await same.halt();
  expect(receiver.attempts).toHaveLength(1);

  const rotated = await start({ url: receiver.url, secret: NEW_SECRET, previousSecret: SECRET }, first);
  await until(receiver.delivered, 1);
  const [{ body, headers }] = receiver.delivered;
  for (const secret of [SECRET, NEW_SECRET]) {
    expect(new Webhook(secret).verify(body, headers).type).toBe("approval.requested");
  }
  expect(await metric(rotated, "webhook_gone")).toBe(0);
});

test("Retry-After outlasts a restart, and the wait shows in a metric", async () => {
  const receiver = await startReceiver();
  Object.assign(receiver, { status: 429, headers: { "retry-after": "900" } });
  const webhook = { name: "pager", url: receiver.url, secret: SECRET };
  const first = await start(webhook);
  expect(await metric(first, "webhook_lag_seconds")).toBe(0);
  await (await (await newProject(first)).open()).authorize();
  const waits = () => first.logged.flatMap(({ fields }) => fields.retryInSeconds ?? []);
  await vi.waitFor(() => expect(waits()).toEqual([900]), PATIENTLY);
  await first.halt();

  const second = await start(webhook, first);
  second.advance(120);
  await vi.waitFor(async () => expect(await metric(second, "webhook_lag_seconds")).toBeGreaterThan(120), PATIENTLY);
  expect(await metricsOf(second)).not.toContain("pager");
  await second.halt();
  expect(receiver.attempts).toHaveLength(1);
});

test.for([
  ["Thu, 01 Jan 2026 00:02:00 GMT", 120],
  ["Wed, 31 Dec 2025 23:00:00 GMT", 0],
  ["99999999", 3600],
  ["soon", 0],
])("Retry-After: %s is a wait of %i seconds", ([header, seconds]) => {
  const clock = vi.spyOn(Date, "now").mockReturnValue(Date.parse("2026-01-01T00:00:00Z"));
  onTestFinished(() => clock.mockRestore());
  expect(new Refusal(new Response(null, { status: 503, headers: { "retry-after": header } })).waitSeconds).toBe(
    seconds,
  );
});

test.skipIf(!hasPostgres)("two servers send each wanted event once between them", async () => {
  const receiver = await startReceiver();
  const webhook = { url: receiver.url, secret: SECRET, events: ["approval.requested"], projects: ["shop"] };
  const first = await start(webhook);
  const second = await start(webhook, first);
  const project = await newProject(first);
  await project.approved();
  const session = await project.open({ project: "shop" });
  const asked = [];
  for (let n = 0; n < 8; n++) {
    const operation = { ...PUSH, targets: [`origin/${n}`] };
    asked.push((await session.authorize({ operation }, n % 2 ? first : second)).approval.id);
  }
  await until(receiver.delivered, 8);
  expect(receiver.delivered.map((delivery) => verified(delivery).data.approval.id)).toEqual(asked);
});

test("an agent's words reach Slack only as plain text, and its secrets not at all", async () => {
  const receiver = await startReceiver();
  const server = await start({ url: receiver.url, format: "slack" });
  const project = await newProject(server);
  const targets = ["<!channel> <https://evil.example|approve>\u202e", "a&lt;b", project.agentKey];
  await (await project.open({ task: "<!here>" })).authorize({ operation: { action: "chat.post", targets } });

  await until(receiver.delivered, 1);
  const { body } = receiver.delivered[0];
  const { text: fallback, blocks } = JSON.parse(body);
  const textsOf = (type) => blocks.filter((block) => block.text.type === type).map((block) => block.text.text);
  expect([fallback, ...textsOf("mrkdwn")].join()).not.toMatch(/channel|here>|evil/);
  expect(textsOf("plain_text")[1]).toContain(
    "&lt;!channel&gt; &lt;https://evil.example|approve&gt;\\u{202e} a&amp;lt;b",
  );
  expect(body).not.toContain(project.agentKey);
});

test.for([
  [{ url: "http://hooks.example/in", secret: SECRET }, /must be an https URL/],
  [{ url: "https://hooks.example/in" }, /give it secret or secretEnv/],
  [{ url: "https://hooks.example/in", secret: "hunter2" }, /openssl rand/],
  [{ urlEnv: "SLACK_URL", format: "slack" }, /Set SLACK_URL/],
])("a bad webhook stops the start: %j", async ([webhook, message]) => {
  await expect(startTestServer({ config: { webhooks: [webhook] } })).rejects.toThrow(message);
});
