import { doubtful, type FileFacts, type Part } from "./part.ts";

const MAX_PATH_LENGTH = 4096;
const MAX_WILDCARDS = 16;
const HOME = /^(?:~[^/]*|\/root|\/var\/root|(?:\/var|\/usr|\/export|\/mnt\/[a-z])?\/(?:home|Users)\/[^/]+)(?=\/|$)/i;
const HOLDS_HOMES = /^(?:\/var|\/usr|\/export|\/mnt(?:\/[a-z])?)?(?:\/|\/home|\/Users)?$/i;
const UNTIDY = /\/\.{0,2}(?:\/|$)/;
const WINDOWS_PATH = /^(?:[A-Za-z]:[\\/]|\\\\)|\.\.\\|\\\.\./;
export const WILDCARD = /[*?[]/;

export type Access = { action: string; tree?: boolean; namesOnly?: boolean };

export type Place = { workspace: string | null; cwd: string | null; worktreeOf?: (path: string) => string | undefined };

/** An absolute path, or one that starts at `~`. The server cannot know where the agent's `~` is, so it stays. */
export function resolvePath(path: string, cwd: string | null): string | null {
  const rooted = path.startsWith("/") || path.startsWith("~");
  if ((!rooted && cwd === null) || WINDOWS_PATH.test(path) || path.includes("\0")) return null;
  const joined = rooted ? path : `${cwd}/${path}`;
  if (joined.length > MAX_PATH_LENGTH) return null;
  if (!UNTIDY.test(joined)) return joined;
  if (joined.startsWith("/")) return normalized(joined);
  const [home = "~", ...rest] = joined.split("/");
  const below = normalized(`./${rest.join("/")}`);
  if (below === ".." || below.startsWith("../")) return null;
  return below === "." ? home : `${home}/${below}`;
}

/** With no slash at the end. Node's own takes time in the square of the number of `..`. */
export function normalized(path: string): string {
  const root = path.startsWith("/") ? "/" : "";
  const segments: string[] = [];
  for (const segment of path.split("/")) {
    if (segment === ".." && (root || (segments.at(-1) ?? "..") !== "..")) segments.pop();
    else if (segment !== "" && segment !== ".") segments.push(segment);
  }
  return root + segments.join("/") || ".";
}

/** `/`, a home directory and the directories that hold homes never count as a workspace. */
export function resolveWorkspace(workspace: string | null): string | null {
  const path = workspace === null ? null : resolvePath(workspace, null);
  return path === null || HOLDS_HOMES.test(path) || HOME.exec(path)?.[0] === path ? null : path;
}

export function relativeTo(workspace: string | null, path: string): string | undefined {
  if (workspace === null || !path.startsWith(workspace)) return undefined;
  if (path.length === workspace.length) return ".";
  return path[workspace.length] === "/" ? path.slice(workspace.length + 1) : undefined;
}

export function homeForm(path: string): string | undefined {
  return HOME.test(path) ? path.replace(HOME, "~") : undefined;
}

/** The path from its root, with every `..` left in, since one that follows a link does not undo it. */
export function untidied(path: string, cwd: string | null): string | undefined {
  const joined = /^[/~]/.test(path) ? path : cwd === null ? undefined : `${cwd}/${path}`;
  return joined === undefined || joined.length > MAX_PATH_LENGTH || joined.includes("\0") ? undefined : joined;
}

export function filePart(access: Access, path: string, isGlob: boolean, { workspace, cwd, worktreeOf }: Place): Part {
  const resolved = resolvePath(path, cwd);
  if (resolved === null) return unresolved(access, path);
  if (isGlob && mayClimb(path)) return doubtful(access.action, path, "a wildcard in the path could lead upwards");

  // The policy compares each such segment with every name in its tables.
  if (isGlob && resolved.split(WILDCARD).length > MAX_WILDCARDS) {
    return doubtful(access.action, resolved, "the path has too many wildcards");
  }

  const file: FileFacts = {};
  const relative = relativeTo(worktreeOf?.(resolved) ?? workspace, resolved);
  if (relative !== undefined) file.relative = relative;
  const home = homeForm(resolved);
  if (home !== undefined) file.home = home;
  if (isGlob && WILDCARD.test(resolved)) file.glob = (relative ?? resolved).split("/").map(widen).join("/");
  if (access.tree) file.tree = true;
  if (access.namesOnly) file.namesOnly = true;
  return { action: access.action, targets: [resolved], understood: true, file };
}

/** Where the path starts is unknown, but a deny rule can still go by the names in it. */
export function unresolved(access: Access, path: string): Part {
  const likely = path.startsWith("~") ? `/home/user${path.replace(HOME, "")}` : path;
  const target = normalized(likely.replaceAll("\\", "/"));
  const doubt = "where the path leads cannot be told from its text";
  return { ...doubtful(access.action, target, doubt), file: access.tree ? { tree: true } : {} };
}

/** `.*` matches `..` in most shells, and a `..` after `**` climbs from an unknown depth. */
function mayClimb(path: string): boolean {
  const segments = path.split("/");
  const deep = segments.indexOf("**");
  if (deep >= 0 && segments.includes("..", deep)) return true;
  return segments.some((segment) => /^\.\.?\*\.?$/.test(widen(segment)));
}

function widen(segment: string): string {
  const first = segment.search(WILDCARD);
  if (first < 0 || segment === "**") return segment;
  const last = Math.max(first, ...["*", "?", "]"].map((character) => segment.lastIndexOf(character)));
  return `${segment.slice(0, first)}*${segment.slice(last + 1)}`;
}
