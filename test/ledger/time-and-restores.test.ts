import { randomBytes } from "node:crypto";
import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { sql } from "kysely";
import { Client } from "pg";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { Clock } from "../../src/ledger/clock.ts";
import { parseEntry } from "../../src/ledger/read.ts";
import { createTestDatabase, hasPostgres } from "../support/database.ts";
import { codes, newProject, READ } from "../support/project.ts";
import { runToEnd } from "../support/serve.ts";
import { startTestServer } from "../support/server.ts";
import { scratchDirectory } from "../support/stores.ts";

const DAY = 86_400;
const SLOW = { timeout: 60_000 };

async function start(options?) {
  const server = await startTestServer(options);
  onTestFinished(server.stop);
  return server;
}

/** The same database and keys, on a machine with its own clock and directory. */
function apartFrom({ dataDir, databaseUrl }) {
  const own = scratchDirectory();
  for (const name of ["signing.key", "admin.key"]) cpSync(join(dataDir, name), join(own, name));
  return { dataDir: own, databaseUrl };
}

/** Copies every table, and returns how to put the copy back. */
async function copyOf(server) {
  const { rows } = await sql`select tablename from pg_tables where schemaname = 'public'`.execute(server.gate.db);
  const each = (statement) => rows.map(({ tablename }) => statement(`"${tablename}"`)).join(";");
  await sql
    .raw(`create schema older; ${each((table) => `create table older.${table} as table ${table}`)}`)
    .execute(server.gate.db);
  const back = each(
    (table) => `delete from ${table}; insert into ${table} overriding system value table older.${table}`,
  );
  return async () => {
    const client = new Client(server.databaseUrl);
    await client.connect();
    await client.query(`set session_replication_role = replica; ${back}`).finally(() => client.end());
  };
}

const stepBeside = ({ dataDir, databaseUrl }, ...flags) =>
  runToEnd(["store", "revoke-approvals", ...flags], { THROUGHLINE_DATA_DIR: dataDir, DATABASE_URL: databaseUrl });

test("a clock that is set back counts on, and meets the machine's again", () => {
  let [machine, tick] = [1e12, 0];
  const ticks = vi.spyOn(performance, "now").mockImplementation(() => tick);
  onTestFinished(() => ticks.mockRestore());
  const warn = vi.fn();
  const clock = new Clock(() => machine, { warn });
  const after = (milliseconds) => {
    machine += milliseconds;
    tick += milliseconds;
    return clock.now() - 1e12;
  };
  expect(after(0)).toBe(0);
  machine -= 5_000;
  expect([after(0), after(60_000), clock.lead]).toEqual([0, 59_940, 4_940]);
  after(5_000_000);
  expect([clock.lead, warn.mock.calls.length]).toEqual([0, 1]);
});

