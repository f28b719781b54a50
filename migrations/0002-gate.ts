import { type Kysely, sql } from "kysely";

// Every table here is a projection of the ledger, and `index` is that of the entry which made the row.
// Names are only ever compared for equality, which the C collation does fastest.
const NAME = 'text collate "C"';

// An index row holds about 2,700 bytes and a name up to 2,048, so no index covers two free names.
const STATEMENTS: readonly string[] = [
  `create table api_keys (
    id ${NAME} primary key, index bigint not null unique, at timestamptz not null, created_by ${NAME} not null,
    subject ${NAME} not null, secret_digest ${NAME} not null unique,
    permissions text[] not null, groups text[] not null, projects text[], agents text[], roles text[],
    attests text[] not null, revoked_at timestamptz
  )`,

  `create table sessions (
    id ${NAME} primary key, index bigint not null unique, at timestamptz not null,
    project ${NAME} not null, agent ${NAME} not null, role ${NAME} not null, task ${NAME} not null,
    thread ${NAME} not null, conversation ${NAME} not null,
    caller ${NAME} not null, account_provider ${NAME}, account_id ${NAME},
    retry_key ${NAME}, closed_at timestamptz
  )`,
  "create unique index sessions_by_retry_key on sessions (retry_key) where retry_key is not null and closed_at is null",
  "create index sessions_by_project on sessions (project, index)",
  "create index sessions_by_task on sessions (task, index)",

  `create table decisions (
    index bigint primary key, id ${NAME} not null unique, at timestamptz not null,
    project ${NAME}, agent ${NAME}, role ${NAME}, task ${NAME}, thread ${NAME}, session_id ${NAME},
    caller ${NAME} not null, account_provider ${NAME}, account_id ${NAME},
    action ${NAME} not null, actions text[] not null, operation ${NAME} not null,
    outcome ${NAME} not null, codes text[] not null,
    conversation ${NAME} not null, authority ${NAME} not null, principal ${NAME} not null, attribution ${NAME} not null,
    approval_id ${NAME}, policy ${NAME} not null
  )`,
  "create index decisions_by_project on decisions (project, index)",
  "create index decisions_by_task on decisions (task, index)",
  "create index decisions_by_approval on decisions (approval_id, index) where approval_id is not null",

  `create table approvals (
    id ${NAME} primary key, index bigint not null unique, at timestamptz not null, changed_index bigint not null,
    status ${NAME} not null,
    project ${NAME} not null, agent ${NAME} not null, role ${NAME} not null, task ${NAME} not null,
    thread ${NAME} not null, session_id ${NAME} not null,
    caller ${NAME} not null, account_provider ${NAME}, account_id ${NAME},
    action ${NAME} not null, work ${NAME} not null, operation ${NAME} not null,
    digests jsonb not null, terms jsonb not null, replaces ${NAME},
    expires_at timestamptz not null, granted_at timestamptz,
    uses_granted integer not null, uses_spent integer not null, accounts jsonb not null,
    constraint spent_within_grant check (uses_spent <= uses_granted)
  )`,
  "create index approvals_by_work on approvals (work, index)",
  "create index approvals_by_change on approvals (changed_index)",
  "create index approvals_by_project on approvals (project, index)",
  "create index approvals_by_status on approvals (status, index)",
  "create index approvals_open_by_task on approvals (task, status, expires_at) where status in ('PENDING', 'APPROVED', 'REJECTED')",
  "create index approvals_pending_by_caller on approvals (caller, expires_at) where status = 'PENDING'",

  `create table votes (
    index bigint primary key, at timestamptz not null, approval_id ${NAME} not null, kind ${NAME} not null,
    caller ${NAME} not null, groups text[] not null, commented boolean not null, offer jsonb
  )`,
  "create index votes_by_approval on votes (approval_id)",

  `create table spends (
    index bigint primary key, at timestamptz not null, approval_id ${NAME} not null, use integer not null,
    receipt_id ${NAME} not null, operation ${NAME} not null, retry_key ${NAME} unique,
    constraint each_use_once unique (approval_id, use)
  )`,

  `create table reworks (
    index bigint primary key, at timestamptz not null, project ${NAME} not null, task ${NAME} not null
  )`,
  "create index reworks_by_task on reworks (task, index)",

  `create table standing_grants (
    id ${NAME} primary key, index bigint not null unique, at timestamptz not null, session_id ${NAME} not null,
    project ${NAME} not null, agent ${NAME} not null, role ${NAME} not null, task ${NAME} not null,
    caller ${NAME} not null, action ${NAME} not null, targets text[] not null, grantor jsonb not null,
    expires_at timestamptz not null, revoked_at timestamptz
  )`,
  "create index standing_grants_by_task on standing_grants (task, expires_at) where revoked_at is null",

  `create table freezes (
    id ${NAME} primary key, index bigint not null unique, at timestamptz not null, frozen_by ${NAME} not null,
    project ${NAME}, agent ${NAME}, caller ${NAME}, account_provider ${NAME}, account_id ${NAME},
    lifted_at timestamptz
  )`,

  `create table tallies (
    index bigint not null, counter ${NAME} not null, at timestamptz not null, outcome ${NAME} not null,
    task_key ${NAME} not null, principal_key ${NAME} not null, primary key (index, counter)
  )`,
  "create index tallies_by_task on tallies (task_key, at)",
  "create index tallies_by_principal on tallies (principal_key, at)",

  `create table invocations (
    index bigint primary key, id ${NAME} not null unique, at timestamptz not null,
    project ${NAME} not null, agent ${NAME} not null, role ${NAME}, task ${NAME}, thread ${NAME},
    caller ${NAME} not null, account_provider ${NAME}, account_id ${NAME},
    name ${NAME} not null, result ${NAME} not null, operation ${NAME}, binding ${NAME} not null, codes text[] not null,
    session_id ${NAME}, claimed_receipt_id ${NAME}, receipt_id ${NAME}, retry_key ${NAME} unique
  )`,
  "create index invocations_by_project on invocations (project, index)",
  "create index invocations_by_task on invocations (task, index)",
  "create index invocations_by_receipt on invocations (claimed_receipt_id) where claimed_receipt_id is not null",
];

export async function up(db: Kysely<unknown>): Promise<void> {
  for (const statement of STATEMENTS) await sql.raw(statement).execute(db);
}
