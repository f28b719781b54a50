import { type Kysely, sql } from "kysely";

export async function up(db: Kysely<unknown>): Promise<void> {
  await sql`alter table webhook_cursors
    add column asked_to_wait boolean not null default false, add column gone text`.execute(db);
}
