import {
  access,
  type Call,
  doubtCall,
  has,
  hasRole,
  reportOperands,
  reportPlainly,
  reportRun,
  valuesOf,
} from "../calls/call.ts";
import type { Usage, UsageTable } from "../calls/usage.ts";
import { type Outcome, unchanged } from "../syntax/scope.ts";
import { expose, READ, WRITE } from "../syntax/shell.ts";
import { DIGITS, literal, pattern, type Word, withText } from "../syntax/word.ts";
import { prints } from "./builtins.ts";

const READER: Usage = { anywhere: true, operands: "read" };
const LISTER: Usage = { anywhere: true, operands: "list" };
const SEARCH_TEXT = "-A -B -C -m --max-count --context --after-context --before-context --exclude --exclude-dir";

/** Programs that read, list, create or remove the files that their operands name. */
export const FILE_TOOLS: UsageTable = {
  "tac, nl, rev, od, hexdump, strings, cmp, comm, join, paste, fold, fmt, expand, column, zcat, cksum": READER,
  "md5sum, sha1sum, sha256sum, sha512sum, shasum, md5, nm, objdump, readelf, size, zipinfo": READER,
  cat: { ...READER, handle: (call) => filter(call, call.options.length === 0, true) },
  "head, tail": { ...READER, text: "-n -c --lines --bytes", handle: (call) => filter(call, !has(call, "-c --bytes")) },
  "less, more": { ...READER, write: "-o -O --log-file --LOG-FILE", unsafe: "-k --lesskey-file", handle: pager },
  "bat, batcat": { ...READER, text: "-l -r --language --line-range --style", unsafe: "--pager" },
  wc: { ...READER, unsafe: "--files0-from", handle: count },
  cut: { ...READER, text: "-d -f -c -b --delimiter --fields" },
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
  "grep, egrep, fgrep, zgrep": {
    anywhere: true,
    operands: "pattern read",
    text: `${SEARCH_TEXT} --label`,
    value: "--include -d --directories",
    pattern: "-e --regexp",
    patternFile: "-f --file",
    read: "--exclude-from",
    tree: "-r -R --recursive --dereference-recursive",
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
    handle: search,
  },
  "ls, eza": { ...LISTER, here: true, text: "-I --ignore", handle: list },
  tree: { ...LISTER, here: true, text: "-L -I -P", write: "-o" },
  du: { ...LISTER, here: true, text: "-d -t --max-depth --exclude", unsafe: "--files0-from" },
  "stat, realpath, readlink": { ...LISTER, text: "-c --format --printf" },
  file: { ...LISTER, read: "-f -m --files-from", unsafe: "-C" },
  "cloc, tokei": { operands: "list", here: true },
  jq: { anywhere: true, text: "--indent", patternFile: "-f --from-file", list: "-L", handle: jq },
  yq: { anywhere: true, text: "-o -p -I", edits: "-i --inplace", unsafe: "-s --from-file --split-exp", handle: yq },
  date: { anywhere: true, operands: "text", text: "-d --date", read: "-f --file", unsafe: "-s --set", handle: date },
  ps: { anywhere: true, operands: "text", text: "-o -p -u -C", handle: processes },
  "ss, netstat": { anywhere: true, operands: "text", unsafe: "-K --kill -D --diag" },
  hostname: {
    anywhere: true,
    unsafe: "-F --file",
    handle: (call) => reportRun(call, call.operands.length ? ["set"] : []),
  },

  tee: { anywhere: true, operands: "write" },
  touch: { anywhere: true, operands: "write", text: "-d -t --date", list: "-r --reference" },
  mkdir: { anywhere: true, text: "-m --mode", handle: makeDirectory },
  mktemp: { anywhere: true, unsafe: "-p --tmpdir", handle: makeTemporary },
  rm: { anywhere: true, operands: "delete", tree: "-r -R --recursive" },
  "rmdir, unlink, shred": { anywhere: true, operands: "delete" },
  rimraf: { anywhere: true, operands: "delete", recursive: true },
  truncate: { anywhere: true, operands: "write", text: "-s --size" },
  "chmod, chown, chgrp": { anywhere: true, tree: "-R --recursive", unsafe: "--reference", handle: changeMode },
  "gzip, gunzip, bzip2, xz": { ...READER, operands: "write", tree: "-r --recursive", handle: compress },
  dd: { anywhere: true, handle: copyBlocks },
  "mkfs, mke2fs, mkswap, wipefs, blkdiscard": { anywhere: true, operands: "write", text: "-t -L" },
};

