import { posix } from "node:path";
import { hintedDirectories } from "../directories.ts";
import { Overflow, report } from "../findings.ts";
import { relativeTo, resolvePath } from "../paths.ts";
import { USAGES } from "../programs/index.ts";
import { type Exit, type Scope, unchanged } from "../syntax/scope.ts";
import { act, apart, DELETE, doubt, LIST, READ, type Shell, spend, WRITE } from "../syntax/shell.ts";
import { commandLine, isExact, isTame, literal, type Word } from "../syntax/word.ts";
import { parseArguments, UNKNOWN_ARGUMENT } from "./arguments.ts";
import { access, doubtCall, enter, has, leadsIntoWorkspace, looksLikePath, natureOf } from "./call.ts";
import { followUsage, isTool, pathsInside, reportPackage } from "./operands.ts";
import { readScriptFile, runScriptFile } from "./scripts.ts";
import { readTasks } from "./tasks.ts";
import { type Call, type CompiledUsage, compileUsage, type Option } from "./usage.ts";
import { readWrapped } from "./wrapped.ts";
import { describeWrite, writesSoFar } from "./written.ts";

const UNLISTED = compileUsage({ longOptions: true });

const TASK_FILES = new Map([
  ...["npm", "pnpm", "yarn", "bun"].map((runner) => [runner, /\/package\.json$/] as const),
  ["make", /makefile$|\.mk$/i],
  ["just", /justfile$/i],
  ["task", /taskfile\.ya?ml$/i],
  ["mise", /mise[\w.]{0,255}\.toml$|mise[-/]tasks\//],
]);

const MAX_ARGUMENTS = 2000;

const ASKS_ABOUT_ITSELF =
  /^\S+ --(?:version|help)$|^(?:node|npm|pnpm|yarn|bun|ruby|perl|php|tsc) -v$|^(?:python|pip|cargo|rustc) -V$|^javac? -version$/;
const SYSTEM_PROGRAM = /^(?:\/usr(?:\/local)?|\/opt\/homebrew)?\/s?bin\/[^/]+$/;
const PROJECT_PROGRAM = /(?:^|\/)(?:(?:node_modules\/\.bin|\.?venv\/bin|vendor\/bin)\/[^/]+|gradlew|mvnw)$/;

export function runProgram(shell: Shell, scope: Scope, words: readonly Word[]): Exit {
  const { findings } = shell;
  const { working } = findings;
  const { nature, roles } = USAGES.get(posix.basename(words[0]?.text ?? "")) ?? UNLISTED;
  const known = scope.later ? [null] : scope.directories;
  const isVague = nature === "outward" || roles === UNLISTED.roles;
  findings.working = { known, hinted: isVague ? hintedDirectories(words, roles, known) : [] };
  const exit = readRun(shell, scope, words);
  findings.working = working;
  return exit;
}

function readRun(shell: Shell, scope: Scope, words: readonly Word[]): Exit {
  const [program, ...rest] = words;
  if (program === undefined) return unchanged(scope);
  if (rest.length > MAX_ARGUMENTS) throw new Overflow(`a command has more than ${MAX_ARGUMENTS} arguments`);
  const line = commandLine(words);
  spend(shell, words.length + ((line.length + (scope.input?.text?.length ?? 0)) >> 6));
  if (!isExact(program)) {
    doubt(shell, line, "the program's name is not known");
    const call: Call = { shell, scope, usage: UNLISTED, name: [], words: rest, line, options: [], operands: [] };
    readScriptFile(call, program, rest);
    readWrapped(call, isProgram);
    return unchanged(scope);
  }

  const name = posix.basename(program.text).replace(/^(python|pip)\d[\d.]*$|^(mkfs)\..*/, "$1$2");
  const usage = name.includes(" ") ? undefined : USAGES.get(name);
  const call: Call = { shell, scope, usage: UNLISTED, name: [name], words: rest, line, options: [], operands: [] };
  if (!program.text.includes("/")) return dispatch(call, usage ?? UNLISTED);

  const isInstalled = SYSTEM_PROGRAM.test(program.text) || isProjectProgram(shell, scope, program.text);
  if (!isInstalled) runScriptFile({ ...call, name: [] }, program, rest);
  if (!isInstalled && usage === undefined) readWrapped(call, isProgram, false);
  // A file called `git` somewhere else is not trusted to be git, but what it would do as git is still ruled on.
  if (isInstalled || usage !== undefined) apart(shell, () => dispatch(call, usage ?? UNLISTED));
  return unchanged(scope);
}

/** Among another program's arguments, these are far more often plain words. */
const PLAIN_WORDS = /^(?:at|cap|https?|hub|kind|mail|modal|mount|op|salt|security|service|snap|snow|vault)$/;

function isProgram(name: string): boolean {
  return USAGES.has(name) && !PLAIN_WORDS.test(name);
}

function isProjectProgram({ findings }: Shell, scope: Scope, path: string): boolean {
  return scope.directories.every((cwd) =>
    PROJECT_PROGRAM.test(relativeTo(findings.workspace, resolvePath(path, cwd) ?? "") ?? ""),
  );
}

function dispatch(outer: Call, usage: CompiledUsage): Exit {
  const { shell, scope, name, words, line } = outer;
  const only = words.length === 1 ? words[0]?.text : undefined;
  if (usage !== UNLISTED && !usage.inert && ASKS_ABOUT_ITSELF.test(`${name.join(" ")} ${only}`)) {
    const command = [only === "--help" ? only : "--version", ...name];
    report(shell.findings, { action: "shell.exec", targets: [line], understood: true, command });
    return unchanged(scope);
  }

  const leading = outer.options;
  const call: Call = {
    shell,
    scope,
    usage,
    name,
    words,
    line,
    leading,
    ...parseArguments(usage, usage.inert ? [] : words),
  };
  if (call.unclear !== undefined) doubtCall(call, call.unclear, call.unclear === UNKNOWN_ARGUMENT && isHarmless(call));
  const problem = usage.check?.(call);
  if (problem !== undefined) doubtCall(call, problem);
  for (const { role, value } of call.options) {
    if (role === "directory" && value !== undefined) call.scope = enter(call.scope, value);
  }
  const directories = scope.later ? [null] : call.scope.directories;
  shell.findings.working = { known: directories, hinted: shell.findings.working?.hinted ?? [] };
  for (const option of call.options) reportOption(call, option);
  reportUnlistedPaths(call);

  const [next, ...rest] = call.operands;
  if (usage.subcommands !== undefined && next !== undefined) {
    if (!isExact(next)) doubtCall(call, "the subcommand is not known");
    const subcommand = [...name, next.text];
    const inner = next.text.includes(" ") ? undefined : USAGES.get(subcommand.join(" "));
    if (inner !== undefined || usage.handle === undefined) {
      const { output } = dispatch({ ...call, name: subcommand, words: rest }, inner ?? compileUsage({}, usage));
      // Names that are printed in another directory mean something else in this one.
      return unchanged(scope, call.scope === scope ? output : undefined);
    }
  }
  const [listed, precise] = [usage !== UNLISTED, usage.anywhere === true || usage.inert === true];
  shell.findings.runs.push({ name, words, directories, leading, listed, precise, nature: natureOf(call) });
  const exit = (usage.handle ?? followUsage)(call);
  readTasks(call);
  // With no script of that name, these run a program. A task file that was just written is not what the disk shows.
  if (/^(?:pnpm|yarn|bun)(?: run)?$/.test(name.join(" "))) readWrapped(call, isProgram, false);
  const taskFile = TASK_FILES.get(name[0] ?? "");
  if (
    taskFile !== undefined &&
    shell.findings.within.length === 0 &&
    writesSoFar(shell).some(({ path, inScript }) => !inScript && taskFile.test(path))
  ) {
    doubtCall(call, "it changes the file that defines its tasks and then runs one. Do those in two commands");
  }
  const isVague = usage.localWhen !== undefined || !USAGES.has(name.join(" "));
  if (!listed || (natureOf(call) === undefined && isVague)) readWrapped(call, isProgram);
  return exit === undefined || call.scope !== scope ? unchanged(scope) : exit;
}

function isHarmless(call: Call): boolean {
  const { words, usage } = call;
  const hasVagueOption = words.some(({ text, known, glob }) => text.startsWith("-") && known && glob);
  // A name can still be `secrets`, or a verb.
  const takesNames = usage.nature !== "outward" && usage.localWhen === undefined;
  return !hasVagueOption && ((takesNames && words.every(isTame)) || usage.harmlessWith?.(call) === true);
}

const BUILDS = /^(?:go build|g?cc|[gc]\+\+|clang(?:\+\+)?|rustc|swiftc|gfortran|nvcc|ghc)$/;

const NAMES_OUTPUT =
  /^-o$|^-sOutput|out(?:put)?(?:$|[-_A-Z]|dir|file)|dest|cache|report|junit|log-?file|profile|te?mp|prefix|target/;

function reportOption(call: Call, { name, role, value }: Option): void {
  if (role === "unsafe" || role === "unsafeValue")
    doubtCall(call, `the option ${name} can run another program or reach beyond the command`);
  if (role === "discards") act(call.shell, "git.discard", call.line);
  if (value === undefined) {
    // Where `-abc` is one option, `-o/tmp/x` is still two words.
    const isAttached = /^-[a-zA-Z](?:[/~]|\.\.\/)/.test(name) && (name[1] === "o" || isTool(call));
    if (isAttached) access(call, name[1] === "o" ? WRITE : READ, literal(name.slice(2)));
    return;
  }
  if (isTool(call)) for (const path of pathsInside(value)) access(call, READ, path);
  if (role === "packageList" && /:\/\/|^\/dev\//.test(value.text))
    doubtCall(call, "its list of packages comes from elsewhere");
  if (role === "package") reportPackage(call, value);
  else if (role === "read" || role === "patternFile" || role === "packageList") access(call, READ, value);
  else if (role === "list") access(call, LIST, value);
  else if (role === "write") {
    access(call, WRITE, value);
    if (name === "-o" && BUILDS.test(call.name.join(" ")))
      describeWrite(call.shell, call.scope, value, { built: true });
  } else if (role === "empties") {
    const clears = leadsIntoWorkspace(call, value) || has(call, "--emptyOutDir");
    access(call, clears ? { ...DELETE, tree: true } : WRITE, value);
  } else if (role === undefined) {
    // `--report=xml:/tmp/x` and `-Dkey=/tmp/x` both end in a path.
    const path = { ...value, text: value.text.replace(/^[\w.-]+[:=](?!\/\/)/, "") };
    if (looksLikePath(path)) access(call, NAMES_OUTPUT.test(name) ? WRITE : READ, path);
  }
}

/** An option that is not listed may take the next word as its value, and `--out DIR` writes there. */
function reportUnlistedPaths(call: Call): void {
  if (call.usage.anywhere || call.usage.inert || call.usage.subcommands !== undefined) return;
  for (const [index, word] of call.words.entries()) {
    const previous = call.words[index - 1]?.text ?? "";
    if (/^-[^=]+$/.test(previous) && !call.usage.roles.has(previous) && NAMES_OUTPUT.test(previous)) {
      if (looksLikePath(word)) access(call, WRITE, word);
    }
  }
}
