// What the readers of each runner's file share. None of them runs anything, and each errs towards more steps.
import { dirname } from "node:path";
import type { Task } from "../../../shell/disk.ts";
import { commandLine } from "../../command-line.ts";
import { readText } from "../files.ts";

const MAX_FILE_BYTES = 1024 * 1024;
export const MAX_RECIPE_LENGTH = 128 * 1024;

export type Cookbook = {
  /** Shell text by `PATH#NAME`. A step with no text could not be read, and makes the command ask. */
  steps: Map<string, { path: string; text: string | undefined }>;
  /** The files to bind whole. */
  sources: Set<string>;
};

export type StepReader = (task: Task, cookbook: Cookbook) => void;

/** A runner's file, parsed. One that does not parse would stop the runner too, but its parser may know more than ours. */
export function readSource<Parsed>(
  path: string,
  cookbook: Cookbook,
  parse: (text: string) => Parsed,
): Parsed | undefined {
  const start = readText(path, MAX_FILE_BYTES);
  if (start === undefined) return undefined;
  try {
    if (start.isWhole) return parse(start.text.replaceAll("\r\n", "\n").replaceAll("\0", ""));
  } catch {
    // Reported below.
  }
  cookbook.steps.set(`${path}#`, { path, text: undefined });
  return undefined;
}

/** Adds commands that each run in a shell of their own, in `directory` if that is not where the runner started. */
export function addStep(
  cookbook: Cookbook,
  task: Task,
  path: string,
  name: string,
  commands: string[],
  directory: string = dirname(path),
): void {
  const lines = commands.filter((command) => command.trim() !== "");
  if (lines.length === 0) return;
  const apart = lines.map((line) => (lines.length > 1 && /\b(?:cd|pushd|exit)\b/.test(line) ? `(${line}\n)` : line));
  const text = [
    ...(directory === task.directory ? [] : [`${commandLine(["cd", directory])} || exit 1`]),
    ...apart,
  ].join("\n");
  cookbook.steps.set(`${path}#${name}`, {
    path,
    text: text.length > MAX_RECIPE_LENGTH ? undefined : text.toWellFormed(),
  });
}

/** Calls `visit` once for the first names, and once for each name that a visit returns. */
export function visitAll(names: string[], visit: (name: string) => string[]): void {
  const seen = new Set(names);
  for (const name of seen) for (const next of visit(name)) if (seen.size < 2000) seen.add(next);
}

export function recordOf(value: unknown): Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value) ? (value as Record<string, unknown>) : {};
}

export function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : value == null ? [] : [value];
}

export function textsOf(value: unknown): string[] {
  return listOf(value).filter((item) => typeof item === "string");
}

/** `NAME=value` words of the command line, which win over the file's own. */
export function overridesOf({ words }: Task): [name: string, value: string][] {
  return words
    .filter((word) => /^\w+=/.test(word))
    .map((word) => [word.slice(0, word.indexOf("=")), word.slice(word.indexOf("=") + 1)]);
}

/** Fills in `{{ name }}`. What is not known becomes a shell variable, which the reader knows nothing of either. */
export function fillTemplate(text: string, values: ReadonlyMap<string, string>, depth: number = 0): string {
  let room = MAX_RECIPE_LENGTH;
  return text.replace(/\{\{-?\s*\.?([^{}]{0,500}?)\s*-?\}\}/g, (_, name: string) => {
    const value = depth < 3 && room > 0 ? values.get(name) : undefined;
    const filled = value === undefined ? "$UNKNOWN_" : fillTemplate(value.slice(0, 2000), values, depth + 1);
    room -= filled.length;
    return filled;
  });
}
