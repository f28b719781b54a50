// The free text in a report. What is erased says so, and what is not as it was signed is never shown.
import { isJsonObject } from "../../../model/json.ts";
import { type Checked, checkContents, type Snapshot } from "../../signed.ts";
import { readStored } from "../../stored.ts";
import { cut } from "../csv.ts";
import { type Summary, summaryOf } from "../summary.ts";
import type { Reading } from "./authority.ts";

type Texts = { operation: string; comment: string | null };

const MAX_TEXT_LENGTH = 2_000;

/** Also adds to these entries' problems whatever is wrong with their content. */
export async function readTexts(
  snapshot: Snapshot,
  checked: Map<number, Checked>,
): Promise<Pick<Reading, "operation" | "comment">> {
  const contents = new Map([...checked].map(([index, { entry }]) => [index, { entry, problems: [] as string[] }]));
  await checkContents(snapshot, contents);
  for (const [index, { problems }] of contents) checked.get(index)?.problems.push(...problems);
  const intact = [...contents].flatMap(([index, { entry, problems }]) => (entry && problems.length === 0 ? index : []));
  const texts = new Map<number, Texts>();
  for await (const batch of readStored(snapshot.db, intact))
    for (const stored of batch) texts.set(stored.index, textsOf(summaryOf(stored)));
  const textsAt = (index: number): Texts => texts.get(index) ?? both("(not as it was signed)");
  return {
    operation: ({ index, decision }) => `${decision.action} ${textsAt(index).operation}`.trimEnd(),
    comment: ({ index }) => textsAt(index).comment,
  };
}

function textsOf({ erased, targets = [], params, comment }: Summary): Texts {
  if (erased) return both("(erased)");
  const command = isJsonObject(params) && typeof params.command === "string" ? params.command : null;
  const detail = command ?? (params == null ? [] : JSON.stringify(params));
  return {
    operation: cut([targets, detail].flat().join(" "), MAX_TEXT_LENGTH),
    // In quotes, with its own escaped, so that a comment cannot pass for the report's words.
    comment: comment ? JSON.stringify(cut(comment, MAX_TEXT_LENGTH)) : null,
  };
}

function both(text: string): Texts {
  return { operation: text, comment: text };
}
