import { type Kysely, sql } from "kysely";

export async function up(db: Kysely<unknown>): Promise<void> {
  // Earlier trials used the stored parts, so each of their differences is the policy's.
  await sql`alter table policy_differences add column cause text collate "C" not null default 'POLICY'`.execute(db);
}
