import { report } from "../findings.ts";
import type { Part } from "../part.ts";
import { type Access, relativeTo, resolvePath } from "../paths.ts";
import { type Scope, withDirectories } from "../syntax/scope.ts";
import { DELETE, doubt, LIST, READ, type Shell, touch, WRITE } from "../syntax/shell.ts";
import { isExact, literal, type Word } from "../syntax/word.ts";
import type { Arguments } from "./arguments.ts";
import type { CompiledUsage, OperandRole, OptionRole } from "./usage.ts";

/** One run of a program, with its arguments sorted out. */
export type Call = Arguments & {
  shell: Shell;
  scope: Scope;
  usage: CompiledUsage;
  /** The program and its subcommands. */
  name: string[];
  /** The arguments that follow the name, as they came. */
  words: readonly Word[];
  line: string;
};

export function has({ options }: Call, names: string): boolean {
  const wanted = names.split(" ");
  return options.some(({ name }) => wanted.includes(name));
}

export function hasRole({ options }: Call, wanted: OptionRole): boolean {
  return options.some(({ role }) => role === wanted);
}

export function valuesOf({ options }: Call, names: string): Word[] {
  const wanted = names.split(" ");
  return options.flatMap(({ name, value }) => (value !== undefined && wanted.includes(name) ? [value] : []));
}

export function doubtCall({ shell, line }: Call, why: string): undefined {
  doubt(shell, line, why);
}

export function access({ shell, scope }: Call, how: Access, path: Word): void {
  touch(shell, scope, how, path);
}

/** Reports the run itself. `words` follow the name in the part's `command`. */
export function reportRun(call: Call, words: readonly string[] = [], script?: Part["script"]): undefined {
  const { shell, scope, usage, name, line } = call;
  const command = [...name, ...words].slice(0, 3);
  const part: Part = { action: "shell.exec", targets: [line], understood: true, command };
  if (script !== undefined) part.script = script;
  if (!usage.anywhere && !usage.inert) {
    const outside = scope.directories.find((each) => !isInWorkspace(shell, each));
    if (outside !== undefined) part.outside = outside ?? "an unknown directory";
  }
  report(shell.findings, part);
}

export function isInWorkspace({ findings }: Shell, path: string | null): boolean {
  return path !== null && relativeTo(findings.workspace, path) !== undefined;
}

export function leadsIntoWorkspace({ shell, scope }: Call, path: Word): boolean {
  return path.known && scope.directories.every((cwd) => isInWorkspace(shell, resolvePath(path.text, cwd)));
}

export function enter(scope: Scope, directory: Word): Scope {
  const moved = scope.directories.map((cwd) => (isExact(directory) ? resolvePath(directory.text, cwd) : null));
  return withDirectories(scope, moved);
}

/** Other relative names stay below the working directory, and the rule for that directory covers them. */
export function looksLikePath({ text }: Word): boolean {
  return /^[/~.]|\/\.|\.(?:pem|key|env)$/.test(text) && !/^\.(?:\/\.\.\.)?$|\n/.test(text);
}

const ACCESS: Partial<Record<OperandRole, Access>> = {
  path: READ,
  edit: WRITE,
  list: LIST,
  read: READ,
  write: WRITE,
  delete: DELETE,
};

/** Reports the files among the operands by their roles in the table, and returns the operands that are paths. */
export function reportOperands(call: Call, operands: readonly Word[] = call.operands): Word[] {
  const { usage } = call;
  const patternGiven = hasRole(call, "pattern") || hasRole(call, "patternFile");
  const roles = patternGiven ? usage.operandRoles.filter((role) => role !== "pattern") : usage.operandRoles;
  const tree = usage.recursive === true || hasRole(call, "tree");
  const edits = hasRole(call, "edits");
  const paths: Word[] = [];
  const reportOne = (role: OperandRole, path: Word): void => {
    const how = ACCESS[role];
    if (how === undefined || (path.text === "-" && how === READ)) return;
    if ((role === "path" || (role === "edit" && !/[./]/.test(path.text))) && !looksLikePath(path) && !edits) return;
    paths.push(path);
    // An editor can print what it changes, so it reads the file as well.
    if (edits && how === READ) access(call, { ...WRITE, tree }, path);
    access(call, { ...how, tree }, path);
  };
  for (const [index, operand] of operands.entries()) reportOne(roles[index] ?? roles.at(-1) ?? "path", operand);
  if (paths.length === 0 && (usage.here || (tree && roles.at(-1) === "read"))) {
    reportOne(roles.at(-1) ?? "read", literal("."));
  }
  return paths;
}

/** The words that a team's `commands` entry can name: the leading operands, up to the first option that is not listed. */
function leadingWords({ words, operands, options }: Call): string[] {
  const isAmbiguous = options.some(({ role, value }) => role === undefined && value === undefined);
  const firstOption = words.findIndex(({ text }) => text.startsWith("-"));
  const leading = isAmbiguous ? words.slice(0, firstOption) : operands;
  return leading.slice(0, 2).map(({ text }) => text);
}

/** The common case: the run, and the files that its operands name. */
export function reportPlainly(call: Call): undefined {
  const [first] = call.usage.operandRoles;
  reportRun(call, !call.usage.inert && (first === "text" || first === "path") ? leadingWords(call) : []);
  reportOperands(call);
}
