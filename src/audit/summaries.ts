import type { DecisionContent } from "../gate/decide/decision-entry.ts";
import { type Summary, summaryOf } from "../model/summary.ts";
import type { Db } from "../store/tables.ts";
import { readStored } from "./stored.ts";

/** Of those of these decisions that have their content. It holds a few megabytes at a time, however large they are. */
export async function findSummaries(db: Db, indexes: number[]): Promise<{ index: number; summary: Summary }[]> {
  const found: { index: number; summary: Summary }[] = [];
  for await (const batch of readStored(db, indexes)) {
    for (const { index, content } of batch) {
      if (content !== null)
        found.push({ index, summary: summaryOf((JSON.parse(content) as DecisionContent).input.operation) });
    }
  }
  return found;
}
