import { has, reportRun, runInner, valuesOf } from "../calls/call.ts";
import type { Call, Usage, UsageTable } from "../calls/usage.ts";
import { type Exit, withVariable } from "../syntax/scope.ts";
import { apart, assign, expose, type Shell, spend } from "../syntax/shell.ts";
import { isExact, literal, unknown, type Word } from "../syntax/word.ts";

const WRAPPER: Usage = { leading: true, anywhere: true, operands: "command" };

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
    operands: "text command",
  },
  "command, builtin": { ...WRAPPER, flag: "-p -v -V", handle: command },
  "env, cross-env": { ...WRAPPER, directory: "-C --chdir", value: "-u --unset", unsafe: "-i -S", handle: env },
  "sudo, doas, pkexec": {
    nature: "outward",
    ...WRAPPER,
    flag: "-E -H -n -S -k -b -i -s -A --preserve-env",
    text: "-u -g -p --user --group",
    directory: "-D --chdir",
    handle: (call) => reportRun(call) ?? env(call),
  },
  su: {
    nature: "outward",
    anywhere: true,
    value: "-c --command",
    handle: (call) => runText(call, valuesOf(call, "-c --command")),
  },
  watch: { ...WRAPPER, flag: "-d -t -e -g -c", text: "-n --interval", handle: (call) => runText(call, call.operands) },
  xargs: {
    ...WRAPPER,
    flag: "-0 -r -t -x --null --no-run-if-empty --verbose",
    text: "-n -P -L -s --max-args --max-procs",
    value: "-I -d --delimiter",
    unsafe: "-a --arg-file --process-slot-var",
    handle: xargs,
  },
};

function runText(call: Call, words: readonly Word[]): Exit {
  reportRun(call);
  return runInner(call, [literal("sh"), literal("-c"), { ...joined(words), splits: false }]);
}

function joined(words: readonly Word[]): Word {
  return { text: words.map(({ text }) => text).join(" "), known: words.every(isExact) };
}

function command(call: Call): Exit | undefined {
  return has(call, "-v -V") || call.operands.length === 0 ? reportRun(call) : call.shell.run(call.operands, call.scope);
}

function env(call: Call): Exit | undefined {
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

function xargs(call: Call): Exit {
  const splitsOnLines = valuesOf(call, "-d --delimiter").every(({ text }) => text === "\\n" || text === "\n");
  const lines = (splitsOnLines ? call.scope.input?.lines : undefined) ?? [{ ...unknown("{}"), splits: true }];
  const words = call.operands.length > 0 ? call.operands : [literal("echo")];
  const placeholder = valuesOf(call, "-I").at(-1);
  const filled = placeholder === undefined ? [...words, ...lines] : fillIn(call.shell, words, placeholder.text, lines);
  return runInner(call, filled, { ...call.scope, input: undefined });
}
