import { type Kysely, sql } from "kysely";

/** A session that resumes another on a new account is now a finding, so the servers make the search index again. */
export async function up(db: Kysely<unknown>): Promise<void> {
  await sql`delete from search_spans`.execute(db);
}
