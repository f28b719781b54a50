import { posix } from "node:path";
import { isShellScript } from "../disk.ts";
import { resolvePath } from "../paths.ts";
import { throughline } from "../programs/throughline.ts";
import { type Exit, forget, type Scope, unchanged, withVariable } from "../syntax/scope.ts";
import { apart, READ, spend, type Write } from "../syntax/shell.ts";
import { isExact, isTame, literal, type Word, withText } from "../syntax/word.ts";
import { access, asNature, doubtCall, fromWorkspace, leadsIntoWorkspace, looksLikePath, reportRun } from "./call.ts";
import { languageOf, readFreshCode } from "./code.ts";
import { likelyDirectories, readScriptInside } from "./inside.ts";
import type { Call } from "./usage.ts";
import { writesTo } from "./written.ts";

const THROUGHLINE_MAIN = /(?:^|\/)throughline(?:\/(?:dist\/)?src\/(?:cli|hook-bundle)\/main\.[jt]s)?$/;

/** Frameworks' front doors, where the first argument says more than the file's name. */
const TASK_FILE = /(?:^|\/)(?:manage\.py|setup\.py|artisan|rails|rake)$/;

/** `db:resetAll` gives db, reset and all. */
function wordsOf(texts: readonly string[]): string[] {
  const spaced = texts.join(" ").replace(/([a-z])([A-Z])/g, "$1 $2");
  return [...new Set(spaced.toLowerCase().match(/[a-z][a-z0-9]*/g))];
}

/** A checkout under /srv/deploy does not make every script in it a deployment. */
function withoutWorkspace({ shell }: Call, text: string): string {
  return fromWorkspace(shell, text) ?? text;
}

const PICKS_TESTS = /^--?(?:t|k|g|m|run|grep|filter|tests?|testNamePattern|test-name-pattern|bench|skip)$/;
const SAYS_LITTLE = /^--?(?:no|skip|dry|without)-|cache|exit|^--release$/i;

