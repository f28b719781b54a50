import { type Kysely, sql } from "kysely";

// No statement rewrites a table. Contents that are already stored stay as text.
const STATEMENTS: readonly string[] = [
  "alter table contents add column packed bytea, alter column body drop not null",
  "alter table ledger_head add column moves json not null default '[]'",
  "create index freezes_in_force on freezes (index) where lifted_at is null",
  "create index votes_against on votes (index) where kind <> 'APPROVE'",
];

export async function up(db: Kysely<unknown>): Promise<void> {
  for (const statement of STATEMENTS) await sql.raw(statement).execute(db);
}
