import { type Call, doubtCall, reportRun, valuesOf } from "../calls/call.ts";
import { act } from "../syntax/shell.ts";

/** Installing what the project already declares is one thing. Each package that is named is a part of its own. */
export function install(call: Call): undefined {
  reportRun(call);
  for (const word of [...call.operands, ...valuesOf(call, "-e --editable")]) {
    if (!/^\.\/?(?:\[[\w,-]+\])?$/.test(word.text)) act(call.shell, "package.install", word.text);
  }
  for (const { text } of valuesOf(call, "-r -c --requirement --constraint")) {
    if (text.includes("://") || text.startsWith("/dev/")) doubtCall(call, "its list of packages comes from elsewhere");
  }
}
