// `operations.commands` is looked up by what the shell reader makes of a command, which is not always what was typed.
import { toOperation } from "../model/operation.ts";
import type { Part } from "../shell/part.ts";
import { partsOf } from "../shell/parts.ts";

/** Why no command would ever be looked up under this entry, and what to write instead. Undefined if one would. */
export function whyNeverMatched(entry: string): string | undefined {
  // Nor could such an entry be read in a bounded time, and a server reads a draft on the thread that answers calls.
  if (/[$`;&|<>(){}'"\\]/.test(entry)) return "write plain words, with no quotes or shell syntax";
  const parts = [entry, `${entry} x`, `${entry} x x`].flatMap(partsOfCommand);
  const lookedUp = parts.flatMap(({ command }) => (command ? [command.join(" ")] : []));
  if (lookedUp.some((name) => `${name} `.startsWith(`${entry} `))) return undefined;

  const action = parts.find(({ action }) => /^(?:git\.push|net\.\w+)$/.test(action))?.action;
  if (action) return `this would never match, since it is judged as ${action}. Name that in \`actions\` or in a rule`;
  const run = parts.find(({ command }) => command !== undefined);
  if (!run?.command || parts.some(({ command }) => command?.[0] === "x")) {
    return "this would never match, since only what it goes on to run is judged. Name that command";
  }
  const rule = `a rule on shell.exec with targets: ["${run.targets[0]?.replace(/( x)+$/, "")}**"]`;
  return `this would never match, since it is looked up as \`${run.command.join(" ")}\`. Write that, or ${rule}`;
}

function partsOfCommand(command: string): Part[] {
  return partsOf(toOperation({ action: "shell.exec", params: { command } }), { workspace: "/workspace" });
}
