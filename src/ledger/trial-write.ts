import { randomBytes } from "node:crypto";
import { sql } from "kysely";
import type { Db } from "../store/tables.ts";

const ORDINARY_BYTES = 256;
/** A full disk may still have room in a page for one small row. This much needs new pages. */
const DOUBTFUL_BYTES = 256 * 1_024;

/** Within a transaction, writes an entry and its content and takes them back. Resolves with what refused them, if any. */
export async function trialWrite(db: Db, isInDoubt: boolean): Promise<{ error: unknown } | null> {
  const body = randomBytes(isInDoubt ? DOUBTFUL_BYTES : ORDINARY_BYTES).toString("base64");
  await sql`savepoint trial`.execute(db);
  const refusal = await sql`with entry as (insert into entries (index, body, hashes) values (-1, ${body}, ''))
    insert into contents (index, body, salt) values (-1, ${body}, '')`
    .execute(db)
    .then(
      () => null,
      (error: unknown) => ({ error }),
    );
  await sql`rollback to savepoint trial`.execute(db);
  return refusal;
}
