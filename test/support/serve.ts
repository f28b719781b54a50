import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { packagePath } from "../../src/model/package-root.ts";

type Environment = { THROUGHLINE_DATA_DIR: string } & Record<string, string | undefined>;

export function launch(args: string[], env: Environment) {
  const { PATH, THROUGHLINE_POSTGRES_BIN } = process.env;
  const child = spawn(process.execPath, [packagePath("dist/src/cli/main.js"), ...args], {
    env: { PATH, THROUGHLINE_POSTGRES_BIN, HOME: env.THROUGHLINE_DATA_DIR, PORT: "0", ...env },
    stdio: ["ignore", "pipe", "pipe"],
  });
  const ended = Promise.all([once(child, "exit"), text(child.stderr)]).then(([[code], stderr]) => ({ code, stderr }));
  const stop = (signal: NodeJS.Signals = "SIGTERM") => {
    child.kill(signal);
    return ended;
  };
  onTestFinished(async () => void (await stop()));
  return { child, ended, stop };
}

/** Runs a command of the built program to its end. */
export function runToEnd(args: string[], env: Environment) {
  return launch(args, env).ended;
}

/** A real `throughline serve` process, which ends with the current test at the latest. */
export async function startServeProcess(env: Environment) {
  const { child, ended, stop } = launch(["serve"], env);
  for await (const line of createInterface(child.stdout)) {
    const url = /http:\S+\/graphql/.exec(line)?.[0];
    if (url) return { url, pid: child.pid as number, stop };
  }
  throw new Error(`The server did not start: ${(await ended).stderr}`);
}
