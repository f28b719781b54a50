import { spawn } from "node:child_process";
import { once } from "node:events";
import { isatty } from "node:tty";

/** How a program ended. */
export type Ending = { exitCode: number } | { signal: NodeJS.Signals };

const PASSED_ON: NodeJS.Signals[] = ["SIGHUP", "SIGINT", "SIGQUIT", "SIGTERM", "SIGUSR1", "SIGUSR2"];

/** Runs a program, with no shell, on this process's own streams. Rejects if it cannot be started. */
export async function runProgram(program: string, args: string[]): Promise<Ending> {
  // A terminal sends Ctrl-C and Ctrl-\ to the child itself, and many tools take a second one as "quit at once".
  const fromKeyboard: NodeJS.Signals[] = [0, 1, 2].some(isatty) ? ["SIGINT", "SIGQUIT"] : [];
  let child: ReturnType<typeof spawn> | undefined;
  const passOn = (signal: NodeJS.Signals): void => {
    if (!fromKeyboard.includes(signal)) child?.kill(signal);
  };
  // Before the start, so that no signal can end this process and leave the child behind.
  for (const signal of PASSED_ON) process.on(signal, passOn);
  try {
    child = spawn(program, args, { stdio: "inherit" });
    const [exitCode, signal] = (await once(child, "exit")) as [number, NodeJS.Signals | null];
    return signal === null ? { exitCode } : { signal };
  } finally {
    for (const signal of PASSED_ON) process.off(signal, passOn);
  }
}
