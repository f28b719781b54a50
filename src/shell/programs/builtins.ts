import { posix } from "node:path";
import { doubtCall, enter, prints, reportRun } from "../calls/call.ts";
import type { Call, UsageTable } from "../calls/usage.ts";
import { workingDirectory } from "../syntax/expand.ts";
import { DIRECTORY, type Exit, forget, type Scope, unchanged } from "../syntax/scope.ts";
import { assign, expose } from "../syntax/shell.ts";
import { DIGITS, isExact, isNumeric, literal, unknown, type Word, withText } from "../syntax/word.ts";

/** Commands that change the shell itself, or whose output a later command is likely to use. */
export const BUILTINS: UsageTable = {
  ":, true, false, sleep, break, continue, type, which, whereis, expr, yes": {
    inert: true,
  },
  "whoami, id, groups, uname, arch, uptime, free, df, pgrep, lsof, tty, locale, cal, clear, getconf, sw_vers": {
    inert: true,
  },
  "nproc, seq": { inert: true, handle: (call) => prints(call, call.words.every(isNumeric) ? [DIGITS] : undefined) },
  tr: { inert: true, handle: translate },
  "basename, dirname": { inert: true, handle: partOfPath },
  pwd: { inert: true, handle: (call) => prints(call, workingDirectory(call.scope)) },
  echo: { inert: true, handle: echo },
  "printf, test, [, wait": { inert: true, handle: withoutVariableNames },
  "cd, pushd, popd": { inert: true, handle: changeDirectory },
  shift: { nature: "local", inert: true, handle: shift },
  exit: { inert: true, handle: leave },
  "export, declare, typeset, local, readonly": { inert: true, handle: declare },
  unset: { inert: true, handle: (call) => setAll(call, call.words, undefined) },
  read: { anywhere: true, leading: true, flag: "-r -s", text: "-p -t -n -d", handle: read },
  set: { inert: true, handle: setOptions },
  printenv: { inert: true, handle: printVariables },
  eval: { inert: true, handle: evaluate },
  trap: { inert: true, handle: trap },
};

/** `wc -l | tr -d " "` still prints a number. */
function translate(call: Call): Exit {
  const lines = call.scope.input?.lines;
  return prints(call, call.words[0]?.text === "-d" && lines?.every(isNumeric) ? [DIGITS] : undefined);
}

function partOfPath(call: Call): Exit {
  const [path, suffix, more] = call.words;
  const isPlain =
    path?.known && more === undefined && (suffix === undefined || isExact(suffix)) && !/^[-~]|\*\*$/.test(path.text);
  if (!isPlain) return prints(call, undefined);
  const text = call.name[0] === "dirname" ? posix.dirname(path.text) : posix.basename(path.text, suffix?.text);
  const isCertain = !text.startsWith("-") && (!path.glob || suffix === undefined || path.text.endsWith(suffix.text));
  return prints(call, isCertain ? [withText(path, text)] : undefined);
}

function echo(call: Call): Exit {
  reportRun(call);
  const isPlain = call.words.every((word) => isExact(word) && !/^-|\\/.test(word.text));
  return unchanged(call.scope, isPlain ? { text: `${call.words.map(({ text }) => text).join(" ")}\n` } : undefined);
}

