import { readdirSync } from "node:fs";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { connect } from "../../src/store/connect.ts";
import { isStoreUnavailable } from "../../src/store/errors.ts";
import { loadMigrations, migrate } from "../../src/store/migrate.ts";
import { createTestDatabase, hasPostgres, startThrowawayCluster } from "../support/database.ts";
import { migration, openTestStore, PATIENTLY, rowsOf, scratchDirectory } from "../support/stores.ts";

function connectTo(connectionString: string | undefined, queryTimeoutMs?: number) {
  const db = connect<unknown>({ connectionString }, queryTimeoutMs);
  onTestFinished(() => db.destroy());
  return db;
}

describe.skipIf(!hasPostgres)("migrations", () => {
  it("are applied once when servers start together on one directory", async () => {
    const options = { databaseUrl: await createTestDatabase(), dataDir: scratchDirectory() };
    const stores = await Promise.all([1, 2, 3, 4].map(() => openTestStore(options)));
    const names = [...(await loadMigrations()).keys()].map((name) => ({ name }));
    for (const { db } of stores) {
      expect(await rowsOf(db, "select name from throughline_migrations order by name")).toEqual(names);
    }
    expect(readdirSync(options.dataDir)).toEqual([]);
  });

  it("make a second server wait for the first", async () => {
    const url = await createTestDatabase();
    const observer = connectTo(url);
    let second: Promise<string[]> | undefined;
    const waiters = `select from pg_stat_activity where datname = current_database() and wait_event = 'advisory'`;
    const first = migrate(
      connectTo(url),
      new Map([
        [
          "0001-a",
          {
            up: async () => {
              second = migrate(connectTo(url), new Map([["0001-a", migration("select 1 / 0")]]));
              await vi.waitFor(async () => expect(await rowsOf(observer, waiters)).toHaveLength(1), PATIENTLY);
            },
          },
        ],
      ]),
    );
    expect([await first, await second]).toEqual([["0001-a"], []]);
  });

  it("leave the database unchanged when one fails", async () => {
    const db = connectTo(await createTestDatabase());
    const migrations = new Map([
      ["0001-a", migration("create table a ()")],
      ["0002-b", migration("select 1 / 0")],
    ]);
    await expect(migrate(db, migrations)).rejects.toThrow("Migration 0002-b failed, and the database is unchanged");
    expect(await rowsOf(db, "select to_regclass('a') as found")).toEqual([{ found: null }]);
  });

  it("from a newer version stop an older one", async () => {
    const databaseUrl = await createTestDatabase();
    const { db } = await openTestStore({ databaseUrl });
    await rowsOf(db, "insert into throughline_migrations (name) values ('9999-future')");
    await expect(openTestStore({ databaseUrl })).rejects.toThrow("newer Throughline (migration 9999-future)");
  });
});

describe.skipIf(!hasPostgres)("a database server", () => {
  it("is unavailable while it is frozen or dead, and back by itself", async () => {
    const cluster = await startThrowawayCluster();
    onTestFinished(cluster.destroy);
    const db = connectTo(cluster.url, 2_000);
    const read = () => rowsOf(db, "select n from kept");
    await vi.waitFor(() => rowsOf(db, "create table if not exists kept as select 7 as n"), PATIENTLY);

    cluster.freeze();
    await expect(read()).rejects.toSatisfy(isStoreUnavailable);
    await cluster.crash();
    await expect(read()).rejects.toSatisfy(isStoreUnavailable);
    await cluster.restart();
    expect(await vi.waitFor(read, PATIENTLY)).toEqual([{ n: 7 }]);
  });

  it("is refused if it cannot hold every character", async () => {
    const url = new URL((await createTestDatabase()) as string);
    await rowsOf(connectTo(url.href), `create database ${url.pathname.slice(1)}_l template template0 encoding LATIN1`);
    url.pathname += "_l";
    await expect(openTestStore({ databaseUrl: url.href })).rejects.toThrow("is encoded as LATIN1, not UTF8");
  });
});

it.each([
  ["mysql://user:hunter2@127.0.0.1/db", "not a valid PostgreSQL URL"],
  ["postgres://user:hunter2/x@127.0.0.1/db", "percent-encoded"],
  ["postgres://user:hunter2#x@127.0.0.1/db", "percent-encoded"],
  ["postgres://user:hunter2@localhost/db?host=EMPTY", "Cannot use the database at"],
])("refuses %s without showing its password", async (url, cause) => {
  const error = await openTestStore({ databaseUrl: url.replace("EMPTY", scratchDirectory()) }).catch(
    (thrown) => thrown,
  );
  expect(error.message).toContain(cause);
  expect(error.message).not.toContain("hunter2");
});
