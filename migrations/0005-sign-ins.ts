import { type Kysely, sql } from "kysely";

export async function up(db: Kysely<unknown>): Promise<void> {
  await sql`create table sign_ins (
    digest text primary key,
    kind text not null check (kind in ('link', 'session')),
    credential text not null,
    expires_at timestamptz not null
  )`.execute(db);
  await sql`create index on sign_ins (expires_at)`.execute(db);
}
