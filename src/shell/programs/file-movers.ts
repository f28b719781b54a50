import { posix } from "node:path";
import { access, doubtCall, enter, has, hasRole, leadsIntoWorkspace, reportRun, valuesOf } from "../calls/call.ts";
import type { Call, Usage, UsageTable } from "../calls/usage.ts";
import { describeWrite, movedInto, pathsOf } from "../calls/written.ts";
import { act, DELETE, READ, spend, WRITE } from "../syntax/shell.ts";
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
  rsync: {
    anywhere: true,
    text: "-B --exclude --include --bwlimit --timeout --contimeout --port --max-size --min-size --max-delete --chmod --chown --block-size --modify-window --compress-level --info --debug --out-format --suffix",
    flag: "--progress --verbose --quiet --compress --checksum --update --dry-run --times --perms --links --partial --stats --human-readable --itemize-changes --ignore-existing --existing --size-only --prune-empty-dirs --inplace --mkpath --whole-file --no-perms --no-owner --no-group",
    read: "--exclude-from --include-from --link-dest --compare-dest --copy-dest --password-file",
    write: "-T --log-file --temp-dir --partial-dir --backup-dir --write-batch",
    tree: "-r -a --recursive --archive",
    mode: "--delete --delete-after --delete-before --delete-during --delete-delay --delete-excluded --del",
    unsafe: "-F -R --remove-source-files --relative",
    unsafeValue: "-e -f -M --rsh --rsync-path --files-from --filter --remote-option",
    // Its options may follow its operands, and the value of one that is not listed would pass for the destination.
    check: ({ options }) =>
      options.some(({ name, role }) => role === undefined && name.startsWith("--"))
        ? "it has an option that is not known"
        : undefined,
    handle: synchronize,
  },
  scp: { anywhere: true, text: "-P -l -c", read: "-i", tree: "-r", unsafeValue: "-S -o -F -J -D", handle: synchronize },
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
  const movedFrom = sources.flatMap((word) =>
    pathsOf(call.scope, word).flatMap((path) => [withText(word, path), ...movedInto(call.shell, path)]),
  );
  spend(call.shell, movedFrom.length);
  for (const path of destinations) describeWrite(call.shell, call.scope, path, { movedFrom });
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
