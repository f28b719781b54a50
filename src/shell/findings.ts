import { locate, type Working } from "./directories.ts";
import type { Disk } from "./disk.ts";
import type { Part } from "./part.ts";
import type { Word } from "./syntax/word.ts";

const MAX_PARTS = 1000;
const MAX_CHARACTERS = 2 * 1024 * 1024;

/** Thrown to stop all work on an operation. Its message is a clause that names the limit. */
export class Overflow extends Error {}

/** One start of a program, with its wrappers taken off. A loop's body may give the same one twice. */
export type Run = {
  /** The program and its subcommands. */
  name: readonly string[];
  /** The options that came before the last subcommand. */
  leading: readonly { name: string; value?: Word | undefined }[];
  words: readonly Word[];
  /** Every directory that it could start in. Null is one that cannot be told. */
  directories: readonly (string | null)[];
  /** Whether the reader knows the program. */
  listed: boolean;
  /** Whether its parts name every file that it uses. */
  precise: boolean;
  nature: Part["nature"];
  inScript?: boolean;
};

export function isPush({ name }: Run): boolean {
  return name.join(" ") === "git push";
}

/** The steps that readings have taken. Those of one call share it, so that its cost does not grow with their number. */
export type Effort = { steps: number };

/** The distinct parts of one operation, in the order in which they were found, and the programs that it starts. */
export type Findings = {
  /** Resolved; null when the session has none, or names a directory that cannot be one. */
  workspace: string | null;
  parts: Map<string, Part>;
  characters: number;
  runs: Run[];
  disk: Disk;
  effort: Effort;
  /** The scripts that are being read, outermost first. */
  within: readonly string[];
  /** Where the program that is being read works. */
  working?: Working | undefined;
};

export function report(findings: Findings, given: Part): void {
  const part = findings.working ? locate(given, findings.working, findings.workspace) : given;
  const key = JSON.stringify(part);
  findings.characters += key.length;
  findings.parts.set(key, part);
  if (findings.parts.size > MAX_PARTS) throw new Overflow(`it has more than ${MAX_PARTS} parts`);
  if (findings.characters > MAX_CHARACTERS) throw new Overflow("its parts come to more than 2 MiB");
}
