import { PassThrough, Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { gunzipSync, gzipSync } from "node:zlib";
import { type Kysely, sql } from "kysely";
import { describe, expect, it } from "vitest";
import { openBackup, restoreBackup } from "../../src/store/backup/restore.ts";
import { writeBackup } from "../../src/store/backup/write.ts";
import { type Migrations, migrate } from "../../src/store/migrate.ts";
import { maintainStore } from "../../src/store/open.ts";
import { createTestDatabase, hasPostgres } from "../support/database.ts";
import { migration, rowsOf, scratchDirectory } from "../support/stores.ts";

/** Whatever a schema can do to make loading hard: a cycle of keys, seeded rows, triggers and computed columns. */
const FIRST: Migrations = new Map([
  [
    "0001-a",
    migration(`
      create table head (size bigint, newest bigint unique); insert into head values (0, null);
      create table "odd name" (
        id bigint generated always as identity primary key, head bigint references head (newest),
        body text, size int generated always as (length(body)) stored,
        bytes bytea, document json, at timestamptz, tags text[], big bigint
      );
      alter table head add foreign key (newest) references "odd name";
      create function count_row() returns trigger language plpgsql as
        $$ begin update head set size = size + 1; return null; end $$;
      create trigger counts after insert on "odd name" for each row execute function count_row()`),
  ],
]);
const SECOND: Migrations = new Map([...FIRST, ["0002-b", migration("create table later as select size from head")]]);
const EVERYTHING = `select head::text, array(select o::text from "odd name" o order by id) as rows from head`;
const log = { info() {}, warn() {} };

type Work<T> = (db: Kysely<unknown>) => Promise<T>;
const onPglite = <T>(work: Work<T>) =>
  maintainStore({ dataDir: scratchDirectory(), engine: "pglite", log }, "write", work);
const onServer = async <T>(work: Work<T>) =>
  maintainStore({ databaseUrl: await createTestDatabase(), dataDir: scratchDirectory(), log }, "write", work);

async function fill(db: Kysely<unknown>, migrations = FIRST) {
  await migrate(db, migrations);
  await sql`
    insert into "odd name" (body, bytes, document, at, tags, big)
    select ${'é😀\n\r\u2028\\"{"end":true}'} || repeat('x', n * 30), ${Buffer.from([0, 92, 255])},
      ${'{"b": "\\u0000",  "a": 1.0}'}, '2031-02-03 04:05:06.789012+02', array['NULL', null, ''], 9007199254740993
    from generate_series(1, 350) n
  `.execute(db);
  await rowsOf(
    db,
    `insert into "odd name" default values; update head set newest = 351; update "odd name" set head = 351`,
  );
}

async function backUp(db: Kysely<unknown>) {
  const output = new PassThrough();
  return (await Promise.all([buffer(output), writeBackup(db, output)]))[0];
}

const restore = async (db: Kysely<unknown>, file: Buffer, migrations = FIRST) =>
  restoreBackup(db, await openBackup(Readable.from([file])), migrations);

const sample = (migrations = FIRST) =>
  onServer(async (db) => {
    await fill(db, migrations);
    return { file: await backUp(db), contents: await rowsOf(db, EVERYTHING) };
  });

describe.skipIf(!hasPostgres)("a backup", { timeout: 180_000 }, () => {
  it("carries every value from PostgreSQL to PGlite and back, and is migrated on arrival", async () => {
    const { file, contents } = await sample();
    const again = await onPglite(async (db) => {
      expect(await restore(db, file)).toMatchObject({ rows: 352 });
      expect(await rowsOf(db, EVERYTHING)).toEqual(contents);
      return backUp(db);
    });
    await onServer(async (db) => {
      await restore(db, again, SECOND);
      expect(await rowsOf(db, EVERYTHING)).toEqual(contents);
      expect(await rowsOf(db, "select size from later")).toEqual([{ size: 351 }]);
      expect(await rowsOf(db, `insert into "odd name" default values returning id`)).toEqual([{ id: 352 }]);
      expect(await rowsOf(db, "select size from head")).toEqual([{ size: 352 }]);
      await expect(rowsOf(db, "update head set newest = null")).rejects.toThrow("foreign key");
    });
  });

  it("restores nothing from a damaged file, or over existing data", async () => {
    const { file } = await sample();
    const text = gunzipSync(file).toString();
    const wrongChecksum = Buffer.concat([file.subarray(0, -8), Buffer.alloc(4), file.subarray(-4)]);
    const cases: [Buffer, string][] = [
      [Buffer.alloc(0), "is damaged"],
      [Buffer.from("PGDMP"), "is not from `throughline store backup`"],
      [gzipSync("-- PostgreSQL database dump\n"), "not a file from `throughline store backup`"],
      [file.subarray(0, file.length / 2), "is damaged"],
      [wrongChecksum, "is damaged"],
      [gzipSync(text.replace(/\{"end":true\}\n$/, "")), "cut short"],
      [gzipSync(text.replace('"table":"head"', '"table":"pg_authid"')), "not Throughline's"],
      [(await sample(SECOND)).file, "newer Throughline (migration 0002-b)"],
    ];
    await onServer(async (db) => {
      for (const [bad, cause] of cases) await expect(restore(db, bad)).rejects.toThrow(cause);
      await restore(db, file);
      await expect(restore(db, file)).rejects.toThrow("already has tables");
    });
  });

  it("is refused where there is nothing to back up", async () => {
    await expect(onServer((db) => writeBackup(db, new PassThrough()))).rejects.toThrow("holds no Throughline data");
    const nowhere = maintainStore({ dataDir: scratchDirectory(), log }, "read", backUp);
    await expect(nowhere).rejects.toThrow("There is no database in");
  });
});
