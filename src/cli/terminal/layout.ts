import stringWidth from "string-width";
import { render, styled, type Text } from "./print.ts";

const GAP = "  ";

/** A label and its value. A list takes a line for each item, and a row with no value is left out. */
export type Detail = [label: string, value: Text | Text[] | null | undefined];

/** Lines up rows under their headings, if they have any. Every cell is escaped, and none is cut. */
export function table(headings: string[], rows: Text[][]): string[] {
  return align(headings.length === 0 ? rows : [headings.map((heading) => styled("dim", heading)), ...rows]);
}

/** Lines up values beside their labels. Every value is escaped, and none is cut. */
export function details(rows: Detail[], indent: string = ""): string[] {
  const lines = rows.flatMap(([label, value]) =>
    [value ?? []].flat().map((item, position) => [styled("dim", position === 0 ? label : ""), item]),
  );
  return align(lines).map((line) => indent + line);
}

/** For a list's cell. It says how much is missing, so that a short line is never taken for the whole. */
export function shorten(text: string, length: number, omitted: number = 0): string {
  const characters = Array.from(text);
  const more = Math.max(0, characters.length - length) + omitted;
  if (more === 0) return text;
  return `${characters.slice(0, length).join("")}… (+${more})`;
}

function align(rows: Text[][]): string[] {
  const rendered = rows.map((row) => row.map(render));
  const widths: number[] = [];
  // The last column is never padded, so it is never measured: it may be megabytes long.
  const measured = rendered.map((row) => row.slice(0, -1).map((cell) => stringWidth(cell)));
  for (const row of measured) {
    for (const [column, width] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, width);
  }
  const padding = (row: number, column: number): string => {
    const width = measured[row]?.[column];
    return width === undefined ? "" : " ".repeat((widths[column] ?? 0) - width) + GAP;
  };
  return rendered
    .map((cells, row) => cells.map((cell, column) => cell + padding(row, column)).join(""))
    .map((line, row) => (rendered[row]?.at(-1) === "" ? line.trimEnd() : line));
}
