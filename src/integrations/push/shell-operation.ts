import type { Operation } from "../../model/operation.ts";
import type { ShellOptions } from "./resolve-push.ts";

export type { ShellOptions };

/**
 * The operation for a shell command that is about to run in `cwd`. If it pushes, the snapshot says which commits go to
 * which address, so call this again after any wait. A push that cannot be pinned down is refused as BAD_USER_INPUT.
 */
export async function shellOperation(command: string, cwd: string, options: ShellOptions = {}): Promise<Operation> {
  const operation: Operation = { action: "shell.exec", targets: [], params: { command, cwd }, snapshot: null };
  // Most commands stop here, before the shell parser is loaded.
  const bare = command.replace(/\\\n|["'\\]/g, "");
  if (!bare.includes("git") || !bare.includes("push")) return operation;

  const [{ findPushes }, { resolvePush }] = await Promise.all([
    import("./find-pushes.ts"),
    import("./resolve-push.ts"),
  ]);
  const { pushes, isPlain } = findPushes(operation, (options.env ?? process.env).HOME);
  if (pushes.length === 0) return operation;
  const resolved = await Promise.all(pushes.map((push) => resolvePush(push, options)));
  // A plain push is the same from every folder of its repository, so a `cd` must not make it other work.
  const root = isPlain && /^\s*git\s/.test(command) ? resolved[0]?.root : undefined;
  return {
    ...operation,
    params: { command, cwd: root ?? cwd },
    snapshot: { pushes: resolved.flatMap(({ updates }) => updates) },
  };
}
