import { report } from "../findings.ts";
import type { Part } from "../part.ts";
import { type Access, relativeTo, resolvePath } from "../paths.ts";
import { type Exit, type Scope, unchanged, withDirectories } from "../syntax/scope.ts";
import { apart, doubt, type Shell, touch } from "../syntax/shell.ts";
import { isExact, type Word } from "../syntax/word.ts";
import type { Call, OptionRole } from "./usage.ts";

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

export function doubtCall({ shell, line }: Call, why: string, harmless: boolean = false): undefined {
  doubt(shell, line, why, harmless);
}

/** The same call, as something else than its table says. */
export function asNature(call: Call, nature: Part["nature"]): Call {
  return { ...call, usage: { ...call.usage, nature } };
}

export function access({ shell, scope }: Call, how: Access, path: Word): void {
  touch(shell, scope, how, path);
}

/** Reports the run itself. `words` follow the name in the part's `command`. */
export function reportRun(call: Call, words: readonly string[] = [], script?: Part["script"]): undefined {
  const { shell, scope, usage, name, line } = call;
  const command = [...name, ...words].slice(0, 3);
  const part: Part = { action: "shell.exec", targets: [line], understood: true, command };
  const nature = natureOf(call);
  if (nature !== undefined) part.nature = nature;
  if (script !== undefined) part.script = script;
  if (!usage.anywhere && !usage.inert) {
    const outside = scope.directories.find((each) => !isInWorkspace(shell, each));
    if (outside !== undefined) part.outside = outside ?? "an unknown directory";
  }
  report(shell.findings, part);
}

/** The operands up to the first option that is not listed, which may take the next one as its value. */
export function leadingWords({ operands, certain }: Call): string[] {
  return operands.slice(0, certain).map(({ text }) => text);
}

/** A pattern sees no more of a line than this, and a longer line is `local` by no pattern. */
const MAX_MATCHED_LENGTH = 4096;

export function natureOf(call: Call): Part["nature"] {
  const { nature, localWhen, outwardWhen, unknownWhen } = call.usage;
  if (localWhen === undefined && outwardWhen === undefined && unknownWhen === undefined) return nature;
  const line = call.words.map(({ text }) => text).join(" ");
  if (outwardWhen?.test(line.slice(0, MAX_MATCHED_LENGTH))) return "outward";
  if (line.length > MAX_MATCHED_LENGTH || unknownWhen?.test(line)) return nature === "outward" ? nature : undefined;
  const leading = leadingWords(call);
  // The mark keeps `tool --all remove` from passing for a bare `tool`.
  return localWhen?.test([...leading, ...(leading.length < call.operands.length ? ["?"] : [])].join(" "))
    ? "local"
    : nature;
}

/** The path from the top of the workspace, or of another worktree of its repository. */
export function fromWorkspace({ findings }: Shell, path: string): string | undefined {
  return relativeTo(findings.disk.worktreeOf(path) ?? findings.workspace, path);
}

export function isInWorkspace(shell: Shell, path: string | null): boolean {
  return path !== null && fromWorkspace(shell, path) !== undefined;
}

export function leadsIntoWorkspace({ shell, scope }: Call, path: Word): boolean {
  return path.known && scope.directories.every((cwd) => isInWorkspace(shell, resolvePath(path.text, cwd)));
}

export function enter(scope: Scope, directory: Word): Scope {
  const moved = scope.directories.flatMap((cwd) => {
    const path = isExact(directory) ? resolvePath(directory.text, cwd) : null;
    return (path === null ? undefined : scope.leads(path)) ?? path;
  });
  return withDirectories(scope, moved);
}

/** Other relative names stay below the working directory, and the rule for that directory covers them. */
export function looksLikePath({ text }: Word): boolean {
  return /^[/~.]|\/\.|\.(?:pem|key|env)$/.test(text) && !/^\.(?:\/\.\.\.)?$|\n/.test(text);
}

export function prints(call: Call, lines: readonly Word[] | undefined): Exit {
  reportRun(call);
  return unchanged(call.scope, lines === undefined ? undefined : { lines });
}

/** Runs a command as a process of its own. */
export function runInner(call: Call, words: readonly Word[], scope: Scope = call.scope): Exit {
  if (words.length === 0) reportRun(call);
  return unchanged(call.scope, apart(call.shell, () => call.shell.run(words, scope)).output);
}
