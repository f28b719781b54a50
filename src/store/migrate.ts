import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { type Kysely, sql } from "kysely";
import { messageOf, SetupError } from "../model/errors.ts";
import { packagePath } from "../model/package-root.ts";

export type Migrations = Map<string, { up(db: Kysely<unknown>): Promise<void> }>;

/** Any number would do, so long as every version of the server uses the same one. */
const MIGRATION_LOCK = 7_468_726_875;

/** The compiled migrations by name, in order. */
export async function loadMigrations(directory: string = packagePath("dist/migrations")): Promise<Migrations> {
  const migrations: Migrations = new Map();
  const files = existsSync(directory) ? readdirSync(directory) : [];
  for (const file of files.filter((name) => /^\d{4}-.+\.js$/.test(name)).sort()) {
    migrations.set(file.slice(0, -".js".length), await import(pathToFileURL(join(directory, file)).href));
  }
  return migrations;
}

/**
 * Applies whichever migrations the database lacks, all or none, and returns their names. Kysely's own migrator is not
 * used because its lock belongs to the session, which a transaction-mode pooler hands to other clients.
 */
export function migrate(db: Kysely<unknown>, migrations: Migrations): Promise<string[]> {
  return db.transaction().execute((transaction) => migrateWithin(transaction, migrations));
}

export async function migrateWithin(transaction: Kysely<unknown>, migrations: Migrations): Promise<string[]> {
  await sql`select pg_advisory_xact_lock(${MIGRATION_LOCK})`.execute(transaction);
  const applied = await appliedMigrations(transaction);

  const unknown = applied.find((name) => !migrations.has(name));
  if (unknown !== undefined) {
    throw new SetupError(`The database was upgraded by a newer Throughline (migration ${unknown}). Run that version.`);
  }
  // Even IF NOT EXISTS needs the right to create, which the role of a server with nothing to apply may lack.
  if (applied.length === 0) {
    await sql`
      create table if not exists throughline_migrations (
        name text primary key,
        applied_at timestamptz not null default now()
      )
    `.execute(transaction);
  }

  const pending = [...migrations].filter(([name]) => !applied.includes(name));
  for (const [name, migration] of pending) {
    await migration.up(transaction).catch((cause: unknown) => {
      throw new SetupError(`Migration ${name} failed, and the database is unchanged: ${messageOf(cause)}`, { cause });
    });
    await sql`insert into throughline_migrations (name) values (${name})`.execute(transaction);
  }
  return pending.map(([name]) => name);
}

export async function appliedMigrations(db: Kysely<unknown>): Promise<string[]> {
  const table = await sql`select where to_regclass('throughline_migrations') is not null`.execute(db);
  if (table.rows.length === 0) return [];
  const { rows } = await sql<{ name: string }>`select name from throughline_migrations order by name`.execute(db);
  return rows.map((row) => row.name);
}
