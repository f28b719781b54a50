import { type Kysely, sql } from "kysely";

export async function up(db: Kysely<unknown>): Promise<void> {
  await sql`alter table standing_grants add column remembered text collate "C"`.execute(db);
  await sql`create index standing_grants_remembered on standing_grants (project, (targets[1]))
    where remembered is not null and revoked_at is null`.execute(db);
}
