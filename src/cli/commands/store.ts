import { existsSync } from "node:fs";
import { open, rename, rm } from "node:fs/promises";
import type { Writable } from "node:stream";
import type { Command } from "commander";
import { ThroughlineError } from "../../model/errors.ts";
import { visible } from "../../model/visible.ts";
import type { Summary } from "../../store/backup/format.ts";
import { openBackup, restoreBackup } from "../../store/backup/restore.ts";
import { writeBackup } from "../../store/backup/write.ts";
import { defaultDataDir } from "../../store/data-dir.ts";
import { loadMigrations } from "../../store/migrate.ts";
import { maintainStore, type StoreOptions } from "../../store/open.ts";

const EXAMPLES = `
Both work on the database that \`throughline serve\` would use: DATABASE_URL, or else the one in the data directory.
A backup does not hold signing.key, and is of no use to a server without it.

Move from the embedded database to a PostgreSQL server, with the server stopped:
  throughline store backup move.gz
  DATABASE_URL=postgres://... throughline store restore move.gz`;

export function register(program: Command): void {
  const store = program
    .command("store")
    .description("back up, restore or move the database")
    .addHelpText("after", EXAMPLES);
  store
    .command("backup")
    .description("write the whole database to a new file; the server may keep running, except on PGlite")
    .argument("<file>", "the file to make, or - for standard output")
    .action(backUp);
  store
    .command("restore")
    .description("load a backup into an empty database or a new data directory, on any engine")
    .argument("<file>", "a file from `store backup`, or - for standard input")
    .action(restore);
}

async function backUp(file: string): Promise<void> {
  const write = (output: Writable): Promise<Summary> =>
    maintainStore(storeOptions(), "read", (db) => writeBackup(db, output));
  if (file === "-" && process.stdout.isTTY)
    throw new ThroughlineError("BAD_USER_INPUT", "Send the backup to a file or a pipe.");
  const { rows, takenAt } = await (file === "-" ? write(process.stdout) : writeWhole(file, write));
  say(`Backed up ${rows} rows as of ${takenAt}. Keep signing.key too: it is not in the backup.`);
}

async function restore(file: string): Promise<void> {
  const backup = await openBackup(file === "-" ? process.stdin : (await open(file)).createReadStream());
  const migrations = await loadMigrations();
  const { rows, takenAt } = await maintainStore(storeOptions(), "write", (db) => restoreBackup(db, backup, migrations));
  say(`Restored ${rows} rows as of ${takenAt}. Start the server with the same signing.key.`);
  say("If the old database was used after that time, approvals spent and keys revoked since then are valid again.");
  say('See "After a restore" in docs/production.md before you let agents in.');
}

/** The file takes its name only once it is complete and on the disk. */
async function writeWhole(file: string, write: (output: Writable) => Promise<Summary>): Promise<Summary> {
  if (existsSync(file)) throw new ThroughlineError("CONFLICT", `${file} already exists. Name a new file.`);
  const draft = `${file}.${process.pid}.partial`;
  const handle = await open(draft, "wx", 0o600);
  try {
    const summary = await write(handle.createWriteStream({ flush: true }));
    await rename(draft, file);
    return summary;
  } finally {
    await rm(draft, { force: true });
  }
}

function storeOptions(): StoreOptions {
  return {
    databaseUrl: process.env.DATABASE_URL,
    dataDir: process.env.THROUGHLINE_DATA_DIR || defaultDataDir(),
    engine: process.env.THROUGHLINE_ENGINE as "pglite",
    log: { info: say, warn: say },
  };
}

/** Standard output is kept for the backup itself. */
function say(message: string): void {
  process.stderr.write(`${visible(message)}\n`);
}
