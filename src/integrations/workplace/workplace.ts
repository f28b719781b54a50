import { createHash } from "node:crypto";
import { homedir } from "node:os";
import { basename, dirname, resolve, sep } from "node:path";
import { SetupError } from "../../model/errors.ts";
import { currentBranch, findRepository, type Repository, realPath, repositoryName } from "./repository.ts";

/** Who owns the work done from a directory, and the directory tree that counts as its own. */
export type Workplace = {
  project: string;
  agent: string;
  role: string;
  task: string;
  thread: string;
  /** Absent when the agent started in `/`, in the home directory or above it. */
  workspace: string | undefined;
};

export type WorkplaceOptions = {
  /** Where the agent started, not where it is now. */
  directory: string;
  /** The agent's name, unless THROUGHLINE_AGENT gives another. */
  agent: string;
  env?: NodeJS.ProcessEnv;
};

const MAX_IDENTIFIER = 512;

/** Reads the workplace from the repository or directory. THROUGHLINE_PROJECT, _AGENT, _ROLE, _TASK and _THREAD win. */
export async function findWorkplace({ directory, agent, env = process.env }: WorkplaceOptions): Promise<Workplace> {
  const home = realPath(env.HOME || homedir());
  const isTooWide = (path: string): boolean => dirname(path) === path || `${home}${sep}`.startsWith(`${path}${sep}`);

  const start = realPath(resolve(directory));
  const found = findRepository(start);
  // A repository of dotfiles in the home directory does not make every folder under it one project.
  const repository = found !== undefined && !isTooWide(found.root) ? found : undefined;
  const root = repository?.root ?? start;
  // No branch can have these names, which hold a space. A detached HEAD keeps its task from one commit to the next.
  const task = repository === undefined ? "no repository" : ((await currentBranch(repository)) ?? "detached HEAD");

  return {
    project:
      env.THROUGHLINE_PROJECT || identifier(repository ? await projectOf(repository, env) : basename(root) || root),
    agent: env.THROUGHLINE_AGENT || agent,
    role: env.THROUGHLINE_ROLE || "developer",
    task: env.THROUGHLINE_TASK || identifier(task),
    thread: env.THROUGHLINE_THREAD || identifier(root),
    workspace: isTooWide(root) ? undefined : root,
  };
}

/** The environment, with what a hook's command says in place of THROUGHLINE_PROJECT_FROM. */
export function withProjectFrom(env: NodeJS.ProcessEnv, source: string | undefined): NodeJS.ProcessEnv {
  return source === undefined ? env : { ...env, THROUGHLINE_PROJECT_FROM: source };
}

async function projectOf(repository: Repository, env: NodeJS.ProcessEnv): Promise<string> {
  const source = env.THROUGHLINE_PROJECT_FROM?.trim() || "folder";
  if (source === "folder") return repositoryName(repository);
  if (source !== "remote") throw new SetupError(`The project comes from "folder" or "remote", not from "${source}".`);
  const { remoteProject } = await import("./remote.ts");
  return (await remoteProject(repository)) ?? repositoryName(repository);
}

/** Keeps a long name within the server's limit, and still apart from every other. */
export function identifier(name: string): string {
  if (name.length <= MAX_IDENTIFIER) return name;
  const digest = createHash("sha256").update(name).digest("hex").slice(0, 16);
  return `${digest}…${Array.from(name).slice(-200).join("")}`;
}
