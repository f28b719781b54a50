import { asNature, doubtCall, has, leadingWords, prints, reportRun } from "../calls/call.ts";
import type { Call, UsageTable } from "../calls/usage.ts";
import type { Exit } from "../syntax/scope.ts";
import { expose } from "../syntax/shell.ts";
import { DIGITS, type Word } from "../syntax/word.ts";

/** Questions about the machine, some of which can also change it. */
export const SYSTEM: UsageTable = {
  date: {
    anywhere: true,
    attached: "-I",
    operands: "text",
    text: "-d -r -v --date --reference",
    read: "-f --file",
    unsafe: "-s --set",
    handle: date,
  },
  ps: { anywhere: true, operands: "text", text: "-o -O -p -u -U -g -t -C --sort --format", handle: processes },
  kill: { operands: "text", text: "-s", handle: kill },
  "ss, netstat": { anywhere: true, operands: "text", unsafe: "-K --kill -D --diag" },
  hostname: {
    anywhere: true,
    unsafe: "-F --file",
    handle: (call) => reportRun(call, call.operands.length ? ["set"] : []),
  },
};

function date(call: Call): Exit {
  if (call.operands.some(({ text }) => !text.startsWith("+"))) doubtCall(call, "it may set the clock");
  const isDigits = call.operands.length === 1 && /^\+%[YsF](?:%[YmdHMSsN]|[_-])*$/.test(call.operands[0]?.text ?? "");
  return prints(call, isDigits ? [DIGITS] : undefined);
}

/** `ps e` prints every process's environment. */
function processes(call: Call): undefined {
  // After `axo` comes a list of columns.
  const letters = call.operands.filter((_, index) => !/^[a-z]*[oOkpU]$/.test(call.operands[index - 1]?.text ?? ""));
  if (has(call, "-E") || letters.some(({ text }) => /^[a-df-z]*e[a-z]*$/.test(text))) expose(call.shell);
  if (call.words.some(({ text }) => /\benviron\b/.test(text))) expose(call.shell);
  reportRun(call);
}

/** Ending a job that the same command started is local. Any other process may be anybody's. */
function kill(call: Call): undefined {
  const isOwn = ({ text }: Word): boolean =>
    /^%\d*$/.test(text) || (text === DIGITS.text && call.shell.source.includes("$!"));
  const { operands } = call;
  reportRun(asNature(call, operands.length > 0 && operands.every(isOwn) ? "local" : undefined), leadingWords(call));
}
