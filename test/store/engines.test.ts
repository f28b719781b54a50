import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type Kysely, sql } from "kysely";
import { afterAll, beforeAll, describe, expect, it, vi } from "vitest";
import type { Backend } from "../../src/store/backend.ts";
import { connect } from "../../src/store/connect.ts";
import { startEmbedded } from "../../src/store/embedded/start.ts";
import { isStoreUnavailable } from "../../src/store/errors.ts";
import { ENGINES, PATIENTLY, rowsOf } from "../support/stores.ts";

describe.each(ENGINES)("queries on %s", (engine) => {
  const dataDir = mkdtempSync(join(tmpdir(), "tl-store-"));
  const warnings: string[] = [];
  let backend: Backend;
  let db: Kysely<unknown>;

  beforeAll(async () => {
    // Settings that are meant for some other database.
    vi.stubEnv("PGSSLMODE", "require").stubEnv("PGUSER", "stranger").stubEnv("PGOPTIONS", "-c search_path=nowhere");
    backend = await startEmbedded({ dataDir, engine, log: { info() {}, warn: (line) => warnings.push(line) } });
    db = connect(backend.connection);
    await rowsOf(db, "create table counter (n int primary key); insert into counter values (0)");
  });
  afterAll(async () => {
    await db.destroy();
    await backend.stop();
    rmSync(dataDir, { recursive: true });
    vi.unstubAllEnvs();
  });

  it("reads each column type the same way", async () => {
    const { rows } = await sql`
      select ${Number.MAX_SAFE_INTEGER}::int8 as big, ${[1, null]}::int8[] as bigs, count(*) as count, true as yes,
        ${"2031-02-03T04:05:06.789+02:00"}::timestamptz as at, ${Buffer.from([0, 255])}::bytea as bytes,
        ${'{"a":[1,"é😀"]}'}::jsonb as document, ${["a,b", '"', "NULL"]}::text[] as texts, null::text as nothing
    `.execute(db);
    expect(rows).toEqual([
      {
        big: Number.MAX_SAFE_INTEGER,
        bigs: [1, null],
        count: 1,
        yes: true,
        at: "2031-02-03T02:05:06.789Z",
        bytes: Buffer.from([0, 255]),
        document: { a: [1, "é😀"] },
        texts: ["a,b", '"', "NULL"],
        nothing: null,
      },
    ]);
  });

  it("refuses to round a bigint", async () => {
    await expect(rowsOf(db, "select 9007199254740993")).rejects.toThrow("too large to read exactly");
  });

  it("sorts text by its bytes", async () => {
    const sorted = await rowsOf(db, "select array_agg(t order by t) as all from unnest(array['b', 'B', 'a', '_']) t");
    expect(sorted).toEqual([{ all: ["B", "_", "a", "b"] }]);
  });

  it("takes megabytes of JSON into a statement of several writes", async () => {
    await rowsOf(db, "create table first (body text); create table second (size int)");
    const batch = JSON.stringify([{ body: "é".repeat(3_000_000) }, { body: "x" }]);
    const { rows } = await sql<{ body: string }>`
      with input as (select * from json_to_recordset(${batch}::json) as row(body text)),
        sizes as (insert into second select length(body) from input)
      insert into first select body from input returning body
    `.execute(db);
    expect(JSON.stringify(rows) === batch).toBe(true);
    expect(await rowsOf(db, "select size from second")).toEqual([{ size: 3_000_000 }, { size: 1 }]);
  });

  it("keeps transactions apart, and undoes those that fail", async () => {
    const attempts = Array.from({ length: 30 }, (_, index) =>
      db.transaction().execute(async (transaction) => {
        const [row] = await rowsOf(transaction, "select n from counter for update");
        await sql`update counter set n = ${Number(row?.n) + 1}`.execute(transaction);
        await sql`select 1 / ${index % 3}::int`.execute(transaction);
      }),
    );
    const failures = (await Promise.allSettled(attempts)).filter((result) => result.status === "rejected");
    expect(failures.map(({ reason }) => reason.code)).toEqual(Array(10).fill("22012"));
    expect(await rowsOf(db, "select n from counter")).toEqual([{ n: 20 }]);
  });

  it("outlasts many errors, whatever they quote", async () => {
    for (let count = 0; count < 1000; count++) {
      const error = await sql`select ${"x\nPANIC:  no"}::int`.execute(db).catch((thrown) => thrown);
      expect([error.code, isStoreUnavailable(error)]).toEqual(["22P02", false]);
    }
    expect(warnings).toEqual([]);
  });

  it("never hands an open transaction to the next caller", async () => {
    await rowsOf(db, "begin; create table abandoned ()");
    expect(await rowsOf(db, "select to_regclass('abandoned') as found")).toEqual([{ found: null }]);
  });

  it("gives up on a query that never ends, and serves the next", async () => {
    await rowsOf(db, "create table kept as select 7 as n");
    const impatient = connect(backend.connection, 1_000);
    const endless = impatient.transaction().execute((inner) => rowsOf(inner, "do $$ begin loop end loop; end $$"));
    await expect(endless).rejects.toSatisfy(isStoreUnavailable);
    await impatient.destroy();
    expect(await vi.waitFor(() => rowsOf(db, "select n from kept"), PATIENTLY)).toEqual([{ n: 7 }]);
  });
});
