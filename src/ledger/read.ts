import { sql } from "kysely";
import type { Entry, EventType } from "../model/events.ts";
import type { Db, WithDb } from "../store/tables.ts";

export type Leaf = { index: number; body: string };

export type SizedContent = { index: number; bytes: number; value: unknown };

export function parseEntry<Type extends EventType>({ body }: { body: string }): Entry<Type> {
  return JSON.parse(body) as Entry<Type>;
}

export async function readEntry<Type extends EventType>(db: Db, index: number): Promise<Entry<Type>> {
  return parseEntry(await db.selectFrom("entries").select("body").where("index", "=", index).executeTakeFirstOrThrow());
}

export function readEntries({ db }: WithDb, from: number, count: number): Promise<Leaf[]> {
  const leaves = db.selectFrom("entries").select(["index", "body"]);
  return leaves.where("index", ">=", from).orderBy("index").limit(count).execute();
}

export async function findEntries(db: Db, indexes: number[]): Promise<Leaf[]> {
  if (indexes.length === 0) return [];
  return db.selectFrom("entries").select(["index", "body"]).where("index", "in", indexes).orderBy("index").execute();
}

/** Null when the entry had no content, or when that was erased. */
export async function readContent<Content>(db: Db, index: number): Promise<Content | null> {
  const row = await db.selectFrom("contents").select("body").where("index", "=", index).executeTakeFirst();
  return row ? (JSON.parse(row.body) as Content) : null;
}

/** Past `maxBytes` in all, a content's size is given and its value is null. */
export async function findContents(db: Db, indexes: number[], maxBytes: number): Promise<SizedContent[]> {
  const { rows } = await sql<{ index: number; bytes: number; body: string | null }>`
    select index, octet_length(body) as bytes,
      case when sum(octet_length(body)) over (order by index) <= ${maxBytes} then body end as body
    from contents where index = any(${indexes})`.execute(db);
  return rows.map(({ index, bytes, body }) => ({ index, bytes, value: body === null ? null : JSON.parse(body) }));
}
