import { access, type Call, doubtCall, has, looksLikePath, reportRun, valuesOf } from "../calls/call.ts";
import type { Usage, UsageTable } from "../calls/usage.ts";
import { type Outcome, type Scope, unchanged, withVariable } from "../syntax/scope.ts";
import { apart, assign, expose, type Shell, spend } from "../syntax/shell.ts";
import { isExact, literal, unknown, type Word, withText } from "../syntax/word.ts";

const WRAPPER: Usage = { leading: true, anywhere: true, handle: (call) => runInner(call, call.operands) };

/** Programs that run another. Most add nothing of their own, so only the inner command is a part. */
export const WRAPPERS: UsageTable = {
  "nohup, setsid, busybox, chronic": WRAPPER,
  nice: { ...WRAPPER, text: "-n --adjustment" },
  ionice: { ...WRAPPER, text: "-c -n" },
  stdbuf: { ...WRAPPER, text: "-i -o -e" },
  caffeinate: { ...WRAPPER, flag: "-d -i -m -s" },
  "xvfb-run": { ...WRAPPER, flag: "-a --auto-servernum" },
  time: { ...WRAPPER, flag: "-p -v -l --verbose", text: "-f --format", write: "-o --output" },
  exec: WRAPPER,
  "timeout, gtimeout": {
    ...WRAPPER,
    flag: "-v --foreground --preserve-status",
    text: "-s -k --signal --kill-after",
    handle: timeout,
  },
  "command, builtin": { ...WRAPPER, flag: "-p -v -V", handle: command },
  "env, cross-env": { ...WRAPPER, directory: "-C --chdir", value: "-u --unset", unsafe: "-i -S", handle: env },
  "sudo, doas, pkexec": {
    ...WRAPPER,
    flag: "-E -H -n -S -k -b -i -s -A --preserve-env",
    text: "-u -g -p --user --group",
    directory: "-D --chdir",
    handle: (call) => reportRun(call) ?? env(call),
  },
  su: { anywhere: true, value: "-c --command", handle: (call) => runText(call, valuesOf(call, "-c --command")) },
  watch: { ...WRAPPER, flag: "-d -t -e -g -c", text: "-n --interval", handle: (call) => runText(call, call.operands) },
  xargs: {
    ...WRAPPER,
    flag: "-0 -r -t -x --null --no-run-if-empty --verbose",
    text: "-n -P -L -s --max-args --max-procs",
    value: "-I -d --delimiter",
    unsafe: "-a --arg-file --process-slot-var",
    handle: xargs,
  },
  throughline: { inert: true, handle: throughline },
};

/** Runs a command as a process of its own. */
export function runInner(call: Call, words: readonly Word[], scope: Scope = call.scope): Outcome {
  if (words.length === 0) reportRun(call);
  return unchanged(call.scope, apart(call.shell, () => call.shell.run(words, scope)).output);
}

function runText(call: Call, words: readonly Word[]): Outcome {
  reportRun(call);
  return runInner(call, [literal("sh"), literal("-c"), { ...joined(words), splits: false }]);
}

function joined(words: readonly Word[]): Word {
  return { text: words.map(({ text }) => text).join(" "), known: words.every(isExact) };
}

function timeout(call: Call): Outcome {
  const [duration, ...words] = call.operands;
  if (duration?.known === false) doubtCall(call, "an argument is not known");
  return runInner(call, words);
}

function command(call: Call): Outcome | undefined {
  return has(call, "-v -V") || call.operands.length === 0 ? reportRun(call) : call.shell.run(call.operands, call.scope);
}

function env(call: Call): Outcome | undefined {
  let { scope } = call;
  const set = (name: string, value: Word): void => {
    apart(call.shell, () => assign(call.shell, scope, name, value));
    scope = withVariable(scope, name, unknown(`$${name}`));
  };
  for (const { text } of valuesOf(call, "-u --unset")) set(text, unknown(""));
  for (const [index, word] of call.operands.entries()) {
    const equals = word.text.indexOf("=");
    if (equals < 0 || word.splits) return runInner(call, call.operands.slice(index), scope);
    set(word.text.slice(0, equals), { ...word, text: word.text.slice(equals + 1) });
  }
  if (call.name[0] === "env") expose(call.shell);
  return reportRun(call);
}

/** Puts each path where the placeholder is. A name that is pasted into a longer argument could be read as code. */
export function fillIn(shell: Shell, words: readonly Word[], placeholder: string, paths: readonly Word[]): Word[] {
  spend(shell, words.length * paths.length);
  return words.flatMap((word) => {
    if (!word.text.includes(placeholder)) return [word];
    const isPath = /^[\w./-]*$/.test(word.text.replace(placeholder, "")) && word.text.startsWith(placeholder);
    if (!isPath) return [unknown(word.text)];
    return paths.map((path) => ({ ...path, text: path.text + word.text.slice(placeholder.length) }));
  });
}

function xargs(call: Call): Outcome {
  const splitsOnLines = valuesOf(call, "-d --delimiter").every(({ text }) => text === "\\n" || text === "\n");
  const lines = (splitsOnLines ? call.scope.input?.lines : undefined) ?? [{ ...unknown("{}"), splits: true }];
  const words = call.operands.length > 0 ? call.operands : [literal("echo")];
  const placeholder = valuesOf(call, "-I").at(-1);
  const filled = placeholder === undefined ? [...words, ...lines] : fillIn(call.shell, words, placeholder.text, lines);
  return runInner(call, filled, { ...call.scope, input: undefined });
}

/** Its subcommands are told apart by the policy, which denies all that it does not know. */
export function throughline(call: Call): undefined {
  const end = call.words.findIndex(({ text }) => text === "--");
  const own = end < 0 ? call.words : call.words.slice(0, end);
  const wantsHelp = asksForHelp(call.words);
  const words = wantsHelp ? ["help"] : own.slice(0, 2).map(({ text }) => text);
  reportRun({ ...call, name: ["throughline"] }, words);
  if (words[0] !== "exec" && words[0] !== "mcp") {
    // Such a command may be approved, and some of them read or write the files that they name.
    for (const word of call.words) {
      const path = withText(word, word.text.replace(/^--[\w-]+=|^-[a-z](?=.)/, ""));
      if (looksLikePath(path)) access(call, { action: "fs.mention" }, path);
    }
    return;
  }
  if (end < 0 || !own.every(isExact)) doubtCall(call, "the command that it runs does not follow `--`");
  runInner(call, call.words.slice(end < 0 ? 1 : end + 1));
}

/** After another option, `--help` could be that option's value. After a command for `exec` or `mcp`, it is that command's. */
function asksForHelp(words: readonly Word[]): boolean {
  const line = words.map((word) => (isExact(word) && !word.text.includes(" ") ? word.text : "?")).join(" ");
  return /^(?:|--version|-V|(?!(?:exec|mcp) [a-z])(?:[a-z][a-z-]* ){0,3}(?:--help|-h))$/.test(line);
}
