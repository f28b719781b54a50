import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { subscribe } from "../../src/client/transport.ts";
import { hasPostgres } from "../support/database.ts";
import { newProject } from "../support/project.ts";
import { startTestServer } from "../support/server.ts";

// Changes are made on one server and heard on the other. PGlite has room for only one.
let server: Awaited<ReturnType<typeof startTestServer>>;
let other: typeof server;
beforeAll(async () => {
  server = await startTestServer();
  other = hasPostgres ? await startTestServer({ beside: server }) : server;
});
afterAll(async () => {
  await other?.stop();
  await server?.stop();
});

const ONE = "subscription ($id: ID!) { approvalChanged(id: $id) { status usesSpent votes { kind } } }";

function watch(key, id) {
  const stop = new AbortController();
  onTestFinished(() => stop.abort());
  const stream = subscribe({ url: other.url, key }, ONE, { id }, { signal: stop.signal });
  return async () => (await stream.next()).value.approvalChanged;
}

/** Resolves once the server has answered, and so is listening. */
async function watchAll(key, argument = "") {
  const response = await fetch(other.url, {
    method: "POST",
    headers: { authorization: `Bearer ${key}`, "content-type": "application/json", accept: "text/event-stream" },
    body: JSON.stringify({ query: `subscription { approvalsChanged${argument} { id } }` }),
  });
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  onTestFinished(() => reader.cancel());
  return async (last) => {
    let text = "";
    while (!text.includes(last)) text += (await reader.read()).value ?? expect.unreachable(`It ended after: ${text}`);
    return text.match(/apr_\w+/g) ?? [];
  };
}

async function request(project, input?) {
  return (await (await project.open(input)).authorize()).approval.id;
}

test("an agent hears the present state, then each vote and use, then the expiry", async () => {
  const project = await newProject(server);
  const session = await project.open();
  const { id } = (await session.authorize()).approval;
  const next = watch(project.agentKey, id);
  expect(await next()).toEqual({ status: "PENDING", usesSpent: 0, votes: [] });
  await project.approve(id, { uses: 2, validForSeconds: 600 });
  expect(await next()).toEqual({ status: "APPROVED", usesSpent: 0, votes: [{ kind: "APPROVE" }] });
  await session.authorize();
  expect(await next()).toMatchObject({ status: "APPROVED", usesSpent: 1 });
  other.advance(600);
  expect(await next()).toMatchObject({ status: "EXPIRED" });
});

test("nobody watches what they could not read", async () => {
  const [project, stranger] = [await newProject(server), await newProject(server)];
  const id = await request(project);
  const admin = await server.createKey({ subject: "keys-only", permissions: ["ADMIN"] });
  await expect(watch(stranger.agentKey, id)()).rejects.toMatchObject({ code: "NOT_FOUND" });
  await expect(watch(stranger.approverKey, id)()).rejects.toMatchObject({ code: "NOT_FOUND" });
  await expect(watch(admin, id)()).rejects.toMatchObject({ code: "FORBIDDEN" });
  await expect(watch("tl_made-up", id)()).rejects.toMatchObject({ code: "UNAUTHENTICATED" });
});

test("the feed of all approvals holds only the caller's own", async () => {
  const [ours, theirs] = [await newProject(server), await newProject(server)];
  const feeds = [
    await watchAll(ours.approverKey),
    await watchAll(ours.agentKey),
    await watchAll(server.adminKey, `(project: "${ours.owner.project}")`),
  ];
  await request(theirs);
  const id = await request(ours);
  for (const until of feeds) expect(await until(id)).toEqual([id]);
});

test("a stream that joins others hears nothing from before it began", async () => {
  const project = await newProject(server);
  await watchAll(server.adminKey);
  // The feed polls, so each round is a new chance that it has yet to see the earlier request.
  for (let round = 0; round < 4; round++) {
    await request(project, { task: `earlier-${round}` });
    const until = await watchAll(server.adminKey);
    const id = await request(project, { task: `later-${round}` });
    expect(await until(id)).toEqual([id]);
  }
});

test("a stream ends when its key is revoked on any server", async () => {
  const project = await newProject(server);
  const id = await request(project);
  const next = watch(project.approverKey, id);
  await next();
  const { keyId } = await server.gql(project.approverKey, "{ viewer { keyId } }");
  await server.gql(server.adminKey, `mutation { revokeApiKey(id: "${keyId}") { id } }`);
  await project.approve(id, {}, server.adminKey);
  await expect(next()).rejects.toMatchObject({ code: "UNAUTHENTICATED" });
  expect(other.logged.filter(({ level }) => level === "error")).toEqual([]);
});
