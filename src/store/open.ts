import { type Kysely, sql } from "kysely";
import { messageOf, SetupError } from "../model/errors.ts";
import type { Backend, EmbeddedEngine, StoreLog } from "./backend.ts";
import { connect } from "./connect.ts";
import { startEmbedded, visitEmbedded } from "./embedded/start.ts";
import { externalBackend } from "./external.ts";
import { loadMigrations, migrate } from "./migrate.ts";
import type { Tables } from "./tables.ts";

export type StoreOptions = {
  databaseUrl?: string | undefined;
  dataDir: string;
  /** Chooses the engine of a new data directory. One that exists keeps its own. */
  engine?: EmbeddedEngine | undefined;
  log: StoreLog;
};

export type Store = {
  db: Kysely<Tables>;
  engine: Backend["engine"];
  /** The engine, its version and its place, for people. Never holds a password. */
  description: string;
  close(): Promise<void>;
};

type DatabaseSettings = { version: string; encoding: string; dateStyle: string; standby: boolean; durable: boolean };

/** Long enough to index a large ledger, or to wait for another server that is doing so. */
const MAINTENANCE_TIMEOUT_MS = 60 * 60_000;

/** Connects to DATABASE_URL or starts the embedded database, and brings its schema up to date. */
export async function openStore(options: StoreOptions): Promise<Store> {
  const backend = await startBackend(options, startEmbedded);
  try {
    const settings = await using(connect(backend.connection), readSettings);
    checkSettings(settings, backend, options.log);
    const migrations = await loadMigrations();
    await using(connect(backend.connection, MAINTENANCE_TIMEOUT_MS), (db) => migrate(db, migrations));

    const db = connect<Tables>(backend.connection);
    let closing: Promise<void> | undefined;
    return {
      db,
      engine: backend.engine,
      description: describe(backend, settings.version),
      close: () => (closing ??= db.destroy().finally(backend.stop)),
    };
  } catch (error) {
    await backend.stop();
    throw asSetupError(error, `Cannot use the database at ${backend.location}`);
  }
}

/** Lends the database, unmigrated, to one long job. To read takes one that exists, and may share it with a server. */
export async function maintainStore<T>(
  options: StoreOptions,
  access: "read" | "write",
  work: (db: Kysely<unknown>) => Promise<T>,
): Promise<T> {
  const backend = await startBackend(options, access === "read" ? visitEmbedded : startEmbedded);
  try {
    if (access === "write") checkSettings(await using(connect(backend.connection), readSettings), backend, options.log);
    options.log.info(`Using the database at ${backend.location}.`);
    return await using(connect(backend.connection, MAINTENANCE_TIMEOUT_MS), work);
  } catch (error) {
    throw asSetupError(error, `Cannot finish with the database at ${backend.location}`);
  } finally {
    await backend.stop();
  }
}

async function startBackend(options: StoreOptions, embedded: typeof startEmbedded): Promise<Backend> {
  if (options.databaseUrl) return externalBackend(options.databaseUrl, options.dataDir, options.log);
  return embedded(options).catch((error: unknown) => {
    throw asSetupError(error, `Cannot start the database in ${options.dataDir}`);
  });
}

function using<T>(db: Kysely<unknown>, work: (db: Kysely<unknown>) => Promise<T>): Promise<T> {
  return work(db).finally(() => db.destroy());
}

async function readSettings(db: Kysely<unknown>): Promise<DatabaseSettings> {
  const { rows } = await sql<DatabaseSettings>`
    select split_part(current_setting('server_version'), ' ', 1) as version,
      current_setting('server_encoding') as encoding,
      current_setting('DateStyle') as "dateStyle",
      pg_is_in_recovery() as standby,
      current_setting('fsync') = 'on' and current_setting('synchronous_commit') <> 'off' as durable
  `.execute(db);
  return rows[0] as DatabaseSettings;
}

function checkSettings(settings: DatabaseSettings, { engine, location }: Backend, log: StoreLog): void {
  const subject = `The database at ${location}`;
  if (settings.encoding !== "UTF8") {
    throw new SetupError(
      `${subject} is encoded as ${settings.encoding}, not UTF8. Make one with: createdb -E UTF8 -T template0 NAME`,
    );
  }
  if (!settings.dateStyle.startsWith("ISO")) {
    throw new SetupError(
      `${subject} has DateStyle "${settings.dateStyle}". Run: ALTER DATABASE NAME SET DateStyle = ISO`,
    );
  }
  if (settings.standby) throw new SetupError(`${subject} is a read-only standby. Point DATABASE_URL at the primary.`);
  if (engine === "pglite") {
    log.warn("PGlite does not survive power loss. For a ledger that must last, use PostgreSQL: see docs/storage.md.");
  } else if (!settings.durable) {
    log.warn(`${subject} has fsync or synchronous_commit off, so a crash can lose decisions that were answered.`);
  }
}

function describe({ engine, location }: Backend, version: string): string {
  if (engine === "external") return `PostgreSQL ${version} at ${location}`;
  return `${engine === "pglite" ? `PGlite (PostgreSQL ${version})` : `private PostgreSQL ${version}`} in ${location}`;
}

function asSetupError(error: unknown, context: string): SetupError {
  const message = error instanceof SetupError ? error.message : `${context}: ${messageOf(error)}`;
  return new SetupError(message.replace(/\s*\n\s*/g, " "));
}
