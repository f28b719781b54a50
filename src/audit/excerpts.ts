import type { Db } from "../store/tables.ts";
import { readStored } from "./stored.ts";

export type Excerpt<Value> = { index: number; value: Value };

/** Of those of these entries that have their content. It holds a few megabytes at a time, however large they are. */
export async function findExcerpts<Content, Value>(
  db: Db,
  indexes: number[],
  pick: (content: Content) => Value,
): Promise<Excerpt<Value>[]> {
  const found: Excerpt<Value>[] = [];
  for await (const batch of readStored(db, indexes)) {
    for (const { index, content } of batch) {
      if (content !== null) found.push({ index, value: pick(JSON.parse(content) as Content) });
    }
  }
  return found;
}
