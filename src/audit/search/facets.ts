// What each list can be filtered by. A facet is said once, for both the search index and the test on a row.

import { type RawBuilder, sql } from "kysely";
import { QUESTIONS } from "../../model/decision.ts";
import type { TypeWith } from "../../model/traits.ts";

export type Sql = RawBuilder<unknown>;

export type Facet = {
  /** A query of `index` and `value`, with a row for each value that a record has. */
  values: Sql;
  /** Whether the row `t`, whose index is within the range `r`, has one of these values. */
  has(wanted: string[]): Sql;
  /** A facet that a record can gain later is left out of the search index, which is written once. */
  marked: boolean;
  /** For a value that is only the start of others, a query of each `value` that it stands for. */
  whole?(given: string): Sql | null;
};

/** Rows with an `index` and an `at`. Only a list with a `name` is in the search index. */
export type List = { name: string | null; rows: Sql; facets: Record<string, Facet> };

const OWNER = ["project", "agent", "role", "task", "thread"];

function among(expression: Sql, wanted: string[]): Sql {
  // An index keeps its order under `=`, and not under `= any`.
  return wanted.length === 1 ? sql`${expression} = ${wanted[0]}` : sql`${expression} = any(${wanted}::text[])`;
}

function column(rows: Sql, name: string): Facet {
  const value = sql.ref(`t.${name}`);
  return {
    values: sql`select index, ${value} as value from ${rows} t`,
    has: (wanted) => among(value, wanted),
    marked: true,
  };
}

function array(rows: Sql, items: Sql): Facet {
  return {
    values: sql`select index, unnest(${items}) as value from ${rows} t`,
    has: (wanted) => sql`${items} && ${wanted}::text[]`,
    marked: true,
  };
}

/** A facet that is read from other tables. */
function related(values: Sql): Facet {
  const has = (wanted: string[]): Sql => sql`t.index in (
    select index from (${values}) v where ${among(sql`v.value`, wanted)} and v.index >= r.start and v.index < r.stop)`;
  return { values, has, marked: true };
}

/** Has the value `yes` for the rows that pass a test. A row may stop passing, but must never start to. */
function flag(rows: Sql, test: Sql): Facet {
  return { values: sql`select index, 'yes' as value from ${rows} t where ${test}`, has: () => test, marked: true };
}

/** A facet of the entry at the same index, taken from the rows of another table. */
function borrowed(rows: Sql, from: Sql, facet: Facet): Facet {
  return {
    ...facet,
    values: sql`select v.* from (${facet.values}) v where v.index in (select index from ${rows})`,
    has: (wanted) => sql`t.index in (
      select index from ${from} t where ${facet.has(wanted)} and t.index >= r.start and t.index < r.stop)`,
    marked: true,
  };
}

/** A revision may be named by the start of its digest, as the policy commands show it. */
function revision(rows: Sql): Facet {
  function whole(given: string): Sql | null {
    const [, digits] = /^(?:sha256:)?([0-9a-f]{6,64})$/.exec(given.toLowerCase()) ?? [];
    return digits ? sql`select id as value from policy_revisions where id like ${`sha256:${digits}%`}` : null;
  }
  return { ...column(rows, "policy"), whole };
}

function columns(rows: Sql, names: string[]): Record<string, Facet> {
  return Object.fromEntries(names.map((name) => [name, column(rows, name)]));
}

function ownerAndPrincipal(rows: Sql): Record<string, Facet> {
  return {
    ...columns(rows, [...OWNER, "caller", "person"]),
    provider: column(rows, "account_provider"),
    account: column(rows, "account_id"),
  };
}

const sessions = sql`sessions`;
const decisions = sql`decisions`;
const approvals = sql`approvals`;
const invocations = sql`invocations`;
const contents = sql`contents`;

/** Only the entry says which session the session `t` resumes. */
const RESUMED = sql`(select substring(body from '"resumes":"([^"]+)"') from entries where index = t.index)`;

