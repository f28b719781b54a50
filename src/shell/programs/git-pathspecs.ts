import { access, doubtCall } from "../calls/call.ts";
import { followUsage } from "../calls/operands.ts";
import type { Call } from "../calls/usage.ts";
import { WILDCARD } from "../paths.ts";
import { WRITE } from "../syntax/shell.ts";
import { pattern, type Word, withText } from "../syntax/word.ts";

const MAGIC = /^:(?:\(([^)]*)\)|([/!^]*):?)(.*)$/s;

/** The paths that pathspecs stand for. Git matches a pattern itself, and its `*` also matches `/`. */
export function pathsOf(call: Call, pathspecs: readonly Word[]): Word[] {
  return pathspecs.flatMap((word) => {
    const [, long = "", short = "", rest = word.text] = MAGIC.exec(word.text) ?? [];
    if (/\bexclude\b/.test(long) || /[!^]/.test(short)) return [];
    const isFromTop = /\btop\b/.test(long) || short.includes("/");
    const top = call.shell.findings.workspace;
    if (isFromTop && top === null) doubtCall(call, "the top of the repository is not known");
    const text = isFromTop ? `${top ?? "."}/${rest}` : rest || ".";
    if (!word.known || word.glob || !WILDCARD.test(rest)) return withText(word, text);

    const segments = text.split("/");
    const first = segments.findIndex((segment) => WILDCARD.test(segment));
    const name = (segments.at(-1) ?? "").replace(/^.*\*/s, "*");
    const deep = text.includes("*") ? [pattern([...segments.slice(0, first), "**", name].join("/"))] : [];
    return [pattern(text), ...deep];
  });
}

/** Git puts these paths back as some commit has them. A name may be a directory's. */
export function rewrite(call: Call, pathspecs: readonly Word[]): undefined {
  for (const path of pathsOf(call, pathspecs)) {
    access(
      call,
      { ...WRITE, tree: !path.glob && !/(?:^|\/)\.?$|[^/]\.\w+$/.test(path.text.replace(/(?<=\w)\/$/, "")) },
      path,
    );
  }
}

export function stash(call: Call): undefined {
  const { operands, separator } = call;
  const isImplied = separator === 0;
  followUsage(isImplied ? { ...call, operands: [] } : call);
  if (isImplied) rewrite(call, operands);
  else if (operands[0]?.text === "push") rewrite(call, operands.slice(1));
}
