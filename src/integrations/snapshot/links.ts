import { dirname, resolve } from "node:path";
import { homeForm, relativeTo, WILDCARD } from "../../shell/paths.ts";
import { fileTargets, isLink } from "../hooks/file-targets.ts";
import { realPath } from "../workplace/repository.ts";
import { expandPattern } from "./files.ts";

export type Surroundings = { workspace: string | null; home: string | undefined };

export function fromHome(path: string, home: string | undefined): string {
  return home === undefined ? path : path.replace(/^~(?=\/|$)/, () => home);
}

/**
 * Every path that this one stands for, or undefined if it is only what it says. The name as it was written stays, since
 * rules go by names such as `.ssh`, unless it is merely another way to spell the workspace.
 */
export function pathsBehind(path: string, { workspace, home }: Surroundings): string[] | undefined {
  const absolute = fromHome(path, home);
  // What these lead to differs from one process to the next, and the policy asks for them by name.
  if (!absolute.startsWith("/") || /^\/(?:dev|proc)\//.test(absolute)) return undefined;
  const tidy = resolve(absolute);
  const written = inWorkspace(tidy, workspace);
  // The policy knows the usual places of a home directory, and needs no second form of a path in one.
  const named = written ?? (path.startsWith("~") ? `~${tidy.slice(resolve(home ?? "/").length)}` : tidy);
  const matches = WILDCARD.test(tidy) && !tidy.includes("/**") ? expandPattern(tidy).filter(isLink) : [];
  const real = [absolute, ...matches].flatMap((each) => fileTargets(each, "/"));
  const others = real.filter(
    (each) => each !== named && !(each === tidy && (written !== undefined || homeForm(each) === named)),
  );
  const paths = [...new Set([named, ...others.filter((each) => !matches.includes(each))])];
  return paths.length === 1 && (written === undefined || (written === tidy && absolute === path)) ? undefined : paths;
}

function inWorkspace(path: string, workspace: string | null): string | undefined {
  if (workspace === null) return undefined;
  if (relativeTo(workspace, path) !== undefined) return path;
  for (let above = path; above !== "/"; above = dirname(above)) {
    if (realPath(above) === workspace) return workspace + path.slice(above.length);
  }
  return undefined;
}