/** With no file, these pass on some of the lines that they are given. */
function filter(call: Call, keepsLines: boolean, keepsText = false): Outcome {
  reportPlainly(call);
  const { input } = call.scope;
  if (!keepsLines || call.operands.length > 0 || input === undefined) return unchanged(call.scope);
  return unchanged(call.scope, keepsText ? input : input.lines && { lines: input.lines });
}

function pager(call: Call): undefined {
  if (call.operands.some(({ text }) => text.startsWith("+")))
    doubtCall(call, "a pager's start-up command can run programs");
  reportPlainly(call);
}

function count(call: Call): Outcome {
  reportOperands(call);
  return prints(call, call.operands.length === 0 && call.options.length === 1 ? [DIGITS] : undefined);
}

/** Every file below the directories, or those with one name. */
export function below(directories: readonly Word[], name = "*"): Word[] {
  return directories.map((each) => ({ ...each, glob: true, text: `${each.text}/**/${name}` }));
}

function search(call: Call): Outcome {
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
  const keepsLines = call.operands.length === 1 && call.options.every(({ name }) => /^-[viEFwx]$/.test(name));
  return prints(call, keepsLines && !isRipgrep ? call.scope.input?.lines : undefined);
}

function list(call: Call): Outcome {
  const paths = reportOperands(call);
  const isBare = call.options.every(({ name }) => /^-[1td]$/.test(name));
  const areFiles = paths.every(({ text, glob }) => glob && /\*\.\w+$/.test(text));
  return prints(call, !isBare ? undefined : call.operands.length === 0 ? [pattern("*")] : areFiles ? paths : undefined);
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

function date(call: Call): Outcome {
  if (call.operands.some(({ text }) => !text.startsWith("+"))) doubtCall(call, "it may set the clock");
  const isDigits = call.operands.length === 1 && /^\+%[YsF](?:%[YmdHMSsN]|[_-])*$/.test(call.operands[0]?.text ?? "");
  return prints(call, isDigits ? [DIGITS] : undefined);
}

/** `ps e` prints every process's environment. */
function processes(call: Call): undefined {
  if (has(call, "-E") || call.operands.some(({ text }) => /^[a-z]*e[a-z]*$/.test(text))) expose(call.shell);
  reportRun(call);
}

function makeDirectory(call: Call): undefined {
  reportRun(call);
  for (const path of call.operands) access(call, { ...WRITE, namesOnly: true }, path);
}

function makeTemporary(call: Call): Outcome {
  for (const template of call.operands) access(call, WRITE, template);
  return prints(call, call.operands.length === 0 ? [literal("/tmp/tmp.XXXXXXXXXX")] : undefined);
}

function changeMode(call: Call): undefined {
  // In `chmod -x FILE` the mode looks like an option.
  const modeIsOption = call.name[0] === "chmod" && has(call, "-x -w -r -s -X");
  const [mode, ...paths] = modeIsOption ? [literal("-"), ...call.operands] : call.operands;
  const opensUp = /^0*(?:[1-7]\d{3}|\d\d[2367])$|[+=]\w*s|(?:^|,)[ug]*[oa][ugoa]*[+=]\w*w/.test(mode?.text ?? "");
  reportRun(call, opensUp && call.name[0] === "chmod" ? ["open"] : []);
  for (const path of paths) access(call, { ...WRITE, namesOnly: true, tree: hasRole(call, "tree") }, path);
}

function compress(call: Call): undefined {
  reportRun(call);
  const tree = hasRole(call, "tree");
  for (const path of call.operands) {
    access(call, { ...READ, tree }, path);
    if (has(call, "-c -l -t --stdout --list --test")) continue;
    access(call, { ...WRITE, tree }, withText(path, path.text.replace(/\.(?:gz|bz2|xz)$/, "")));
  }
}

function copyBlocks(call: Call): undefined {
  reportRun(call);
  for (const word of call.operands) {
    if (/^[io]f=/.test(word.text))
      access(call, word.text[0] === "i" ? READ : WRITE, withText(word, word.text.slice(3)));
  }
}
