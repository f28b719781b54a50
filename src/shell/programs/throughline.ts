import { access, doubtCall, looksLikePath, reportRun, runInner } from "../calls/call.ts";
import type { Call, UsageTable } from "../calls/usage.ts";
import { isExact, type Word, withText } from "../syntax/word.ts";

/** Throughline's own command line. */
export const THROUGHLINE: UsageTable = {
  throughline: { inert: true, handle: throughline },
};

/** Its subcommands are told apart by the policy, which denies all that it does not know. */
export function throughline(call: Call): undefined {
  const end = call.words.findIndex(({ text }) => text === "--");
  const own = end < 0 ? call.words : call.words.slice(0, end);
  const wantsHelp = asksForHelp(call.words);
  const words = wantsHelp ? ["help"] : own.slice(0, 2).map(({ text }) => text);
  reportRun({ ...call, name: ["throughline"] }, words);
  if (words[0] !== "exec" && words[0] !== "mcp") {
    // Such a command may be approved, and some of them read or write the files that they name.
    for (const word of call.words) {
      const path = withText(word, word.text.replace(/^--[\w-]+=|^-[a-z](?=.)/, ""));
      if (looksLikePath(path)) access(call, { action: "fs.mention" }, path);
    }
    return;
  }
  if (end < 0 || !own.every(isExact)) doubtCall(call, "the command that it runs does not follow `--`");
  runInner(call, call.words.slice(end < 0 ? 1 : end + 1));
}

/** After another option, `--help` could be that option's value. After a command for `exec` or `mcp`, it is that command's. */
function asksForHelp(words: readonly Word[]): boolean {
  const line = words.map((word) => (isExact(word) && !word.text.includes(" ") ? word.text : "?")).join(" ");
  return /^(?:|--version|-V|(?!(?:exec|mcp) [a-z])(?:[a-z][a-z-]* ){0,3}(?:--help|-h))$/.test(line);
}
