import { access, has, looksLikePath, reportRun, valuesOf } from "../calls/call.ts";
import { runInlineCode } from "../calls/code.ts";
import { runScriptFile } from "../calls/scripts.ts";
import type { Call, Usage, UsageTable } from "../calls/usage.ts";
import { READ, WRITE } from "../syntax/shell.ts";
import { isExact, literal, type Word } from "../syntax/word.ts";

export const INTERPRETER: Usage = { leading: true, handle: interpret };

/** Interpreters of the languages that have no family of their own. */
export const INTERPRETERS: UsageTable = {
  ruby: { ...INTERPRETER, flag: "-w -c", list: "-I", value: "-e" },
  perl: { ...INTERPRETER, flag: "-w -p -i", list: "-I", value: "-e -E", handle: perl },
  php: { ...INTERPRETER, flag: "-l", value: "-r" },
};

export function check(call: Call, files: readonly Word[]): undefined {
  reportRun({ ...call, name: ["--check", ...call.name] });
  for (const file of files) access(call, READ, file);
}

export function interpret(call: Call): undefined {
  const [file, ...rest] = call.operands;
  const code = valuesOf(call, "-e -E -p --eval --print -c").concat(call.name[0] === "php" ? valuesOf(call, "-r") : []);
  if (code.length > 0 || file === undefined || file.text === "-") {
    for (const word of call.operands) if (looksLikePath(word)) access(call, READ, word);
    const { text } = call.scope.input ?? {};
    if (code.length > 0) return runInlineCode(call, code, call.operands);
    return runInlineCode(call, text === undefined ? undefined : [literal(text)], rest);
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
  else runInlineCode(call, call.words);
  for (const file of call.operands) {
    if (has(call, "-i")) access(call, WRITE, file);
    access(call, READ, file);
  }
}