/** The session before the session `t` in its conversation, or else the one that it resumes, if that had another account. */
export const PREVIOUS_SESSION: Sql = sql`from (
    (select * from sessions where conversation = t.conversation and project = t.project and index < t.index
      order by index desc limit 1)
    union all select * from sessions where id = ${RESUMED}
  ) p where (p.account_provider, p.account_id, p.account_organization)
    is distinct from (t.account_provider, t.account_id, t.account_organization) order by p.index desc limit 1`;

export const SESSIONS: List = {
  name: "sessions",
  rows: sessions,
  facets: {
    ...ownerAndPrincipal(sessions),
    conversation: column(sessions, "conversation"),
    ACCOUNT_CHANGED: flag(sessions, sql`(select true ${PREVIOUS_SESSION})`),
  },
};

const target = array(contents, sql`t.targets`);

const CONTINUITY: Record<string, Facet> = Object.fromEntries(
  QUESTIONS.map((question) => [`continuity.${question}`, column(decisions, question)]),
);

/** Whoever gave the approval or the standing grant that allowed a decision. */
const approver = related(sql`
  select spends.index, unnest(array[votes.caller, votes.person]) as value from spends join votes using (approval_id)
    where votes.kind = 'APPROVE'
  union all select mentions.index, unnest(array[grantor ->> 'caller', grantor ->> 'person'])
    from mentions join standing_grants on id = subject where kind = 'grant.used' and remembered is distinct from 'TERMINAL'`);

/** What an approval has from the decision that asked for it. */
const ASKED: Record<string, Facet> = {
  action: array(decisions, sql`(t.actions || t.action)`),
  code: array(decisions, sql`t.codes`),
  policyRevision: revision(decisions),
  ...CONTINUITY,
};

export const DECISIONS: List = {
  name: "decisions",
  rows: decisions,
  facets: {
    ...ownerAndPrincipal(decisions),
    ...ASKED,
    outcome: column(decisions, "outcome"),
    session: column(decisions, "session_id"),
    approval: column(decisions, "approval_id"),
    target: { ...borrowed(decisions, contents, target), values: target.values },
    approver,
    NO_RESULT: related(sql`select index, 'yes' as value from spends where not exists (
      select from invocations i where i.claimed_receipt_id = spends.receipt_id and i.receipt_id is not null offset 0)`),
  },
};

export const APPROVALS: List = {
  name: "approvals",
  rows: approvals,
  facets: {
    ...ownerAndPrincipal(approvals),
    ...Object.fromEntries(Object.entries(ASKED).map(([name, facet]) => [name, borrowed(approvals, decisions, facet)])),
    session: column(approvals, "session_id"),
    target: borrowed(approvals, contents, target),
    approver: {
      values: sql`select a.index, unnest(array[votes.caller, votes.person]) as value
        from votes join approvals a on a.id = approval_id where kind = 'APPROVE'`,
      // With no marks to narrow it down, the search needs each name's index, which `unnest` would hide.
      has: (wanted) => sql`exists (select from votes where approval_id = t.id and kind = 'APPROVE'
        and (${among(sql`votes.caller`, wanted)} or ${among(sql`votes.person`, wanted)}))`,
      marked: false,
    },
  },
};

/** The decision whose receipt the invocation `t` holds. */
const ALLOWED_BY = sql`from decisions d where d.id = 'dec' || substr(t.receipt_id, 4)`;

/** A facet that an invocation has from that decision. */
function allowed({ values }: Facet): Facet {
  return related(sql`select t.index, v.value from invocations t, lateral (select d.index ${ALLOWED_BY} offset 0) d,
    lateral (select value from (${values}) v where v.index = d.index offset 0) v`);
}

