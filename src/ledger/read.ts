import type { Entry, EventType } from "../model/events.ts";
import type { Db } from "../store/tables.ts";

export function parseEntry<Type extends EventType>({ body }: { body: string }): Entry<Type> {
  return JSON.parse(body) as Entry<Type>;
}

export async function readEntry<Type extends EventType>(db: Db, index: number): Promise<Entry<Type>> {
  return parseEntry(await db.selectFrom("entries").select("body").where("index", "=", index).executeTakeFirstOrThrow());
}

export function readEntries(db: Db, from: number, count: number): Promise<{ index: number; body: string }[]> {
  return db
    .selectFrom("entries")
    .select(["index", "body"])
    .where("index", ">=", from)
    .orderBy("index")
    .limit(count)
    .execute();
}

/** Null when the entry had no content, or when that was erased. */
export async function readContent<Content>(db: Db, index: number): Promise<Content | null> {
  const row = await db.selectFrom("contents").select("body").where("index", "=", index).executeTakeFirst();
  return row ? (JSON.parse(row.body) as Content) : null;
}
