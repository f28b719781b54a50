import { doubtCall, reportRun, runInner } from "../calls/call.ts";
import { runScriptFile, runTask } from "../calls/scripts.ts";
import type { Call, Usage, UsageTable } from "../calls/usage.ts";
import type { Exit } from "../syntax/scope.ts";
import { literal } from "../syntax/word.ts";
import { ACTS, ADDRESS } from "./kinds.ts";

/** Runs the project's program, or the task that its first operand names. */
const PROJECT: Usage = { nature: "local", outwardWhen: ADDRESS, unsafe: "--eval", handle: runProject };
const SCRIPT: Usage = { nature: "local", longOptions: true, handle: runFile };
const LOCAL: Usage = { nature: "local", operands: "text" };

const MISE_COMMANDS =
  /^(?:activate|alias|cache|config|cfg|en|env|e|generate|implode|i|link|p|plugins?|prune|rm|set|settings|shell|sh|sync|tool|trust|u|uninstall|unset|unuse|up|w)$/;

/** More ways to run the project's own code. They are `local`, so the strict profile does not go by their tasks' names. */
export const RUNNERS: UsageTable = {
  mise: { ...PROJECT, subcommands: "own", flag: "-q -v --quiet", directory: "-C --cd", handle: miseShorthand },
  "mise run, mise r": {
    ...PROJECT,
    text: "-j -o --jobs --output",
    directory: "-C --cd",
    unsafe: "-s -t --shell --tool",
  },
  "mise exec, mise x": { unsafe: "-c --command", directory: "-C --cd", handle: miseExec },
  "mise ls, mise list, mise current, mise which, mise where, mise doctor, mise version, mise outdated": LOCAL,
  "mise tasks": { operands: "text", localWhen: /^(?:$|ls|info|deps)/ },
  "mise install, mise use, mise upgrade, mise self-update": ACTS,
  "mage, invoke, inv, nox, poe, doit, pants, buck2, scons, ant, rush, moon, melos, gulp, grunt, snakemake": PROJECT,
  "npm-run-all, run-s, run-p, composer run, composer run-script, composer test, deno task, bazel run": PROJECT,
  "sbt, mill, lein": {
    ...PROJECT,
    check: ({ words }) => (words.some(({ text }) => /\b(?:eval|set)\b/.test(text)) ? "it evaluates code" : undefined),
  },
  "dotnet run, dotnet watch, swift run, dart run, flutter run, zig run, cargo r, cargo xtask, cargo make": PROJECT,
  // `lerna version` pushes.
  lerna: { ...PROJECT, outwardWhen: /(?:^| )(?:version|exec|add)(?: |$)/ },
  "mix run": { ...PROJECT, unsafe: "-e --eval" },
  "Rscript, julia, lua, luajit, elixir, runghc, ocaml, groovy, kotlin, scala, octave, vite-node, jiti, babel-node": {
    ...SCRIPT,
    flag: "--vanilla --project",
  },
  "deno run": { ...SCRIPT, flag: "--allow-read --allow-env -R" },
  java: { ...SCRIPT, flag: "-jar -ea", list: "-cp -classpath --class-path" },
};

/** Each operand before `--` may be a task of its own. */
function runProject(call: Call): undefined {
  const tasks = call.operands.slice(0, call.separator);
  const [task] = tasks;
  const name = tasks.filter(({ text }) => !text.includes(" ") || call.name.length === 1).map(({ text }) => text);
  if (task === undefined && call.words.length === 0) return reportRun(call, [], { name: [], arguments: [] });
  const first = task ?? call.words[0] ?? literal("");
  return runTask(
    call,
    first,
    call.words.filter((word) => word !== first),
    name.join(" "),
  );
}

/** Only a plain `PROGRAM FILE` is known to run that file and no other code. */
function runFile(call: Call): undefined {
  const [file] = call.operands;
  const before = call.words.slice(0, file === undefined ? undefined : call.words.indexOf(file));
  const isPlain = before.every(
    ({ text }) => !text.startsWith("-") || call.usage.roles.has(text) || /^-(?:Xm|D|-project=\.$)/.test(text),
  );
  const unknown = { ...call, usage: { ...call.usage, nature: undefined } };
  if (file === undefined || !isPlain || /^\w+:|^-$/.test(file.text))
    return reportRun(
      unknown,
      call.words.slice(0, 1).map(({ text }) => text),
    );
  return runScriptFile(call, file, call.words.slice(call.words.indexOf(file) + 1));
}

/** `mise test` is a task, unless mise has a command of that name. */
function miseShorthand(call: Call): undefined {
  const [first] = call.operands;
  if (first !== undefined && !MISE_COMMANDS.test(first.text)) return runProject(call);
  const nature = /^(?:env|e|set|implode)$/.test(first?.text ?? "") ? "outward" : undefined;
  return reportRun(
    { ...call, usage: { ...call.usage, nature } },
    call.operands.slice(0, 2).map(({ text }) => text),
  );
}

function miseExec(call: Call): Exit | undefined {
  if (call.separator !== 0) {
    doubtCall(call, "it may install the tools that it names");
  }
  reportRun({ ...call, usage: { ...call.usage, nature: "local" } });
  return runInner(call, call.operands.slice(call.separator));
}