export const INVOCATIONS: List = {
  name: "invocations",
  rows: invocations,
  facets: {
    ...ownerAndPrincipal(invocations),
    ...columns(invocations, ["name", "result", "binding"]),
    session: column(invocations, "session_id"),
    receipt: { ...column(invocations, "claimed_receipt_id"), marked: false },
    code: array(invocations, sql`t.codes`),
    policyRevision: revision(invocations),
    action: array(invocations, sql`(select d.actions || d.action ${ALLOWED_BY})`),
    ...Object.fromEntries(
      Object.entries({ target, approver, ...CONTINUITY }).map(([name, facet]) => [name, allowed(facet)]),
    ),
    NO_RECEIPT: flag(invocations, sql`(t.binding = 'VERIFIED' and t.receipt_id is null)`),
    OPERATION_MISMATCH: flag(invocations, sql`t.operation <> (select d.operation ${ALLOWED_BY})`),
    RECEIPT_REUSED: flag(
      invocations,
      sql`(select true from invocations p
        where p.claimed_receipt_id = t.receipt_id and p.receipt_id is not null and p.index < t.index limit 1)`,
    ),
  },
};

const refusals = sql`(select m.index, m.at, 'key:' || k.subject as caller, person, projects, agents, roles,
  null as task, null as thread, null as provider, null as account
  from mentions m join api_keys k on k.id = m.subject where kind = 'key.refused')`;

/** A key belongs to the projects, agents or roles that take in all of its own. */
function limit(name: string): Facet {
  const names = sql.ref(`t.${name}s`);
  return { ...array(refusals, names), has: (wanted) => sql`${names} <@ ${wanted}::text[]` };
}

/** Calls with a key that had ended. */
export const REFUSALS: List = {
  name: null,
  rows: refusals,
  facets: {
    ...columns(refusals, ["caller", "person", "task", "thread", "provider", "account"]),
    ...Object.fromEntries(["project", "agent", "role"].map((name) => [name, limit(name)])),
  },
};

export const MARKED_LISTS: readonly List[] = [SESSIONS, DECISIONS, APPROVALS, INVOCATIONS];

/** An entry's time, without parsing it. Within a JSON string each quote is escaped, so only the field can match. */
export const ENTRY_TIME: Sql = sql`left(split_part(body, '"at":"', 2), 24) collate "C"`;

/** Entries that belong to a project and a task through another record. `query` gives the columns that are named here. */
function through(query: Sql): List {
  const rows = sql`(${query})`;
  return { name: null, rows, facets: columns(rows, ["project", "agent", "role", "task", "caller"]) };
}

function mentioning(table: Sql, kind: string): List {
  return through(sql`select m.index, m.at, project, agent, role, task, caller
    from mentions m join ${table} on id = subject where kind = ${sql.lit(kind)}`);
}

const VOTES = through(
  sql`select v.index, v.at, project, agent, role, task, a.caller from votes v join approvals a on id = approval_id`,
);

const LIST_OF: Record<TypeWith<"task">, List> = {
  "session.opened": SESSIONS,
  "decision.made": DECISIONS,
  "invocation.recorded": INVOCATIONS,
  "approval.voted": VOTES,
  "approval.rejected": VOTES,
  "approval.revoked": VOTES,
  "task.reworked": through(
    sql`select index, at, project, null as agent, null as role, task, null as caller from reworks`,
  ),
  "grant.issued": through(sql`select * from standing_grants`),
  "mark.set": through(sql`select * from marks`),
  "mark.cleared": mentioning(sql`marks`, "mark.cleared"),
  "session.closed": mentioning(sessions, "session.closed"),
  "decision.replayed": mentioning(decisions, "decision.replayed"),
  "grant.revoked": mentioning(sql`standing_grants`, "grant.revoked"),
};

/** Between them, these hold each entry that belongs to a task, once. */
export const TASK_LISTS: readonly List[] = [...new Set(Object.values(LIST_OF))];

export const ENTRIES: List = { name: null, rows: sql`(select index, ${ENTRY_TIME} as at from entries)`, facets: {} };
