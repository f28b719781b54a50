import { ThroughlineError } from "../../model/errors.ts";

export type GitOptions = { cwd: string; env?: NodeJS.ProcessEnv | undefined; signal?: AbortSignal | undefined };

const TIMEOUT_MS = 5_000;

/** Most hook calls start no program, and do without the module. */
const childProcess = (): typeof import("node:child_process") => process.getBuiltinModule("node:child_process");

/** Runs `git`. An exit status is an answer; a git that cannot start or does not finish is an error. */
export function git(args: string[], options: GitOptions): Promise<{ ok: boolean; stdout: string }> {
  return new Promise((resolve, reject) => {
    childProcess().execFile(
      "git",
      args,
      { ...options, timeout: TIMEOUT_MS, maxBuffer: 64 * 2 ** 20 },
      (error, stdout) => {
        if (error === null || typeof error.code === "number") resolve({ ok: error === null, stdout });
        else reject(new Error(`git could not be run in ${options.cwd}: ${error.message}`, { cause: error }));
      },
    );
  });
}

/** The lines that a question to `git` prints, for a caller that cannot wait. It takes no lock and starts no monitor. */
export function gitLines(args: string[], { cwd, env }: GitOptions): string[] {
  const quiet = ["--no-optional-locks", "-c", "core.fsmonitor=false", "-c", "core.quotePath=false"];
  const { error, stdout } = childProcess().spawnSync("git", [...quiet, ...args], {
    cwd,
    env,
    timeout: TIMEOUT_MS,
    maxBuffer: 64 * 2 ** 20,
    encoding: "utf8",
  });
  if (error !== undefined)
    throw new ThroughlineError("UNAVAILABLE", `git could not be run in ${cwd}: ${error.message}`);
  return stdout.split("\n").filter(Boolean);
}
