import { ThroughlineError } from "../model/errors.ts";
import { isJsonObject, type Json, type JsonObject } from "../model/json.ts";
import type { Operation } from "../model/operation.ts";
import { type Disk, diskOf } from "./disk.ts";
import { type Effort, type Findings, Overflow, type Run, report } from "./findings.ts";
import { doubtful, type Part } from "./part.ts";
import { filePart, type Place, resolvePath, resolveWorkspace } from "./paths.ts";
import { readShell } from "./syntax/read-shell.ts";
import { urlPart } from "./urls.ts";

export type FactsContext = {
  workspace: string | null;
  /** Where a relative path starts when the operation gives no `cwd`: the workspace, unless it is set. */
  start?: string | null;
  /** For a caller that can see the disk. Otherwise the reader knows only what the snapshot says of it. */
  disk?: Disk;
  effort?: Effort;
};

export type Reading = { parts: Part[]; runs: Run[] };

/** What an operation does, as the policy sees it. Pure and bounded; never throws, and is never empty. */
export function partsOf(operation: Operation, context: FactsContext): Part[] {
  return readOperation(operation, context).parts;
}

export function readOperation(operation: Operation, context: FactsContext): Reading {
  const workspace = resolveWorkspace(context.workspace);
  const { disk = diskOf(operation.snapshot, workspace), effort = { steps: 0 } } = context;
  const findings: Findings = { workspace, parts: new Map(), characters: 0, runs: [], disk, effort, within: [] };
  try {
    gather(operation, context, findings);
  } catch (error) {
    // Only a real disk throws these.
    if (error instanceof ThroughlineError) throw error;
    // The unseen remainder could hold something that is denied, so this part stands for the whole.
    const doubt = error instanceof Overflow ? error.message : "it is too complex to read";
    return { parts: [{ ...doubtful(operation.action, undefined, doubt), overflow: true }], runs: [] };
  }
  return { parts: [...findings.parts.values()], runs: findings.runs };
}

function gather(operation: Operation, context: FactsContext, findings: Findings): void {
  const { action, targets } = operation;
  const params = isJsonObject(operation.params) ? operation.params : {};
  const { start = context.workspace } = context;
  const place: Place = {
    workspace: findings.workspace,
    worktreeOf: findings.disk.worktreeOf,
    cwd: startingDirectory(params.cwd, start),
  };

  if (action === "shell.exec") {
    if (typeof params.command === "string") readShell(params.command, place.cwd, operation.snapshot, findings);
    if (findings.parts.size === 0) report(findings, doubtful(action, undefined, "params.command holds no command"));
    return;
  }
  if (typeof params.cwd === "string") findings.working = { known: [place.cwd], hinted: [] };
  if (targets.length === 0) {
    const isFile = action.startsWith("fs.");
    report(findings, isFile ? doubtful(action, undefined, "it names no path") : { action, targets, understood: true });
  }
  for (const target of targets) report(findings, targetPart(action, target, params, place));
  // A patch can write some files and delete others.
  for (const path of action === "fs.write" && Array.isArray(params.deletes) ? params.deletes : []) {
    if (typeof path === "string") report(findings, targetPart("fs.delete", path, { recursive: false }, place));
  }
  if (action === "mcp.call" || action === "tool.call") reportMentions(params, place, findings);
}

function startingDirectory(cwd: Json | undefined, workspace: string | null): string | null {
  const base = workspace === null ? null : resolvePath(workspace, null);
  if (cwd === undefined || cwd === null) return base;
  return typeof cwd === "string" ? resolvePath(cwd, base) : null;
}

function targetPart(action: string, target: string, params: JsonObject, place: Place): Part {
  if (action === "net.fetch") return urlPart(action, target);
  if (!action.startsWith("fs.")) return { action, targets: [target], understood: true };
  if (target === "") return doubtful(action, target, "the path is empty");
  // The server cannot look at the disk, so a name with no extension may be a directory.
  const tree = action === "fs.delete" && (params.recursive ?? !/[^/]\.\w+$/.test(target)) !== false;
  // Brackets are ordinary in file names (`app/[id]/page.tsx`); a star is not.
  return filePart({ action, tree }, target, target.includes("*"), place);
}

const MAX_MENTIONS = 100;

/** Paths among a tool's arguments. What the tool does with them is unknown, but some paths no tool may touch. */
function reportMentions(params: Json, place: Place, findings: Findings): void {
  const pending: Json[] = [params];
  for (let value = pending.pop(); value !== undefined; value = pending.pop()) {
    if (typeof value === "object" && value !== null) {
      for (const child of Object.values(value)) pending.push(child);
    } else if (typeof value === "string" && /^(?:file:\/\/)?[~/.][^\n]{1,1024}$/.test(value) && value !== place.cwd) {
      if (findings.parts.size > MAX_MENTIONS) {
        report(findings, doubtful("fs.mention", undefined, `it names more than ${MAX_MENTIONS} paths`));
        return;
      }
      const part = filePart({ action: "fs.mention" }, value.replace(/^file:\/\//, ""), false, place);
      report(findings, { action: part.action, targets: part.targets, understood: true, file: part.file ?? {} });
    }
  }
}
