import { createInterface } from "node:readline";
import { ThroughlineError } from "../../model/errors.ts";
import { visible } from "../../model/visible.ts";

/**
 * Shows `lines` (from `table` or `details`) and returns only if the person at the terminal answers yes.
 * With no terminal it is FORBIDDEN, and `withoutTerminal` says what to do instead.
 */
export async function confirm(question: string, withoutTerminal: string, lines: string[] = []): Promise<void> {
  if (!hasTerminal()) throw new ThroughlineError("FORBIDDEN", withoutTerminal);
  for (const line of lines) process.stderr.write(`${line}\n`);
  if (!(await saysYes(question))) throw new Error("Not confirmed. Nothing was changed.");
}

export function hasTerminal(): boolean {
  return process.stdin.isTTY && process.stderr.isTTY;
}

export async function saysYes(question: string): Promise<boolean> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await new Promise<string>((resolve) => {
    // Ctrl-C and Ctrl-D close it with no answer.
    terminal.once("close", () => resolve("")).question(`${visible(question)} [y/N] `, resolve);
  });
  terminal.close();
  return /^y(es)?$/i.test(answer.trim());
}
