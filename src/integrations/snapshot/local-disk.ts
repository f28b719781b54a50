// Answers the reader's questions from this machine, and notes each answer for the snapshot. It runs nothing but git.
import { basename } from "node:path";
import type { DiskFacts, DiskFile, PathState } from "../../model/disk-facts.ts";
import { type Disk, isShellScript, type Runner, taskKey } from "../../shell/disk.ts";
import { otherWorktree } from "../workplace/repository.ts";
import { findUp, readText } from "./files.ts";
import { fromHome, pathsBehind, type Surroundings } from "./links.ts";
import { packageSteps } from "./recipes/package.ts";
import type { Cookbook, StepReader } from "./recipes/steps.ts";
import { isUnshared, underGit } from "./under-git.ts";

export const MAX_SCRIPT_BYTES = 128 * 1024;
export const MAX_TEXT_BYTES = 512 * 1024;
const MAX_SCRIPTS = 300;

/** Their parsers are loaded only for a command that needs one. */
const STEP_READERS: Record<Exclude<Runner, "package">, () => Promise<StepReader>> = {
  make: async () => (await import("./recipes/make.ts")).makeSteps,
  just: async () => (await import("./recipes/just.ts")).justSteps,
  mise: async () => (await import("./recipes/mise.ts")).miseSteps,
  task: async () => (await import("./recipes/task.ts")).taskSteps,
};

export type LocalOptions = Surroundings & {
  env: NodeJS.ProcessEnv;
  /** Files whose text must not leave the machine. */
  secrets?: ReadonlySet<string>;
};

export type LocalDisk = {
  disk: Disk;
  facts: DiskFacts;
  /** Every file that is run, whether or not its text was wanted. */
  scripts: Set<string>;
  /** Files that define tasks, of which more may matter than the steps that were found. */
  sources: Set<string>;
};

/** Calls `read` with a disk, again if a parser had to be loaded first. */
export async function withLocalDisk<Result>(
  options: LocalOptions,
  read: (disk: Disk) => Result,
): Promise<LocalDisk & { result: Result }> {
  const readers: Partial<Record<Runner, StepReader>> = { package: packageSteps };
  for (;;) {
    const missing = new Set<keyof typeof STEP_READERS>();
    const local = localDisk(options, (runner) => readers[runner] ?? void missing.add(runner as "make"));
    const result = read(local.disk);
    if (missing.size === 0) return { ...local, result };
    for (const runner of missing) readers[runner] = await STEP_READERS[runner]();
  }
}

function localDisk(options: LocalOptions, readerOf: (runner: Runner) => StepReader | undefined): LocalDisk {
  const { home, env, secrets } = options;
  const facts: DiskFacts = {};
  const [scripts, sources] = [new Set<string>(), new Set<string>()];
  let room = MAX_TEXT_BYTES;

  const note = (origin: string, path: string, file: DiskFile): DiskFile => {
    facts.files ??= {};
    room -= file.text?.length ?? 0;
    const isPast = room < 0 || Object.keys(facts.files).length >= MAX_SCRIPTS;
    facts.files[origin] = isPast || secrets?.has(path) ? { unread: true } : file;
    return facts.files[origin];
  };
  const once = <Answer>(answer: (key: string) => Answer): ((key: string) => Answer) => {
    const known = new Map<string, Answer>();
    return (key) => (known.has(key) ? known : known.set(key, answer(key))).get(key) as Answer;
  };
  const states: Record<PathState, (path: string) => boolean> = {
    tracked: once(
      (path) =>
        underGit(path, ["ls-files"], env)?.some((file) => !/^\.git(?:keep|ignore)$/.test(basename(file))) === true,
    ),
    changed: once((path) => (underGit(path, ["status", "--porcelain", "--untracked-files=no"], env)?.length ?? 0) > 0),
    installed: once((path) => {
      const [directory = "/", name] = path.split(/\/node_modules\/(?!.*\/node_modules\/)/);
      return findUp(directory, [`node_modules/.bin/${name}`, `node_modules/${name}/package.json`]) !== undefined;
    }),
  };
  const isFresh = once((path) => isUnshared(path, env));
  const leads = once((path) => pathsBehind(path, options));

  const worktreeOf = once((path) => (options.workspace === null ? undefined : otherWorktree(options.workspace, path)));

  const disk: Disk = {
    script(origin, asShell) {
      const path = fromHome(origin, home);
      const known = facts.files?.[origin];
      const start = known === undefined ? readText(path, MAX_SCRIPT_BYTES) : undefined;
      if (start === undefined) return known;
      scripts.add(path);
      const isBinary = !start.text.startsWith("#!") && start.text.slice(0, 80).includes("\0");
      if (isBinary) return undefined;
      const isShell = isShellScript(path, start.text, asShell);
      if (!isShell && !isFresh(path)) return undefined;
      const file: DiskFile = start.isWhole ? { text: start.text.replaceAll("\0", "") } : { unread: true };
      return note(origin, path, isShell ? file : { ...file, fresh: true });
    },
    steps(task) {
      const key = taskKey(task);
      if (facts.tasks?.[key] === undefined) {
        const cookbook: Cookbook = { steps: new Map(), sources };
        readerOf(task.runner)?.({ ...task, directory: fromHome(task.directory, home) }, cookbook);
        if (cookbook.steps.size === 0) return [];
        const origins = [...cookbook.steps].map(([name, { path, text }]) => {
          // The same recipe reads otherwise under other arguments.
          const isTaken = facts.files?.[name] !== undefined && facts.files[name].text !== text;
          const origin = isTaken ? `${name} (${key})` : name;
          if (facts.files?.[origin] === undefined) note(origin, path, text === undefined ? { unread: true } : { text });
          return origin;
        });
        facts.tasks = { ...facts.tasks, [key]: origins };
      }
      return (facts.tasks[key] ?? []).map((origin) => [origin, facts.files?.[origin] ?? { unread: true }]);
    },
    leads(path) {
      const paths = leads(path);
      if (paths !== undefined) facts.links = { ...facts.links, [path]: paths };
      return paths;
    },
    is(state, path) {
      const holds = states[state](fromHome(path, home));
      if (holds && !facts[state]?.includes(path)) facts[state] = [...(facts[state] ?? []), path];
      return holds;
    },
    worktreeOf(path) {
      const root = worktreeOf(path);
      if (root !== undefined && !facts.worktrees?.includes(root)) facts.worktrees = [...(facts.worktrees ?? []), root];
      return root;
    },
    isDirectory: (path) => path === options.workspace,
  };
  return { disk, facts, scripts, sources };
}
