import { posix } from "node:path";
import { isShellScript } from "../disk.ts";
import { relativeTo, resolvePath } from "../paths.ts";
import { throughline } from "../programs/throughline.ts";
import { READ, touch } from "../syntax/shell.ts";
import { isExact, literal, type Word, withText } from "../syntax/word.ts";
import { access, doubtCall, leadsIntoWorkspace, looksLikePath, reportRun } from "./call.ts";
import { likelyDirectories, readScriptInside } from "./inside.ts";
import type { Call } from "./usage.ts";

const THROUGHLINE_MAIN = /(?:^|\/)throughline(?:\/(?:dist\/)?src\/cli\/main\.[jt]s)?$/;

/** Frameworks' front doors, where the first argument says more than the file's name. */
const TASK_FILE = /(?:^|\/)(?:manage\.py|setup\.py|artisan|rails|rake)$/;

/** `db:resetAll` gives db, reset and all. */
function wordsOf(texts: readonly string[]): string[] {
  const spaced = texts.join(" ").replace(/([a-z])([A-Z])/g, "$1 $2");
  return [...new Set(spaced.toLowerCase().match(/[a-z][a-z0-9]*/g))];
}

/** A checkout under /srv/deploy does not make every script in it a deployment. */
function withoutWorkspace({ shell }: Call, text: string): string {
  return relativeTo(shell.findings.workspace, text) ?? text;
}

/** What a project's own task does cannot be seen from here, so the policy goes by what it is called. */
export function runTask(call: Call, task: Word, rest: readonly Word[], name: string = task.text): undefined {
  if (!isExact(task) || rest.some(({ known }) => !known)) doubtCall(call, "an argument is not known");
  const texts = [task, ...rest].map(({ text }) => text);
  reportRun(call, texts.slice(0, 2), {
    name: wordsOf([name]),
    arguments: wordsOf(texts.map((text) => withoutWorkspace(call, text))),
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
  } else if (path.endsWith("/dist/src/cli/main.js")) doubtCall(call, "it may be Throughline's own command line");
  access(call, READ, file);
  reportScript(call, file, path, rest);
  readScriptFile(call, file, rest);
}

function reportScript(call: Call, file: Word, path: string, rest: readonly Word[]): undefined {
  const real = call.scope.leads(path)?.[0] ?? path;
  if (!leadsIntoWorkspace(call, real === path ? file : literal(real))) return reportRun(call, [file.text]);
  const relative = relativeTo(call.shell.findings.workspace, real) ?? "";
  // A folder of tests says what its files are. A folder called `app` or `server` does not.
  const folder = /(?:^|\/)(tests?|spec|examples?|bench(?:marks?)?)\//.exec(relative)?.[1] ?? "";
  runTask(call, file, rest, TASK_FILE.test(relative) ? rest[0]?.text : `${folder} ${posix.parse(relative).name}`);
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
    const script = call.shell.findings.disk.script(path, asShell);
    // Code in another language is here because it is `fresh`, or to be shown to an approver.
    const isShell =
      script?.fresh !== true &&
      (script?.unread || (script?.text !== undefined && isShellScript(path, script.text, asShell)));
    if (isShell && script !== undefined) readScriptInside(call, path, script, rest, call.scope);
  }
}

/** Code that cannot be read may still name a path that nothing is allowed to touch. */
export function runInlineCode(call: Call, code: readonly string[]): undefined {
  doubtCall(call, "it runs code that is not shell");
  const paths = code
    .join("\n")
    .match(/(?<=["'])[\w~/.-]{0,200}(?:throughline|\.claude|\.codex)[\w/.-]{0,200}(?=["'])/g);
  for (const path of paths?.slice(0, 20) ?? []) touch(call.shell, call.scope, { action: "fs.mention" }, literal(path));
}
