import { doubtCall, has, prints, reportRun } from "../calls/call.ts";
import type { Call, UsageTable } from "../calls/usage.ts";
import type { Exit } from "../syntax/scope.ts";
import { expose } from "../syntax/shell.ts";
import { DIGITS } from "../syntax/word.ts";

/** Questions about the machine, some of which can also change it. */
export const SYSTEM: UsageTable = {
  date: { anywhere: true, operands: "text", text: "-d --date", read: "-f --file", unsafe: "-s --set", handle: date },
  ps: { anywhere: true, operands: "text", text: "-o -p -u -C", handle: processes },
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
  if (has(call, "-E") || call.operands.some(({ text }) => /^[a-z]*e[a-z]*$/.test(text))) expose(call.shell);
  reportRun(call);
}