/** The words of options and plain operands. A path, a sentence or the name of a test says nothing of what is done. */
export function tellingWords(words: readonly Word[], onlyOptions: boolean = false): string[] {
  const telling = words.flatMap(({ text }, index) => {
    const [previous = "", next = ""] = [words[index - 1]?.text, words[index + 1]?.text];
    if (text.length > 200 || PICKS_TESTS.test(previous) || PICKS_TESTS.test(text.split("=")[0] ?? "")) return [];
    // `--seed 42` is a setting.
    if (SAYS_LITTLE.test(text) || (/^--seeds?$/.test(text) && /^[\d[]/.test(next)) || /^--seeds?=/.test(text))
      return [];
    if (onlyOptions && !text.startsWith("-") && !/^-+\w/.test(previous)) return [];
    return text.split("=").filter((piece) => /^[\w:-]+$/.test(piece));
  });
  return wordsOf(telling);
}

/** What a project's own task does cannot be seen from here, so the policy goes by what it is called. */
export function runTask(call: Call, task: Word, rest: readonly Word[], name: string = task.text): undefined {
  if (!isExact(task) || !rest.every(({ known }) => known)) {
    doubtCall(call, "an argument is not known", isExact(task) && rest.every(isTame));
  }
  const texts = [task, ...rest].map(({ text }) => text);
  const folders = posix.dirname(withoutWorkspace(call, task.text));
  const words = wordsOf([name]);
  reportRun(call, texts.slice(0, 2), {
    ...(call.usage.nature === "local" ? { name: [], task: words } : { name: words }),
    arguments: wordsOf(texts.map((text) => withoutWorkspace(call, text))),
    options: [...new Set([...wordsOf([folders]), ...tellingWords(rest)])],
  });
  for (const word of rest) {
    const path = withText(word, word.text.replace(/^[\w-]+=/, ""));
    if (looksLikePath(path)) access(call, READ, path);
  }
}

export function runScriptFile(outer: Call, file: Word, rest: readonly Word[]): undefined {
  const call: Call = { ...outer, usage: { ...outer.usage, anywhere: false, inert: false } };
  const path = (file.known ? resolvePath(file.text, call.scope.directories[0] ?? null) : null) ?? file.text;
  if (THROUGHLINE_MAIN.test(path)) {
    throughline({ ...outer, usage: { ...outer.usage, inert: true }, words: rest });
    // A file in a scratch directory is not trusted for its name alone.
    if (!/^\/(?:private\/)?(?:var\/)?tmp\//.test(path)) return;
  } else if (/\/dist\/src\/(?:cli|hook-bundle)\/main\.js$/.test(path))
    doubtCall(call, "it may be Throughline's own command line");
  access(call, READ, file);
  reportScript(call, file, path, rest);
  readScriptFile(call, file, rest);
}

function reportScript(call: Call, file: Word, path: string, rest: readonly Word[]): undefined {
  const real = call.scope.leads(path)?.[0] ?? path;
  if (!leadsIntoWorkspace(call, real === path ? file : literal(real))) {
    if (!isExact(file) || !isSeen(call, path)) return reportRun(asNature(call, undefined), [file.text]);
    return runTask(asNature(call, "local"), file, rest, posix.parse(path).name);
  }
  const relative = fromWorkspace(call.shell, real) ?? "";
  if (/(?:^|\/)(?:node_modules|site-packages)\//.test(relative))
    return reportRun(asNature(call, undefined), [file.text]);
  // A folder of tests says what its files are. A folder called `app` or `server` does not.
  const folder = /(?:^|\/)(tests?|spec|examples?|bench(?:marks?)?)\//.exec(relative)?.[1] ?? "";
  runTask(call, file, rest, TASK_FILE.test(relative) ? rest[0]?.text : `${folder} ${posix.parse(relative).name}`);
}

/** A scratch file counts as the project's own code if the command builds it, or if its whole text is judged. */
function isSeen(call: Call, path: string): boolean {
  if (!/^\/(?:private\/)?tmp\//.test(path)) return false;
  const writes = writesTo(call.shell, path);
  const isJudged = (text: string | undefined): boolean =>
    text !== undefined && languageOf(call, path, text) !== undefined;
  if (writes.length > 0)
    return writes.every(
      ({ built, text }) => built || (text !== undefined && (isJudged(text) || isShellScript(path, text))),
    );
  return isJudged(call.shell.findings.disk.script(path, SHELLS.test(call.name[0] ?? ""))?.text);
}

const SHELLS = /^(?:(?:ba|z|da|k|a)?sh|source|\.)$/;

/** Reads a script's text, where the caller has sent it. */
export function readScriptFile(call: Call, file: Word, rest: readonly Word[]): void {
  // `"$ROOT/scripts/build.sh"` is known from its first slash on.
  const name = file.known ? file.text : /(?:[)}]|\$\w+)"?\/([\w./-]+)$/.exec(file.text.slice(-300))?.[1];
  if (name === undefined || file.glob) return;
  const asShell = SHELLS.test(call.name[0] ?? "");
  const directories = /^[/~]/.test(name) ? ["/"] : likelyDirectories(call, !file.known);
  for (const path of directories.flatMap((cwd) => resolvePath(name, cwd) ?? [])) {
    const writes = writesTo(call.shell, path);
    for (const write of writes) readWritten(call, path, write, rest);
    const script = call.shell.findings.disk.script(path, asShell);
    spend(call.shell, (script?.text?.length ?? 0) >> 6);
    if (script?.fresh && call.shell.findings.within.length === 0) readFreshCode(call, path, script.text);
    // Code in another language is here because it is `fresh`, or to be shown to an approver.
    const isShell =
      script?.fresh !== true &&
      (script?.unread || (script?.text !== undefined && isShellScript(path, script.text, asShell)));
    if (isShell && script !== undefined) readScriptInside(call, path, script, rest, call.scope);
  }
}

/** A script that the command has just written is as good as typed, so nothing in it is taken on trust. */
function readWritten(call: Call, path: string, { text, built }: Write, rest: readonly Word[]): void {
  const { shell, scope } = call;
  if (built || shell.findings.within.length > 0) return;
  spend(shell, 1 + ((text?.length ?? 0) >> 6));
  if (text !== undefined && isShellScript(path, text, SHELLS.test(call.name[0] ?? ""))) {
    runChild(call, text, [literal(path), ...rest], { ...scope, input: undefined });
  } else if (text !== undefined && languageOf(call, path, text) !== undefined) readFreshCode(call, path, text);
  else doubtCall(call, `it writes ${path} and then runs it. Do those in two commands`);
}

/** A new shell sees only exported variables, and which those are is not tracked. */
export function runChild({ shell, scope }: Call, text: string, parameters: readonly Word[], start: Scope): Exit {
  let child: Scope = { ...forget(start, [...start.variables.keys()]), functions: new Map(), called: false };
  for (const [index, word] of parameters.slice(0, 10).entries()) {
    // A pattern may become several parameters, and then every position holds any of its matches.
    if (!isExact(word)) break;
    child = withVariable(child, String(index), word);
  }
  const [, only, more] = parameters;
  if (isExact(parameters[0]) && only?.glob && more === undefined) child = withVariable(child, "1", only);
  return unchanged(scope, apart(shell, () => shell.script(text, child)).output);
}
