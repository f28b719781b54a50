import { isJsonObject } from "./json.ts";
import type { Operation } from "./operation.ts";

/** The start of an operation, for a list. `omitted` counts the characters that follow. */
export type Summary = { text: string; omitted: number };

export const MAX_SUMMARY_LENGTH = 160;

export function summaryOf(operation: Operation): Summary {
  const gist = gistOf(operation);
  // A slice would keep the whole text in memory.
  const text = [...gist.slice(0, MAX_SUMMARY_LENGTH).replace(/[\ud800-\udbff]$/, "")].join("");
  return { text, omitted: gist.length - text.length };
}

function gistOf({ action, targets, params }: Operation): string {
  if (action === "shell.exec" && isJsonObject(params) && typeof params.command === "string") return params.command;
  return targets.length > 0 || params === null ? targets.join(", ") : JSON.stringify(params);
}
