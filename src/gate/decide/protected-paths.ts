// A session names the paths of its machine once. The policy is told only of those that a call bears on, so that a
// decision stays small, and so that a policy which knows of no kinds still lets a readable path be read.
import { posix } from "node:path";
import type { Operation } from "../../model/operation.ts";
import type { ProtectedPath } from "../../model/session.ts";
import type { Part } from "../../shell/part.ts";
import { readOperation } from "../../shell/parts.ts";
import { relativeTo } from "../../shell/paths.ts";

export type Reading = { operation: Operation; parts: Part[]; workspace: string | null };

/** The paths that the call touches, or may take in, in a way that their kind forbids. */
export function pathsAtRisk(declared: ProtectedPath[], reading: Reading): string[] {
  if (declared.length === 0) return [];
  const found = new Set<string>();
  const guarded = declared.map((each) => ({ ...each, segments: segmentsOf(each.path) }));
  let given: string | undefined;
  const isGivenToUnknown = ({ targets: [target = ""] }: Part): boolean => {
    given ??= argumentsOfUnknown(reading);
    return given.includes(posix.basename(target));
  };
  for (const part of reading.parts) {
    const [target] = part.targets;
    if (part.file === undefined || target === undefined) continue;
    const ours = segmentsOf(target, part.file.glob);
    const home = target.startsWith("~") ? target.split("/", 1)[0] : undefined;
    // `~name` may be the same home.
    const inHome = home === undefined ? ours : ["~", ...ours.slice(1)];
    for (const { path, kind, segments } of guarded) {
      const isInHome = home !== undefined && path.startsWith("~/");
      const place = placeOf(isInHome ? inHome : ours, segments, part.file.glob !== undefined);
      if (place === undefined) continue;
      const spelt = isInHome ? home + path.slice(1) : path;
      if (!found.has(spelt) && endangers(part, place, kind, isGivenToUnknown)) found.add(spelt);
    }
  }
  return [...found];
}

/** Git can change a tracked file that no argument names. */
export function hookFilesAtRisk(declared: ProtectedPath[], { parts, workspace }: Reading): { hookFiles?: string[] } {
  if (!parts.some(({ command }) => command?.[0] === "git")) return {};
  const inside = declared.filter(({ path, kind }) => kind === "HOOKS" && relativeTo(workspace, path) !== undefined);
  return inside.length === 0 ? {} : { hookFiles: inside.map(({ path }) => path) };
}

type Place = "within" | "above";

function endangers(
  part: Part,
  place: Place,
  kind: ProtectedPath["kind"],
  isGivenToUnknown: (part: Part) => boolean,
): boolean {
  const { action, file } = part;
  if (place === "within") return kind === "SECRET" || action !== "fs.read" || isGivenToUnknown(part);
  if (action === "fs.delete") return true;
  if (action === "fs.mention" || file?.namesOnly) return false;
  // A formatter is given the whole workspace, and replaces nothing in it.
  return kind === "SECRET" || (action !== "fs.read" && (file?.relative !== "." || file.tree === true));
}

/** The paths among an unknown program's arguments are given as reads, though it may write them. */
function argumentsOfUnknown({ operation, workspace }: Reading): string {
  const { runs } = readOperation(operation, { workspace });
  return runs.flatMap(({ listed, words }) => (listed ? [] : words.map(({ text }) => text))).join("/");
}

/** In lower case, since some file systems ignore it. A glob stands for the last segments of its path. */
function segmentsOf(path: string, glob?: string): string[] {
  const segments = path.toLowerCase().replace(/\/$/, "").split("/");
  const last = glob?.toLowerCase().split("/") ?? [];
  return [...segments.slice(0, segments.length - last.length), ...last];
}

function placeOf(ours: string[], theirs: string[], isGlob: boolean): Place | undefined {
  for (const [at, segment] of ours.entries()) {
    const name = theirs[at];
    if (name === undefined) return "within";
    if (isGlob && segment === "**") return mayDescendTo(ours.at(-1) ?? "", theirs.slice(at)) ? "above" : undefined;
    // A shell's `*` passes over a name that starts with a dot.
    if (segment !== name && !(isGlob && couldBe(segment, name) && !(segment[0] === "*" && name[0] === "."))) return;
  }
  return ours.length === theirs.length ? "within" : "above";
}

/** A name with no extension may be a directory's, and that may hold any name. */
function mayDescendTo(last: string, names: string[]): boolean {
  return !/.\.\w+$/.test(names.at(-1) ?? "") || names.some((name) => couldBe(last, name));
}

function couldBe(segment: string, name: string): boolean {
  const pieces = segment.split("*");
  return pieces.length === 1
    ? segment === name
    : name.startsWith(pieces[0] ?? "") && name.endsWith(pieces.at(-1) ?? "");
}
