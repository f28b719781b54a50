import { posix } from "node:path";
import { access, doubtCall, has, hasRole, looksLikePath, prints, reportRun, valuesOf } from "../calls/call.ts";
import { followUsage } from "../calls/operands.ts";
import type { Call, Usage, UsageTable } from "../calls/usage.ts";
import { pathsOf as placesOf } from "../calls/written.ts";
import { relativeTo } from "../paths.ts";
import { type Exit, type Stream, unchanged } from "../syntax/scope.ts";
import { act, DELETE, LIST, READ } from "../syntax/shell.ts";
import { below, DIGITS, isExact, literal, NAME, type Word, withText } from "../syntax/word.ts";
import { move } from "./file-movers.ts";
import { pathsOf, rewrite, stash } from "./git-pathspecs.ts";
import { contact, push } from "./git-remotes.ts";

const HISTORY: Usage = {
  value: "-L --format --pretty",
  text: "-n -S -G --grep --author --since --until --after --before --date",
  flag: "--text --exit-code",
  write: "--output",
  unsafe: "--ext-diff",
  handle: history,
};
const MESSAGE: Usage = { text: "-m --message", read: "-F --file" };
const GROUP: Usage = { operands: "text", verb: "list", text: "-b", discards: "-f --force" };
const REMOTE: Usage = {
  text: "-j -X -o --depth --deepen --jobs --strategy-option --server-option --shallow-since --shallow-exclude --filter",
  discards: "-P --prune-tags --update-head-ok",
  flag: "--prune",
  unsafe: "--upload-pack --exec -s --strategy --refmap",
  handle: contact,
};
const LOCAL: Usage = { nature: "local", operands: "text" };
const STRATEGY: Usage = { ...MESSAGE, text: "-m -X --message", flag: "--strategy-option" };

export const GIT: UsageTable = {
  git: {
    subcommands: "own",
    flag: "-P --no-pager --no-optional-locks --literal-pathspecs --no-replace-objects",
    directory: "-C",
    value: "-c",
    unsafe: "--exec-path",
    unsafeValue: "--git-dir --work-tree --config-env --namespace",
    check: configuration,
  },
  "git diff, git log, git show, git whatchanged, git shortlog, git diff-tree, git range-diff, git rev-list": HISTORY,
  "git blame, git cat-file": { ...HISTORY, text: "--date", flag: "-n", read: "-S --contents --ignore-revs-file" },
  "git diff-index, git diff-files, git annotate, git merge-tree": { ...HISTORY, nature: "local", text: "--date" },
  "git var, git check-attr, git check-ref-format, git verify-commit, git verify-tag, git patch-id, git help": LOCAL,
  "git write-tree, git commit-tree, git mktree, git verify-pack, git stripspace": LOCAL,
  "git hash-object": { ...LOCAL, operands: "read" },
  "git symbolic-ref": { flag: "-q --short --quiet", localWhen: /^\S+$/, unknownWhen: /-d/, handle: printsName },
  "git notes, git sparse-checkout": { localWhen: /^(?:list|show)(?: |$)/ },
  "git read-tree": { ...LOCAL, discards: "-u" },
  "git checkout-index, git update-ref, git gc": { discards: "-f -d --force --prune" },
  "git prune, git filter-branch, git filter-repo": { handle: (call) => reportRun(call) ?? discard(call, []) },
  "git send-email, git credential, git svn, git daemon": { nature: "outward" },
  "git merge-base": { handle: (call) => followUsage(call) ?? unchanged(call.scope, { lines: [DIGITS] }) },
  "git status, git check-ignore, git ls-tree": { operands: "list" },
  "git ls-files": { operands: "list", handle: listFiles },
  "git rev-parse": { handle: revisions },
  "git grep": {
    operands: "pattern read",
    text: "-A -B -C -m --context --after-context --before-context --max-count --max-depth --threads",
    pattern: "-e",
    patternFile: "-f",
    unsafe: "-O --open-files-in-pager",
  },
  "git add": { handle: add },
  "git commit": { ...MESSAGE, text: "-m -c -C --message --author --date --fixup", read: "-F -t --file --template" },
  "git merge": { ...STRATEGY, unsafe: "-s --strategy" },
  "git cherry-pick, git revert": { ...STRATEGY, flag: "-s --strategy-option", unsafe: "--strategy" },
  "git rebase": { unsafe: "-x --exec -s --strategy", flag: "--strategy-option", discards: "--skip" },
  "git tag": { ...MESSAGE, discards: "-d -f --delete --force" },
  "git branch": { text: "--format --sort", discards: "-D -M -C -f --force", handle: printsName },
  "git reset": { discards: "--hard --merge" },
  "git switch": { text: "-c --create", discards: "-f -C --force --discard-changes --force-create" },
  "git checkout": {
    text: "-b --orphan",
    discards: "-f -B -p -m --merge --patch --force --ours --theirs --pathspec-from-file",
    handle: checkout,
  },
  "git restore": { text: "-s --source", mode: "--worktree", handle: restore },
  "git clean": { text: "-e --exclude", handle: clean },
  "git stash": {
    ...MESSAGE,
    write: "--output",
    operands: "text",
    verb: "push",
    discardingVerbs: "drop clear",
    discards: "-a --all",
    unsafe: "--pathspec-from-file",
    handle: stash,
  },
  "git reflog": { write: "--output", operands: "text", verb: "show", discardingVerbs: "expire delete drop" },
  "git remote, git submodule": GROUP,
  "git bisect": { ...GROUP, localWhen: /^(?:skip|old|new|terms)(?: |$)/ },
  "git lfs": {
    ...GROUP,
    localWhen: /^(?:ls-files|status|version|track)(?: |$)/,
    outwardWhen: /\b(?:push|migrate|prune)\b/,
  },
  "git worktree": {
    ...GROUP,
    operands: "text write text",
    handle: worktree,
    discards: "-f -B --force",
    localWhen: /^(?:prune|lock|unlock|repair)(?: |$)/,
  },
  "git config": {
    flag: "--get --list",
    text: "--type",
    read: "-f --file",
    mode: "--unset --unset-all --edit -e",
    handle: config,
  },
  "git rm": { tree: "-r", discards: "-f --force", unsafe: "--pathspec-from-file", handle: remove },
  "git mv": { discards: "-f --force", handle: move },
  "git apply": {
    operands: "read",
    handle: (call) => reportRun(call, onlyInspects(call) ? ["--check"] : []) ?? readAll(call),
  },
  "git format-patch, git archive": { write: "-o --output --output-directory", unsafe: "--remote --exec" },
  "git init": { operands: "write", text: "-b --initial-branch", unsafe: "--template --separate-git-dir" },
  "git fetch, git pull, git ls-remote": REMOTE,
  "git clone": {
    ...REMOTE,
    text: "-b -o -j --branch --depth --origin --filter",
    unsafe: "-u -c --upload-pack --config --template",
  },
  "git push, git send-pack": {
    text: "-o --push-option",
    value: "--repo",
    mode: "-f -d --force --force-with-lease --delete --mirror --prune --all --branches --tags --follow-tags",
    unsafe: "--receive-pack --exec",
    handle: push,
  },
};

