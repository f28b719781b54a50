// The facts that other calls can change: approvals, standing grants, a retry's pin and the counters.
// The queries only narrow down what may matter. Which of it does is for the policy to say.

import { type SelectQueryBuilder, sql } from "kysely";
import { allows } from "../../identity/access.ts";
import { readContent } from "../../ledger/read.ts";
import type { Approval, Vote, Voter } from "../../model/approval.ts";
import type { Digests } from "../../model/decision.ts";
import { digestOf } from "../../model/digest.ts";
import { isSamePerson, personField } from "../../model/person.ts";
import { type Owner, ownerOf, type Session } from "../../model/session.ts";
import { timestamp } from "../../model/time.ts";
import type { ApprovalFacts, AuthorizeInput, RetryFacts, StateFacts } from "../../policy/input.ts";
import type { Counting } from "../../policy/verdict.ts";
import type { Db, Tables } from "../../store/tables.ts";
import { findApprovals, findRuns, findVotes, grantInForce, liveApprovals, toApproval } from "../records.ts";
import type { View } from "../view.ts";
import { type Call, knownSession } from "./facts.ts";
import { historyOf, storedCounts } from "./history.ts";

export type Comment = { comment: string };

export type State = { facts: StateFacts; approvals: Approval[]; pin: Tables["spends"] | null };

const MAX_CANDIDATES = 32;

/** The same owner, action, targets and params. */
export function workOf(owner: Owner, digests: Digests): string {
  return digestOf([ownerOf(owner), digests.fingerprint, digests.targets]);
}

export async function gatherState(
  db: Db,
  view: View,
  call: Call,
  session: Session,
  input: AuthorizeInput,
  counting: Counting,
): Promise<State> {
  const pin = call.retryKey === null ? null : await findPin(db, call.retryKey);
  const namedIds = [call.approvalId, pin?.approval_id].filter((id) => id != null);
  const named = namedIds.length > 0 ? await findApprovals(db, namedIds) : [];
  const found = [
    ...named.filter(({ project }) => allows(call.credential.projects, project)),
    ...(call.approvalId === null ? await candidates(db, call, session, input.now) : []),
    ...(await kinsRejections(db, session, input)),
  ];
  const approvals = [...new Map(found.map((approval) => [approval.id, approval])).values()];
  approvals.sort((a, b) => b.index - a.index);
  const counted = { owner: session, principal: call.principal, countedTask: input.ancestors.at(-1)?.task };
  const facts = {
    approvals: await approvalFacts(db, view, approvals),
    standingGrants: call.approvalId === null ? await standingGrants(db, view, session, input.now) : [],
    retry: pin && (await retryFacts(db, pin, session)),
    history: await historyOf(counted, counting, storedCounts(db, input.now)),
  };
  return { facts, approvals, pin };
}

async function findPin(db: Db, retryKey: string): Promise<Tables["spends"] | null> {
  return (await db.selectFrom("spends").selectAll().where("retry_key", "=", retryKey).executeTakeFirst()) ?? null;
}

/** The requests and grants of one piece of work that have not ended, but for one. */
export async function rivalsOf(db: Db, { id, work }: Approval, now: number): Promise<string[]> {
  const rows = await liveApprovals(db, now).where("work", "=", work).where("id", "!=", id).orderBy("index").execute();
  return rows.map((row) => row.id);
}

/** Each person's latest vote. */
export function approvalsAmong(votes: Vote[]): Vote[] {
  const yeses = votes.filter(({ kind }) => kind === "APPROVE");
  return yeses.filter((vote) => !yeses.some((later) => later.index > vote.index && isSamePerson(later, vote)));
}

export function voterFacts({ caller, person, groups, commented }: Voter): Voter {
  return { caller, ...personField({ person }), groups, commented };
}

async function candidates(db: Db, call: Call, session: Session, now: number): Promise<Approval[]> {
  const { operation } = call.digests;
  const unexpired = sql`expires_at > ${timestamp(now)}`;
  const counts = sql`${unexpired} and (status in ('PENDING', 'APPROVED') or (status = 'REJECTED' and operation = ${operation}))`;
  const sameWork = sql`select * from approvals where work = ${workOf(session, call.digests)}`;
  // A grant and a rejection sort first, so that no number of pending requests can push them out.
  const { rows } = await sql<Tables["approvals"]>`
    (${sameWork} and ${counts}
      order by status = 'APPROVED' desc, status = 'REJECTED' desc, operation = ${operation} desc, index desc
      limit ${MAX_CANDIDATES})
    union all (${sameWork} and not (${counts}) order by index desc limit 1)
    union all (select * from approvals
      where task = ${session.task} and status = 'APPROVED' and ${unexpired} and action = ${call.operation.action}
        and project = ${session.project} and agent = ${session.agent} and role = ${session.role}
        and thread = ${session.thread}
      order by expires_at desc limit 1)`.execute(db);
  return rows.map(toApproval);
}

