import { type Kysely, sql } from "kysely";

const STATEMENTS: readonly string[] = [
  "alter table ledger_head add column latest_at timestamptz not null default 'epoch', add column restored_at timestamptz",
  // Entries are in the order of their commits, so the latest time is among the last of them.
  `update ledger_head set latest_at = coalesce((
    select max(substring(body from '"at":"([0-9-]{10}T[0-9:.]{12}Z)"'))::timestamptz
    from entries where index >= ledger_head.size - 1000), 'epoch')`,
];

export async function up(db: Kysely<unknown>): Promise<void> {
  for (const statement of STATEMENTS) await sql.raw(statement).execute(db);
}
