import { access, doubtCall, has, reportRun, valuesOf } from "../calls/call.ts";
import { readScriptFile, runChild, runScriptFile } from "../calls/scripts.ts";
import type { Call, UsageTable } from "../calls/usage.ts";
import type { Exit } from "../syntax/scope.ts";
import { READ } from "../syntax/shell.ts";
import { isExact } from "../syntax/word.ts";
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

/** What version managers have a shell read. An agent cannot write these unasked. */
const SETS_UP_TOOLS =
  /^~\/(?:\.nvm\/nvm\.sh|\.cargo\/env|\.asdf\/asdf\.sh|\.sdkman\/bin\/sdkman-init\.sh|\w+\/etc\/profile\.d\/conda\.sh)$/;

function source(call: Call): undefined {
  const [file] = call.words;
  if (isExact(file) && SETS_UP_TOOLS.test(file.text)) {
    doubtCall(call, "the file that it reads can change what later commands mean", true);
    return reportRun({ ...call, name: ["source"], usage: { ...call.usage, nature: "local" } }, [file.text]);
  }
  if (file !== undefined) access(call, READ, file);
  const activates = isExact(file) && /^(?:\.\/)?(?:\w[\w-]*\/){0,3}\.?v?env\d*\/bin\/activate$/.test(file.text);
  if (!activates) doubtCall(call, "the file that it reads can change what later commands mean");
  reportRun({ ...call, name: ["source"], usage: { ...call.usage, inert: false } }, activates ? ["activate"] : []);
  // What else is sourced is most often a file of secrets.
  if (file !== undefined && /\.(?:ba|z)?sh$/.test(file.text)) readScriptFile(call, file, call.words.slice(1));
}
