import { posix } from "node:path";
import type { Operation } from "../../model/operation.ts";
import type { Part } from "./part.ts";

export type FactsContext = { workspace: string | null };

/** What an operation does, as the policy sees it. Never empty. */
export function partsOf({ action, targets }: Operation, { workspace }: FactsContext): Part[] {
  if (action === "shell.exec") return [{ action, targets: [], understood: false, doubt: "it was not parsed" }];
  if (targets.length === 0) return [{ action, targets, understood: true }];
  return targets.map((target) => ({
    action,
    targets: [action.startsWith("fs.") ? posix.resolve(workspace ?? "/", target) : target],
    understood: true,
  }));
}