/** `printf -v NAME` sets a variable, and both it and `test -v NAME` evaluate a subscript in the name. */
function withoutVariableNames(call: Call): undefined {
  const [first] = call.words;
  const namesVariable =
    call.name[0] === "printf"
      ? first !== undefined && (/^-v|%n/.test(first.text) || (!first.known && /^[$`]/.test(first.text)))
      : call.words.some(
          ({ text }) => text === "-v" || text === "-R" || (call.name[0] === "wait" && text.startsWith("-")),
        );
  if (namesVariable) doubtCall(call, "it may name a variable, and a subscript in that name can run commands");
  reportRun(call);
}

function changeDirectory(call: Call): Exit {
  const { shell, scope, name } = call;
  const operands = call.words.filter(({ text }) => !/^(?:-[LPe]|--)$/.test(text));
  const [directory = name[0] === "cd" ? literal("~") : unknown("")] = operands;
  // `cd -`, `pushd +1` and zsh's `cd old new` all depend on where the shell has been.
  const isPlain = name[0] !== "popd" && operands.length < 2 && !/^[-+]/.test(directory.text);
  const moved = enter(scope, isPlain ? directory : unknown(""));
  reportRun(call);
  shell.changed.push(DIRECTORY);
  const cannotFail = moved.directories.every((each) => each !== null && shell.findings.disk.isDirectory(each));
  return { ok: moved, failed: cannotFail ? moved : scope };
}

function shift(call: Call): Exit {
  const positions = [..."123456789"].filter((name) => call.scope.variables.has(name));
  call.shell.changed.push(...positions);
  for (const name of positions) call.shell.worded.add(name);
  reportRun(call);
  return unchanged(forget(call.scope, positions));
}

function leave(call: Call): Exit {
  reportRun(call);
  // With two arguments, or one that is no number, some shells complain and carry on.
  return call.words.length < 2 && call.words.every(isNumeric) ? { ok: null, failed: null } : unchanged(call.scope);
}

function declare(call: Call): Exit {
  const names = call.words.filter(({ text }) => !/^[-+]/.test(text));
  if (names.length === 0 || call.words.some(({ text }) => /^-\w*p/.test(text))) expose(call.shell);
  // -n makes one name stand for another, -i makes assignments arithmetic, and a read-only variable ignores later ones.
  const hasAttribute = call.words.some(({ text }) => /^[-+]/.test(text) && !/^-[xp]$/.test(text));
  if (hasAttribute || call.name[0] === "readonly") doubtCall(call, "it gives a variable an attribute");
  let { scope } = call;
  for (const word of names) {
    const equals = word.text.indexOf("=");
    if (word.splits) doubtCall(call, "an argument is not known");
    // Outside a function `local` fails, and leaves the old value.
    const value = withText(word, word.text.slice(equals + 1));
    const isCertain = equals >= 0 && (call.name[0] !== "local" || scope.called === true) && !value.text.startsWith("(");
    if (equals >= 0)
      scope = assign(call.shell, scope, word.text.slice(0, equals), isCertain ? value : unknown(value.text));
    else if (!/^\w+$/.test(word.text)) doubtCall(call, "an argument is not known");
    if (/^\(.*[$`]/s.test(value.text)) doubtCall(call, "a quoted array is expanded a second time");
  }
  reportRun(call);
  return unchanged(scope);
}

function setAll(call: Call, names: readonly Word[], value: Word | undefined): Exit {
  let scope: Scope = call.scope;
  for (const { text } of names) {
    if (!/^-[vf]$/.test(text)) scope = assign(call.shell, scope, text, value ?? unknown(""));
  }
  reportRun(call);
  return unchanged(scope);
}

function read(call: Call): Exit {
  const lines = call.scope.input?.lines;
  const takesWholeLine = call.operands.length === 1 && call.options.every(({ name }) => name === "-r");
  const names = call.operands.length > 0 ? call.operands : [literal("REPLY")];
  const [first, ...others] = names;
  const isNumbered = call.scope.input?.numberedBy === " " && call.options.every(({ name }) => name === "-r");
  if (isNumbered && first !== undefined && others.length > 0) {
    return setAll({ ...call, scope: assign(call.shell, call.scope, first.text, DIGITS) }, others, undefined);
  }
  return setAll(call, names, takesWholeLine && lines?.length === 1 ? lines[0] : undefined);
}

function setOptions(call: Call): undefined {
  if (call.words.length === 0) expose(call.shell);
  const isPlain = ({ text }: Word): boolean => /^(?:[-+][euxvEo]+|pipefail|errexit|nounset|xtrace)$/.test(text);
  if (!call.words.every(isPlain)) doubtCall(call, "it changes how the shell reads later commands");
  reportRun(call);
}

function printVariables(call: Call): undefined {
  if (call.words.length === 0) expose(call.shell);
  for (const { text } of call.words) expose(call.shell, /^\w+$/.test(text) ? text : undefined);
  reportRun(call);
}

function evaluate(call: Call): Exit {
  if (!call.words.every(isExact)) doubtCall(call, "the text that it evaluates is not known");
  return call.shell.script(call.words.map(({ text }) => text).join(" "), call.scope);
}

/** The handler runs later, when the directory and every variable may have changed. */
function trap(call: Call): undefined {
  const [handler, ...signals] = call.words;
  // The handler is read below, and on leaving it runs once, at the end.
  const isLast = isExact(handler) && signals.every(({ text }) => /^(?:EXIT|INT|TERM)$/.test(text));
  doubtCall(call, "it sets a command to run later", isLast && /^(?:kill|echo|wait) [^;&|<>`(\n]*$/.test(handler.text));
  const scope = forget({ ...call.scope, later: true }, [...call.scope.variables.keys()]);
  if (handler !== undefined) call.shell.script(handler.text, scope);
}
