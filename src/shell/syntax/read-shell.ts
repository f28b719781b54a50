import { type ParsedScript, parse } from "unbash";
import type { Json } from "../../model/json.ts";
import { runProgram } from "../calls/run-program.ts";
import { type Findings, Overflow } from "../findings.ts";
import { type Exit, type Scope, unchanged } from "./scope.ts";
import { deeper, doubt, type Shell, spend } from "./shell.ts";
import { walkList } from "./walk.ts";

const MAX_LENGTH = 256 * 1024;

/** Reports every part of a shell command. Nothing is run, and no file is looked at. */
export function readShell(command: string, cwd: string | null, snapshot: Json, findings: Findings): void {
  if (command.length > MAX_LENGTH) throw new Overflow("it is longer than 256 KiB");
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
  shell.script(command, { directories, variables: new Map(), leads });
  for (const readUncalled of shell.functions.values()) readUncalled?.();
}

function readScript(shell: Shell, scope: Scope, text: string, parsed?: () => ParsedScript | undefined): Exit {
  // The parser scans the text once more for each level of substitution, up to 256, so that is paid for in advance.
  const levels = Math.min(text.match(/[$<>]\(|<</g)?.length ?? 0, 256);
  spend(shell, (text.length * (levels + 1)) >> 7);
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
