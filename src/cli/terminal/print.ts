import { Option } from "commander";
import { visible } from "../../model/visible.ts";
import { EXIT, reportFailure } from "../exit.ts";

export type Style = keyof typeof STYLES;

/** Text from anyone, or such text with a style. Either is escaped when it is shown. */
export type Text = string | { text: string; style: Style };

export type JsonOptions = { json?: boolean };

const STYLES = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33 } as const;

// A reader that has had enough, such as `head`, is no failure.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code === "EPIPE") return;
  reportFailure(new Error(`Standard output cannot be written: ${error.message}`));
  process.exit(EXIT.failed);
});

export function styled(style: Style, text: string): Text {
  return { text, style };
}

/** Escapes the text, and colours it where standard output takes colour. */
export function render(value: Text): string {
  if (typeof value === "string") return visible(value);
  const text = visible(value.text);
  return process.stdout.isTTY && process.stdout.hasColors() ? `\x1b[${STYLES[value.style]}m${text}\x1b[0m` : text;
}

/** Prints one line of the result, made of these pieces. */
export function say(...pieces: Text[]): void {
  print([pieces.map(render).join("")]);
}

/** Prints lines that `table`, `details` or `render` has already escaped. */
export function print(lines: string[]): void {
  process.stdout.write(lines.map((line) => `${line}\n`).join(""));
}

/** Prints a remark on standard error, where it stays out of a pipe. */
export function note(message: string): void {
  process.stderr.write(`${visible(message)}\n`);
}

export function jsonOption(): Option {
  return new Option("--json", "print the result as JSON");
}

/** JSON that parses to the same value, with whatever could hide or move text written as a \u escape. */
export function safeJson(value: unknown, indent: number = 2): string {
  const escapeUnit = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  // A raw newline in JSON.stringify's output is always layout, never part of a string.
  return JSON.stringify(value, null, indent).replace(/[^\n -~]/gu, (character) =>
    visible(character) === character ? character : character.split("").map(escapeUnit).join(""),
  );
}

export function printJson(value: unknown): void {
  print([safeJson(value)]);
}