const HARMLESS_SETTING =
  /^(?:color\.\w+|user\.(?:name|email)|core\.quotepath|advice\.\w+|commit\.gpgsign)=|^core\.(?:pager=cat|editor=true)$/i;

function configuration(call: Call): string | undefined {
  const isHarmless = valuesOf(call, "-c").every(({ text }) => HARMLESS_SETTING.test(text));
  return isHarmless ? undefined : "a setting given with -c can run another program";
}

/** `HEAD:.env` prints a file as surely as `cat` does. */
function history(call: Call): Exit {
  for (const range of valuesOf(call, "-L")) {
    if (call.name[1] !== "blame" && range.text.includes(":"))
      access(call, READ, withText(range, range.text.replace(/^.*:/s, "")));
  }
  for (const [index, word] of call.operands.entries()) {
    if (word.tame && !word.text.includes(":") && index < (call.separator ?? Infinity) && !has(call, "--no-index"))
      continue;
    const path = withText(word, word.text.replace(/^[^:]*:(?:\d:)?/, ""));
    const isSurelyPath = path.text !== word.text || index >= (call.separator ?? Infinity) || has(call, "--no-index");
    const isRange = /\.\.\w/.test(path.text.slice(path.text.lastIndexOf("/") + 1));
    const mayBePath = (looksLikePath(path) || /\.[A-Za-z]\w*$|^id_/.test(path.text)) && !isRange;
    if (isSurelyPath || mayBePath || /^[/~]|\.\.\//.test(path.text)) access(call, READ, path);
  }
  reportRun(call);
  return unchanged(call.scope, outputOfHistory(call));
}

function outputOfHistory(call: Call): Stream | undefined {
  if (call.name[1] === "diff") return has(call, "--name-only") ? { lines: below([literal(".")]) } : undefined;
  const onlyCommits = call.options.every(({ name }) =>
    /^-[\dn]$|^--(?:format|pretty|oneline|all|reverse|count|no-merges|merges|first-parent|since|until|author|grep|max-count)$/.test(
      name,
    ),
  );
  if (!onlyCommits || !/^(?:log|rev-list)$/.test(call.name[1] ?? "")) return undefined;
  const format = valuesOf(call, "--format --pretty")
    .at(-1)
    ?.text.replace(/^t?format:/, "");
  if (format === undefined && has(call, "--oneline")) return { numberedBy: " " };
  if (format === undefined ? call.name[1] === "rev-list" : /^%[Hh]$/.test(format)) return { lines: [DIGITS] };
  return /^%[Hh](?: %(?:s|an|ad))+$/.test(format ?? "") ? { numberedBy: " " } : undefined;
}

/** Git adds a worktree only where there is nothing yet, so one in a usual place overwrites no file. */
function worktree(call: Call): Exit | undefined {
  const [verb, path] = call.operands;
  const { workspace } = call.shell.findings;
  const isUsual = (each: string): boolean =>
    /^\.claude\/worktrees\/\w[\w.-]*$/.test(relativeTo(workspace, each) ?? "") ||
    /^(?!bin$)(?:[\w-]*worktrees\/)?\w[\w.-]*$/.test(
      relativeTo(workspace && posix.dirname(workspace), each)?.replace(`${posix.basename(workspace ?? "")}/`, "./") ??
        "",
    );
  const places = verb?.text === "add" && isExact(path) ? placesOf(call.scope, path) : [];
  if (places.length < call.scope.directories.length || !places.every(isUsual)) return followUsage(call);
  doubtCall(call, "it makes a directory that is not the workspace's own", true);
  for (const place of places) access(call, { action: "fs.mention" }, literal(place));
  return reportRun(call, ["add"]);
}

function printsName(call: Call): Exit {
  followUsage(call);
  const isName = call.name[1] === "symbolic-ref" || (call.words.length === 1 && has(call, "--show-current"));
  return unchanged(call.scope, isName ? { lines: [NAME] } : undefined);
}

function listFiles(call: Call): Exit {
  for (const path of call.operands) access(call, LIST, path);
  const isPlain = call.options.every(({ name }) =>
    /^(?:-[zcmo]|--(?:cached|modified|others|exclude-standard))$/.test(name),
  );
  const named = call.operands.map((path) =>
    /^\*\.\w+$/.test(path.text) ? below([literal(".")], path.text) : below([path]),
  );
  return prints(call, !isPlain ? undefined : named.length > 0 ? named.flat() : below([literal(".")]));
}

/** The top of the repository is taken to be the workspace, since that is how hosts choose it. */
function revisions(call: Call): Exit {
  const { workspace } = call.shell.findings;
  const wantsTop = call.words.length === 1 && has(call, "--show-toplevel") && workspace !== null;
  reportRun(call);
  if (wantsTop) return unchanged(call.scope, { lines: [literal(workspace)] });
  // It prints back whatever it does not take for a revision.
  const isPlain = call.operands.length === 1 && /^\w[\w/~^-]*$/.test(call.operands[0]?.text ?? "");
  const namesOne = isPlain && call.options.every(({ name }) => /^--(?:short|verify|abbrev-ref)$/.test(name));
  return unchanged(call.scope, namesOne ? { lines: [NAME] } : undefined);
}

function add(call: Call): undefined {
  reportRun(call);
  for (const path of call.operands) if (path.text !== ".") access(call, READ, path);
}

function readAll(call: Call): undefined {
  for (const path of call.operands) access(call, READ, path);
}

function onlyInspects(call: Call): boolean {
  return (
    has(call, "--check --stat --numstat") &&
    call.options.every(({ name }) => /^--(?:check|stat|numstat)$|^-v$/.test(name))
  );
}

function discard(call: Call, paths: readonly Word[]): undefined {
  act(call.shell, "git.discard", call.line);
  rewrite(call, paths);
}

/** One operand is a branch or a path, and only its look or the disk can tell. A path loses its uncommitted changes. */
function checkout(call: Call): undefined {
  reportRun(call);
  const isPath = ({ text, glob }: Word): boolean =>
    glob === true ||
    /^[./~:]|\/$|\*|\.[A-Za-z]\w*$|^(?:src|lib|app|packages|public|tests)(?:$|\/)|^(?:test|docs|LICENSE|README|CHANGELOG|NOTICE|CODEOWNERS)$|file$/.test(
      text,
    );
  const isChanged = ({ text }: Word): boolean =>
    call.scope.directories.some((cwd) => cwd !== null && call.shell.findings.disk.is("changed", `${cwd}/${text}`));
  if (
    call.separator !== undefined ||
    call.operands.length > 1 ||
    call.operands.some((each) => isPath(each) || isChanged(each))
  )
    discard(call, call.operands.slice(call.separator));
}

/** `--no-dry-run` undoes an earlier `--dry-run`. */
function isNegated({ options }: Call): boolean {
  return options.some(({ name }) => name.startsWith("--no-"));
}

function restore(call: Call): undefined {
  reportRun(call);
  if (!has(call, "-S --staged") || has(call, "-W --worktree") || isNegated(call)) discard(call, call.operands);
}

function clean(call: Call): undefined {
  reportRun(call);
  if (!has(call, "-n --dry-run") || isNegated(call)) discard(call, call.operands);
}

function config(call: Call): undefined {
  const [first, second] = call.operands.map(({ text }) => text);
  const reads = has(call, "--get --get-all --get-regexp -l --list") || /^(?:get|list)$/.test(first ?? "");
  const isLookUp =
    second === undefined &&
    first?.includes(".") === true &&
    call.options.every(({ name }) => /^--(?:global|local|system)$/.test(name));
  const setsAuthor = /^user\.(?:name|email)$/.test(first ?? "") && call.options.every(({ name }) => name === "--local");
  reportRun(call, [(reads || isLookUp) && !hasRole(call, "mode") ? "get" : setsAuthor ? "user" : "set"]);
}

function remove(call: Call): undefined {
  reportRun(call);
  if (has(call, "--cached") && !isNegated(call)) return;
  for (const path of pathsOf(call, call.operands)) access(call, { ...DELETE, tree: hasRole(call, "tree") }, path);
}
