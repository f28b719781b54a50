import { sql } from "kysely";
import { spellOut } from "../ledger/abbreviations.ts";
import type { Range } from "../ledger/merkle.ts";
import { unpack } from "../ledger/packing.ts";
import type { Entry } from "../model/events.ts";
import { isJsonObject } from "../model/json.ts";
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
  const { rows } = await sql<Stored & { packed: Buffer | null }>`
    select index, body, hashes, content, packed, salt, targets from (
      select e.*, c.body as content, c.packed, c.salt, c.targets,
        sum(octet_length(e.body) + coalesce(octet_length(c.body), octet_length(c.packed), 0))
          over (order by e.index rows between unbounded preceding and 1 preceding) as bytes_before
      from entries e left join lateral (select * from contents where index = e.index offset 0) c on true
      where e.index = any(${indexes})
    ) stored where coalesce(bytes_before, 0) < ${BATCH_BYTES} order by index`.execute(db);
  return rows.map(({ packed, ...row }) => ({
    ...row,
    body: spellOut(row.body),
    content: unpack({ body: row.content, packed }),
  }));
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

export function indexesIn({ start, end }: Range): number[] {
  return Array.from({ length: Math.max(end - start, 0) }, (_, offset) => start + offset);
}

/** Null for a body that is no entry. What a damaged database holds is passed on, for a verifier to find. */
export function entryIn({ body }: { body: string }): Entry | null {
  try {
    const entry: unknown = JSON.parse(body);
    return isJsonObject(entry) ? (entry as Entry) : null;
  } catch {
    return null;
  }
}

/** The revision that an entry was judged by, or that it publishes. */
export function revisionIn(entry: Entry): string | undefined {
  if (entry.type === "decision.made") return entry.decision?.policy;
  if (entry.type === "invocation.recorded") return entry.invocation?.policy;
  if (entry.type === "policy.published") return entry.revision?.id;
  return "policy" in entry ? entry.policy : undefined;
}
