// What people said to an agent. It is looked up for each reader and copied into no decision, so erasing it is final.
import { type RawBuilder, sql } from "kysely";
import type { Feedback } from "../../model/feedback.ts";
import { OFTEN } from "../../store/prepared.ts";
import type { Db, Tables } from "../../store/tables.ts";
import type { DecisionContent } from "../decide/decision-entry.ts";
import { kindsIn, patternsAbove } from "./remembered.ts";

/** `id` is the request for which it was found. */
export type FoundFeedback = Feedback & { id: string };

type RevokedGrant = Pick<Tables["standing_grants"], "action" | "targets" | "remembered">;

/** For the request `p`, its votes and the rework that voided it or lifted its rejection. */
const FEEDBACK_ON_P = sql`
  select index, at, kind, p.id as subject from votes where approval_id = p.id
  union all select index, at, 'REWORK', 'the task' from reworks where index = p.changed_index`;

/** Oldest first. */
export async function findFeedback(db: Db, ids: string[]): Promise<FoundFeedback[]> {
  const { rows } = await sql<FoundFeedback>`
    select p.id, said.* from approvals p, lateral (${FEEDBACK_ON_P}) said
    where p.id = any(${ids}) order by said.index`.execute(db);
  return rows;
}

/**
 * For each new request, oldest first, what may have led to it: the end of the request that it replaces, what its
 * caller was refused since it last asked, and its revoked standing grants. A rework is for those who were in the task.
 */
export async function findEarlierFeedback(
  db: Db,
  ids: string[],
): Promise<(FoundFeedback & { grant: RevokedGrant | null })[]> {
  const own = (row: string): RawBuilder<unknown> =>
    sql.raw(`(${row}.project, ${row}.agent, ${row}.role, ${row}.caller) = (t.project, t.agent, t.role, t.caller)`);
  // `case` and `offset 0` keep the planner from reading all of a long task's requests.
  const { rows } = await sql<FoundFeedback & { grant: RevokedGrant | null }>`${OFTEN}
    select t.id, said.* from approvals t,
      lateral (select (select p.index from approvals p
        where p.task = t.task and p.index < t.index and case when p.thread = t.thread and ${own("p")} then true end
        order by p.index desc limit 1) as index offset 0) asked,
      lateral (
        select ended.*, null::jsonb as grant from approvals p, lateral (${FEEDBACK_ON_P}) ended
          where p.id = t.replaces and ${own("p")} and ended.kind <> 'APPROVE'
        union select v.index, v.at, v.kind, p.id, null from votes v,
            lateral (select * from approvals where id = v.approval_id offset 0) p
          where v.index > asked.index and v.index < t.index and v.kind <> 'APPROVE'
            and p.task = t.task and p.thread = t.thread and ${own("p")}
        union select r.index, r.at, 'REWORK', 'the task', null from reworks r
          where r.task = t.task and r.project = t.project and r.index > coalesce(asked.index, -1)
            and exists (select from sessions s where s.task = t.task and ${own("s")} and s.index < r.index)
        union select m.index, m.at, 'REVOKE', 'standing grant ' || g.id,
            jsonb_build_object('action', g.action, 'targets', g.targets, 'remembered', g.remembered)
          from mentions m join standing_grants g on g.id = m.subject
          where m.kind = 'grant.revoked' and ${own("g")} and g.expires_at > t.at
            and (g.task = t.task or g.remembered is not null)
      ) said
    where t.id = any(${ids}) and said.index < t.index order by said.index`.execute(db);
  return rows;
}

/** Whether a revoked grant was for what this call must now ask about. */
export function bearsOn({ action, targets, remembered }: RevokedGrant, { input, verdict }: DecisionContent): boolean {
  if (!remembered)
    return verdict.rulings.some(({ effect, part }) => effect === "ask" && input.parts[part]?.action === action);
  return kindsIn(verdict).some(
    (kind) => kind.action === action && patternsAbove(kind.pattern).some((pattern) => targets.includes(pattern)),
  );
}
