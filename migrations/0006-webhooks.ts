import { type Kysely, sql } from "kysely";

export async function up(db: Kysely<unknown>): Promise<void> {
  await sql`create table webhook_cursors (
    name text primary key, next_index bigint not null, failures integer not null, due_at timestamptz not null
  )`.execute(db);
}
