import { existsSync } from "node:fs";
import { open } from "node:fs/promises";
import { resolve } from "node:path";
import type { Readable, Writable } from "node:stream";
import { revokeAll } from "../../gate/approvals/revoke-all.ts";
import { acceptRestore } from "../../ledger/kept-head.ts";
import { messageOf, SetupError, ThroughlineError } from "../../model/errors.ts";
import type { Log } from "../../model/log.ts";
import { timestamp } from "../../model/time.ts";
import { visible } from "../../model/visible.ts";
import { type Config, readConfig } from "../../server/config.ts";
import { openGate } from "../../server/open-gate.ts";
import type { BackupSummary } from "../../store/backup/format.ts";
import { openBackup, restoreBackup } from "../../store/backup/restore.ts";
import { writeBackup } from "../../store/backup/write.ts";
import { appliedMigrations, loadMigrations } from "../../store/migrate.ts";
import { maintainStore, openStore } from "../../store/open.ts";
import { writeWhole } from "../write-whole.ts";

const log = { info: say, warn: say };
/** By the time the gate is opened, the store has already said what it has to say. */
const quiet: Log = { debug() {}, info() {}, warn() {}, error() {} };

export async function backUp(file: string): Promise<void> {
  const options = { ...readConfig(process.env), log };
  const write = (output: Writable): Promise<BackupSummary> =>
    maintainStore(options, "read", (db) => writeBackup(db, output));
  if (file === "-" && process.stdout.isTTY) {
    throw new ThroughlineError("BAD_USER_INPUT", "A backup is not text. Send it to a file or a pipe.");
  }
  const { rows, takenAt } = await (file === "-" ? write(process.stdout) : writeWhole(file, write));
  say(`Backed up ${rows} rows as of ${takenAt}. Keep signing.key too: it is not in the backup.`);
}

export async function restore(file: string, { keepApprovals }: { keepApprovals?: boolean }): Promise<void> {
  const config = readConfig(process.env);
  const key = resolve(config.dataDir, "signing.key");
  if (!existsSync(key)) throw new SetupError(`${key} is missing. First copy it from the server that was backed up.`);
  const backup = await openBackup(await inputOf(file));
  const migrations = await loadMigrations();
  const summary = await maintainStore({ ...config, log }, "write", (db) => restoreBackup(db, backup, migrations));
  say(`Restored ${summary.rows} rows as of ${summary.takenAt}.`);
  if (keepApprovals) return;
  await revokeIn(config).catch((error: unknown) => {
    const remedy = "Put that right and run `throughline store revoke-approvals` before a server starts.";
    throw new SetupError(`The backup's approvals are not yet revoked. ${messageOf(error)} ${remedy}`);
  });
}

export async function revokeApprovals({ resetClock }: { resetClock?: boolean }): Promise<void> {
  const config = readConfig(process.env);
  // Opening the gate would make a new database, where finding nothing to revoke would look like success.
  const migrations = await maintainStore({ ...config, log }, "read", appliedMigrations);
  if (migrations.length === 0) throw new SetupError("The database holds no Throughline data. Restore it first.");
  if (resetClock) await resetLedgerTime(config);
  await revokeIn(config);
}

/** What had expired only by the wrong time is then live again, and so is revoked with the rest. */
async function resetLedgerTime(config: Config): Promise<void> {
  const { db, close } = await openStore({ ...config, log: quiet });
  const now = timestamp(Date.now());
  await db.updateTable("ledger_head").set({ latest_at: now }).execute().finally(close);
  say(`The ledger's time is now ${now}.`);
}

/** No port is opened, so no agent can spend an approval in the meantime. */
async function revokeIn(config: Config): Promise<void> {
  const publicUrl = config.publicUrl ?? "http://127.0.0.1";
  const options = { log: quiet, publicUrl, now: Date.now, newAdminKey: false, restoring: true };
  const { gate, headDir, close } = await openGate(config, options);
  try {
    const { approvals, standingGrants } = await revokeAll(gate);
    say(`Revoked approvals and requests: ${approvals}. Revoked standing grants: ${standingGrants}.`);
    for (const path of await acceptRestore(headDir, gate)) {
      say(`Signed entries were lost. Give auditors their last checkpoint: ${path}`);
    }
  } finally {
    await close();
  }
  say("Key revocations, freezes, policy changes and erasures made since the backup are lost. Make them again.");
}

async function inputOf(file: string): Promise<Readable> {
  if (file === "-") return process.stdin;
  if (!existsSync(file)) throw new ThroughlineError("NOT_FOUND", `There is no file ${file}.`);
  return (await open(file)).createReadStream();
}

/** Standard output is kept for the backup itself. */
function say(message: string): void {
  process.stderr.write(`${visible(message)}\n`);
}
