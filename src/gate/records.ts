// Reads the tables into the model's types. Nothing here checks who is asking.

import { type RawBuilder, type SelectQueryBuilder, sql } from "kysely";
import { parseEntry } from "../ledger/read.ts";
import type { Approval, StandingGrant, Vote } from "../model/approval.ts";
import type { InvocationResult } from "../model/decision.ts";
import type { Entry } from "../model/events.ts";
import type { Freeze, FreezeTarget } from "../model/freeze.ts";
import { personField } from "../model/person.ts";
import type { Session } from "../model/session.ts";
import { timestamp } from "../model/time.ts";
import { OFTEN } from "../store/prepared.ts";
import type { Db, Tables } from "../store/tables.ts";

type Recorded = "sessions" | "decisions" | "invocations";

/** The entries that made a table's rows, to be narrowed by that table's columns. */
export function entriesOf(db: Db, table: Recorded): SelectQueryBuilder<Tables, Recorded | "entries", { body: string }> {
  return db.selectFrom(table).innerJoin("entries", "entries.index", `${table}.index`).select("body");
}

export function toSession({ session, index, at }: Entry<"session.opened">, closedAt: string | null): Session {
  return { ...session, index, openedAt: at, closedAt };
}

export async function findSessions(db: Db, ids: readonly string[]): Promise<Session[]> {
  const rows = await entriesOf(db, "sessions").select("closed_at").where("id", "in", ids).execute();
  return rows.map((row) => toSession(parseEntry(row), row.closed_at));
}

export function toApproval(row: Tables["approvals"]): Approval {
  const { project, agent, role, task, thread, id, index, status, caller, action, work, digests, terms } = row;
  // Each approval of a wave comes this way, and one literal is many times faster than a spread.
  return {
    project,
    agent,
    role,
    task,
    thread,
    id,
    index,
    status,
    caller,
    action,
    work,
    digests,
    terms,
    replaces: row.replaces,
    accounts: row.accounts,
    requestedAt: row.at,
    sessionId: row.session_id,
    expiresAt: row.expires_at,
    grantedAt: row.granted_at,
    usesGranted: row.uses_granted,
    usesSpent: row.uses_spent,
  };
}

export async function findApprovals(db: Db, ids: readonly string[]): Promise<Approval[]> {
  const { rows } = await sql<Tables["approvals"]>`${OFTEN} select * from approvals where id = any(${ids})`.execute(db);
  return rows.map(toApproval);
}

/** The requests and grants that have not ended. */
export function liveApprovals(db: Db, now: number): SelectQueryBuilder<Tables, "approvals", { id: string }> {
  const open = db.selectFrom("approvals").select("id").where("status", "in", ["PENDING", "APPROVED"]);
  return open.where("expires_at", ">", timestamp(now));
}

/** Oldest first. */
export async function findVotes(db: Db, approvalIds: readonly string[]): Promise<Vote[]> {
  const { rows } = await sql<Tables["votes"]>`${OFTEN}
    select * from votes where approval_id = any(${approvalIds}) order by index`.execute(db);
  return rows.map(({ approval_id, person, ...vote }) => ({
    ...vote,
    ...personField({ person }),
    approvalId: approval_id,
  }));
}

/** One use of an approval, and the latest result that was recorded against its receipt. */
export type Run = {
  approvalId: string;
  at: string;
  receiptId: string;
  operation: string;
  result: InvocationResult | null;
};

/** Oldest first. */
export function findRuns(db: Db, approvalIds: readonly string[]): Promise<Run[]> {
  return db
    .selectFrom("spends")
    .select((query) => [
      "approval_id as approvalId",
      "at",
      "receipt_id as receiptId",
      "operation",
      query
        .selectFrom("invocations")
        .select("result")
        .whereRef("claimed_receipt_id", "=", "spends.receipt_id")
        .where("invocations.receipt_id", "is not", null)
        .orderBy("invocations.index", "desc")
        .limit(1)
        .as("result"),
    ])
    .where("approval_id", "in", approvalIds)
    .orderBy("index")
    .execute();
}

export async function findDecisions(db: Db, ids: readonly string[]): Promise<Entry<"decision.made">[]> {
  const rows = await entriesOf(db, "decisions").where("id", "in", ids).execute();
  return rows.map(parseEntry<"decision.made">);
}

export async function findInvocations(db: Db, ids: readonly string[]): Promise<Entry<"invocation.recorded">[]> {
  return (await entriesOf(db, "invocations").where("id", "in", ids).execute()).map(parseEntry<"invocation.recorded">);
}

/** For each decision, the first 20 invocations that hold its receipt. */
export async function findHolders(db: Db, decisionIds: string[]): Promise<{ id: string; body: string }[]> {
  const { rows } = await sql<{ id: string; body: string }>`
    select wanted.id, body from unnest(${decisionIds}::text[]) wanted (id), lateral (
      select index from invocations where claimed_receipt_id = 'rcp' || substr(wanted.id, 4) and receipt_id is not null
      order by index + 0 limit 20
    ) held join entries using (index) order by index`.execute(db);
  return rows;
}

export function toStandingGrant(row: Tables["standing_grants"]): StandingGrant {
  const { at, session_id, expires_at, revoked_at, remembered, ...grant } = row;
  return {
    ...grant,
    ...(remembered && { remembered }),
    sessionId: session_id,
    grantedAt: at,
    expiresAt: expires_at,
    revokedAt: revoked_at,
  };
}

export async function findStandingGrants(db: Db, ids: readonly string[]): Promise<StandingGrant[]> {
  return (await db.selectFrom("standing_grants").selectAll().where("id", "in", ids).execute()).map(toStandingGrant);
}

export type GrantUses = { id: string; uses: number; last: string };

/** A grant that was never used has no row. */
export function findGrantUses(db: Db, ids: readonly string[]): Promise<GrantUses[]> {
  return db
    .selectFrom("mentions")
    .select(["subject as id", db.fn.countAll<number>().as("uses"), db.fn.max("at").as("last")])
    .where("kind", "=", "grant.used")
    .where("subject", "in", ids)
    .groupBy("subject")
    .execute();
}

export function grantInForce(now: number): RawBuilder<boolean> {
  return sql`(revoked_at is null and expires_at > ${timestamp(now)})`;
}

function toFreezeTarget({ id, project, agent, caller, ...row }: Tables["freezes"]): FreezeTarget {
  const account =
    row.account_provider === null ? null : { provider: row.account_provider, id: row.account_id as string };
  return { id, project, agent, caller, ...personField(row), account };
}

export function toFreeze(row: Tables["freezes"]): Freeze {
  return {
    ...toFreezeTarget(row),
    index: row.index,
    frozenAt: row.at,
    frozenBy: row.frozen_by,
    liftedAt: row.lifted_at,
  };
}

export async function freezesInForce(db: Db): Promise<FreezeTarget[]> {
  const rows = await db.selectFrom("freezes").selectAll().where("lifted_at", "is", null).orderBy("index").execute();
  return rows.map(toFreezeTarget);
}

export async function removedNames(db: Db): Promise<Set<string>> {
  const rows = await db.selectFrom("removals").select("name").where("restored_at", "is", null).execute();
  return new Set(rows.map(({ name }) => name));
}
