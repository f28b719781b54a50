import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";

/** An environment in which git reads none of this machine's settings. */
export const GIT_ENV = {
  PATH: process.env.PATH ?? "",
  GIT_CONFIG_GLOBAL: "/dev/null",
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_AUTHOR_NAME: "Test",
  GIT_AUTHOR_EMAIL: "test@example.com",
  GIT_COMMITTER_NAME: "Test",
  GIT_COMMITTER_EMAIL: "test@example.com",
};

export function git(cwd: string, ...args: string[]) {
  return execFileSync("git", args, { cwd, env: GIT_ENV, encoding: "utf8", stdio: "pipe" }).trim();
}

/** A directory that is removed when the test ends. */
export function temporaryDirectory() {
  const directory = realpathSync(mkdtempSync(join(tmpdir(), "throughline-")));
  onTestFinished(() => rmSync(directory, { recursive: true, force: true, maxRetries: 3 }));
  return directory;
}

let commits = 0;

export function commit(repository: string) {
  git(repository, "commit", "--allow-empty", "-m", `Commit ${++commits}`);
  return git(repository, "rev-parse", "HEAD");
}

/** A checkout of `main` with one commit, and an empty bare repository as its `origin`. */
export function makeRepository(parent: string, name = "shop") {
  const repository = join(parent, name);
  const remote = join(parent, `${name}-remote.git`);
  mkdirSync(join(repository, "src"), { recursive: true });
  git(parent, "init", "--bare", "--initial-branch=main", remote);
  git(repository, "init", "--initial-branch=main");
  git(repository, "remote", "add", "origin", remote);
  return { repository, remote, head: commit(repository) };
}
