import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { sql } from "kysely";
import { describe, expect, onTestFinished, test } from "vitest";
import { generateSigningKey } from "../../src/ledger/note.ts";
import { conflict } from "../../src/model/errors.ts";
import { hasPostgres, startThrowawayCluster } from "../support/database.ts";
import { codes, newProject, READ } from "../support/project.ts";
import { startTestServer } from "../support/server.ts";

async function start(options?) {
  const server = await startTestServer(options);
  onTestFinished(server.stop);
  return server;
}

const refusal = (account) => ({ type: "account.refused", provider: "p", account, project: null });

test("calls that arrive together share a commit", async () => {
  const { ledger } = (await start()).gate;
  const batches = [];
  ledger.on("commit", (entries) => batches.push(entries.length));
  const from = ledger.head.size;
  const entries = await Promise.all(
    Array.from({ length: 20 }, (_, n) => ledger.commit(async ({ append }) => append(refusal(`a${n}`), "test"))),
  );
  expect(batches).toEqual([20]);
  expect(entries.map(({ index }) => index - from)).toEqual([...entries.keys()]);
});

test("a caller with a long queue does not hold up another", async () => {
  const { ledger } = (await start()).gate;
  const from = ledger.head.size;
  const call = (caller) => ledger.commit(async ({ append }) => append(refusal("a"), caller).index - from, caller);
  const noisy = Array.from({ length: 1_001 }, () => call("noisy").catch((error) => error.code));
  expect(await call("quiet")).toBe(1);
  expect((await Promise.all(noisy)).slice(-2)).toEqual([1_000, "RATE_LIMITED"]);
});

test("a bad call fails alone, and leaves nothing behind", async () => {
  const { ledger, db } = (await start()).gate;
  const from = ledger.head.size;
  const job = (name, after?) =>
    ledger.commit(async (transaction) => {
      transaction.append(refusal(name), "test");
      await after?.(transaction);
    });
  const outcomes = await Promise.allSettled([
    job("first"),
    job("refused", () => Promise.reject(conflict("No."))),
    job("aborts", (transaction) => sql`select 1 / 0`.execute(transaction.db)),
    job("unwritable", ({ append }) => append({ type: "key.revoked", key: "missing" }, "test")),
    job("last"),
  ]);
  expect(outcomes.map(({ status }) => status)).toEqual(["fulfilled", "rejected", "rejected", "rejected", "fulfilled"]);
  const rows = await db.selectFrom("entries").select("body").where("index", ">=", from).orderBy("index").execute();
  expect(rows.map(({ body }) => JSON.parse(body).account)).toEqual(["first", "last"]);
});

test.for([
  ["a head that its key did not sign", "update ledger_head set size = size + 1", /not signed/],
  [
    "a head with another frontier",
    "update ledger_head set checkpoint = checkpoint || ' ', frontier = sha256(frontier)",
    /not signed/,
  ],
  ["an emptied head", "update ledger_head set size = 0, frontier = '', checkpoint = null", /gone back/],
])("a server does not extend %s", async ([, statement, message]) => {
  const server = await start();
  const session = await (await newProject(server)).open();
  await session.authorize({ operation: READ });
  await sql.raw(statement).execute(server.gate.db);
  await expect(session.authorize({ operation: READ })).rejects.toMatchObject({
    code: "UNAVAILABLE",
    message: expect.stringMatching(message),
  });
  expect((await fetch(`${server.origin}/readyz`)).status).toBe(503);
});

describe.skipIf(!hasPostgres)("with several connections", () => {
  test("a server with no key, or another, does not start on the ledger", async () => {
    const { databaseUrl } = await start();
    await expect(startTestServer({ databaseUrl })).rejects.toThrow(/signing.key is missing/);
    const dataDir = join(mkdtempSync(join(tmpdir(), "throughline-test-")), "data");
    onTestFinished(() => rmSync(join(dataDir, ".."), { recursive: true }));
    mkdirSync(dataDir);
    writeFileSync(join(dataDir, "signing.key"), generateSigningKey("throughline/other"));
    await expect(startTestServer({ beside: { dataDir, databaseUrl } })).rejects.toThrow(/not signed by/);
  });

  test("what one server has cached does not outlive a change made on another", async () => {
    const first = await start();
    const second = await start({ beside: first });
    const project = await newProject(first);
    const warm = async () => {
      const session = await project.open();
      for (const _ of [1, 2, 3]) expect((await session.authorize({ operation: READ }, second)).outcome).toBe("ALLOW");
      return session;
    };

    const closing = await warm();
    await closing.close();
    expect(codes(await closing.authorize({ operation: READ }, second))).toEqual(["SESSION_CLOSED"]);

    const session = await warm();
    const { keyId } = await first.gql(project.agentKey, "{ viewer { keyId } }");
    await first.gql(first.adminKey, "mutation ($id: ID!) { revokeApiKey(id: $id) { id } }", { id: keyId });
    await expect(session.authorize({ operation: READ }, second)).rejects.toMatchObject({ code: "UNAUTHENTICATED" });
  });

  test("with the database down the answer is UNAVAILABLE, and the server recovers by itself", async () => {
    const cluster = await startThrowawayCluster({ fsync: "off" });
    onTestFinished(cluster.destroy);
    const server = await start({ databaseUrl: cluster.url });
    const session = await (await newProject(server)).open();
    const read = () => session.authorize({ operation: READ });
    const probes = () =>
      Promise.all(["/healthz", "/readyz"].map(async (path) => (await fetch(server.origin + path)).status));
    await read();

    await cluster.crash();
    await expect(read()).rejects.toMatchObject({ code: "UNAVAILABLE", retryAfterSeconds: 1 });
    expect(await probes()).toEqual([200, 503]);
    await cluster.restart();
    expect((await read()).outcome).toBe("ALLOW");
    expect(await probes()).toEqual([200, 200]);
  });
});
