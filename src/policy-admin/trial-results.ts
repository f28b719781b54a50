// The trials that have been run, and what each found.
import { sql } from "kysely";
import type { Gate } from "../gate/gate.ts";
import { checkId } from "../model/limits.ts";
import type { Difference, Direction, TrialKind } from "../model/policy.ts";
import type { Credential } from "../model/principal.ts";
import { type ListArgs, matching, type Page, pageOf } from "../store/paging.ts";
import type { Tables } from "../store/tables.ts";
import { requireReader, requireRevision } from "./revisions.ts";
import type { Trial } from "./trials.ts";

export type TrialDifference = Tables["policy_differences"];

export type Totals = Record<
  "looser" | "stricter" | "reader" | "assumed" | "redactedLooser" | "redactedStricter",
  number
>;

export type Group = Pick<Difference, "direction" | "before" | "after"> & {
  name: string | null;
  count: number;
  example: string;
};

export const MAX_GROUPS = 200;

export async function listTrials(
  gate: Gate,
  credential: Credential,
  { kind, revision: name, following, ...page }: ListArgs<{ kind: TrialKind; revision: string; following: boolean }>,
): Promise<Page<Trial>> {
  requireReader(credential);
  const revision = name == null ? null : (await requireRevision(gate, name)).id;
  let query = gate.db.selectFrom("policy_trials").selectAll().where(matching({ kind, revision }));
  if (following != null) query = query.where("end_index", following ? "is" : "is not", null);
  return pageOf(query, page, gate.limits, (row) => row);
}

export function listDifferences(
  { db, limits }: Gate,
  { id }: Trial,
  args: ListArgs<{ direction: Direction; rule: string; action: string; redacted: boolean }>,
): Promise<Page<TrialDifference>> {
  const { direction, rule, action, redacted } = args;
  let query = db.selectFrom("policy_differences").selectAll();
  query = query.where(matching({ trial: id, direction }));
  if (rule != null) query = query.where(sql<boolean>`${checkId("rule", rule, 4_096)} = any(rules)`);
  if (action != null) query = query.where(sql<boolean>`${checkId("action", action, 4_096)} = any(actions)`);
  if (redacted != null) query = query.where("redacted", "=", redacted);
  return pageOf(query, args, limits, (row) => row);
}

/** LOOSER sorts before STRICTER. */
export async function groupsOf({ db }: Gate, { id }: Trial, by: "rules" | "actions" | null): Promise<Group[]> {
  const names = by === null ? sql`(select null::text) as named (name)` : sql`unnest(${sql.ref(by)}) as name`;
  const { rows } = await sql<Group>`
    select grouped.*, (select id from decisions where index = newest) as example from (
      select direction, before, after, name, count(*) as count, max(index) as newest
      from policy_differences, ${names} where trial = ${id} and not redacted
      group by 1, 2, 3, 4 order by direction, count desc, name, before, after limit ${MAX_GROUPS}
    ) as grouped order by direction, count desc, name, before, after`.execute(db);
  return rows;
}

export async function totalsOf({ db }: Gate, { id }: Trial): Promise<Totals> {
  const { rows } = await sql<Totals>`select
      count(*) filter (where direction = 'LOOSER' and not redacted) as looser,
      count(*) filter (where direction = 'STRICTER' and not redacted) as stricter,
      count(*) filter (where cause = 'READER' and not redacted) as reader,
      count(*) filter (where assumed and not redacted) as assumed,
      count(*) filter (where direction = 'LOOSER' and redacted) as "redactedLooser",
      count(*) filter (where direction = 'STRICTER' and redacted) as "redactedStricter"
    from policy_differences where trial = ${id}`.execute(db);
  return rows[0] as Totals;
}
