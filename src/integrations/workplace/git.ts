import { execFile } from "node:child_process";

export type GitOptions = { cwd: string; env?: NodeJS.ProcessEnv | undefined; signal?: AbortSignal | undefined };

const TIMEOUT_MS = 5_000;

/** Runs `git`. An exit status is an answer; a git that cannot start or does not finish is an error. */
export function git(args: string[], options: GitOptions): Promise<{ ok: boolean; stdout: string }> {
  return new Promise((resolve, reject) => {
    execFile("git", args, { ...options, timeout: TIMEOUT_MS, maxBuffer: 64 * 2 ** 20 }, (error, stdout) => {
      if (error === null || typeof error.code === "number") resolve({ ok: error === null, stdout });
      else reject(new Error(`git could not be run in ${options.cwd}: ${error.message}`, { cause: error }));
    });
  });
}
