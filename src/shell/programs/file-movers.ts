import { posix } from "node:path";
import {
  access,
  type Call,
  doubtCall,
  enter,
  has,
  hasRole,
  leadsIntoWorkspace,
  reportRun,
  valuesOf,
} from "../calls/call.ts";
import type { Usage, UsageTable } from "../calls/usage.ts";
import { act, DELETE, LIST, READ, WRITE } from "../syntax/shell.ts";
import { literal, type Word, withText } from "../syntax/word.ts";

const MOVER: Usage = { anywhere: true, text: "-S --suffix", value: "-t --target-directory" };

/** Programs that take sources and a destination. */
export const FILE_MOVERS: UsageTable = {
  cp: {
    ...MOVER,
    tree: "-r -R -a --recursive --archive",
    unsafe: "--parents -s -l --link --symbolic-link",
    handle: copy,
  },
  install: { ...MOVER, text: "-m -o -g -S", unsafe: "-d --strip-program", handle: copy },
  mv: { ...MOVER, handle: move },
  ln: { ...MOVER, mode: "-s --symbolic -r --relative", handle: link },
  "rsync, scp": {
    anywhere: true,
    text: "--exclude --include",
    flag: "--progress",
    tree: "-r -a --recursive --archive",
    mode: "--delete --delete-after --delete-before --delete-during --delete-excluded --del",
    unsafe: "-e -S -o -F -R --rsh --rsync-path --remove-source-files --files-from --relative",
    handle: synchronize,
  },
  tar: { inert: true, handle: tar },
  zip: { anywhere: true, text: "-x", unsafe: "-m -T -@ --move --unzip-command --out -O", handle: zip },
  unzip: { anywhere: true, value: "-d", unsafe: "-:", handle: unzip },
};

type Transfer = { sources: Word[]; destinations: Word[] };

/** The destination may be a directory, in which case each source keeps its name inside it. */
function transfer(call: Call): Transfer {
  const [option] = valuesOf(call, "-t --target-directory");
  const isImplied = option === undefined && call.operands.length === 1;
  const destination = option ?? (isImplied ? literal(".") : call.operands.at(-1));
  const sources = option !== undefined || isImplied ? call.operands : call.operands.slice(0, -1);
  if (destination === undefined) return { sources, destinations: [] };
  if (isImplied && sources[0]?.glob) doubtCall(call, "a wildcard decides which file is the destination");

  const inside = sources.map((source) => ({
    text: `${destination.text}/${source.text.endsWith("/") && call.name[0] === "rsync" ? "." : posix.basename(source.text)}`,
    known: destination.known && source.known,
    glob: destination.glob === true || source.glob === true,
  }));
  const isDirectory = option !== undefined || sources.length > 1 || /(?:^|\/)\.{0,2}$|^~$/.test(destination.text);
  if (isDirectory && !has(call, "-T --no-target-directory")) return { sources, destinations: inside };
  const isFile = /[^/]\.\w+$|^\/dev\//.test(destination.text);
  return { sources, destinations: isFile ? [destination] : [destination, ...inside] };
}

function copy(call: Call): undefined {
  reportRun(call);
  const { sources, destinations } = transfer(call);
  const tree = hasRole(call, "tree");
  for (const path of sources) access(call, { ...READ, tree }, path);
  for (const path of destinations) access(call, { ...WRITE, tree }, path);
}

export function move(call: Call): undefined {
  reportRun(call);
  const { sources, destinations } = transfer(call);
  // What is moved out of the workspace is gone from it.
  const isRename = destinations.every((path) => leadsIntoWorkspace(call, path));
  for (const path of sources) {
    access(call, READ, path);
    access(call, { ...(isRename && leadsIntoWorkspace(call, path) ? WRITE : DELETE), tree: !isFileName(path) }, path);
  }
  for (const path of destinations) access(call, { ...WRITE, tree: !sources.every(isFileName) }, path);
}

function isFileName({ text }: Word): boolean {
  return /[^/]\.\w+$/.test(text);
}

/** Later paths are not followed through a link, so making one counts as reading and writing what it points to. */
function link(call: Call): undefined {
  reportRun(call);
  const { sources, destinations } = transfer(call);
  const isRelativeToLink = has(call, "-s --symbolic") && !has(call, "-r --relative");
  for (const destination of destinations) {
    access(call, WRITE, destination);
    const scope = isRelativeToLink
      ? enter(call.scope, withText(destination, posix.dirname(destination.text)))
      : call.scope;
    for (const source of sources) {
      for (const how of [READ, WRITE]) access({ ...call, scope }, { ...how, tree: true }, source);
    }
  }
}

function synchronize(call: Call): undefined {
  const isRemote = ({ text }: Word): boolean => /^[^/]*:/.test(text);
  const remotes = call.operands.filter(isRemote);
  for (const { text } of remotes) act(call.shell, "net.send", text);
  const destination = call.operands.at(-1);
  if (destination === undefined || !isRemote(destination)) {
    copy(call);
    if (destination !== undefined && hasRole(call, "mode")) access(call, { ...DELETE, tree: true }, destination);
    return;
  }
  reportRun(call);
  for (const path of call.operands) if (!isRemote(path)) access(call, { ...READ, tree: true }, path);
}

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
