// What a decision or a vote reads under the ledger's lock. Each query serves a whole wave of them in one statement.
// They only narrow down what may matter. Which of it does is for the policy to say.
import { sql } from "kysely";
import { findContents, type SizedContent } from "../../ledger/read.ts";
import type { Approval, Vote } from "../../model/approval.ts";
import type { Owner } from "../../model/session.ts";
import { OFTEN } from "../../store/prepared.ts";
import { byKey, forEachAsked, type Query } from "../../store/reads.ts";
import type { Tables } from "../../store/tables.ts";
import { findApprovals, findRuns, findVotes, type Run } from "../records.ts";

const MAX_CANDIDATES = 32;
const OWNER = { project: "text", agent: "text", role: "text", task: "text", thread: "text" };

export const APPROVAL: Query<string, Approval> = byKey(findApprovals, ({ id }) => id);
export const VOTES: Query<string, Vote> = byKey(findVotes, ({ approvalId }) => approvalId);
export const RUNS: Query<string, Run> = byKey(findRuns, ({ approvalId }) => approvalId);
export const CONTENT: Query<number, SizedContent> = byKey(findContents, ({ index }) => index);

/** The spend that an idempotency key has made. */
export const PIN: Query<string, Tables["spends"]> = byKey(
  async (db, keys) =>
    (await sql<Tables["spends"]>`${OFTEN} select * from spends where retry_key = any(${keys})`.execute(db)).rows,
  ({ retry_key }) => retry_key as string,
);

/** `offset 0` keeps the planner from the indexes of status, which it takes for small and which a busy gate fills. */
const SAME_WORK = sql`(select * from approvals where work = asked.work offset 0) same`;

const COUNTS = sql`expires_at > asked.now
  and (status in ('PENDING', 'APPROVED') or (status = 'REJECTED' and operation = asked.operation))`;

/**
 * The approvals of one piece of work that count, the latest that does not, and a grant of the same action on the task.
 * A grant and a rejection sort first, so that no number of pending requests can push them out.
 */
export const CANDIDATES: Query<Owner & Record<"work" | "action" | "operation" | "now", string>, Tables["approvals"]> =
  forEachAsked(
    { ...OWNER, work: "text", action: "text", operation: "text", now: "timestamptz" },
    sql`(select * from ${SAME_WORK} where ${COUNTS}
        order by status = 'APPROVED' desc, status = 'REJECTED' desc, operation = asked.operation desc, index desc
        limit ${sql.lit(MAX_CANDIDATES)})
      union all (select * from approvals where work = asked.work and not (${COUNTS}) order by index desc limit 1)
      union all (select * from approvals
        where task = asked.task and status = 'APPROVED' and expires_at > asked.now and action = asked.action
          and (project, agent, role, thread) = (asked.project, asked.agent, asked.role, asked.thread)
        order by expires_at desc limit 1)`,
  );

/** What was refused to a sub-agent's ancestors, or to its siblings of the same kind. */
export const KINS_REJECTIONS: Query<Owner & { works: string[]; operation: string; now: string }, Tables["approvals"]> =
  forEachAsked(
    { ...OWNER, works: "text[]", operation: "text", now: "timestamptz" },
    sql`select * from approvals where status = 'REJECTED' and operation = asked.operation and expires_at > asked.now
      and (work = any(asked.works) or (project, agent, role, task) = (asked.project, asked.agent, asked.role, asked.task))`,
  );

/** The requests and grants of one piece of work that have not ended. */
export const LIVE: Query<{ work: string; now: string }, { id: string; index: number }> = forEachAsked(
  { work: "text", now: "timestamptz" },
  sql`select id, index from ${SAME_WORK} where status in ('PENDING', 'APPROVED') and expires_at > asked.now`,
);

/** The standing grants in force for a task and caller. */
export const GRANTS: Query<
  Record<"project" | "task" | "caller" | "now", string>,
  Tables["standing_grants"]
> = forEachAsked(
  { project: "text", task: "text", caller: "text", now: "timestamptz" },
  sql`select * from standing_grants where (task, project, caller) = (asked.task, asked.project, asked.caller)
      and remembered is null and revoked_at is null and expires_at > asked.now`,
);

/** How many requests of a caller wait for a person. */
export const PENDING: Query<{ caller: string; now: string }, { count: number }> = forEachAsked(
  { caller: "text", now: "timestamptz" },
  sql`select count(*) from approvals where caller = asked.caller and status = 'PENDING' and expires_at > asked.now`,
);
