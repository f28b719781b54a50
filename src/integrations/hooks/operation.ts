import { isJsonObject, type JsonObject } from "../../model/json.ts";
import { type Operation, type OperationInput, toOperation } from "../../model/operation.ts";
import type { Host } from "../hosts/host.ts";
import type { SnapshotOptions, Snapshotter } from "../snapshot/shell-operation.ts";
import { otherWorktree } from "../workplace/repository.ts";
import { optionalText, type ToolCall } from "./payload.ts";
import { isOwnWait } from "./wait-command.ts";

const MAX_JUSTIFICATION = 2_000;

/** What a tool call does, in the gate's terms. It takes no snapshot. */
export function intentOf(host: Host, call: ToolCall): { operation: Operation; justification: string | undefined } {
  const { name, input, cwd, isRemote } = call;
  // Paths on another machine say nothing of this workspace.
  const known = isRemote ? undefined : host.builtIn(call);
  if (known === undefined) {
    const target = host.mcpTarget(call);
    const operation: OperationInput =
      target === undefined
        ? { action: "tool.call", targets: [name], params: { input } }
        : { action: "mcp.call", targets: [target], params: { arguments: input } };
    return { operation: toOperation(operation), justification: undefined };
  }

  const justification = known.justification?.slice(0, MAX_JUSTIFICATION).toWellFormed() || undefined;
  if (known.action !== "shell.exec") return { operation: toOperation(known), justification };
  const operation = isOwnWait(optionalText(known.params, "command") ?? "")
    ? { action: "agent.note", targets: ["throughline wait"] }
    : { ...known, params: { ...paramsOf(known), cwd } };
  return { operation: toOperation(operation), justification };
}

/** Gives the operation with the state that it rests on at this moment. */
export async function snapshotterOf(operation: Operation, cwd: string, options: SnapshotOptions): Promise<Snapshotter> {
  if (operation.action.startsWith("fs.")) return async () => withWorktrees(operation, options.workspace);
  if (operation.action !== "shell.exec") return async () => operation;
  const { readOnDisk } = await import("../snapshot/shell-operation.ts");
  const snapshotter = await readOnDisk(optionalText(operation.params, "command") ?? "", cwd, options);
  return async (binder) => {
    const shell = await snapshotter(binder);
    return { ...shell, params: { ...paramsOf(operation), ...paramsOf(shell) } };
  };
}

function withWorktrees(operation: Operation, workspace: string | null | undefined): Operation {
  const worktrees = workspace ? operation.targets.flatMap((path) => otherWorktree(workspace, path) ?? []) : [];
  return worktrees.length === 0 ? operation : { ...operation, snapshot: { worktrees: [...new Set(worktrees)] } };
}

function paramsOf({ params }: { params?: unknown }): JsonObject {
  return isJsonObject(params) ? params : {};
}
