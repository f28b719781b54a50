import { access, has, hasRole, prints, reportRun, valuesOf } from "../calls/call.ts";
import { reportOperands } from "../calls/operands.ts";
import type { Call, UsageTable } from "../calls/usage.ts";
import { type Exit, unchanged } from "../syntax/scope.ts";
import { READ } from "../syntax/shell.ts";
import { below, DIGITS } from "../syntax/word.ts";

const SEARCH_TEXT = "-A -B -C -m --max-count --context --after-context --before-context --exclude --exclude-dir";

/** Programs that look for text in files. */
export const SEARCHERS: UsageTable = {
  "grep, egrep, fgrep, zgrep": {
    anywhere: true,
    operands: "pattern read",
    text: `${SEARCH_TEXT} --label`,
    value: "--include -d --directories",
    pattern: "-e --regexp",
    patternFile: "-f --file",
    read: "--exclude-from",
    tree: "-r -R --recursive --dereference-recursive",
    // No option of grep runs a program or writes, and a file that is not known is a part of its own.
    harmlessWith: ({ words }) => words.every((word) => word.known || !word.splits),
    handle: search,
  },
  rg: {
    anywhere: true,
    operands: "pattern read",
    text: `${SEARCH_TEXT} -t -T -r -M -j -E -d --type --type-not --type-add --replace --max-depth --max-columns --sort --color`,
    value: "-g --glob --iglob",
    pattern: "-e --regexp",
    patternFile: "-f --file",
    flag: "--files --pretty --ignore --hidden",
    unsafe: "--pre --hostname-bin",
    harmlessWith: ({ words }) => words.every(({ known, splits, text }) => known || (!splits && /^[\w\\^(]/.test(text))),
    handle: search,
  },
};

function search(call: Call): Exit {
  const isRipgrep = call.name[0] === "rg";
  const listsFiles = has(call, "--files");
  const recursive = hasRole(call, "tree") || has(call, "-d --directories") || isRipgrep;
  const roles = listsFiles ? (["list"] as const) : call.usage.operandRoles;
  // ripgrep reads a pipe when it has one, but whether it has one is not known here.
  const paths = reportOperands({ ...call, usage: { ...call.usage, recursive, operandRoles: roles, here: listsFiles } });
  // Picking files by name reaches those that a search would otherwise skip or bury.
  for (const { text } of listsFiles ? [] : valuesOf(call, "--include -g --glob --iglob")) {
    if (!text.startsWith("!")) for (const path of below(paths, text.split("/").at(-1))) access(call, READ, path);
  }
  if (listsFiles || has(call, "-l -L --files-with-matches")) {
    return prints(call, paths.length > 0 ? (recursive ? below(paths) : paths) : undefined);
  }
  const [only, second] = paths;
  const namesNoFile = !recursive && second === undefined && !only?.glob && !has(call, "-H --with-filename");
  if (namesNoFile && has(call, "-c --count")) return prints(call, [DIGITS]);
  if (namesNoFile && has(call, "-n") && call.options.every(({ name }) => /^-[nviEFPwxom]$/.test(name))) {
    reportRun(call);
    return unchanged(call.scope, { numberedBy: ":" });
  }
  const keepsLines = call.operands.length === 1 && call.options.every(({ name }) => /^-[viEFwx]$/.test(name));
  return prints(call, keepsLines && !isRipgrep ? call.scope.input?.lines : undefined);
}
