// The server sends the report as data, and it is put into its form here, so that the command knows how it came out.
import type { Writable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { type ReportFormat, reportText } from "../../audit/export/report/formats.ts";
import { readLines } from "../../audit/verify/read-lines.ts";
import { download } from "../../client/transport.ts";
import { messageOf, ThroughlineError } from "../../model/errors.ts";
import { badInput } from "../../model/limits.ts";
import {
  BASES,
  CALLOUTS,
  RAN,
  type ReportEnd,
  type ReportHeader,
  type ReportLine,
  type ReportRow,
  reportFacts,
  reportVerdict,
  tallied,
  zonedTime,
} from "../../model/report.ts";
import { connect } from "../connect.ts";
import { EXIT } from "../exit.ts";
import { details, shorten, table } from "../terminal/layout.ts";
import { note, print, say } from "../terminal/print.ts";
import { startProgress } from "../terminal/progress.ts";
import { writeWhole } from "../write-whole.ts";
import { filterOf } from "./filters.ts";

export type ReportOptions = { out?: string; format?: ReportFormat; timeZone?: string };

/** What has come of a report so far. */
type Seen = { header?: ReportHeader; end?: ReportEnd };

const MAX_SHOWN_ROWS = 200;

export async function report(period: string | undefined, options: ReportOptions): Promise<void> {
  const { out = "-", format = formatOf(out), timeZone } = options;
  const query = new URLSearchParams({ format: "jsonl", filter: JSON.stringify(filterOf(options, null)) });
  if (period !== undefined) query.set("period", period);
  if (timeZone !== undefined) query.set("timeZone", timeZone.trim());
  const seen: Seen = {};
  const batches = fetchReport(query, seen);
  if (format === null) await show(batches, seen);
  else {
    const write = (output: Writable): Promise<void> =>
      pipeline(reportText(batches, format), output, { end: out !== "-" });
    await (out === "-" ? write(process.stdout) : writeWhole(out, write));
    const { header, end } = seen as Required<Seen>;
    const calledOut = tallied(CALLOUTS, end.callouts).flatMap(([label, count]) => (count ? `${label}: ${count}.` : []));
    note(`${reportFacts(header).Period}. Time zone: ${header.period.timeZone}.`);
    note([reportVerdict(end), ...calledOut].join(" "));
  }
  if (seen.end?.problems !== 0) process.exitCode = EXIT.failed;
}

/** Null is the terminal's own. */
function formatOf(file: string): ReportFormat | null {
  if (file === "-") return null;
  const extension = /\.(csv|html|jsonl)$/.exec(file.toLowerCase().replace(/\.htm$/, ".html"))?.[1];
  if (extension) return extension as ReportFormat;
  throw badInput("Name a file that ends in .csv, .html or .jsonl, or give --format. For a PDF, print the .html page.");
}

async function* fetchReport(query: URLSearchParams, seen: Seen): AsyncGenerator<ReportLine[]> {
  const brokenOff = (cause: string): Error =>
    new ThroughlineError("UNAVAILABLE", `The report broke off, and is not complete (${cause}). See the server's log.`);
  const chunks = download(connect(), `audit/report?${query}`, (headers) => {
    if (!headers["x-ledger-size"])
      throw new ThroughlineError("UNAVAILABLE", "The answer is not a report. Check the gate's address and version.");
  });
  const progress = startProgress("Reading the ledger");
  try {
    for await (const text of readLines(chunks)) {
      const line = JSON.parse(text) as ReportLine;
      if (line.kind === "header") seen.header = line;
      if (line.kind === "end") seen.end = line;
      if (line.kind === "progress") progress.update(line.read, line.of);
      else yield [line];
    }
  } catch (error) {
    throw seen.header ? brokenOff(messageOf(error).replace(/\.$/, "")) : error;
  } finally {
    progress.finish();
  }
  if (!seen.end) throw brokenOff("it has no last line");
}

async function show(batches: AsyncIterable<ReportLine[]>, seen: Seen): Promise<void> {
  const rows: ReportRow[] = [];
  const problems: string[] = [];
  for await (const [line] of batches) {
    if (line?.kind === "row" && rows.length < MAX_SHOWN_ROWS) rows.push(line);
    if (line?.kind === "problem" && problems.length < MAX_SHOWN_ROWS)
      problems.push(`Entry ${line.index}: ${line.message}`);
  }
  const { header, end } = seen as Required<Seen>;
  const cells = rows.map((row) => [
    zonedTime(row.at, header.period.timeZone),
    [row.person ?? row.caller, row.account].filter(Boolean).join(" as "),
    [BASES[row.basis], row.approvers.join(", ")].filter(Boolean).join(": "),
    [RAN[row.ran], row.result].filter(Boolean).join(": "),
    row.callouts.join(",") || "-",
    shorten(row.operation, 100),
  ]);
  if (rows.length > 0) print([...table(["TIME", "BY", "BASIS", "RUN", "CALLED OUT", "OPERATION"], cells), ""]);
  const counts = (pairs: [string, number][]): string[] =>
    pairs.flatMap(([label, count]) => (count ? `${label}: ${count}` : []));
  print(
    details([
      ...Object.entries(reportFacts(header)),
      ["Checkpoint", header.checkpoint.trimEnd().split("\n")],
      ["Rows", counts(tallied(BASES, end.bases))],
      ["Called out", counts(tallied(CALLOUTS, end.callouts))],
      ["Problems", problems],
    ]),
  );
  say(reportVerdict(end));
  const part = end.rows > rows.length ? `Only the first ${rows.length} rows are shown here. ` : "";
  say(`${part}For every row with its terms, add --out report.csv or --out report.html.`);
}
