// A database that has been put back to an older copy is still validly signed. Only something kept outside it can tell.
// Each running server has a file of its own, so that none can overwrite a later head with an earlier one.
import { randomBytes } from "node:crypto";
import {
  closeSync,
  existsSync,
  fdatasync,
  fdatasyncSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
  writeSync,
} from "node:fs";
import { basename, join } from "node:path";
import { promisify } from "node:util";
import { messageOf, SetupError } from "../model/errors.ts";
import type { Log } from "../model/log.ts";
import { timestamp } from "../model/time.ts";
import { syncDirectory } from "../store/secret-file.ts";
import type { Db } from "../store/tables.ts";
import type { Head } from "./head.ts";
import type { Ledger } from "./ledger.ts";
import { provesConsistency, rootOf } from "./merkle.ts";
import { type Checkpoint, parseCheckpoint } from "./note.ts";
import { consistencyProof } from "./proofs.ts";

/** A file holds the ledger's time on one line, and then the checkpoint. A damaged one has no `checkpoint`. */
export type KeptHead = { path: string; at: string; note: string; checkpoint: Checkpoint | null };

/** The heads kept for one ledger, by whether its database still holds what they signed. */
export type KeptHeads = { held: KeptHead[]; lost: KeptHead[] };

export type HeadSources = { db: Db; ledger: Ledger; log: Log };

/** How often the file is flushed, and an idle server looks at what the others have written. */
const UPKEEP_MS = 1_000;
const SUFFIX = ".head";

export async function readKeptHeads(directory: string, { db, ledger, log }: HeadSources): Promise<KeptHeads> {
  const names = existsSync(directory) ? readdirSync(directory).filter((name) => name.endsWith(SUFFIX)) : [];
  const prefix = await prefixOf(db);
  if (prefix === null && names.length > 0) {
    log.warn(`The database is empty, so a new ledger begins. ${directory} shows that another was served from here.`);
  }
  const own = prefix === null ? [] : names.filter((name) => name.startsWith(prefix));
  const kept = own.flatMap((name) => readKeptHead(join(directory, name)) ?? []);
  // The head is read after the files, since a running server may be moving both.
  const head = await ledger.refresh();
  const heads: KeptHeads = { held: [], lost: [] };
  for (const each of kept) heads[(await isHeldBy(db, head, each.checkpoint)) ? "held" : "lost"].push(each);
  return heads;
}

/** Refuses a ledger that has gone back, unless the restore step has been run since, here or beside another server. */
export async function requireNoneLost({ lost }: KeptHeads, { db, ledger }: HeadSources): Promise<void> {
  const { restored_at } = await db.selectFrom("ledger_head").select("restored_at").executeTakeFirstOrThrow();
  const unexplained = lost.find(({ at, checkpoint }) => !checkpoint || restored_at === null || restored_at <= at);
  if (!unexplained) return;
  const { path, checkpoint } = unexplained;
  const problem = checkpoint
    ? `The ledger has gone back: its ${ledger.head.size} entries do not hold the ${checkpoint.size} that ${path} shows were signed.`
    : `${path} is damaged, so there is no telling whether the ledger has gone back.`;
  throw new SetupError(
    `${problem} Approvals that were spent could be spent again. Put the newest database back, or accept this one with \`throughline store revoke-approvals\`.`,
  );
}

/** Lets servers start on the ledger as it now is. Returns the files that hold the checkpoints of what was lost. */
export async function acceptRestore(directory: string, sources: HeadSources): Promise<string[]> {
  const { db, ledger } = sources;
  const { lost } = await readKeptHeads(directory, sources);
  await db
    .updateTable("ledger_head")
    .set({ restored_at: timestamp(ledger.clock.now()) })
    .execute();
  return setAside(directory, lost);
}

/** Leaves the checkpoint of each lost head for the auditors, and returns where. */
function setAside(directory: string, lost: KeptHead[]): string[] {
  return lost.flatMap(({ path, note, checkpoint }) => {
    const aside = checkpoint && join(directory, `lost-${checkpoint.size}-${basename(path, SUFFIX)}.checkpoint`);
    if (aside) writeFileSync(aside, note, { flush: true });
    rmSync(path, { force: true });
    return aside ?? [];
  });
}