/** What was refused to a sub-agent's ancestors, or to its siblings of the same kind. */
async function kinsRejections(
  db: Db,
  { project, agent, role, task }: Owner,
  { ancestors, digests, now }: AuthorizeInput,
): Promise<Approval[]> {
  if (ancestors.length === 0) return [];
  const works = ancestors.map((ancestor) => workOf(ancestor, digests));
  const rows = await db
    .selectFrom("approvals")
    .selectAll()
    .where((eb) => eb.or([eb("work", "in", works), eb.and({ project, agent, role, task })]))
    .where("status", "=", "REJECTED")
    .where("operation", "=", digests.operation)
    .execute();
  return rows.map(toApproval).filter((approval) => Date.parse(approval.expiresAt) > now);
}

async function approvalFacts(db: Db, view: View, approvals: Approval[]): Promise<ApprovalFacts[]> {
  const idsOf = (test: (approval: Approval) => boolean): string[] => approvals.filter(test).map(({ id }) => id);
  const judged = idsOf(({ status }) => status === "APPROVED" || status === "REJECTED");
  const used = idsOf(({ usesSpent }) => usesSpent > 0);
  const allVotes = judged.length > 0 ? await findVotes(db, judged) : [];
  const runs = used.length > 0 ? await findRuns(db, used) : [];

  const facts: ApprovalFacts[] = [];
  for (const approval of approvals) {
    const { id, status, action, digests, usesSpent, accounts } = approval;
    const votes = allVotes.filter(({ approvalId }) => approvalId === id);
    const rejection = votes.find(({ kind, commented }) => kind === "REJECT" && commented);
    facts.push({
      ...{ id, status, action, digests, usesSpent, accounts },
      expiresAt: Date.parse(approval.expiresAt),
      grantedAt: approval.grantedAt === null ? null : Date.parse(approval.grantedAt),
      session: await knownSession(view, approval.sessionId),
      voters: approvalsAmong(votes).map(voterFacts),
      comment: (rejection && (await readContent<Comment>(db, rejection.index))?.comment) ?? null,
      result: runs.findLast(({ approvalId }) => approvalId === id)?.result ?? null,
    });
  }
  return facts;
}

/** The standing grants in force for a session's task and caller. */
export function grantsOf(
  db: Db,
  { task, project, principal }: Session,
  now: number,
): SelectQueryBuilder<Tables, "standing_grants", Tables["standing_grants"]> {
  return db
    .selectFrom("standing_grants")
    .selectAll()
    .where((where) => where.and({ task, project, caller: principal.caller }))
    .where("remembered", "is", null)
    .where(grantInForce(now));
}

async function standingGrants(
  db: Db,
  view: View,
  session: Session,
  now: number,
): Promise<StateFacts["standingGrants"]> {
  const rows = await grantsOf(db, session, now).orderBy("index", "desc").execute();
  const grants: StateFacts["standingGrants"] = [];
  for (const { id, action, targets, grantor, ...row } of rows) {
    const times = { grantedAt: Date.parse(row.at), expiresAt: Date.parse(row.expires_at) };
    grants.push({ id, action, targets, grantor, ...times, session: await knownSession(view, row.session_id) });
  }
  return grants;
}

async function retryFacts(db: Db, pin: Tables["spends"], { project, task, principal }: Session): Promise<RetryFacts> {
  const { rows } = await sql<{ reworked: boolean; invoked: boolean }>`select
    exists (select from reworks where task = ${task} and project = ${project} and index > ${pin.index}) as reworked,
    exists (select from invocations where claimed_receipt_id = ${pin.receipt_id} and caller = ${principal.caller})
      as invoked`.execute(db);
  const { reworked = true, invoked = true } = rows[0] ?? {};
  return { approval: pin.approval_id, operation: pin.operation, at: Date.parse(pin.at), reworked, invoked };
}
