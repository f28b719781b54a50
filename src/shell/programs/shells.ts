import { access, doubtCall, has, reportRun, valuesOf } from "../calls/call.ts";
import { readScriptFile, runScriptFile } from "../calls/scripts.ts";
import type { Call, UsageTable } from "../calls/usage.ts";
import { type Exit, forget, type Scope, unchanged, withVariable } from "../syntax/scope.ts";
import { apart, READ } from "../syntax/shell.ts";
import { isExact, type Word } from "../syntax/word.ts";
import { check } from "./interpreters.ts";

/** Shells, whose scripts are read like the command itself. */
export const SHELLS: UsageTable = {
  "sh, bash, zsh, dash, ksh, ash": {
    leading: true,
    anywhere: true,
    flag: "-c -e -u -x -v -l -n -s --login --norc --noprofile",
    value: "-o",
    handle: shell,
  },
  "source, .": { inert: true, handle: source },
};

function shell(call: Call): Exit | undefined {
  const [first, ...rest] = call.operands;
  if (valuesOf(call, "-o").some(({ text }) => !/^(?:pipefail|errexit|nounset)$/.test(text)) || first?.text[0] === "+") {
    doubtCall(call, "it changes how the shell reads commands");
  }
  if (has(call, "-c") && first !== undefined) {
    if (!isExact(first)) doubtCall(call, "the script that it runs is not known");
    return runChild(call, first.text, rest, call.scope);
  }
  if (first !== undefined && !has(call, "-s")) {
    return has(call, "-n") ? check(call, [first]) : runScriptFile(call, first, rest);
  }
  const text = call.scope.input?.text;
  if (text === undefined) return doubtCall(call, "it runs whatever arrives on its standard input");
  return runChild(call, text, [], { ...call.scope, input: undefined });
}

/** A new shell sees only exported variables, and which those are is not tracked. */
function runChild({ shell, scope }: Call, text: string, parameters: readonly Word[], start: Scope): Exit {
  let child = forget(start, [...start.variables.keys()]);
  for (const [index, word] of parameters.slice(0, 10).entries()) {
    // A pattern may become several parameters, and then every position holds any of its matches.
    if (!isExact(word)) break;
    child = withVariable(child, String(index), word);
  }
  const [, only, more] = parameters;
  if (isExact(parameters[0]) && only?.glob && more === undefined) child = withVariable(child, "1", only);
  return unchanged(scope, apart(shell, () => shell.script(text, child)).output);
}

function source(call: Call): undefined {
  const [file] = call.words;
  if (file !== undefined) access(call, READ, file);
  const activates = isExact(file) && /^(?:\.\/)?(?:\w+\/)?\.?v?env\/bin\/activate$/.test(file.text);
  if (!activates) doubtCall(call, "the file that it reads can change what later commands mean");
  reportRun({ ...call, name: ["source"], usage: { ...call.usage, inert: false } }, activates ? ["activate"] : []);
  // What else is sourced is most often a file of secrets.
  if (file !== undefined && /\.(?:ba|z)?sh$/.test(file.text)) readScriptFile(call, file, call.words.slice(1));
}
