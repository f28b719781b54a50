import type { Part } from "./part.ts";

const MAX_PARTS = 1000;
const MAX_CHARACTERS = 2 * 1024 * 1024;

/** Thrown to stop all work on an operation. Its message is a clause that names the limit. */
export class Overflow extends Error {}

/** The distinct parts of one operation, in the order in which they were found. */
export type Findings = {
  /** Resolved; null when the session has none, or names a directory that cannot be one. */
  workspace: string | null;
  parts: Map<string, Part>;
  characters: number;
};

export function report(findings: Findings, part: Part): void {
  const key = JSON.stringify(part);
  findings.characters += key.length;
  findings.parts.set(key, part);
  if (findings.parts.size > MAX_PARTS) throw new Overflow(`it has more than ${MAX_PARTS} parts`);
  if (findings.characters > MAX_CHARACTERS) throw new Overflow("its parts come to more than 2 MiB");
}
