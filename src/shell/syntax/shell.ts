import type { ParsedScript } from "unbash";
import type { Json } from "../../model/json.ts";
import { type Findings, Overflow, report } from "../findings.ts";
import { doubtful } from "../part.ts";
import { type Access, filePart, unresolved, untidied } from "../paths.ts";
import { type Exit, type Scope, withVariable } from "./scope.ts";
import { isNumeric, type Word } from "./word.ts";

export const MAX_STEPS = 50_000;
const MAX_DEPTH = 48;
const MAX_VARIABLES = 200;

/** `text` is all that the file then holds. A file that is `built` is a compiler's output. */
export type Write = {
  path: string;
  text?: string | undefined;
  built?: boolean;
  inScript?: boolean;
  movedFrom?: Word[];
};

/** The reading of one command. Syntax holds commands and commands hold scripts, so each reaches the other through this. */
export type Shell = {
  findings: Findings;
  snapshot: Json;
  /** The text that the positions in the current tree refer to. */
  source: string;
  steps: number;
  /** The steps spent inside scripts, which are counted apart. */
  scriptSteps: number;
  depth: number;
  /** The variables set so far, in order, so that a loop can tell what its body changes. */
  changed: string[];
  /** The variables that have been given anything but a number. */
  worded: Set<string>;
  /** Each function that has been defined, with a reading of its body until a call has given one. */
  functions: Map<string, (() => void) | undefined>;
  /** The files written so far, in order. */
  writes: Write[];
  /** Reads a script. `parsed` is its tree, where the parser has it ready to make. */
  script(text: string, scope: Scope, parsed?: () => ParsedScript | undefined): Exit;
  run(words: readonly Word[], scope: Scope): Exit;
};

export const READ: Access = { action: "fs.read" };
export const LIST: Access = { action: "fs.read", namesOnly: true };
export const WRITE: Access = { action: "fs.write" };
export const DELETE: Access = { action: "fs.delete" };

export function spend(shell: Shell, steps: number): void {
  shell.steps += steps;
  if (shell.steps > MAX_STEPS) throw new Overflow("it has too many words, substitutions or repetitions");
}

/** A step, and more for a long text that it goes over. */
export function spendOnText(shell: Shell, text: string | undefined): void {
  spend(shell, 1 + ((text?.length ?? 0) >> 8));
}

export function deeper<T>(shell: Shell, read: () => T): T {
  spend(shell, 1);
  if (++shell.depth > MAX_DEPTH) throw new Overflow("it is nested too deeply");
  const result = read();
  shell.depth--;
  return result;
}

/** Reads something that runs in a process of its own, whose variables and directory end with it. */
export function apart<T>(shell: Shell, read: () => T): T {
  const mark = shell.changed.length;
  const result = read();
  shell.changed.length = mark;
  return result;
}

export function doubt(shell: Shell, text: string | undefined, why: string, harmless: boolean = false): void {
  report(shell.findings, { ...doubtful("shell.exec", text, why), ...(harmless && { harmless }) });
}

export function act(shell: Shell, action: string, target?: string): void {
  report(shell.findings, { action, targets: target === undefined ? [] : [target], understood: true });
}

const NOT_A_FILE = /^(?:\/dev\/(?:null|stdout|stderr|fd\/(?:[12]|63)))?$/;
const ONLY_A_SOURCE = /^\/dev\/(?:stdin|zero|u?random)$/;

export function touch(shell: Shell, scope: Scope, access: Access, path: Word): void {
  const { findings } = shell;
  spendOnText(shell, path.text);
  if (!path.known) {
    report(findings, unresolved(access, path.text));
    return;
  }
  if (access.action !== "fs.delete" && NOT_A_FILE.test(path.text)) return;
  if (access.action === "fs.read" && ONLY_A_SOURCE.test(path.text)) return;
  for (const cwd of scope.directories) {
    for (const text of behindLinks(scope, access, path.text, cwd) ?? [path.text]) {
      if (text !== path.text) spendOnText(shell, text);
      const part = filePart(access, text, path.glob === true, {
        workspace: findings.workspace,
        cwd,
        worktreeOf: findings.disk.worktreeOf,
      });
      const { file, targets } = part;
      const isBulk = access.action === "fs.delete" && file?.relative !== undefined && (file.tree || file.glob);
      if (isBulk && findings.disk.is("tracked", targets[0] ?? "")) file.tracked = true;
      if (access.action === "fs.write" && !access.namesOnly) shell.writes.push({ path: targets[0] ?? "" });
      report(findings, part);
    }
  }
}

/** Deleting a link leaves what it points to, so there only the directories above are followed. */
function behindLinks({ leads }: Scope, { action }: Access, path: string, cwd: string | null): string[] | undefined {
  const whole = untidied(path, cwd);
  if (whole === undefined) return undefined;
  const slash = whole.lastIndexOf("/");
  if (action !== "fs.delete" || slash < 1 || /^\/\.{0,2}$/.test(whole.slice(slash))) return leads(whole);
  return leads(whole.slice(0, slash))?.map((directory) => directory + whole.slice(slash));
}

/** Variables that list the directories from which a runtime loads code. */
const SEARCH_PATHS = new Set(["PYTHONPATH", "NODE_PATH", "PERL5LIB", "RUBYLIB", "CLASSPATH"]);

export function assign(shell: Shell, scope: Scope, variable: string, value: Word): Scope {
  if (!/^[A-Za-z_]\w*$/.test(variable)) {
    doubt(shell, variable, "a subscript in a variable's name can run commands");
    return scope;
  }
  if (scope.variables.size >= MAX_VARIABLES) throw new Overflow(`it sets more than ${MAX_VARIABLES} variables`);
  const targets = [`${variable}=${value.text}`];
  report(shell.findings, { action: "shell.assign", targets, understood: true, variable });
  if (SEARCH_PATHS.has(variable)) {
    for (const text of value.text.split(":")) touch(shell, scope, LIST, { ...value, text });
  }
  shell.changed.push(variable);
  if (!isNumeric(value)) shell.worded.add(variable);
  return withVariable(scope, variable, value);
}

/** A variable of the environment is put to use. With no name, all of them are. */
export function expose(shell: Shell, variable?: string): void {
  if (variable === undefined) act(shell, "shell.expand");
  else report(shell.findings, { action: "shell.expand", targets: [variable], understood: true, variable });
}
