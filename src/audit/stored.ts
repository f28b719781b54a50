import { sql } from "kysely";
import type { Db } from "../store/tables.ts";

/** An entry as the database holds it, with its content if it has any. Nothing here has been checked. */
export type Stored = {
  index: number;
  body: string;
  hashes: Buffer;
  content: string | null;
  salt: Buffer | null;
  targets: string[] | null;
};

const BATCH_BYTES = 4 * 1024 * 1024;

/** The first few megabytes of these entries, in order, and at least one of them. One that is missing is left out. */
export async function readSomeStored(db: Db, indexes: number[]): Promise<Stored[]> {
  const { rows } = await sql<Stored>`
    select index, body, hashes, content, salt, targets from (
      select e.*, c.body as content, c.salt, c.targets,
        sum(octet_length(e.body) + coalesce(octet_length(c.body), 0))
          over (order by e.index rows between unbounded preceding and 1 preceding) as bytes_before
      from entries e left join lateral (select * from contents where index = e.index offset 0) c on true
      where e.index = any(${indexes})
    ) stored where coalesce(bytes_before, 0) < ${BATCH_BYTES} order by index`.execute(db);
  return rows;
}

/** All of these entries that exist, a few megabytes at a time. */
export async function* readStored(db: Db, indexes: number[]): AsyncGenerator<Stored[]> {
  for (let rest = indexes; rest.length > 0; ) {
    const batch = await readSomeStored(db, rest);
    const last = batch.at(-1)?.index;
    if (last === undefined) return;
    yield batch;
    rest = rest.filter((index) => index > last);
  }
}
