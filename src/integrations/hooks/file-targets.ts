import { lstatSync, readlinkSync } from "node:fs";
import { basename, dirname, isAbsolute, join, resolve } from "node:path";
import { realPath } from "../workplace/repository.ts";

const MAX_LINKS = 40;

/**
 * The absolute paths that a tool's path stands for: its own, and where a symbolic link leads. The server cannot see
 * this disk, and a link in the workspace may point at a secret outside it.
 */
export function fileTargets(path: string, cwd: string): string[] {
  // After a link, `..` means one thing to a host that tidies the path first and another to the system.
  const named = [resolve(cwd, path), isAbsolute(path) ? path : `${cwd}/${path}`].map(inRealDirectory);
  return [...new Set([...named, ...named.map(followLinks)])];
}

/** A pattern can leave the directory that is searched, by being absolute or through `..`. */
export function globRoot(directory: string, pattern: string): string {
  const segments = pattern.split("/");
  const wild = segments.findIndex((segment) => /[*?[{]/.test(segment));
  const climbs = wild < 0 ? [] : segments.slice(wild).filter((segment) => segment.includes(".."));
  const fixed = [...(wild < 0 ? segments : segments.slice(0, wild)), ...climbs.map(() => "..")].join("/");
  return /^(\/|~\/)/.test(pattern) ? fixed || "/" : join(directory, fixed);
}

function inRealDirectory(path: string): string {
  return join(realPath(dirname(path)), basename(path));
}

/** Unlike realpath, it follows a link to a file that does not exist yet, as a write would. */
function followLinks(start: string): string {
  let path = start;
  for (let links = 0; links < MAX_LINKS && isLink(path); links++) {
    path = inRealDirectory(resolve(dirname(path), readlinkSync(path)));
  }
  return path;
}

export function isLink(path: string): boolean {
  try {
    return lstatSync(path).isSymbolicLink();
  } catch {
    return false;
  }
}
