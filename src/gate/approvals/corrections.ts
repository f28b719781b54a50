// Which request an agent is trying again, after a person said no to it or sent its task back.
import { sql } from "kysely";
import { readContent } from "../../ledger/read.ts";
import type { Feedback } from "../../model/feedback.ts";
import { grouped } from "../../model/grouped.ts";
import { timestamp } from "../../model/time.ts";
import type { Db } from "../../store/tables.ts";
import type { DecisionContent } from "../decide/decision-entry.ts";

/** Request `id` corrects request `earlier`, of which a person said `feedback`. */
export type Correction = { id: string; earlier: string; feedback: Feedback[] };

/** One of the requests before request `id`, with each no that it met in between, oldest first. */
type Earlier = Record<"id" | "earlier", string> &
  Record<"index" | "ownIndex", number> &
  Record<"isSameWork" | "hasSameTargets" | "wasGranted", boolean> & { feedback: Feedback[] };

const MAX_REQUESTS_BACK = 20;

export async function findCorrections(db: Db, ids: string[]): Promise<Correction[]> {
  const { rows } = await sql<Earlier>`
    select t.id, t.index as "ownIndex", p.id as earlier, p.index, p.work = t.work as "isSameWork",
      p.digests ->> 'targets' = t.digests ->> 'targets' as "hasSameTargets",
      p.uses_granted > 0 as "wasGranted",
      (select coalesce(jsonb_agg(said order by said.index), '[]') from (
        select index, at, kind, p.id as subject from votes where approval_id = p.id and kind <> 'APPROVE'
        union all select index, at, 'REWORK', 'the task' from reworks
          where task = t.task and project = t.project and index > p.index
      ) said where said.index < t.index) as feedback
    from approvals t, lateral (
      select * from approvals p where p.task = t.task and p.index < t.index
        and (p.project, p.agent, p.role, p.thread, p.action) = (t.project, t.agent, t.role, t.thread, t.action)
      order by p.index desc limit ${MAX_REQUESTS_BACK}
    ) p
    where t.id = any(${ids}) order by p.index desc`.execute(db);

  const known = new Map<number, string[]>();
  const topicsAt = async (index: number): Promise<string[]> => {
    if (!known.has(index)) known.set(index, topicsOf(await readContent<DecisionContent>(db, index)));
    return known.get(index) as string[];
  };
  const corrections: Correction[] = [];
  for (const before of grouped(rows, ({ id }) => id).values()) {
    if (before.every(({ feedback }) => feedback.length === 0)) continue;
    const alike: Earlier[] = [];
    for (const each of before) {
      const own = await topicsAt(each.ownIndex);
      if (each.isSameWork || (await topicsAt(each.index)).some((topic) => own.includes(topic))) alike.push(each);
    }
    const found = corrected(alike);
    if (!found) continue;
    const feedback = found.feedback.map((each) => ({ ...each, at: timestamp(Date.parse(each.at)) }));
    corrections.push({ id: found.id, earlier: found.earlier, feedback });
  }
  return corrections;
}

/** A no has had its reply once the agent has asked for something alike, unless that was this very work, in vain. */
function corrected(newestFirst: Earlier[]): Earlier | undefined {
  const open = newestFirst.filter(
    ({ feedback: [first] }) =>
      first &&
      newestFirst.every(({ index, isSameWork, wasGranted }) => index < first.index || (isSameWork && !wasGranted)),
  );
  return open.find(({ isSameWork }) => isSameWork) ?? open.find(({ hasSameTargets }) => hasSameTargets) ?? open[0];
}

/** What a request needed a person for. Some actions say too little without their program or tool. */
function topicsOf(asked: DecisionContent | null): string[] {
  if (!asked) return [];
  const asking = asked.verdict.rulings.flatMap(
    ({ effect, part }) => (effect === "ask" && asked.input.parts[part]) || [],
  );
  return asking.map(({ action, targets: [target = ""] }) => {
    if (action === "shell.exec") return `${action} ${target.split(" ")[0]}`;
    return action === "mcp.call" || action === "tool.call" ? `${action} ${target}` : action;
  });
}
