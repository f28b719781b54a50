import type { Writable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import { type Kysely, sql } from "kysely";
import { SetupError } from "../../model/errors.ts";
import { appliedMigrations } from "../migrate.ts";
import { readTables } from "./catalog.ts";
import { type BackupSummary, END_MARK, type Header } from "./format.ts";

/** Few, because one row may hold megabytes. */
const ROWS_PER_FETCH = 100;

/** Writes every table as it stood at one instant, while servers carry on. The schema is left at its version. */
export function writeBackup(db: Kysely<unknown>, output: Writable): Promise<BackupSummary> {
  const snapshot = db.transaction().setIsolationLevel("repeatable read").setAccessMode("read only");
  return snapshot.execute(async (transaction) => {
    const summary = { takenAt: new Date().toISOString(), rows: 0 };
    const migrations = await appliedMigrations(transaction);
    if (migrations.length === 0) throw new SetupError("The database holds no Throughline data to back up.");
    const header: Header = { format: "throughline-backup", version: 1, takenAt: summary.takenAt, migrations };

    async function* text(): AsyncGenerator<string> {
      yield `${JSON.stringify(header)}\n`;
      for (const [table, columns] of await readTables(transaction)) {
        const names = columns.map(({ name }) => name);
        yield `${JSON.stringify({ table, columns: names })}\n`;
        for await (const lines of rowsOf(transaction, table, names)) {
          summary.rows += lines.length;
          // JSON allows these two in a string, but some versions of readline end a line at them.
          yield `${lines.join("\n").replaceAll("\u2028", "\\u2028").replaceAll("\u2029", "\\u2029")}\n`;
        }
      }
      yield `${END_MARK}\n`;
    }

    await pipeline(text, createGzip(), output);
    return summary;
  });
}

async function* rowsOf(transaction: Kysely<unknown>, table: string, columns: string[]): AsyncGenerator<string[]> {
  const values = sql.join(columns.map((name) => sql`${sql.id(name)}::text`));
  await sql`
    declare backup no scroll cursor for select array_to_json(array[${values}])::text as line from only ${sql.id(table)}
  `.execute(transaction);
  for (;;) {
    const { rows } = await sql<{ line: string }>`fetch ${sql.lit(ROWS_PER_FETCH)} from backup`.execute(transaction);
    if (rows.length === 0) break;
    yield rows.map(({ line }) => line);
  }
  await sql`close backup`.execute(transaction);
}
