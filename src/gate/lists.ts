// The gate's records as lists, each kept to what a credential may read.
import { type Expression, type SqlBool, sql } from "kysely";
import { has, requirePermission } from "../identity/access.ts";
import { toApiKey } from "../identity/api-keys.ts";
import type { Approval, StandingGrant } from "../model/approval.ts";
import type { Freeze } from "../model/freeze.ts";
import type { Mark } from "../model/mark.ts";
import { toPerson } from "../model/person.ts";
import type { ApiKey, Credential } from "../model/principal.ts";
import { type ListArgs, matching, type Page, pageOf } from "../store/paging.ts";
import type { Db } from "../store/tables.ts";
import { LIMITING_FIELDS } from "./access/key-holder.ts";
import type { Gate } from "./gate.ts";
import { toMark } from "./marks/records.ts";
import { grantInForce, toFreeze, toStandingGrant } from "./records.ts";

export function listStandingGrants(
  { db, limits, now }: Gate,
  credential: Credential,
  {
    project,
    task,
    active,
    remembered,
    ...page
  }: ListArgs<{ project: string; task: string; active: boolean; remembered: boolean }>,
): Promise<Page<StandingGrant>> {
  requirePermission(credential, "APPROVE", "AUDIT", "ADMIN", "ACT");
  let query = db.selectFrom("standing_grants").selectAll().where(readableBy(credential));
  query = query.where(matching({ project, task }));
  if (remembered != null) query = query.where("remembered", remembered ? "is not" : "is", null);
  const inForce = grantInForce(now());
  if (active != null) query = query.where(active ? inForce : sql<boolean>`not ${inForce}`);
  return pageOf(query, page, limits, toStandingGrant);
}

export function listMarks(
  { db, limits }: Gate,
  credential: Credential,
  {
    project,
    task,
    conversation,
    name,
    active,
    ...page
  }: ListArgs<Record<"project" | "task" | "conversation" | "name", string> & { active: boolean }>,
): Promise<Page<Mark>> {
  requirePermission(credential, "APPROVE", "AUDIT", "ADMIN", "ACT");
  let query = db.selectFrom("marks").selectAll().where(readableBy(credential)).where(matching({ project, task, name }));
  if (conversation != null) query = query.where((where) => where.or({ conversation, outermost: conversation }));
  if (active != null) query = query.where("cleared_index", active ? "is" : "is not", null);
  return pageOf(query, page, limits, toMark);
}

export function listFreezes(
  gate: Gate,
  credential: Credential,
  args: ListArgs<{ active: boolean }>,
): Promise<Page<Freeze>> {
  requirePermission(credential, "ADMIN", "AUDIT", "APPROVE");
  const { projects, agents } = credential;
  let query = gate.db.selectFrom("freezes").selectAll();
  if (args.active != null) query = query.where("lifted_at", args.active ? "is" : "is not", null);
  if (projects !== null) query = query.where(sql<boolean>`(project is null or project = any(${projects}))`);
  if (agents !== null) query = query.where(sql<boolean>`(agent is null or agent = any(${agents}))`);
  return pageOf(query, args, gate.limits, toFreeze);
}

export function listApiKeys(
  { db, limits }: Gate,
  credential: Credential,
  { subject, person, revoked, ...page }: ListArgs<{ subject: string; person: string; revoked: boolean }>,
): Promise<Page<ApiKey>> {
  requirePermission(credential, "ADMIN");
  let query = db
    .selectFrom("api_keys")
    .selectAll()
    .where(matching({ subject, person: person && toPerson(person) }));
  if (revoked != null) query = query.where("revoked_at", revoked ? "is not" : "is", null);
  for (const field of LIMITING_FIELDS) {
    const limit = credential[field];
    if (limit !== null) query = query.where((where) => where(field, "<@", where.val(limit)));
  }
  return pageOf(query, page, limits, toApiKey);
}

/** The standing grants in force that these callers gave. */
export async function findGrantsGiven(
  db: Db,
  callers: string[],
  credential: Credential,
  now: number,
): Promise<StandingGrant[]> {
  const given = db.selectFrom("standing_grants").selectAll().where(sql`grantor ->> 'caller'`, "in", callers);
  return (await given.where(grantInForce(now)).where(readableBy(credential)).execute()).map(toStandingGrant);
}

/** The approvals of these works that have been spent, oldest first. */
export function findSpent(
  db: Db,
  works: string[],
  credential: Credential,
): Promise<Pick<Approval, "id" | "index" | "work">[]> {
  const spent = db.selectFrom("approvals").select(["id", "index", "work"]).where("uses_spent", ">", 0);
  return spent.where("work", "in", works).where(readableBy(credential)).orderBy("index").execute();
}

/** The condition on a table's rows that `mayRead` is on one record. */
export function readableBy(credential: Credential): Expression<SqlBool> {
  const among = (column: string, names: string[] | null): Expression<SqlBool> => {
    if (names === null) return sql`true`;
    // An index keeps its order under `=`, and not under `= any`.
    return names.length === 1 ? sql`${sql.ref(column)} = ${names[0]}` : sql`${sql.ref(column)} = any(${names})`;
  };
  const { caller, projects, agents, roles } = credential;
  if (has(credential, "ACT")) {
    const within = Object.entries({ project: projects, agent: agents, role: roles }).map(
      ([column, names]) => sql`(${sql.ref(column)} is null or ${among(column, names)})`,
    );
    return sql`(caller = ${caller} and ${sql.join(within, sql` and `)})`;
  }
  return sql`(${among("project", projects)} and ${among("agent", agents)} and ${among("role", roles)})`;
}
