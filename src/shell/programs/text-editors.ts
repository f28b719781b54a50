import { access, doubtCall, has, reportRun, valuesOf } from "../calls/call.ts";
import { reportOperands } from "../calls/operands.ts";
import type { Call, UsageTable } from "../calls/usage.ts";
import { type Exit, unchanged } from "../syntax/scope.ts";
import { READ } from "../syntax/shell.ts";
import { DIGITS, isExact, type Word } from "../syntax/word.ts";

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
  const texts = scripts.map(withNumbers);
  if (hasOddSuffix || !texts.every((script) => isExact(script) && onlyTransforms(script.text))) {
    // Whatever else it is, a script with none of these letters has no command that runs a program or opens a file.
    const isHarmless = !hasOddSuffix && texts.every((script) => isExact(script) && !/[erRwW]/.test(script.text));
    doubtCall(call, "its script may run commands or open other files", isHarmless);
  }
  reportOperands(call, operands);
}

function withNumbers(word: Word): Word {
  const text = word.text.replaceAll("[0-9]*", "0");
  return text === word.text ? word : { text, known: word.known };
}

const AWK_TEXT = /(?<!\\)"(?:\\.|[^"\\\n])*"|(?<=(?:^|[(,~!{};&|\n]) {0,20})\/(?:\\.|\[[^\]\n/]*\]|[^/\\\n[])+\/|#.*/g;

/** The program without its strings and patterns, or all of it where a `/` may be a pattern's and not a division. */
function awkCode(text: string): string {
  const code = text.length > 16_384 ? text : text.replace(AWK_TEXT, '""');
  return /\/(?! ?[\w$(.]+ ?(?:[-+*,;)}<>=\n]|$))/.test(code) ? text : code;
}

function awk(call: Call): Exit {
  reportRun(call);
  const [program, ...files] = call.operands;
  const text = program?.text ?? "";
  const code = awkCode(text);
  // In a `print` statement, a `>` outside parentheses redirects. A string that is left may hide its end.
  const prints = code === text && /["#\\]/.test(text) ? /print.*/gs : /print(?:[^;}\n]|(?<=[,&|\\?:(] *)\n)*/g;
  const redirects = (code.match(prints) ?? []).some((statement) =>
    /[>|]/.test(statement.replaceAll("||", "").replace(/\([\w$ .<>=!&+*?:,-]*\)/g, "")),
  );
  if (
    !isExact(program && withNumbers(program)) ||
    redirects ||
    /system|getline|ENVIRON|ARGV|SYMTAB|@\s*\w/.test(code)
  ) {
    doubtCall(call, "its program may run commands or open other files");
  }
  for (const file of files) if (!/^\w+=/.test(file.text) || !file.known) access(call, READ, file);
  const separator = valuesOf(call, "-F").at(-1)?.text ?? " ";
  const takesNumber =
    files.length === 0 && /^\{ ?print \$1 ?\}$/.test(text) && call.scope.input?.numberedBy === separator;
  return unchanged(call.scope, takesNumber ? { lines: [DIGITS] } : undefined);
}