/** Keeps each head of a ledger that is not empty, before any call under it is answered. Returns how to stop. */
export async function keepHeads(
  directory: string,
  { held, lost }: KeptHeads,
  { db, ledger, log }: HeadSources,
): Promise<() => Promise<void>> {
  const file = new HeadFile(directory, `${await prefixOf(db)}${randomBytes(6).toString("hex")}${SUFFIX}`);
  let isFailing = false;
  const attempt = (work: () => void): void => {
    try {
      work();
      isFailing = false;
    } catch (error) {
      const remedy = "Set THROUGHLINE_HEAD_DIR to a directory that this server can write.";
      if (!isFailing) log.warn(`An older copy of the database would go unnoticed: ${messageOf(error)}. ${remedy}`);
      isFailing = true;
    }
  };
  const keep = (head: Head): void => attempt(() => file.write(head));

  ledger.on("head", keep);
  attempt(() => {
    file.write(ledger.head);
    setAside(directory, lost);
    for (const { path } of held) rmSync(path, { force: true });
  });

  // Whatever makes a refresh fail is told to the next caller.
  const upkeep = (): Promise<void> =>
    ledger
      .refresh()
      .finally(() => file.flush())
      .then(
        () => {},
        () => {},
      );
  // This covers what a running server wrote to its file between the reading and the removal.
  await upkeep();
  let running: Promise<void> | undefined;
  const timer = setInterval(() => {
    running ??= upkeep().finally(() => {
      running = undefined;
    });
  }, UPKEEP_MS).unref();

  return async () => {
    clearInterval(timer);
    await running;
    ledger.off("head", keep);
    attempt(() => file.close());
  };
}

/** Written in place, which takes microseconds, needs no new room on the disk, and outlives a killed process. */
class HeadFile {
  readonly #directory: string;
  readonly #path: string;
  #descriptor: number | undefined;
  #isFlushed = true;

  constructor(directory: string, name: string) {
    this.#directory = directory;
    this.#path = join(directory, name);
  }

  write({ at, checkpoint }: Head): void {
    // The text never gets shorter.
    const text = `${at}\n${checkpoint}`;
    if (this.#descriptor !== undefined) {
      writeSync(this.#descriptor, text, 0);
      this.#isFlushed = false;
      // A server that starts removes the files that it has checked.
      if (existsSync(this.#path)) return;
      this.close();
    }
    const draft = `${this.#path}.new`;
    mkdirSync(this.#directory, { recursive: true, mode: 0o700 });
    writeFileSync(draft, text, { mode: 0o600, flush: true });
    const descriptor = openSync(draft, "r+");
    this.#descriptor = descriptor;
    renameSync(draft, this.#path);
    syncDirectory(this.#directory);
  }

  async flush(): Promise<void> {
    if (this.#isFlushed || this.#descriptor === undefined) return;
    this.#isFlushed = true;
    await promisify(fdatasync)(this.#descriptor);
  }

  close(): void {
    const descriptor = this.#descriptor;
    if (descriptor === undefined) return;
    this.#descriptor = undefined;
    fdatasyncSync(descriptor);
    closeSync(descriptor);
  }
}

/** A ledger is known by its first entry, since one key may have begun several. Null if there is none yet. */
async function prefixOf(db: Db): Promise<string | null> {
  const first = await db.selectFrom("entries").select("hashes").where("index", "=", 0).executeTakeFirst();
  return first ? `${first.hashes.toString("hex", 0, 8)}-` : null;
}

/** Null if another server that is starting has removed it. That one's own file holds as much. */
function readKeptHead(path: string): KeptHead | null {
  let [text, earlier] = ["", undefined as string | undefined];
  try {
    // A read that meets a write can give some of each.
    while (text !== earlier) [earlier, text] = [text, readFileSync(path, "utf8")];
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return null;
    throw new SetupError(`Cannot read ${path}: ${messageOf(error)}`);
  }
  const [at = "", ...lines] = text.split("\n");
  const note = lines.join("\n");
  return { path, at, note, checkpoint: parseCheckpoint(note) };
}

async function isHeldBy(db: Db, { size, frontier }: Head, kept: Checkpoint | null): Promise<boolean> {
  if (!kept || kept.size > size) return false;
  return provesConsistency(kept, { size, root: rootOf(frontier) }, await consistencyProof({ db }, kept.size, size));
}
