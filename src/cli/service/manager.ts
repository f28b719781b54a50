import { execFile } from "node:child_process";
import { SetupError } from "../../model/errors.ts";

/** All that differs between the systems that keep a user's programs running. */
export type Manager = {
  name: string;
  /** Where the service is described. */
  file: string;
  /** The text of that file, for a service that runs this shell script. */
  describe(script: string): string;
  /** How a person reads the server's log. */
  logs: string;
  /** When the service starts by itself. */
  schedule: string;
  /** Starts it from the file as it is now, in place of one that runs, and at each login from now on. */
  start(): Promise<void>;
  /** Ends it, for good. */
  stop(): Promise<void>;
  isRunning(): Promise<boolean>;
};

/** Longer than the server takes to answer the calls in progress and close its database. */
export const STOP_SECONDS = 60;

export const RESTART_SECONDS = 5;

export type Control = {
  /** What the program printed, or undefined if it said no. */
  ask(...args: string[]): Promise<string | undefined>;
  /** A no is an error. */
  order(...args: string[]): Promise<void>;
};

/** Runs a manager's own command, with `first` before the arguments. */
export function controlOf([program = "", ...first]: string[], env: NodeJS.ProcessEnv): Control {
  const run = (args: string[]): Promise<{ ok: boolean; stdout: string; stderr: string }> =>
    new Promise((resolve, reject) => {
      execFile(program, [...first, ...args], { env, timeout: 2 * STOP_SECONDS * 1000 }, (error, stdout, stderr) => {
        if (error === null || typeof error.code === "number") resolve({ ok: error === null, stdout, stderr });
        else if (error.code !== "ENOENT") reject(new SetupError(`${program} did not finish: ${error.message}`));
        else reject(new SetupError(`There is no ${program} here. Have your own supervisor run throughline serve.`));
      });
    });
  return {
    ask: (...args) => run(args).then(({ ok, stdout }) => (ok ? stdout : undefined)),
    async order(...args) {
      const { ok, stderr } = await run(args);
      if (!ok) throw new SetupError(`${[program, ...first, ...args].join(" ")} failed: ${stderr.trim()}`);
    },
  };
}
