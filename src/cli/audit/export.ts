import { appendFile } from "node:fs/promises";
import type { Writable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { isTransient } from "../../client/retry.ts";
import { type Connection, download } from "../../client/transport.ts";
import { messageOf, ThroughlineError } from "../../model/errors.ts";
import { badInput } from "../../model/limits.ts";
import { connect } from "../connect.ts";
import { note } from "../terminal/print.ts";
import { startProgress } from "../terminal/progress.ts";
import { writeWhole } from "../write-whole.ts";
import { filterOf, type ListName } from "./filters.ts";
import { keptCheckpoint } from "./inputs.ts";
import { lastLineOf } from "./last-line.ts";

export const FORMATS = ["jsonl", "csv", "ocsf"] as const;

type Format = (typeof FORMATS)[number];

export type ExportOptions = {
  out?: string;
  format?: Format;
  list?: ListName;
  from?: number;
  extends?: string;
  follow?: boolean;
};

/** How far an export has got. `next` follows the last entry that was passed on. */
type Position = { next: number; size: number; lastLine: string; firstLine?: string };

const INDEX_IN_LINE = /^(?:"|\{"kind":"entry","index":|\{"metadata":\{"sequence":)(\d+)/;
const NEWLINE = 10;
const POLL_MS = 1_000;
const RETRY_MS = 5_000;

export async function exportLedger(options: ExportOptions): Promise<void> {
  const { out = "-", format = formatOf(out), list, follow } = options;
  const query = new URLSearchParams({ format, filter: JSON.stringify(filterOf(options, list ?? null)) });
  if (list) query.set("list", list);
  if (options.extends !== undefined) query.set("extends", String(keptCheckpoint(options.extends).size));
  if (follow && (format !== "ocsf" || list === "approvals"))
    throw badInput("--follow takes --format ocsf, and any list but approvals.");
  if (out === "-" && process.stdout.isTTY && !follow)
    throw badInput("Name a file with --out, or send the export to a pipe.");
  const connection = connect();
  const next = options.from ?? (follow && out !== "-" ? await indexAfter(out) : 0);
  const position: Position = { next, size: 0, lastLine: "" };
  if (follow) return followLedger(connection, query, position, out);

  const progress = startProgress("Exporting");
  async function* whole(): AsyncGenerator<Buffer> {
    for await (const lines of wholeLines(connection, query, position)) {
      progress.update(position.next, position.size);
      yield lines;
    }
    if (format === "jsonl" && !position.lastLine.startsWith('{"kind":"end"'))
      throw brokenOff(position, "it has no last line");
  }
  // A pipeline that may end standard output also fails it, with the source's error.
  const write = (output: Writable): Promise<void> => pipeline(whole, output, { end: out !== "-" });
  await (out === "-" ? write(process.stdout) : writeWhole(out, write)).finally(progress.finish);
  note(`Exported ${out === "-" ? "" : `to ${out} `}from a ledger of ${position.size.toLocaleString("en")} entries.`);
  if (format !== "jsonl") return;
  if (position.firstLine?.includes('"partial":true'))
    note("The file is partial: it proves each of its entries, but not that no other matches.");
  note(`Check it with: throughline audit verify ${out} --key VERIFIER_KEY`);
}

function formatOf(file: string): Format {
  if (/\.csv$/i.test(file)) return "csv";
  return /\.ocsf(\.jsonl)?$/i.test(file) ? "ocsf" : "jsonl";
}

/** Where a feed left off, so that one which is started again repeats nothing. */
async function indexAfter(file: string): Promise<number> {
  const line = await lastLineOf(file);
  if (line === "") return 0;
  const [, index] = /^\{"metadata":\{"sequence":(\d+).*\}\r?\n$/.exec(line) ?? [];
  if (index === undefined)
    throw badInput(`${file} does not end with a whole OCSF event. Remove its last line, or name a new file.`);
  return Number(index) + 1;
}

/** Passes on only lines that have arrived whole, so that a later request can carry on after the last of them. */
async function* wholeLines(connection: Connection, query: URLSearchParams, position: Position): AsyncGenerator<Buffer> {
  let [open, begun]: [Buffer[], boolean] = [[], false];
  const chunks = download(connection, `audit/export?${query}&from=${position.next}`, (headers) => {
    position.size = Number(headers["x-ledger-size"]);
    if (!Number.isSafeInteger(position.size))
      throw new ThroughlineError("UNAVAILABLE", "The answer is not an export. Check the gate's address.");
    begun = true;
  });
  try {
    for await (const chunk of chunks) {
      const end = chunk.lastIndexOf(NEWLINE) + 1;
      if (end === 0) {
        open.push(chunk);
        continue;
      }
      const lines = Buffer.concat([...open, chunk.subarray(0, end)]);
      open = [chunk.subarray(end)];
      const start = lines.lastIndexOf(NEWLINE, -2) + 1;
      position.firstLine ??= lines.toString("utf8", 0, 100);
      position.lastLine = lines.toString("utf8", start, start + 100);
      position.next = Number(INDEX_IN_LINE.exec(position.lastLine)?.[1] ?? position.next - 1) + 1;
      yield lines;
    }
  } catch (error) {
    throw begun ? brokenOff(position, messageOf(error)) : error;
  }
  if (open.some(({ length }) => length > 0)) throw brokenOff(position, "its last line is not whole");
}

function brokenOff({ next, size }: Position, cause: string): ThroughlineError {
  return new ThroughlineError(
    "UNAVAILABLE",
    `The export broke off at entry ${next} of ${size}, and is not complete (${cause.replace(/\.$/, "")}). See the server's log.`,
  );
}

/** Runs until it is stopped. It waits out a server that is down, and then neither skips nor repeats an entry. */
async function followLedger(
  connection: Connection,
  query: URLSearchParams,
  position: Position,
  out: string,
): Promise<never> {
  let [writing, stopping] = [false, false];
  const stop = (): void => {
    stopping = true;
    if (writing) return;
    note(`Stopped. Carry on with --from ${position.next}.`);
    process.exit(0);
  };
  process.once("SIGINT", stop).once("SIGTERM", stop);
  // Nobody reads any more.
  process.stdout.once("error", () => process.exit(0));
  const write = (lines: Buffer): Promise<unknown> =>
    out === "-"
      ? new Promise((resolve) => process.stdout.write(lines, resolve))
      : appendFile(out, lines, { mode: 0o600 });
  for (;;) {
    try {
      for await (const lines of wholeLines(connection, query, position)) {
        writing = true;
        await write(lines);
        writing = false;
        if (stopping) stop();
      }
      position.next = position.size;
      await sleep(POLL_MS);
    } catch (error) {
      if (!isTransient(error)) throw error;
      note(`${error.message} Trying again from entry ${position.next}.`);
      await sleep(RETRY_MS);
    }
  }
}
