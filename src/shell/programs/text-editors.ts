import { access, doubtCall, has, reportRun, valuesOf } from "../calls/call.ts";
import { reportOperands } from "../calls/operands.ts";
import type { Call, UsageTable } from "../calls/usage.ts";
import { READ } from "../syntax/shell.ts";
import { isExact, type Word } from "../syntax/word.ts";

/** Programs whose first operand is a small program, which is understood as long as it only transforms text. */
export const TEXT_EDITORS: UsageTable = {
  "sed, gsed": {
    anywhere: true,
    operands: "pattern read",
    pattern: "-e --expression",
    text: "-l",
    edits: "-i -I --in-place",
    unsafe: "-f --file",
    handle: sed,
  },
  "awk, gawk, mawk": {
    anywhere: true,
    leading: true,
    operands: "pattern read",
    text: "-F -v --field-separator --assign",
    handle: awk,
  },
};

const ADDRESS = String.raw`(?:\d+(?:~\d+)?|\$|[+~]\d+|/(?:\\.|[^\\/\n])*/[IM]*)`;
const SED_COMMAND = new RegExp(
  String.raw`[\s;]*(?:${ADDRESS}(?: *, *${ADDRESS})?)? *!? *(?:` +
    String.raw`[sy]([^\\\n\w ])(?:\\[^]|(?!\1)[^\\\n])*\1(?:\\[^]|(?!\1)[^\\\n])*\1[gpiImM\d]*(?=[\s]*(?:[;}\n]|$))` +
    String.raw`|[aic](?:\\[^]|[^\\\n])*|[{}]|[pdDPnNgGhHxlz=qQ]\d*(?= *(?:[;}\n]|$))|[:bt] *\w*(?=[;\n]|$)|$)`,
  "y",
);

/** False for `e`, `r` and `w`, which run commands and open files, and for anything that is not recognised. */
function onlyTransforms(script: string): boolean {
  if (script.length > 16_384 || /\s{200}/.test(script)) return false;
  SED_COMMAND.lastIndex = 0;
  while (SED_COMMAND.lastIndex < script.length) if (!SED_COMMAND.test(script)) return false;
  return true;
}

function sed(call: Call): undefined {
  reportRun(call);
  // BSD's sed takes the backup suffix as a word of its own: `sed -i '' ...`.
  const operands = has(call, "-i") && call.operands[0]?.text === "" ? call.operands.slice(1) : call.operands;
  // Letters after -i are a suffix for the backup, and one with a slash puts the backup elsewhere.
  const hasOddSuffix = call.words.some(
    ({ text }) => /^-(?:[a-zA-Z]*i(?!(?:\.bak|\.orig|~)?$)|-i[\w-]*=.*\/)/.test(text) && !/^-e|^--e/.test(text),
  );
  const given = valuesOf(call, "-e --expression");
  const scripts = given.length > 0 ? given : operands.slice(0, 1);
  if (
    hasOddSuffix ||
    !scripts.every((script) => isExact(withNumbers(script)) && onlyTransforms(withNumbers(script).text))
  ) {
    doubtCall(call, "its script may run commands or open other files");
  }
  reportOperands(call, operands);
}

function withNumbers(word: Word): Word {
  const text = word.text.replaceAll("[0-9]*", "0");
  return text === word.text ? word : { text, known: word.known };
}

function awk(call: Call): undefined {
  reportRun(call);
  const [program, ...files] = call.operands;
  const text = program?.text ?? "";
  // Strings can be told from code only where no quote can be escaped, or sit in a regular expression or a comment.
  const code = /\\"|[/#]/.test(text) ? text : text.replace(/"[^"]*"/g, '""');
  const print = code.indexOf("print");
  const redirects = print >= 0 && /[>|]/.test(code.slice(print).replaceAll("||", ""));
  if (!isExact(program) || redirects || /system|getline|ENVIRON|ARGV|SYMTAB|@\s*\w/.test(text)) {
    doubtCall(call, "its program may run commands or open other files");
  }
  for (const file of files) if (!/^\w+=/.test(file.text) || !file.known) access(call, READ, file);
}
