import { chmodSync, existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, statSync } from "node:fs";
import { open, rename, rm } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { SetupError } from "../../model/errors.ts";
import { type Backend, EMBEDDED_ENGINES, type EmbeddedEngine, type StoreLog } from "../backend.ts";
import { prepareDataDir } from "../data-dir.ts";
import type { Engine } from "./engine.ts";
import { findInstallations } from "./installations.ts";
import { lockDirectory } from "./lock.ts";
import { pgliteEngine } from "./pglite.ts";
import { postgresEngine, reachCluster } from "./postgres.ts";

export type EmbeddedOptions = { dataDir: string; engine?: EmbeddedEngine | undefined; log: StoreLog };

const ENGINES: Record<EmbeddedEngine, Engine> = { postgres: postgresEngine, pglite: pgliteEngine };

/** The start of the name of a database that is still being made. */
const DRAFT = "draft-";

class DirectoryInUseError extends SetupError {}

/**
 * Locks the data directory's database and runs it, making it first if there is none. It lives in `database/ENGINE/`,
 * so the folder's name is the record of its engine, and PostgreSQL's own PG_VERSION file that of its version.
 */
export async function startEmbedded({ dataDir, engine: wanted, log }: EmbeddedOptions): Promise<Backend> {
  const home = prepareHome(prepareDataDir(dataDir));
  const lock = await lockDirectory(home);
  if (!lock) {
    throw new DirectoryInUseError(
      `Another Throughline is using ${dirname(home)}. Stop it, or set THROUGHLINE_DATA_DIR to another directory.`,
    );
  }
  try {
    const engine = engineOf(dataDir) ?? (await createDatabase(home, wanted, log));
    if (wanted && wanted !== engine) {
      log.warn(`THROUGHLINE_ENGINE=${wanted} is ignored: ${dirname(home)} already holds a ${engine} database.`);
    }
    const location = join(home, engine);
    const { connection, stop } = await ENGINES[engine].run(location, majorOf(location), log);
    return { engine, connection, location, stop: () => stop().finally(lock.release) };
  } catch (error) {
    await lock.release();
    throw error;
  }
}

/** For reading a database that exists. A private cluster is reached even while a server is running it. */
export async function visitEmbedded(options: EmbeddedOptions): Promise<Backend> {
  const engine = engineOf(options.dataDir);
  if (!engine)
    throw new SetupError(`There is no database in ${resolve(options.dataDir)}, and DATABASE_URL is not set.`);
  const location = join(homeIn(options.dataDir), engine);
  return startEmbedded(options).catch((error: unknown) => {
    if (!(error instanceof DirectoryInUseError)) throw error;
    if (engine === "postgres") return { engine, location, ...reachCluster(location) };
    throw new SetupError(`A server is running on ${location}, and PGlite takes one process at a time. Stop it first.`);
  });
}

/** The engine of the database in a data directory, if it holds one. */
function engineOf(dataDir: string): EmbeddedEngine | undefined {
  const home = homeIn(dataDir);
  const names = existsSync(home) ? readdirSync(home) : [];
  const [engine, another] = EMBEDDED_ENGINES.filter((name) => names.includes(name));
  if (another) throw new SetupError(`${home} holds two databases, ${engine} and ${another}. Move one of them away.`);
  return engine;
}

function homeIn(dataDir: string): string {
  return resolve(dataDir, "database");
}

function prepareHome(dataDir: string): string {
  const home = homeIn(dataDir);
  mkdirSync(home, { recursive: true, mode: 0o700 });
  const { uid } = statSync(home);
  if (process.getuid && uid !== process.getuid()) {
    throw new SetupError(`${home} belongs to another user (uid ${uid}). Run Throughline as that user.`);
  }
  chmodSync(home, 0o700);
  return home;
}

/** The database takes its name only when it is whole, so a start that is killed halfway leaves nothing to mistake. */
async function createDatabase(
  home: string,
  wanted: EmbeddedEngine | undefined,
  log: StoreLog,
): Promise<EmbeddedEngine> {
  const engine = wanted ?? (findInstallations().length > 0 ? "postgres" : "pglite");
  log.info(`Creating a new ${engine === "pglite" ? "PGlite" : "PostgreSQL"} database in ${home}.`);
  for (const name of readdirSync(home).filter((file) => file.startsWith(DRAFT))) {
    await rm(join(home, name), { recursive: true, force: true, maxRetries: 10 });
  }
  const draft = mkdtempSync(join(home, DRAFT));
  await ENGINES[engine].create(draft);
  await rename(draft, join(home, engine));
  if (engine === "postgres") await Promise.all([home, dirname(home)].map(flushDirectory));
  return engine;
}

async function flushDirectory(directory: string): Promise<void> {
  const handle = await open(directory, "r");
  await handle.sync().finally(() => handle.close());
}

function majorOf(folder: string): number {
  const file = join(folder, "PG_VERSION");
  const major = existsSync(file) ? Number.parseInt(readFileSync(file, "utf8"), 10) : Number.NaN;
  if (Number.isNaN(major)) {
    throw new SetupError(
      `The database in ${folder} is damaged: PG_VERSION is missing or unreadable. Restore a backup.`,
    );
  }
  return major;
}
