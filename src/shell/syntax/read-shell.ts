import { type ParsedScript, parse } from "unbash";
import type { Json } from "../../model/json.ts";
import { runProgram } from "../calls/run-program.ts";
import { type Effort, type Findings, Overflow } from "../findings.ts";
import { payForParsing } from "./parsing-cost.ts";
import { type Exit, type Scope, unchanged } from "./scope.ts";
import { deeper, doubt, MAX_STEPS, type Shell } from "./shell.ts";
import { walkList } from "./walk.ts";

const MAX_LENGTH = 256 * 1024;

/** Whether readings that share their effort have taken all that a command and its scripts may, so that no other should start. */
export function isSpent({ steps }: Effort): boolean {
  return steps > 2 * MAX_STEPS;
}

/** Reports every part of a shell command. Nothing is run, and no file is looked at. */
export function readShell(command: string, cwd: string | null, snapshot: Json, findings: Findings): void {
  if (command.length > MAX_LENGTH) throw new Overflow("it is longer than 256 KiB");
  if (isSpent(findings.effort)) throw new Overflow("it is too much to read again for every parent's workspace");
  const shell: Shell = {
    findings,
    snapshot,
    source: command,
    steps: 0,
    scriptSteps: 0,
    depth: 0,
    changed: [],
    worded: new Set(),
    writes: [],
    functions: new Map(),
    script: (text, scope, parsed) => readScript(shell, scope, text, parsed),
    run: (words, scope) => deeper(shell, () => runProgram(shell, scope, words)),
  };
  // Shells drop a NUL or stop at it, so the text that runs is not the text that was parsed.
  if (command.includes("\0")) doubt(shell, undefined, "it holds a NUL character");
  const { leads } = findings.disk;
  const directories = (cwd === null ? undefined : leads(cwd)?.slice(0, 2)) ?? [cwd];
  try {
    shell.script(command, { directories, variables: new Map(), leads });
    for (const readUncalled of shell.functions.values()) readUncalled?.();
  } finally {
    findings.effort.steps += shell.steps + shell.scriptSteps;
  }
}

function readScript(shell: Shell, scope: Scope, text: string, parsed?: () => ParsedScript | undefined): Exit {
  payForParsing(shell, text);
  const script = parsed === undefined ? parse(text) : parsed();
  const error = script === undefined ? "a substitution is malformed" : script.errors?.[0]?.message;
  if (error !== undefined) doubt(shell, undefined, `it does not parse as Bash (${error.slice(0, 80)})`);
  if (script === undefined) return unchanged(scope);

  const outer = shell.source;
  shell.source = parsed === undefined ? text : (script.source ?? outer);
  const exit = deeper(shell, () => walkList(shell, scope, script.commands));
  shell.source = outer;
  return exit;
}
