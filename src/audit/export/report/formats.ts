import {
  type ReportHeader,
  type ReportLine,
  type ReportRow,
  reportFacts,
  reportVerdict,
  zonedTime,
} from "../../../model/report.ts";
import { jsonLine } from "../../lines.ts";
import { cellOf, csvHeading, csvLines } from "../csv.ts";
import { pageText } from "./page.ts";

export const REPORT_FORMATS = ["csv", "html", "jsonl"] as const;

export type ReportFormat = (typeof REPORT_FORMATS)[number];

const COLUMNS = `kind index at time callouts person caller account project task agent operation justification
  basis approvers terms ran result id receipt invocation note checkpoint`.split(/\s+/);

const WRITERS: Record<ReportFormat, (line: ReportLine, header: ReportHeader) => string> = {
  csv: csvText,
  html: pageText,
  jsonl: jsonLine,
};

export async function* reportText(batches: AsyncIterable<ReportLine[]>, format: ReportFormat): AsyncGenerator<string> {
  let header: ReportHeader | undefined;
  for await (const lines of batches) {
    header ??= lines[0] as ReportHeader;
    yield lines.map((line) => WRITERS[format](line, header as ReportHeader)).join("");
  }
}

/** One table that a program can read. Its last row says what the report is of, so a file that is cut off lacks it. */
function csvText(line: ReportLine, header: ReportHeader): string {
  if (line.kind === "header") return csvHeading(COLUMNS);
  if (line.kind === "row") return csvRow(rowFields(line, header));
  if (line.kind === "problem") return csvRow({ ...line, note: line.message });
  if (line.kind === "progress") return "";
  const facts = Object.entries(reportFacts(header)).map(([label, value]) => `${label}: ${value}.`);
  return csvRow({ kind: "end", note: [reportVerdict(line), ...facts].join(" ") }, header.checkpoint);
}

function rowFields(row: ReportRow, { period }: ReportHeader): Record<string, unknown> {
  const lists = { callouts: row.callouts.join(" "), approvers: row.approvers.join(", "), terms: row.terms.join(" ") };
  return { ...row, ...lists, time: zonedTime(row.at, period.timeZone) };
}

/** A checkpoint is the server's own text, and its signature covers its line ends. */
function csvRow(fields: Record<string, unknown>, checkpoint: string = ""): string {
  return csvLines([COLUMNS.map((column) => (column === "checkpoint" ? checkpoint : cellOf(fields[column])))]);
}
