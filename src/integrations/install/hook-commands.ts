import { commandLine } from "../command-line.ts";
import { HAND_OFF } from "../hooks/handed-off.ts";
import type { HookCommands } from "../hosts/host.ts";

export type HookOptions = { wait?: number; projectFrom?: "folder" | "remote" };

/** `words` run the hook, and say where its key is. */
export function hookCommands(words: string[], { wait, projectFrom }: HookOptions): HookCommands {
  const observer = commandLine([...words, ...(projectFrom === undefined ? [] : ["--project-from", projectFrom])]);
  // If Node or the package is gone, the shell's own exit code would let the tool run.
  const gate = `${observer}${wait === undefined ? "" : ` --wait ${wait}`} || exit 2`;
  const recorder = `${commandLine(["/bin/sh", "-c", HAND_OFF, words[words.indexOf("hook") + 1] ?? ""])} ${observer}`;
  return { gate, observer, recorder, closer: `${observer} --end`, waits: Boolean(wait) };
}