describe.skipIf(!hasPostgres)("with several servers", () => {
  test("an expired approval stays expired on a clock that is set back, that lags, or that a restart finds behind", async () => {
    const first = await start();
    const lagging = await start({ beside: first });
    const { session, approvalId } = await (await newProject(first)).approved();
    await session.authorize({ operation: READ }, lagging);
    first.advance(DAY);
    await session.authorize({ operation: READ });
    const reached = first.gate.ledger.head.at;

    first.advance(-DAY);
    await session.authorize({ operation: READ }, lagging);
    for (const server of [first, lagging, await start({ beside: apartFrom(first) })]) {
      expect(codes(await session.authorize({ approvalId }, server))).toContain("APPROVAL_EXPIRED");
      expect(server.logged).toContainEqual(
        expect.objectContaining({ message: expect.stringMatching(/clock is behind/) }),
      );
    }
    const last = await first.gate.db.selectFrom("entries").select("body").orderBy("index", "desc").limit(4).execute();
    for (const row of last) expect(parseEntry(row).at >= reached).toBe(true);
    expect(await (await fetch(`${first.origin}/metrics`)).text()).toMatch(/clock_lead_seconds 86[34]\d\d/);
  });

  test("a clock that ran ahead can be undone, and no approval outlives that", SLOW, async () => {
    const first = await start();
    const { session, approvalId } = await (await newProject(first)).approved();
    first.advance(365 * DAY);
    await session.authorize({ operation: READ });
    first.advance(-365 * DAY);
    await first.halt();
    expect(await stepBeside(first, "--reset-clock")).toMatchObject({ code: 0 });
    const second = await start({ beside: first });
    expect(Math.abs(second.gate.now() - Date.now())).toBeLessThan(DAY * 1000);
    expect(codes(await session.authorize({ approvalId }, second))).toEqual(["APPROVAL_REVOKED"]);
  });

  test("no server serves an older copy of the database until the restore step has run", SLOW, async () => {
    const first = await start();
    const { session, approvalId } = await (await newProject(first)).approved();
    const putBack = await copyOf(first);
    // This one removes the first's file as it starts.
    await (await start({ beside: first })).halt();
    const idle = await start({ beside: apartFrom(first) });
    expect((await session.authorize({ approvalId })).outcome).toBe("ALLOW");
    const { size, checkpoint } = first.gate.ledger.head;
    // All that a server which was killed at this moment would leave.
    const killed = apartFrom(first);
    cpSync(join(first.dataDir, "heads"), join(killed.dataDir, "heads"), { recursive: true });
    await vi.waitFor(() => expect(idle.gate.ledger.head.size).toBe(size), 10_000);
    await idle.halt();

    await putBack();
    const refusal = /has gone back.*throughline store revoke-approvals/;
    for (const beside of [killed, idle]) await expect(startTestServer({ beside })).rejects.toThrow(refusal);

    // A server that has kept nothing cannot tell, and may grow the ledger past its former size.
    const unaware = await start({ beside: apartFrom(first) });
    for (const _ of [1, 2, 3]) await session.authorize({ operation: READ }, unaware);
    await expect(session.authorize({ approvalId })).rejects.toThrow(/gone back .* written again/);
    await expect(startTestServer({ beside: killed })).rejects.toThrow(refusal);
    await Promise.all([first.halt(), unaware.halt()]);

    const { code, stderr } = await stepBeside(killed);
    expect(code).toBe(0);
    expect(readFileSync(/last checkpoint: (.+)/.exec(stderr)[1], "utf8")).toBe(checkpoint);
    for (const beside of [killed, idle]) {
      expect(codes(await session.authorize({ approvalId }, await start({ beside })))).toEqual(["APPROVAL_REVOKED"]);
    }
  });

  test("a step that was run earlier does not excuse a later loss, nor does a damaged file", SLOW, async () => {
    const heads = join(scratchDirectory(), "heads");
    const env = { THROUGHLINE_HEAD_DIR: heads };
    const first = await start({ env });
    await sql`update ledger_head set restored_at = latest_at`.execute(first.gate.db);
    const putBack = await copyOf(first);
    await newProject(first);
    await first.halt();
    await putBack();
    await expect(startTestServer({ beside: first, env })).rejects.toThrow(/has gone back/);
    writeFileSync(join(heads, readdirSync(heads)[0]), "");
    await expect(startTestServer({ beside: first, env })).rejects.toThrow(/is damaged/);

    const anew = await start({ beside: { dataDir: first.dataDir, databaseUrl: await createTestDatabase() }, env });
    expect(anew.logged).toContainEqual(expect.objectContaining({ fields: expect.stringMatching(/new ledger begins/) }));
    expect(readdirSync(heads)).toHaveLength(2);
  });
});

test("a server that cannot keep its head says so, and serves", async () => {
  const blocked = join(scratchDirectory(), "a file");
  writeFileSync(blocked, "");
  const server = await start({ env: { THROUGHLINE_HEAD_DIR: join(blocked, "heads") } });
  await newProject(server);
  expect(server.logged.filter(({ fields }) => /would go unnoticed/.test(fields))).toHaveLength(1);
});

test("a server is not ready while the disk is full, and is again without any call", async () => {
  const server = await start();
  const session = await (await newProject(server)).open();
  const run = (statement) => sql.raw(statement).execute(server.gate.db);
  const ready = async () => (await fetch(`${server.origin}/readyz`)).status;
  const fill = (room) =>
    run(`create or replace trigger full_disk before insert on contents for each row
      when (coalesce(length(new.body), length(new.packed)) > ${room}) execute function no_space()`);
  await run(`create function no_space() returns trigger language plpgsql as $$
    begin raise disk_full using message = 'could not extend file: No space left on device'; end $$`);

  await fill(0);
  expect(await ready()).toBe(503);
  await run("drop trigger full_disk on contents");
  expect(await ready()).toBe(200);

  // A page with room for a small row must not pass for a disk with room for a decision.
  await fill(500);
  const justification = randomBytes(500).toString("hex").replace(/..../g, "$& ");
  await expect(session.authorize({ operation: READ, justification })).rejects.toMatchObject({ code: "UNAVAILABLE" });
  expect([await ready(), await ready()]).toEqual([503, 503]);
  await run("drop trigger full_disk on contents");
  expect(await ready()).toBe(200);
  expect((await run("select from entries where index < 0")).rows).toEqual([]);
});
