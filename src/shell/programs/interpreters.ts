import { access, type Call, doubtCall, has, looksLikePath, reportRun, valuesOf } from "../calls/call.ts";
import { runInlineCode, runScriptFile, runTask } from "../calls/scripts.ts";
import type { Usage, UsageTable } from "../calls/usage.ts";
import { forget, type Outcome, type Scope, unchanged, withVariable } from "../syntax/scope.ts";
import { apart, READ, WRITE } from "../syntax/shell.ts";
import { isExact, literal, type Word } from "../syntax/word.ts";
import { runInner } from "./wrappers.ts";

const INTERPRETER: Usage = { leading: true, handle: interpret };

export const INTERPRETERS: UsageTable = {
  "sh, bash, zsh, dash, ksh, ash": {
    leading: true,
    anywhere: true,
    flag: "-c -e -u -x -v -l -n -s --login --norc --noprofile",
    value: "-o",
    handle: shell,
  },
  "source, .": { inert: true, handle: source },
  node: {
    ...INTERPRETER,
    flag: "-c --check --test --test-only --watch --no-warnings --trace-warnings --enable-source-maps --expose-gc --experimental-strip-types --experimental-vm-modules --experimental-test-coverage",
    text: "--test-name-pattern --test-reporter",
    value: "-e -p --eval --print -r --require --import --loader --run",
    read: "--env-file",
    handle: node,
  },
  "tsx, ts-node": {
    ...INTERPRETER,
    flag: "-T --esm --test --transpile-only",
    value: "-e -p --eval --print",
    handle: node,
  },
  python: { ...INTERPRETER, flag: "-u -B -O -q -I -s -b", text: "-W -X", value: "-c", mode: "-m", handle: python },
  ruby: { ...INTERPRETER, flag: "-w -c", list: "-I", value: "-e" },
  perl: { ...INTERPRETER, flag: "-w -p -i", list: "-I", value: "-e -E", handle: perl },
  java: { longOptions: true },
  php: { ...INTERPRETER, flag: "-l", value: "-r" },
};

function shell(call: Call): Outcome | undefined {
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
function runChild({ shell, scope }: Call, text: string, parameters: readonly Word[], start: Scope): Outcome {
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
}

function check(call: Call, files: readonly Word[]): undefined {
  reportRun({ ...call, name: ["--check", ...call.name] });
  for (const file of files) access(call, READ, file);
}

function interpret(call: Call): undefined {
  const [file, ...rest] = call.operands;
  const code = valuesOf(call, "-e -E -p --eval --print -c").concat(call.name[0] === "php" ? valuesOf(call, "-r") : []);
  if (code.length > 0 || file === undefined || file.text === "-") {
    for (const word of call.operands) if (looksLikePath(word)) access(call, READ, word);
    return runInlineCode(call, [...code.map(({ text }) => text), call.scope.input?.text ?? ""]);
  }
  return has(call, "-c -l --check") ? check(call, [file]) : runScriptFile(call, file, rest);
}

/** The letters after -i are a backup's suffix, so only these spellings are certain. */
const EDITS_IN_PLACE = /^(?:-pi -e|-i -pe|-p -i -e|-i -p -e)$/;
const SUBSTITUTION = /^s([/|])(?:\\.|(?!\1)[^\\\n])*\1(?:\\.|(?!\1)[^\\\n])*\1[gimsx]*;?$/;
/** A code block in a pattern, or any variable but a capture: a subscript in a string is evaluated. */
const MAY_EVALUATE = /[?*]\s*\{|@|\$(?![1-9](?![\d[{-])|[/|](?![[{-]))/;

function perl(call: Call): undefined {
  if (!has(call, "-p -i")) return interpret(call);
  const texts = call.words.map(({ text }) => text);
  const at = texts.findIndex((text) => !text.startsWith("-"));
  const [code, ...files] = call.words.slice(at);
  const onlySubstitutes =
    EDITS_IN_PLACE.test(texts.slice(0, at).join(" ")) &&
    isExact(code) &&
    code.text.length <= 4096 &&
    SUBSTITUTION.test(code.text) &&
    !MAY_EVALUATE.test(code.text) &&
    files.every(({ text }) => !text.startsWith("-"));
  if (onlySubstitutes) reportRun(call, ["-pi"]);
  else runInlineCode(call, texts);
  for (const file of call.operands) {
    if (has(call, "-i")) access(call, WRITE, file);
    access(call, READ, file);
  }
}

const LOADER = /^(?:tsx|ts-node|dotenv|source-map-support|@swc-node|@babel)(?:\/[\w-]+)*$/;

function node(call: Call): undefined {
  const preloads = valuesOf(call, "-r --require --import --loader");
  if (!preloads.every(({ text }) => LOADER.test(text))) doubtCall(call, "it loads another module first");
  const [task] = valuesOf(call, "--run");
  if (task !== undefined) return runTask(call, task, call.operands);
  if (!has(call, "--test") || has(call, "-e -p --eval --print")) return interpret(call);
  return runTask(call, literal("--test"), call.operands);
}

const PYTHON_TOOLS =
  /^(?:pip|pytest|unittest|mypy|ruff|black|flake8|pylint|isort|coverage|tox|venv|py_compile|compileall|json\.tool|build)$/;

function python(call: Call): Outcome | undefined {
  const [module, ...rest] = call.operands;
  if (!has(call, "-m") || has(call, "-c") || module === undefined) return interpret(call);
  if (PYTHON_TOOLS.test(module.text))
    return runInner(call, [literal(module.text.replace(/^build$/, "pyproject-build")), ...rest]);
  // The standard library's servers have harmless-sounding names.
  const isLibrary = /^(?:http|xmlrpc|pydoc|smtpd|pdb|timeit|cProfile|runpy|code)\b/.test(module.text);
  return isLibrary
    ? reportRun(call, ["-m", module.text])
    : runTask({ ...call, name: [...call.name, "-m"] }, module, rest);
}
