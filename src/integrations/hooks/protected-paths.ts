import { accessSync, constants, existsSync, lstatSync, readlinkSync } from "node:fs";
import { delimiter, dirname, join, resolve } from "node:path";
import { packagePath } from "../../model/package-root.ts";
import type { ProtectedPath } from "../../model/session.ts";
import { HOSTS } from "../hosts/lookup.ts";
import { realPath } from "../workplace/repository.ts";
import { homeOf, hooksDirectory } from "./local-files.ts";

type End = "reached" | "missing" | { link: string };

/** The paths share most of their directories, and each is looked at once. */
type Walked = Map<string, End>;

const MAX_LINKS = 40;

/** The programs that a hook's command or the hook itself finds by name. */
const FOUND_BY_NAME = ["git", "node", "throughline"];

const PRELOAD = /(?:^|\s)(?:-r|--require|--import|--(?:experimental-)?loader)[=\s]+"?(?:file:\/\/)?([./][^\s"]*)/g;

/** What an agent started here must not change if it is to stay gated, by this host or by any other. */
export function protectedPaths(start: string, workspace: string | undefined, env: NodeJS.ProcessEnv): ProtectedPath[] {
  const named: ProtectedPath[] = [
    { path: dirname(hooksDirectory(env)), kind: "SECRET" },
    { path: hooksDirectory(env), kind: "SECRET" },
    ...programFiles(start, workspace, env).map((path) => ({ path, kind: "FIXED" as const })),
    ...HOSTS.flatMap((host) => host.ownFiles(start, env)),
  ];
  const homes = [...new Set([homeOf(env), realPath(homeOf(env))])];
  const found = new Map<string, ProtectedPath>();
  const walked: Walked = new Map([["", "reached"]]);
  for (const { path, kind: declared } of named) {
    // What is not there holds no secret, and no hook that git could take away.
    const kind = declared === "FIXED" || existsSync(path) ? declared : "FIXED";
    for (const place of placesOf(resolve(path), walked)) {
      const fromHome = homes.flatMap((home) => (place.startsWith(`${home}/`) ? `~${place.slice(home.length)}` : []));
      for (const each of [place, ...fromHome]) found.set(`${kind} ${each}`, { path: each, kind });
    }
  }
  return [...found.values()];
}

/** An installed package whole; of a checkout only what is built, so that its sources can be worked on. */
export function programDirectory(): string {
  const root = resolve(packagePath("."));
  return root.includes("/node_modules/") ? root : join(root, "dist");
}

function programFiles(start: string, workspace: string | undefined, env: NodeJS.ProcessEnv): string[] {
  // Under npx or an npm script, the PATH starts in the workspace.
  const searched = (env.PATH?.split(delimiter) ?? [])
    .map((directory) => resolve(start, directory))
    .filter((directory) => workspace !== undefined && `${directory}/`.startsWith(`${workspace}/`));
  return [
    programDirectory(),
    // As the command names it, which may be through a link.
    ...process.argv.slice(1, 2).map((file) => file.replace(/(?<=\/dist)\/src\/[^/]+\/main\.js$/, "")),
    ...[process.execPath].filter((node) => isWritable(node) || isWritable(dirname(node))),
    ...[...(env.NODE_OPTIONS ?? "").matchAll(PRELOAD)].map(([, file = ""]) => resolve(start, file)),
    ...searched.flatMap((directory) => FOUND_BY_NAME.map((name) => join(directory, name))),
  ];
}

/** The path, and what it becomes as each link in it is followed: to replace any of those links is to replace the file. */
function placesOf(path: string, walked: Walked): string[] {
  const places = [path];
  for (let current = path; places.length <= MAX_LINKS; places.push(current)) {
    const end = walk(current, walked);
    if (typeof end === "string") break;
    current = join(resolve(dirname(end.link), readlinkSync(end.link)), current.slice(end.link.length));
  }
  return places;
}

/** Goes down to the path, as far as its first link. */
function walk(path: string, walked: Walked): End {
  let end = walked.get(path);
  if (end !== undefined) return end;
  end = walk(path.slice(0, path.lastIndexOf("/")), walked);
  try {
    if (end === "reached") {
      const found = lstatSync(path, { throwIfNoEntry: false });
      if (found?.isSymbolicLink() !== false) end = found ? { link: path } : "missing";
    }
  } catch {
    // What this user cannot look into, the agent cannot either.
    end = "missing";
  }
  walked.set(path, end);
  return end;
}

function isWritable(path: string): boolean {
  try {
    accessSync(path, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}
