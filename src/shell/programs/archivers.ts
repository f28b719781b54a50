import { access, doubtCall, enter, has, hasRole, reportRun, valuesOf } from "../calls/call.ts";
import type { Call, UsageTable } from "../calls/usage.ts";
import { LIST, READ, WRITE } from "../syntax/shell.ts";
import { literal, withText } from "../syntax/word.ts";

/** Programs that pack and unpack files. */
export const ARCHIVERS: UsageTable = {
  tar: { inert: true, handle: tar },
  zip: { anywhere: true, text: "-x -P", unsafe: "-m -T -@ --move --unzip-command --out -O", handle: zip },
  unzip: { anywhere: true, text: "-P", value: "-d", unsafe: "-:", handle: unzip },
  "gzip, gunzip, bzip2, xz": { anywhere: true, operands: "write", tree: "-r --recursive", handle: compress },
};

const TAR_OPTIONS = /^--(?:exclude=.*|exclude-vcs|strip-components=\d+|gzip|verbose)$/;

/** tar has too many ways to run a program or write elsewhere to list them, so only its common form is understood. */
function tar(call: Call): undefined {
  reportRun(call);
  const words = call.words.filter(({ text, known }) => !(known && TAR_OPTIONS.test(text)));
  const [letters, archive, ...rest] = words;
  const mode = /^-?[zjJv]*([cxt])[zjJv]*f$/.exec(letters?.text ?? "")?.[1];
  const [directory, members] = rest[0]?.text === "-C" ? [rest[1], rest.slice(2)] : [undefined, rest];
  const isPlain = words.every(({ known }) => known) && !members.some(({ text }) => text.startsWith("-"));
  if (mode === undefined || archive === undefined || archive.text.includes(":") || !isPlain) {
    for (const word of words.slice(1)) if (!word.text.startsWith("-")) access(call, READ, word);
    return doubtCall(call, "only `tar -cf`, `-xf` and `-tf` with plain options are understood");
  }
  if (archive.text !== "-") access(call, mode === "c" ? WRITE : READ, archive);
  const inner = { ...call, scope: directory === undefined ? call.scope : enter(call.scope, directory) };
  if (mode === "x") access(inner, { ...WRITE, tree: true }, literal("."));
  for (const member of mode === "c" ? members : []) access(inner, { ...READ, tree: true }, member);
}

function zip(call: Call): undefined {
  reportRun(call);
  for (const [index, path] of call.operands.entries())
    access(call, index === 0 ? WRITE : { ...READ, tree: true }, path);
}

function unzip(call: Call): undefined {
  reportRun(call);
  const onlyLists = has(call, "-l -t -Z");
  for (const archive of call.operands.slice(0, 1)) access(call, onlyLists ? LIST : READ, archive);
  if (!onlyLists && !has(call, "-p")) access(call, { ...WRITE, tree: true }, valuesOf(call, "-d")[0] ?? literal("."));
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
