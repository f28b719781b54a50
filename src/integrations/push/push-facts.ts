// What an approval of a command that pushes is bound to.
import { digestOf } from "../../model/digest.ts";
import { ThroughlineError } from "../../model/errors.ts";
import type { JsonObject } from "../../model/json.ts";
import { isPush } from "../../shell/findings.ts";
import type { Reading } from "../../shell/parts.ts";
import { fromHome } from "../snapshot/links.ts";
import { gitLines } from "../workplace/git.ts";
import { findRepository } from "../workplace/repository.ts";
import { findPushes, mayMoveRefs } from "./find-pushes.ts";
import { resolvePush, type ShellOptions, withoutLogin } from "./resolve-push.ts";

export type PushFacts = {
  facts: JsonObject;
  /** The top of the worktree, if the command means the same from there. */
  root?: string | undefined;
  /** Worktrees from which the command may commit before it pushes. */
  worktrees: string[];
};

/**
 * The exact commits and addresses. A typed push that cannot be pinned down is refused with advice. Nobody can rewrite a
 * release script that way, so for a push inside one, or one that is only suspected, the whole repository is bound.
 */
export async function pushFacts(reading: Reading, cwd: string, options: ShellOptions): Promise<PushFacts> {
  const { env = process.env } = options;
  const found = reading.runs.filter(isPush);
  try {
    const { pushes, isPlain } = findPushes(reading, env.HOME);
    const resolved = await Promise.all(pushes.map((push) => resolvePush(push, options)));
    const facts = { pushes: resolved.flatMap(({ updates }) => updates) };
    if (pushes.length > 0) return { facts, root: isPlain ? resolved[0]?.root : undefined, worktrees: [] };
  } catch (error) {
    const isUnclear = error instanceof ThroughlineError && error.code === "BAD_USER_INPUT";
    if (!isUnclear || found.some(({ inScript }) => !inScript)) throw error;
  }
  const directories = [cwd, ...found.flatMap((run) => run.directories)];
  const roots = [
    ...new Set(directories.flatMap((each) => (each && findRepository(fromHome(each, env.HOME))?.root) || [])),
  ];
  const repositories = Object.fromEntries(roots.map((root) => [root, stateOf(root, env)]));
  return { facts: roots.length > 0 ? { repositories } : {}, worktrees: reading.runs.some(mayMoveRefs) ? roots : [] };
}

function stateOf(cwd: string, env: NodeJS.ProcessEnv): JsonObject {
  const ask = (...args: string[]): string[] => gitLines(args, { cwd, env });
  const refs = ask("for-each-ref", "--format=%(refname) %(objectname)", "refs/heads", "refs/tags");
  const settings = ask("config", "--get-regexp", "^(remote|url|push|branch|alias)\\.").map((line) =>
    line.split(" ").map(withoutLogin).join(" "),
  );
  const [branch = null] = ask("symbolic-ref", "--quiet", "HEAD");
  const [commit = null] = ask("rev-parse", "--verify", "--quiet", "HEAD");
  return { branch, commit, refsAndRemotes: digestOf([refs, settings]) };
}
