import { type Kysely, sql } from "kysely";

const STATEMENTS: readonly string[] = [
  `create table ledger_head (
    singleton boolean primary key default true check (singleton),
    size bigint not null,
    frontier bytea not null,
    checkpoint text,
    control bigint not null
  ) with (fillfactor = 10)`,
  `insert into ledger_head (size, frontier, control) values (0, '', 0)`,
  "create table entries (index bigint primary key, body text not null, hashes bytea not null)",
  "create table contents (index bigint primary key, salt bytea not null, body text not null)",
  `create function refuse_change() returns trigger language plpgsql as $$
    begin raise exception 'The ledger is append-only: % on % is refused.', tg_op, tg_table_name; end $$`,
  `create trigger append_only before update or delete or truncate on entries
    for each statement execute function refuse_change()`,
];

export async function up(db: Kysely<unknown>): Promise<void> {
  for (const statement of STATEMENTS) await sql.raw(statement).execute(db);
}
