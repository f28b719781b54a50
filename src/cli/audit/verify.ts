import { createReadStream, statSync } from "node:fs";
import { jsonLine } from "../../audit/lines.ts";
import type { VerifyOptions } from "../../audit/verify/log.ts";
import { readLines } from "../../audit/verify/read-lines.ts";
import { type Verdict, verify } from "../../audit/verify/verify.ts";
import { download } from "../../client/transport.ts";
import { ThroughlineError } from "../../model/errors.ts";
import { badInput } from "../../model/limits.ts";
import type { Db } from "../../store/tables.ts";
import { connect } from "../connect.ts";
import { EXIT } from "../exit.ts";
import { type Detail, details } from "../terminal/layout.ts";
import { type JsonOptions, note, print, printJson, say, styled } from "../terminal/print.ts";
import { startProgress } from "../terminal/progress.ts";
import { keptCheckpoint, keptRotations, trustedKey } from "./inputs.ts";

export type VerifyFlags = JsonOptions & {
  key?: string;
  since?: string[];
  rotations?: string;
  replay?: boolean;
  live?: boolean;
  direct?: boolean;
};

export async function verifyLedger(file: string | undefined, flags: VerifyFlags): Promise<void> {
  if (file === undefined && !flags.live) throw badInput("Name a file from `throughline audit export`, or add --live.");
  if (flags.direct && !flags.live) throw badInput("--direct goes with --live.");
  if (flags.key === undefined && !flags.live)
    throw badInput("Give the ledger's verifier key with --key. Nothing in the file can stand in for it.");
  const progress = startProgress("Verifying");
  const options: VerifyOptions = {
    key: trustedKey(flags.key),
    rotations: flags.rotations === undefined ? [] : keptRotations(flags.rotations),
    kept: (flags.since ?? []).map((given) => keptCheckpoint(given).note),
    replay: flags.replay ?? false,
    live: false,
    onProgress: progress.update,
  };
  let verdict: Verdict | undefined;
  try {
    // With both, the file is what the auditor kept, and the live ledger must extend it.
    if (file !== undefined)
      verdict = await verify(readLines(chunksOf(file)), flags.live ? { ...options, kept: [], replay: false } : options);
    if (flags.live && verdict?.intact !== false) {
      const live = {
        ...options,
        live: true,
        kept: [...options.kept, ...(verdict?.checkpoint ? [verdict.checkpoint] : [])],
      };
      verdict = await (flags.direct
        ? verifyDatabase(live)
        : verify(readLines(download(connect(), "audit/live", () => {})), live));
    }
  } finally {
    progress.finish();
  }
  if (!verdict?.intact) process.exitCode = EXIT.failed;
  if (flags.json) printJson(verdict);
  else show(verdict as Verdict, flags);
}

function chunksOf(file: string): AsyncIterable<Buffer> {
  if (file === "-") return process.stdin;
  const found = statSync(file, { throwIfNoEntry: false });
  if (!found || found.isDirectory()) throw new ThroughlineError("NOT_FOUND", `There is no file ${file}.`);
  return createReadStream(file);
}

async function verifyDatabase(options: VerifyOptions): Promise<Verdict> {
  const [{ liveLines }, { readConfig }, { maintainStore }] = await Promise.all([
    import("../../audit/export/live.ts"),
    import("../../server/config.ts"),
    import("../../store/open.ts"),
  ]);
  async function* texts(db: Db): AsyncGenerator<string> {
    for await (const lines of liveLines(db)) for (const line of lines) yield jsonLine(line);
  }
  const store = { ...readConfig(process.env), log: { info: note, warn: note } };
  return maintainStore(store, "read", (db) => verify(texts(db as Db), options));
}

function show(verdict: Verdict, { since = [], direct }: VerifyFlags): void {
  const { intact, problems, problemCount, partial } = verdict;
  const count = (value: number): string => value.toLocaleString("en");
  if (!intact) {
    say(styled("red", "NOT INTACT"));
    for (const { message } of problems) say(`  ${message}`);
    if (problemCount > problems.length) say(`  There are ${count(problemCount - problems.length)} more problems.`);
    return;
  }
  say(styled("green", partial ? "Intact, and partial." : "Intact."));
  const { selection, entries = 0, size = 0, rows, erased, withheld, replayed } = verdict;
  const apart = Object.entries({
    "with secrets redacted": replayed?.redacted,
    "erased or withheld": replayed?.erased,
    "denied by a policy failure": replayed?.failed,
  });
  const ofAll = partial ? ` of ${count(size)}. The file does not prove that no other entry matches.` : "";
  const kept = `the kept checkpoint${since.length > 1 ? "s" : ""}`;
  const source = direct ? "the database holds" : "the server reports";
  const found: Detail[] = [
    ["Entries", count(entries) + ofAll],
    ["Selection", selection && JSON.stringify(selection)],
    ["Signed by", verdict.verifierKey],
    ["Erased", erased ? `${count(erased)}, each covered by a recorded erasure` : null],
    ["Withheld", withheld ? `${count(withheld)}, whose content names another project` : null],
    ["Extends", since.length > 0 ? kept : "not checked: only --since shows a rollback"],
    ["Tables", rows == null ? null : `${count(rows)} rows, as ${source} them`],
    ["Replayed", replayed && `${count(replayed.same)}, all with the same answer`],
    ["Not replayed", apart.flatMap(([why, many]) => (many ? `${count(many)} ${why}` : []))],
  ];
  print(details(found, "  "));
}
