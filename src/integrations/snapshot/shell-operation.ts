import type { JsonObject } from "../../model/json.ts";
import { badInput } from "../../model/limits.ts";
import type { Operation } from "../../model/operation.ts";
import { isPush } from "../../shell/findings.ts";
import { type Reading, readOperation } from "../../shell/parts.ts";
import { resolveWorkspace } from "../../shell/paths.ts";
import type { PushFacts } from "../push/push-facts.ts";
import type { ShellOptions } from "../push/resolve-push.ts";
import type { Binder } from "./bind.ts";
import { statOf } from "./files.ts";
import { fromHome } from "./links.ts";
import { type LocalDisk, withLocalDisk } from "./local-disk.ts";

export type SnapshotOptions = ShellOptions & { workspace?: string | null | undefined };

/** With a binder, the snapshot binds the files that the command uses. Without, it holds only what judges the command. */
export type Snapshotter = (binder?: Binder) => Promise<Operation>;

/**
 * The operation for a shell command that is about to run in `cwd`, with the state of the disk that it rests on. Call this
 * again after any wait. A push that cannot be pinned down is refused as BAD_USER_INPUT.
 */
export async function shellOperation(
  command: string,
  cwd: string,
  options: SnapshotOptions & { binder?: Binder } = {},
): Promise<Operation> {
  return (await readOnDisk(command, cwd, options))(options.binder);
}

/** Reads the command and resolves its pushes, once for both kinds of snapshot. */
export async function readOnDisk(command: string, cwd: string, options: SnapshotOptions): Promise<Snapshotter> {
  const operation: Operation = { action: "shell.exec", targets: [], params: { command, cwd }, snapshot: null };
  const { env = process.env } = options;
  const surroundings = { workspace: resolveWorkspace(options.workspace ?? null), home: env.HOME, env };
  const context = { workspace: options.workspace ?? null };
  const read = (secrets?: ReadonlySet<string>): Promise<LocalDisk & { result: Reading }> =>
    withLocalDisk({ ...surroundings, ...(secrets && { secrets }) }, (disk) =>
      readOperation(operation, { ...context, disk }),
    );

  const local = await read();
  const [first] = local.result.parts;
  if (first?.overflow) {
    // The server denies what its text alone takes past a limit. Otherwise it would judge by half of the facts.
    if (readOperation(operation, context).parts[0]?.overflow) return async () => operation;
    throw badInput(`The command cannot be judged: ${first.doubt}. Split it into smaller steps.`);
  }
  let pushed: PushFacts | undefined;
  if (mayPush(local.result, command)) {
    // Only here is a `cd` to a directory that exists taken to succeed, since a push is pinned to one.
    const isDirectory = (path: string): boolean => statOf(fromHome(path, env.HOME))?.isDirectory() === true;
    const exact = await withLocalDisk(surroundings, (disk) =>
      readOperation(operation, { workspace: null, disk: { ...disk, isDirectory } }),
    );
    pushed = await (await import("../push/push-facts.ts")).pushFacts(exact.result, cwd, options);
  }
  return async (binder) => {
    let { facts } = local;
    if (binder !== undefined) {
      const [{ inputsOf }, { bind }] = await Promise.all([import("./inputs.ts"), import("./bind.ts")]);
      const inputs = inputsOf(local.result, local, env.HOME);
      for (const worktree of pushed?.worktrees ?? []) inputs.directories.add(worktree);
      const { files, secrets } = await bind(inputs, local.scripts, binder);
      if (secrets.size > 0) ({ facts } = await read(secrets));
      for (const [path, file] of Object.entries(facts.files ?? {})) {
        files[path] = { ...files[path], ...file };
      }
      if (Object.keys(files).length > 0) facts = { ...facts, files };
    }
    const snapshot = { ...facts, ...pushed?.facts } as JsonObject;
    // A plain push is the same from every folder of its repository, so a `cd` must not make it other work.
    const root = /^\s*git\s/.test(command) ? pushed?.root : undefined;
    if (root !== undefined) return { ...operation, params: { command, cwd: root }, snapshot: pushed?.facts ?? null };
    return { ...operation, snapshot: Object.keys(snapshot).length > 0 ? snapshot : null };
  };
}

/** Also where only the word is seen, among what the reader cannot follow. */
function mayPush({ parts, runs }: Reading, command: string): boolean {
  if (runs.some(isPush)) return true;
  const isUnclear = parts.some(({ understood }) => !understood) || runs.some(({ listed }) => !listed);
  return isUnclear && /\bgit\b|\$/.test(command) && /(?:^|[\s"'])push(?:$|[\s"';])/.test(command);
}
