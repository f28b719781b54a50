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
export const CSV_HEADING: string = stringify([COLUMNS], { ...OPTIONS, bom: true });

/** One line for each entry, in which no cell can run as a formula. */
export function csvRows(summaries: Summary[]): string {
  return stringify(
    summaries.map((summary) =>
      COLUMNS.map((column) => cellOf(column === "codes" ? summary.codes?.join(" ") : summary[column])),
    ),
    OPTIONS,
  );
}

function cellOf(value: unknown): string {
  const text = visible(value == null ? "" : typeof value === "string" ? value : JSON.stringify(value));
  // A spreadsheet may trim a cell, and where the comma is the decimal mark it starts a new one at each semicolon.
  const inert = text.replace(/(^ +|;[ "]*)(?=[=+\-@])/g, "$1'");
  if (inert.length <= MAX_CELL_LENGTH) return inert;
  return `${inert.slice(0, MAX_CELL_LENGTH).toWellFormed()}… (+${inert.length - MAX_CELL_LENGTH} characters)`;
}
