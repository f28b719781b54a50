import { stringify } from "csv-stringify/sync";
import { visible } from "../../model/visible.ts";
import type { Summary } from "./summary.ts";

const COLUMNS = `index at type actor id project agent role task thread session provider account
  action targets params outcome codes approval receipt operation policy comment erased person via`.split(
  /\s+/,
) as (keyof Summary)[];

/** Excel's cells hold 32,767 characters, and it spills the rest of a longer one into new cells. */
const MAX_CELL_LENGTH = 32_000;

const OPTIONS = { quoted: true, escape_formulas: true, record_delimiter: "windows" } as const;

/** The byte order mark makes Excel read the file as UTF-8. */
export function csvHeading(columns: string[] = COLUMNS): string {
  return stringify([columns], { ...OPTIONS, bom: true });
}

export function csvLines(rows: string[][]): string {
  return stringify(rows, OPTIONS);
}

/** One line for each entry, in which no cell can run as a formula. */
export function csvRows(summaries: Summary[]): string {
  return csvLines(
    summaries.map((summary) =>
      COLUMNS.map((column) => cellOf(column === "codes" ? summary.codes?.join(" ") : summary[column])),
    ),
  );
}

export function cellOf(value: unknown): string {
  const text = visible(value == null ? "" : typeof value === "string" ? value : JSON.stringify(value));
  // A spreadsheet may trim a cell, and where the comma is the decimal mark it starts a new one at each semicolon.
  return cut(text.replace(/(^ +|;[ "]*)(?=[=+\-@])/g, "$1'"), MAX_CELL_LENGTH);
}

/** Says how much is missing. */
export function cut(text: string, length: number): string {
  if (text.length <= length) return text;
  return `${text.slice(0, length).toWellFormed()}… (+${text.length - length} characters)`;
}
