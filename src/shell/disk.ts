// The reader does no I/O. It puts questions to a Disk: the hook answers from the real one and notes the answers in the
// snapshot, and the server answers from that snapshot. Both then read the command alike.
import { asDiskFile, type DiskFile, type PathState } from "../model/disk-facts.ts";
import { isJsonObject, type Json } from "../model/json.ts";
import { relativeTo, resolveWorkspace } from "./paths.ts";

export type Runner = "package" | "make" | "just" | "mise" | "task";

/** A task that a command asks a runner for. */
export type Task = {
  runner: Runner;
  /** Empty for the runner's default. */
  name: string;
  directory: string;
  /** The runner's file, where an option names one. */
  file?: string | undefined;
  /** For a package script, the workspaces that are chosen. For any other, the words that follow its name. */
  words: string[];
};

export type Disk = {
  /** A file that is run. Unless `asShell`, the text of one that is not a shell script is given only if it is fresh. */
  script(path: string, asShell: boolean): DiskFile | undefined;
  /** The shell text of each step of a task, with those that it depends on, by `PATH#NAME`. */
  steps(task: Task): [origin: string, step: DiskFile][];
  /** The paths that this one stands for, if its text does not tell. */
  leads(path: string): string[] | undefined;
  is(state: PathState, path: string): boolean;
  /** The top of the worktree that holds the path, if that is another of the workspace's repository. */
  worktreeOf(path: string): string | undefined;
  /** A `cd` there cannot fail. */
  isDirectory(path: string): boolean;
};

const SHEBANG = /^#![^\n]{0,200}/;

/** The system hands a text file with no `#!` line to the shell. */
export function isShellScript(path: string, text: string, asShell: boolean = false): boolean {
  const shebang = SHEBANG.exec(text)?.[0];
  if (asShell || shebang === undefined) return asShell || !/\.(?:[cm]?[jt]sx?|py|rb|pl|php|R|lua|jl|exs?)$/.test(path);
  return /[\s/](?:ba|z|da|k|a)?sh(?:\s|$)/.test(shebang);
}

export function taskKey({ runner, name, directory, file, words }: Task): string {
  return [runner, ...(file === undefined ? [] : ["-f", file]), name || "(default)", ...words, "in", directory].join(
    " ",
  );
}

/** With no facts in the snapshot, every answer is "nothing is known", and a command is judged by its text. */
export function diskOf(snapshot: Json, workspace: string | null): Disk {
  const facts = isJsonObject(snapshot) ? snapshot : {};
  const entry = (table: Json | undefined, key: string): Json | undefined =>
    isJsonObject(table) && Object.hasOwn(table, key) ? table[key] : undefined;
  const script = (path: string): DiskFile | undefined => asDiskFile(entry(facts.files, path));
  const states = new Map<PathState, Set<string>>();
  const roots = workspace === null ? [] : texts(facts.worktrees).filter((root) => resolveWorkspace(root) === root);
  roots.sort((one, other) => other.length - one.length);
  const worktrees = new Map<string, string | undefined>();
  return {
    script,
    steps: (task) =>
      texts(entry(facts.tasks, taskKey(task))).map((origin) => [origin, script(origin) ?? { unread: true }]),
    leads(path) {
      const paths = texts(entry(facts.links, path));
      return paths.length > 0 ? paths : undefined;
    },
    is(state, path) {
      if (!states.has(state)) states.set(state, new Set(texts(facts[state], Infinity)));
      return states.get(state)?.has(path) === true;
    },
    worktreeOf(path) {
      if (roots.length === 0) return undefined;
      if (!worktrees.has(path)) {
        // One that holds the workspace does not take its paths from it.
        const shortest = relativeTo(workspace, path) === undefined ? 0 : (workspace?.length ?? 0) + 1;
        worktrees.set(
          path,
          roots.find((root) => root.length >= shortest && relativeTo(root, path) !== undefined),
        );
      }
      return worktrees.get(path);
    },
    isDirectory: (path) => path === workspace,
  };
}

const MAX_ANSWERS = 1000;

function texts(value: Json | undefined, most: number = MAX_ANSWERS): string[] {
  // One more than the reader takes, so that a longer list overflows and is never cut short in silence.
  return Array.isArray(value) ? value.slice(0, most + 1).filter((item) => typeof item === "string") : [];
}
