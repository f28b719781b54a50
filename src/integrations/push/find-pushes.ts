import { basename } from "node:path";
import { ThroughlineError } from "../../model/errors.ts";
import { type ListedCommand, type Literal, listCommands } from "./list-commands.ts";

/** One `git push`: where it starts, the options before `push` that bear on it, and the words after. */
export type Push = { directory: string; gitOptions: string[]; args: string[] };

type GitCall = { directory: Literal; options: [name: string, value: Literal][]; verb: Literal; args: Literal[] };

const MAX_PUSHES = 10;

const OPTIONS_WITH_VALUE = new Set(["-C", "-c", "--git-dir", "--work-tree", "--namespace", "--config-env"]);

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
export function findPushes(source: string, cwd: string, env: NodeJS.ProcessEnv): { pushes: Push[]; isPlain: boolean } {
  const { commands, variables, usesFiles } = listCommands(source, cwd, env.HOME);
  const calls = commands.flatMap((command) => gitCallOf(command) ?? []);
  const pushes = calls.filter(({ verb }) => verb === "push");
  if (pushes.length === 0) return { pushes: [], isPlain: false };

  const mover = calls.find(mayMoveRefs);
  if (mover !== undefined) throw pushSeparately(`git ${mover.verb ?? "…"}`);
  const release = commands.find(({ words }) => /^(npm|pnpm|yarn)$/.test(words[0] ?? "") && words[1] === "version");
  if (release !== undefined) throw pushSeparately(`${release.words[0]} version`);
  const variable = variables.find((name) => REDIRECTING.test(name));
  if (variable !== undefined) throw unclearPush(`the command sets ${variable}`);
  if (pushes.length > MAX_PUSHES) throw unclearPush(`the command holds more than ${MAX_PUSHES} pushes`);

  const isPlain =
    commands.length === 1 &&
    !usesFiles &&
    variables.length === 0 &&
    commands[0]?.words[0] === "git" &&
    commands[0].words[1] === "push" &&
    /^\s*git\s/.test(source);
  return { pushes: pushes.map(literalPush), isPlain };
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

function gitCallOf({ words: [name, ...rest], directory }: ListedCommand): GitCall | undefined {
  if (basename(name ?? "") !== "git") return undefined;
  const options: GitCall["options"] = [];
  while (rest[0]?.startsWith("-")) {
    const [option = "", attached] = (rest.shift() ?? "").split(/=(.*)/s);
    options.push([option, attached ?? (OPTIONS_WITH_VALUE.has(option) ? rest.shift() : "")]);
  }
  return rest.length === 0 ? undefined : { directory, options, verb: rest[0], args: rest.slice(1) };
}

function mayMoveRefs({ verb, args }: GitCall): boolean {
  if (verb === undefined) return true;
  if (STILL.has(verb)) return false;
  return !Object.hasOwn(STILL_WITH, verb) || args.includes(undefined) || !STILL_WITH[verb]?.test(args.join(" "));
}

function literalPush({ directory, options, args }: GitCall): Push {
  if (directory === undefined) throw unclearPush("its directory or arguments are only known when it runs");
  if (!args.every((word) => word !== undefined)) throw unclearPush("one of its arguments is computed by the shell");
  const gitOptions = options.flatMap(([name, value]) => {
    if (value === undefined) throw unclearPush(`the value of ${name} is computed by the shell`);
    if (name === "--config-env" || (name === "-c" && /^include/i.test(value))) {
      throw unclearPush("it takes settings from elsewhere");
    }
    // Other settings can name programs, and nothing that the agent wrote may run before it is allowed.
    if (name === "-c") return /^(remote|url|push|branch)\./i.test(value) ? [name, value] : [];
    return name === "-C" || name === "--git-dir" ? [name, value] : [];
  });
  return { directory, gitOptions, args };
}
