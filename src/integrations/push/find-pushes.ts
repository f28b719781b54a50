import { ThroughlineError } from "../../model/errors.ts";
import { isPush, type Run } from "../../shell/findings.ts";
import type { Reading } from "../../shell/parts.ts";
import { isExact, type Word } from "../../shell/syntax/word.ts";
import { fromHome } from "../snapshot/links.ts";
import { realPath } from "../workplace/repository.ts";

/** One `git push`: where it starts, the options before `push` that bear on it, and the words after. */
export type Push = { directory: string; gitOptions: string[]; args: string[] };

const MAX_PUSHES = 10;

/** These leave every branch, tag and remote as it is. */
const STILL = new Set(
  `add blame cat-file check-ignore count-objects describe diff diff-index diff-tree for-each-ref fsck grep log ls-files
  ls-remote ls-tree merge-base mv name-rev push restore rev-list rev-parse rm shortlog show show-ref status
  version`.split(/\s+/),
);

/** These do too, when their arguments only ask for a listing. */
const STILL_WITH: Record<string, RegExp> = {
  branch: /^(-[arv]+ ?|--(show-current|list|all|remotes) ?)*$/,
  config: /^(--get|--list|-l|get|list)\b/,
  fetch: /^(?!.*(:|\btag\b|--tags|-t\b))/,
  remote: /^(-v|show\b.*|get-url\b.*)?$/,
  tag: /^((-l|--list)\b.*)?$/,
};

/** Variables that send git to another repository or other settings. */
const REDIRECTING = /^(GIT_(DIR|COMMON_DIR|WORK_TREE|CONFIG.*)|HOME|XDG_CONFIG_HOME|CDPATH)$/;

/** The pushes in a shell command. It is plain if it holds one push, and nothing that depends on the directory. */
export function findPushes({ parts, runs }: Reading, home: string | undefined): { pushes: Push[]; isPlain: boolean } {
  const found = runs.filter(isPush);
  if (found.length === 0) return { pushes: [], isPlain: false };

  const mover = runs.find(mayMoveRefs);
  if (mover !== undefined) throw pushSeparately(textOf(mover).split(" ", 2).join(" "));
  const variable = parts.find(({ action, variable }) => action === "shell.assign" && REDIRECTING.test(variable ?? ""));
  if (variable !== undefined) throw unclearPush(`the command sets ${variable.variable}`);
  const pushes = new Map(found.map((run) => exactPush(run, home)).map((push) => [JSON.stringify(push), push]));
  if (pushes.size > MAX_PUSHES) throw unclearPush(`the command holds more than ${MAX_PUSHES} pushes`);

  const isAlone = runs.length === 1 && found[0]?.leading.length === 0;
  return { pushes: [...pushes.values()], isPlain: isAlone && parts.every(({ file, variable }) => !file && !variable) };
}

export function unclearPush(problem: string): ThroughlineError {
  return new ThroughlineError(
    "BAD_USER_INPUT",
    `A push is approved for exact commits and one address, and these cannot be told here: ${problem}. ` +
      "Run the push as a command of its own with its names written out, such as `git push origin HEAD`.",
  );
}

function pushSeparately(other: string): ThroughlineError {
  return new ThroughlineError(
    "BAD_USER_INPUT",
    `This command runs \`${other}\` and pushes at once, so nobody could see beforehand which commit it pushes. ` +
      "Run the rest first, then push separately.",
  );
}

function textOf({ name, words }: Run): string {
  return [...name, ...words.map(({ text }) => text)].join(" ");
}

export function mayMoveRefs(run: Run): boolean {
  const [program, verb] = run.name;
  if (program !== "git") return /^(?:npm|pnpm|yarn) version(?: |$)/.test(textOf(run));
  if (verb === undefined || STILL.has(verb)) return false;
  const args = run.words.map(({ text }) => text).join(" ");
  return !Object.hasOwn(STILL_WITH, verb) || !run.words.every(isExact) || !STILL_WITH[verb]?.test(args);
}

function exactPush({ directories, leading, words }: Run, home: string | undefined): Push {
  const [directory, other] = new Set(directories.map((each) => each && realPath(fromHome(each, home))));
  if (!directory?.startsWith("/") || other !== undefined) {
    throw unclearPush("its directory or arguments are only known when it runs");
  }
  const exactly = (word: Word | undefined, what: string): string => {
    // Quoted inside `sh -c "..."`, an expansion of the outer shell looks like plain text.
    if (!isExact(word) || /[$`]/.test(word.text)) throw unclearPush(`${what} is computed by the shell`);
    return fromHome(word.text, home);
  };
  const gitOptions = leading.flatMap(({ name, value }) => {
    const text = value === undefined ? "" : exactly(value, `the value of ${name}`);
    if (name === "--config-env" || (name === "-c" && /^include/i.test(text))) {
      throw unclearPush("it takes settings from elsewhere");
    }
    // Other settings can name programs, and nothing that the agent wrote may run before it is allowed.
    return name === "--git-dir" || (name === "-c" && /^(remote|url|push|branch|submodule)\./i.test(text))
      ? [name, text]
      : [];
  });
  return { directory, gitOptions, args: words.map((word) => exactly(word, "one of its arguments")) };
}
