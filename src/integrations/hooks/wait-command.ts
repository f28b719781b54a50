import { delimiter, join } from "node:path";
import { packagePath } from "../../model/package-root.ts";
import { commandLine } from "../command-line.ts";
import { realPath } from "../workplace/repository.ts";

/** The file that the `throughline` command runs. */
export const PROGRAM: string = packagePath("dist/src/cli/main.js");

/** Runs only hooks, and starts sooner. */
export const HOOK_PROGRAM: string = packagePath("dist/src/hook-bundle/main.js");

/** Runs this very program, whatever the PATH. */
export function ownCommand(...args: string[]): string {
  return commandLine([process.execPath, PROGRAM, ...args]);
}

/** What a person or a model is told to run. After `npx` or a local install, the short name would not be found. */
export function typedCommand(args: string[], env: NodeJS.ProcessEnv): string {
  const isOnPath = env.PATH?.split(delimiter).some((directory) => realPath(join(directory, "throughline")) === PROGRAM);
  return isOnPath ? commandLine(["throughline", ...args]) : ownCommand(...args);
}

export function waitCommand(approvalId: string, env: NodeJS.ProcessEnv): string {
  return typedCommand(["wait", approvalId], env);
}

/** The policy cannot know the long form, and asking approval to wait for an approval would never end. */
export function isOwnWait(command: string): boolean {
  const start = `${ownCommand("wait")} `;
  return command.startsWith(start) && /^[\w-]+( --timeout \d+)?$/.test(command.slice(start.length));
}
