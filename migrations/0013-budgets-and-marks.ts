import { type Kysely, sql } from "kysely";

const NAME = 'text collate "C"';

// An amount is text, so that a row reads back exactly as its entry has it. Sums cast it to numeric.
const STATEMENTS: readonly string[] = [
  `alter table tallies add column project_key ${NAME}, add column value_key ${NAME}, add column amount text`,
  "create index tallies_by_project on tallies (project_key, at) where project_key is not null",
  "create index tallies_by_value on tallies (value_key, at) where value_key is not null",
  "alter table policy_trial_tallies add column amount text",

  `create table marks (
    id ${NAME} primary key, index bigint not null unique, at timestamptz not null,
    name ${NAME} not null, decision ${NAME} not null,
    project ${NAME} not null, agent ${NAME} not null, role ${NAME} not null, task ${NAME} not null,
    thread ${NAME} not null, session_id ${NAME} not null, caller ${NAME} not null,
    conversation ${NAME} not null, outermost ${NAME} not null,
    cleared_index bigint, cleared_at timestamptz, cleared_by ${NAME}
  )`,
  "create index marks_by_conversation on marks (conversation)",
  "create index marks_by_outermost on marks (outermost)",
  "create index marks_by_task on marks (task, index)",

  `create table policy_trial_marks (
    trial ${NAME} not null references policy_trials on delete cascade, conversation ${NAME} not null,
    name ${NAME} not null, index bigint not null, at timestamptz not null, decision ${NAME} not null, set boolean not null
  )`,
  "create index policy_trial_marks_by_conversation on policy_trial_marks (trial, conversation)",
];

export async function up(db: Kysely<unknown>): Promise<void> {
  for (const statement of STATEMENTS) await sql.raw(statement).execute(db);
}
