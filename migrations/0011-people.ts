import { type Kysely, sql } from "kysely";

const NAME = 'text collate "C"';

const WITH_PERSON = [
  "api_keys",
  "sessions",
  "decisions",
  "approvals",
  "votes",
  "invocations",
  "freezes",
  "policy_trials",
];

const STATEMENTS: readonly string[] = [
  ...WITH_PERSON.map((table) => `alter table ${table} add column person ${NAME}`),
  "alter table api_keys add column expires_at timestamptz",
  "create index api_keys_by_person on api_keys (person) where person is not null",
  "create index votes_by_person on votes (person) where person is not null",

  `create table removals (
    id ${NAME} primary key, index bigint not null unique, at timestamptz not null, name ${NAME} not null,
    restored_at timestamptz
  )`,

  // What an issuer last said of each person. It is the issuer's to say again, so the ledger does not hold it.
  `create table known_people (
    caller ${NAME} primary key, person ${NAME} not null, scope jsonb not null, at timestamptz not null
  )`,
  "create index known_people_by_person on known_people (person)",
];

export async function up(db: Kysely<unknown>): Promise<void> {
  for (const statement of STATEMENTS) await sql.raw(statement).execute(db);
}
