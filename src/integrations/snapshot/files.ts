// Bounded looks at the disk. What cannot be read counts as absent, since the command could not read it either.
import { closeSync, type Dirent, openSync, readdirSync, readSync, type Stats, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { badInput } from "../../model/limits.ts";

const MAX_ENTRIES = 200_000;

/** Tools change these as they run, and no deployment depends on them as it does on its sources. */
const CHURN =
  /^(?:\.git|node_modules|\.terraform|\.terragrunt-cache|\.?venv|__pycache__|\.(?:\w+_)?cache|\.turbo|\.wrangler|\.serverless|cdk\.out|\.idea|\.DS_Store)$|\.(?:log|sw[op]|pyc|tfstate(?:\..*)?)$/;

export function statOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** Hands over a regular file's bytes, a block at a time, while `take` returns true. False if it cannot be read. */
export function readBlocks(path: string, blockBytes: number, take: (block: Buffer) => boolean): boolean {
  const stats = statOf(path);
  if (!stats?.isFile()) return false;
  let descriptor: number | undefined;
  try {
    descriptor = openSync(path, "r");
    const buffer = Buffer.allocUnsafe(Math.min(blockBytes, stats.size + 1));
    for (let count = readSync(descriptor, buffer); count > 0 && take(buffer.subarray(0, count)); ) {
      count = readSync(descriptor, buffer);
    }
    return true;
  } catch {
    return false;
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

/** The start of a file as text, and whether that is all of it. */
export function readText(path: string, maxBytes: number): { text: string; isWhole: boolean } | undefined {
  let start = { text: "", isWhole: true };
  const isRead = readBlocks(path, maxBytes + 1, (block) => {
    start = { text: new TextDecoder().decode(block), isWhole: block.length <= maxBytes };
    return false;
  });
  return isRead ? start : undefined;
}

/** The first of these names in the directory or in one above it. */
export function findUp(directory: string, names: string[]): string | undefined {
  const found = names.map((name) => join(directory, name)).find((path) => statOf(path)?.isFile());
  return found ?? (dirname(directory) === directory ? undefined : findUp(dirname(directory), names));
}

function entriesOf(directory: string): Dirent[] {
  try {
    return readdirSync(directory, { withFileTypes: true }).sort((one, other) => (one.name < other.name ? -1 : 1));
  } catch {
    return [];
  }
}

/** Every file and link below a directory, in a fixed order. A link to a directory is not entered. */
export function filesBelow(directory: string): string[] {
  const files: string[] = [];
  const pending = [directory];
  for (let seen = 0, next = pending.pop(); next !== undefined; next = pending.pop()) {
    for (const entry of entriesOf(next)) {
      if (++seen > MAX_ENTRIES) {
        throw badInput(
          `${directory} holds over ${MAX_ENTRIES} files, too many to bind an approval to. Name a narrower directory.`,
        );
      }
      if (!CHURN.test(entry.name)) (entry.isDirectory() ? pending : files).push(join(next, entry.name));
    }
  }
  return files;
}

/** A name, or one with wildcards. A bracket or question mark widens to a star, which never misses a match. */
export function matcherOf(pattern: string): (name: string) => boolean {
  const [head = "", ...rest] = pattern.replace(/\[[^\]]*\]|\?/g, "*").split("*");
  const tail = rest.pop();
  if (tail === undefined) return (name) => name === head;
  return (name) =>
    name.startsWith(head) && name.slice(head.length).endsWith(tail) && rest.every((piece) => name.includes(piece));
}

/** The paths that an absolute pattern stands for. */
export function expandPattern(pattern: string): string[] {
  const [before = "", below] = pattern.split(/\/\*\*(?:\/(?:.*\/)?|$)/);
  let paths = ["/"];
  for (const segment of before.split("/").filter(Boolean)) {
    const fits = matcherOf(segment);
    const names = (path: string): string[] =>
      entriesOf(path).flatMap(({ name }) =>
        name === segment || (fits(name) && (name[0] !== "." || segment[0] === ".")) ? name : [],
      );
    paths = paths.flatMap((path) => (/[*?[]/.test(segment) ? names(path) : [segment]).map((name) => join(path, name)));
    if (paths.length > MAX_ENTRIES) throw badInput(`${pattern} matches over ${MAX_ENTRIES} files. Name fewer.`);
  }
  if (below === undefined) return paths;
  const fits = matcherOf(below || "*");
  return paths.flatMap(filesBelow).filter((path) => fits(path.slice(path.lastIndexOf("/") + 1)));
}
