// Claude Code matches the text of a command, and the gate what the reader makes of it.
import { toOperation } from "../../../model/operation.ts";
import type { Selector } from "../../../policy/selector.ts";
import type { Part } from "../../../shell/part.ts";
import { partsOf } from "../../../shell/parts.ts";
import type { Carried, Effect } from "./carried.ts";

/** Stands for a wildcard while the command is read. */
const ANY = "anyword";

/** Another tool may have an argument called `command` too. */
const SHELL_ONLY = { actions: ["mcp.call", "tool.call"] };

const PUSH = /^git push(?: (--force|-f|--force-with-lease))?(?: ([\w.][\w.-]*) ([\w.*][\w./*-]*))?$/;

export function carryCommand(effect: Effect, given: string = "*"): Carried {
  const text = given.trim().replace(/:\*$/, " *").replace(/\*+/g, "*");
  if (text === "*") {
    if (effect === "allow") return { reason: "it would allow every program. Name those that you mean" };
    return { selector: { where: { "/params/command": { present: true } }, except: SHELL_ONLY } };
  }
  const start = text.replace(/ ?\*$/, "");
  const push = PUSH.exec(start);
  // A plain `git push` names no branch, so as an allow it would stand for every one.
  if (push && (effect !== "allow" || text !== "git push")) return carryPush(effect, push, /\S\*$/.test(text));

  const sample = text.replace(/ \*$/, "").replaceAll("*", ANY);
  const operation = toOperation({
    action: "shell.exec",
    params: { command: text.endsWith(" *") ? `${sample} ${ANY} ${ANY}` : sample },
  });
  const isPlain = !/[$`;&|<>(){}\\\n]/.test(text) && !(/['"]/.test(text) && start.includes("*"));
  const parts = isPlain ? partsOf(operation, { workspace: "/workspace" }) : [];
  const program = `${sample.split(" ")[0]} `;
  const line = parts.find(({ command, targets }) => command && `${targets[0]} `.startsWith(program))?.targets[0];

  if (effect !== "allow") return line === undefined ? byText(text) : { selector: byWords(line) };
  if (!isPlain) return { reason: "each command of a line is judged by itself, after its quotes and variables" };
  if (program.includes(ANY)) return { reason: "the wildcard stands for the program's name" };
  const others = parts.filter(({ action, understood }) => !understood || /^(?:git|net|package)\./.test(action));
  if (line === undefined) return { reason: whyNot(others[0]) };
  const isOutward = parts.some(({ nature }) => nature === "outward");
  const note = others[0] ? `it still asks, as ${kindOf(others[0])}` : undefined;
  return {
    selector: byWords(line),
    note: note ?? (isOutward ? "it lets this act on other systems unasked" : undefined),
  };
}

function carryPush(effect: Effect, [, force, remote, branch]: string[], isOpen: boolean): Carried {
  const targets =
    branch === undefined ? {} : { targets: [`${remote}/${branch}${isOpen ? "*" : ""}`.replace(/\*+/g, "**")] };
  if (force === undefined) return { selector: { actions: ["git.push"], ...targets } };
  if (effect === "allow") return { reason: "a forced push is git.discard. Allow that by a rule that names the branch" };
  // Any other git.discard has its command for a target.
  return { selector: { actions: ["git.discard"], ...targets, except: { targets: ["git **"] } } };
}

function byWords(line: string): Selector {
  return { actions: ["shell.exec"], targets: patternsOf(line.replace(`${ANY} ${ANY}`, ANY).replaceAll(ANY, "*")) };
}

function byText(text: string): Carried {
  const whole = patternsOf(text);
  const later = ["; ", "& ", "| "].map((operator) => `**${operator}${whole.at(-1)}`);
  const selector = { where: { "/params/command": { matches: [...whole, ...later] } }, except: SHELL_ONLY };
  return { selector, note: "it goes by the text as typed, so another spelling gets past it" };
}

/** A last ` *` stands for any arguments or none. */
function patternsOf(text: string): string[] {
  const pattern = text.replaceAll("*", "**");
  return pattern.endsWith(" **") ? [pattern.slice(0, -3), pattern] : [pattern];
}

function whyNot(other: Part | undefined): string {
  if (!other) return "only what it goes on to run is judged. Name that command";
  return other.understood
    ? `it is judged as ${other.action}. Allow that by a rule that names its targets`
    : `it always asks, as ${kindOf(other)}`;
}

function kindOf({ action, doubt }: Part): string {
  return doubt ?? action;
}
