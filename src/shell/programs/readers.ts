import { access, doubtCall, has, hasRole, prints, reportRun, valuesOf } from "../calls/call.ts";
import { followUsage, reportOperands } from "../calls/operands.ts";
import type { Call, Usage, UsageTable } from "../calls/usage.ts";
import { OWN_PATH } from "../own-paths.ts";
import { type Exit, unchanged } from "../syntax/scope.ts";
import { expose, READ } from "../syntax/shell.ts";
import { DIGITS, literal, pattern, type Word } from "../syntax/word.ts";

const READER: Usage = { anywhere: true, operands: "read" };
const LISTER: Usage = { anywhere: true, operands: "list" };

/** Programs that print or list the files that their operands name. */
export const READERS: UsageTable = {
  "tac, nl, rev, od, hexdump, strings, cmp, comm, join, paste, fold, fmt, expand, column, zcat, cksum": READER,
  "md5sum, sha1sum, sha256sum, sha512sum, shasum, md5, nm, objdump, readelf, size, zipinfo": READER,
  cat: { ...READER, handle: (call) => filter(call, call.options.length === 0, true) },
  "head, tail": { ...READER, text: "-n -c --lines --bytes", handle: (call) => filter(call, !has(call, "-c --bytes")) },
  "less, more": { ...READER, write: "-o -O --log-file --LOG-FILE", unsafe: "-k --lesskey-file", handle: pager },
  "bat, batcat": { ...READER, text: "-l -r --language --line-range --style", unsafe: "--pager" },
  wc: { ...READER, unsafe: "--files0-from", handle: count },
  cut: { ...READER, text: "-c -b", value: "-d -f --delimiter --fields", handle: cut },
  base64: { ...READER, text: "-w", write: "-o --output" },
  sort: {
    ...READER,
    text: "-k -t -S --key --field-separator",
    write: "-o -T --output --temporary-directory",
    unsafe: "--compress-program --files0-from",
    handle: (call) => filter(call, true),
  },
  uniq: {
    ...READER,
    operands: "read write",
    text: "-f -s -w",
    handle: (call) => filter(call, call.options.length === 0),
  },
  xxd: { ...READER, operands: "read write", text: "-l -s -c -g" },
  diff: { ...READER, text: "-U -x -I --exclude --label", read: "-X --from-file --to-file", tree: "-r --recursive" },
  "ls, eza": { ...LISTER, here: true, text: "-I --ignore", harmlessWith: () => true, handle: list },
  tree: { ...LISTER, here: true, text: "-L -I -P", write: "-o" },
  du: { ...LISTER, here: true, text: "-d -t --max-depth --exclude", unsafe: "--files0-from" },
  "stat, realpath, readlink": { ...LISTER, text: "-c --format --printf" },
  file: { ...LISTER, read: "-f -m --files-from", unsafe: "-C" },
  "cloc, tokei": { operands: "list", here: true },
  jq: {
    anywhere: true,
    harmlessWith: onlyValuesAreUnknown,
    text: "--indent",
    patternFile: "-f --from-file",
    list: "-L",
    handle: jq,
  },
  yq: { anywhere: true, text: "-o -p -I", edits: "-i --inplace", unsafe: "-s --from-file --split-exp", handle: yq },
};

/** With no file, these pass on some of the lines that they are given. */
function filter(call: Call, keepsLines: boolean, keepsText = false): Exit {
  followUsage(call);
  const { input } = call.scope;
  if (!keepsLines || call.operands.length > 0 || input === undefined) return unchanged(call.scope);
  return unchanged(call.scope, keepsText ? input : { ...input, text: undefined });
}

function pager(call: Call): undefined {
  if (call.operands.some(({ text }) => text.startsWith("+")))
    doubtCall(call, "a pager's start-up command can run programs");
  followUsage(call);
}

function count(call: Call): Exit {
  reportOperands(call);
  reportRun(call);
  const isBare = call.operands.length === 0 && call.options.length === 1;
  return unchanged(call.scope, isBare ? { lines: [DIGITS] } : { numberedBy: " " });
}

function cut(call: Call): Exit {
  followUsage(call);
  const [delimiter, fields] = ["-d --delimiter", "-f --fields"].map((names) => valuesOf(call, names).at(-1)?.text);
  const takesNumber =
    call.operands.length === 0 && fields === "1" && delimiter === (call.scope.input?.numberedBy ?? "none");
  return unchanged(call.scope, takesNumber ? { lines: [DIGITS] } : undefined);
}

function list(call: Call): Exit {
  // Whatever it turns out to be, only names are shown.
  const isVague = ({ known, text }: Word): boolean => !known && !OWN_PATH.test(text);
  if (call.operands.some(isVague)) {
    doubtCall(call, "an argument is not known", true);
    reportOperands(
      call,
      call.operands.filter((word) => !isVague(word)),
    );
    return prints(call, undefined);
  }
  const paths = reportOperands(call);
  const isBare = call.options.every(({ name }) => /^-[1td]$/.test(name));
  const areFiles = paths.every(({ text, glob }) => glob && /\*\.\w+$/.test(text));
  return prints(call, !isBare ? undefined : call.operands.length === 0 ? [pattern("*")] : areFiles ? paths : undefined);
}

/** The value in `--arg NAME VALUE` is data, whatever it looks like. */
function onlyValuesAreUnknown({ words }: Call): boolean {
  return words.every(
    (word, index) => word.known || (!word.splits && /^--arg(?:json)?$/.test(words[index - 2]?.text ?? "")),
  );
}

function jq(call: Call): undefined {
  reportRun(call);
  const files: Word[] = [];
  let filterSeen = hasRole(call, "patternFile");
  const operands = new Set(call.operands);
  for (let index = 0; index < call.words.length; index++) {
    const word = call.words[index] as Word;
    if (/^--(?:arg|argjson|rawfile|slurpfile|argfile)$/.test(word.text)) {
      index += 2;
      if (word.text.endsWith("file")) files.push(call.words[index] ?? literal(""));
    } else if (operands.has(word)) {
      if (filterSeen) files.push(word);
      else if (/\$ENV|(?<![.\w"])env\b/.test(word.text)) expose(call.shell);
      filterSeen = true;
    }
  }
  for (const file of files) access(call, READ, file);
}

function yq(call: Call): undefined {
  reportRun(call);
  if (call.operands.some(({ text }) => /(?<![.\w])(?:load|env|strenv|eval\s*\(|system)/.test(text))) {
    doubtCall(call, "its expression reads other files or the environment");
  }
  // The expression is optional, so any operand that could be a file's name is taken for one.
  const isFile = ({ text }: Word): boolean => !/^\.(?:$|[\w[])/.test(text) || /^\.env|\/|\.(?:ya?ml|json)$/.test(text);
  const files = call.operands.filter((word, index) => index > 0 || isFile(word));
  reportOperands({ ...call, usage: { ...call.usage, operandRoles: ["read"] } }, files);
}
