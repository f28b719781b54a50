import { type Kysely, sql } from "kysely";

const NAME = 'text collate "C"';

const STATEMENTS: readonly string[] = [
  `alter table votes add column via ${NAME}`,

  `create table slack_messages (
    approval_id ${NAME} not null, kind ${NAME} not null, recipient ${NAME} not null, at timestamptz not null,
    channel ${NAME}, ts ${NAME}, thread_ts ${NAME}, tried_at timestamptz, shown_index bigint not null,
    due_at timestamptz not null, lease integer not null, failures integer not null,
    primary key (approval_id, kind, recipient)
  )`,
  `create table slack_pauses (name ${NAME} primary key, until timestamptz not null)`,
];

export async function up(db: Kysely<unknown>): Promise<void> {
  for (const statement of STATEMENTS) await sql.raw(statement).execute(db);
}
