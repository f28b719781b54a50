import { readFileSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, isAbsolute, join, resolve } from "node:path";

/** A Git checkout, read from its files: starting `git` would cost more than the rest of a hook call. */
export type Repository = {
  /** The top directory of this worktree. */
  root: string;
  /** This worktree's own Git directory, which holds HEAD. */
  gitDirectory: string;
  /** The Git directory that all the worktrees share. */
  commonDirectory: string;
};

/** The checkout that holds this directory, if any. */
export function findRepository(directory: string): Repository | undefined {
  for (let root = directory; ; root = dirname(root)) {
    const gitDirectory = gitDirectoryAt(root);
    if (gitDirectory !== undefined) {
      const common = firstLine(join(gitDirectory, "commondir")) ?? ".";
      return { root, gitDirectory, commonDirectory: realPath(resolve(gitDirectory, common)) };
    }
    if (dirname(root) === root) return undefined;
  }
}

/** The name that all of a repository's worktrees share: that of its main checkout, or of the bare repository. */
export function repositoryName({ root, gitDirectory, commonDirectory }: Repository): string {
  if (commonDirectory === gitDirectory) return basename(root);
  const name = basename(commonDirectory);
  return name.startsWith(".") ? basename(dirname(commonDirectory)) : name.replace(/\.git$/, "");
}

/** The branch being worked on. A rebase or a bisection detaches HEAD, but is still work on its branch. */
export async function currentBranch({ root, gitDirectory }: Repository): Promise<string | undefined> {
  let head = firstLine(join(gitDirectory, "HEAD"))?.match(/^ref: *(.+)/)?.[1];
  // A reftable repository keeps only this placeholder in HEAD.
  if (head === "refs/heads/.invalid") {
    const { git } = await import("./git.ts");
    head = (await git(["symbolic-ref", "--quiet", "HEAD"], { cwd: root })).stdout.trim() || undefined;
  }
  head ??= ["rebase-merge/head-name", "rebase-apply/head-name", "BISECT_START"]
    .map((file) => firstLine(join(gitDirectory, file)))
    .find((name) => name !== undefined && name !== "detached HEAD");
  return head?.replace(/^refs\/heads\//, "");
}

/** An absolute path with its symbolic links followed as far as it exists. */
export function realPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    const parent = dirname(path);
    return parent === path ? path : join(realPath(parent), basename(path));
  }
}

function gitDirectoryAt(root: string): string | undefined {
  const dotGit = join(root, ".git");
  const link = firstLine(dotGit)?.match(/^gitdir: (.+)/)?.[1];
  const gitDirectory = link === undefined ? dotGit : resolve(root, link);
  return firstLine(join(gitDirectory, "HEAD")) === undefined ? undefined : realPath(gitDirectory);
}

function firstLine(file: string): string | undefined {
  try {
    if (!statSync(file, { throwIfNoEntry: false })?.isFile()) return undefined;
    return readFileSync(file, "utf8").split(/\r?\n/, 1)[0];
  } catch {
    return undefined;
  }
}

/** The top of the worktree that holds the path, if it is another of the same repository as `directory`. */
export function otherWorktree(directory: string, path: string): string | undefined {
  const [ours, theirs] = [findRepository(directory), isAbsolute(path) ? findRepository(path) : undefined];
  if (ours === undefined || theirs?.commonDirectory !== ours.commonDirectory) return undefined;
  if (theirs.gitDirectory === ours.gitDirectory) return undefined;
  // Anybody can write a `.git` file that names the repository. The repository must name the worktree too.
  const named = firstLine(join(theirs.gitDirectory, "gitdir"));
  const dotGit = named === undefined ? theirs.commonDirectory : realPath(resolve(theirs.gitDirectory, named));
  return dotGit === join(theirs.root, ".git") ? theirs.root : undefined;
}
