import { sql } from "kysely";
import type { Entry, EventType } from "../model/events.ts";
import { OFTEN } from "../store/prepared.ts";
import type { Db, WithDb } from "../store/tables.ts";
import { spellOut } from "./abbreviations.ts";
import { type StoredText, unpack } from "./packing.ts";

export type Leaf = { index: number; body: string };

export type SizedContent = { index: number; bytes: number; value: unknown };

export function parseEntry<Type extends EventType>({ body }: { body: string }): Entry<Type> {
  return JSON.parse(spellOut(body)) as Entry<Type>;
}

export async function readEntry<Type extends EventType>(db: Db, index: number): Promise<Entry<Type>> {
  return parseEntry(await db.selectFrom("entries").select("body").where("index", "=", index).executeTakeFirstOrThrow());
}

export async function readEntries({ db }: WithDb, from: number, count: number): Promise<Leaf[]> {
  const leaves = db.selectFrom("entries").select(["index", "body"]);
  return (await leaves.where("index", ">=", from).orderBy("index").limit(count).execute()).map(toLeaf);
}

export async function findEntries(db: Db, indexes: number[]): Promise<Leaf[]> {
  if (indexes.length === 0) return [];
  const leaves = db.selectFrom("entries").select(["index", "body"]);
  return (await leaves.where("index", "in", indexes).orderBy("index").execute()).map(toLeaf);
}

function toLeaf({ index, body }: Leaf): Leaf {
  return { index, body: spellOut(body) };
}

/** Null when the entry had no content, or when that was erased. */
export async function readContent<Content>(db: Db, index: number): Promise<Content | null> {
  return ((await findContents(db, [index]))[0]?.value ?? null) as Content | null;
}

/** Past `maxBytes` of long contents in all, one's size is given and its value is null. */
export async function findContents(db: Db, indexes: number[], maxBytes?: number): Promise<SizedContent[]> {
  const body =
    maxBytes === undefined
      ? sql`body`
      : sql`case when sum(octet_length(body)) over (order by index) <= ${maxBytes} then body end`;
  const { rows } = await sql<StoredText & { index: number; bytes: number | null }>`${OFTEN}
    select index, octet_length(body) as bytes, ${body} as body, packed from contents where index = any(${indexes})`.execute(
    db,
  );
  return rows.map((row) => {
    const text = unpack(row);
    return {
      index: row.index,
      bytes: row.bytes ?? Buffer.byteLength(text ?? ""),
      value: text === null ? null : JSON.parse(text),
    };
  });
}
