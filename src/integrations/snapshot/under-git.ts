// What git knows of one path.
import { dirname, relative } from "node:path";
import { gitLines } from "../workplace/git.ts";
import { findRepository, realPath } from "../workplace/repository.ts";
import { statOf } from "./files.ts";

/** What a git command lists for one path or pattern. Undefined outside a repository. */
export function underGit(path: string, command: string[], env: NodeJS.ProcessEnv): string[] | undefined {
  const real = realPath(path);
  const root = findRepository(statOf(real)?.isDirectory() ? real : dirname(real))?.root;
  if (root === undefined) return undefined;
  const pathspec = relative(root, real) || ".";
  return gitLines(
    [
      ...command,
      "--",
      ...(/[*?[]/.test(pathspec) ? [`:(glob)${pathspec}`, `:(glob)${pathspec}/**`] : [`:(literal)${pathspec}`]),
    ],
    { cwd: root, env },
  );
}

/** Nobody else has seen this text: it is not committed, or the commit is on no remote though others are. */
export function isUnshared(path: string, env: NodeJS.ProcessEnv): boolean {
  // What a package manager or a build put there is not the agent's own writing.
  if (/\/(?:node_modules|\.?venv|vendor)\//.test(path)) return false;
  const status = underGit(path, ["status", "--porcelain", "--untracked-files=all"], env);
  if (status === undefined || status.length > 0) return true;
  if (underGit(path, ["ls-files"], env)?.length === 0) return !/\/(?:dist|build|out|lib)\//.test(path);
  const cwd = dirname(realPath(path));
  if (gitLines(["for-each-ref", "--count=1", "refs/remotes"], { cwd, env }).length === 0) return false;
  return underGit(path, ["rev-list", "-1", "HEAD", "--not", "--remotes"], env)?.length !== 0;
}
