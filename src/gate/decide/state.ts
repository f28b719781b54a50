// The facts that other calls can change: approvals, standing grants, a retry's pin and the counters.

import { sql } from "kysely";
import { allows } from "../../identity/access.ts";
import type { Reading } from "../../ledger/jobs.ts";
import type { Counted } from "../../ledger/tallies.ts";
import type { Approval, Vote, Voter } from "../../model/approval.ts";
import type { Digests } from "../../model/decision.ts";
import { digestOf } from "../../model/digest.ts";
import { isSamePerson, personField } from "../../model/person.ts";
import { type Owner, ownerOf, type Session } from "../../model/session.ts";
import { timestamp } from "../../model/time.ts";
import type { ApprovalFacts, AuthorizeInput, RetryFacts, StateFacts } from "../../policy/input.ts";
import type { Counting } from "../../policy/verdict.ts";
import type { Reads } from "../../store/reads.ts";
import type { Db, Tables } from "../../store/tables.ts";
import { toApproval } from "../records.ts";
import type { View } from "../view.ts";
import { CLAIMS } from "./claims.ts";
import { type Call, knownSession } from "./facts.ts";
import { historyOf, storedCounts } from "./history.ts";
import { APPROVAL, CANDIDATES, CONTENT, GRANTS, KINS_REJECTIONS, LIVE, PIN, RUNS, VOTES } from "./state-queries.ts";

export type Comment = { comment: string };

export type State = { facts: StateFacts; approvals: Approval[]; pin: Tables["spends"] | null };

/** The same owner, action, targets and params. */
export function workOf(owner: Owner, digests: Digests): string {
  return digestOf([ownerOf(owner), digests.fingerprint, digests.targets]);
}

export function countedFor({ principal }: Call, session: Session, { ancestors }: AuthorizeInput): Counted {
  return { owner: session, principal, countedTask: ancestors.at(-1)?.task };
}

export async function gatherState(
  { reads, claim }: Reading,
  view: View,
  call: Call,
  session: Session,
  input: AuthorizeInput,
  counting: Counting,
): Promise<State> {
  const counted = countedFor(call, session, input);
  claim(CLAIMS.task(session), ...CLAIMS.tallies(counted, counting));
  const { approvalId, retryKey, digests } = call;
  const asked = { ...ownerOf(session), operation: digests.operation, now: timestamp(input.now) };
  const works = input.ancestors.map((ancestor) => workOf(ancestor, digests));
  const isOpen = approvalId === null;
  const [[pin = null], candidates, rejections, grants, history] = await Promise.all([
    retryKey === null ? [] : reads.rows(PIN, retryKey),
    isOpen ? reads.rows(CANDIDATES, { ...asked, work: workOf(session, digests), action: call.operation.action }) : [],
    works.length > 0 ? reads.rows(KINS_REJECTIONS, { ...asked, works }) : [],
    isOpen ? grantsOf(reads, session, input.now) : [],
    historyOf(counted, counting, storedCounts(reads, input.now)),
  ]);
  const named = await reads.all(
    APPROVAL,
    [approvalId, pin?.approval_id].filter((id) => id != null),
  );
  claim(...named.map(CLAIMS.task));
  const found = [
    ...named.filter(({ project }) => allows(call.credential.projects, project)),
    ...[...candidates, ...rejections].map(toApproval),
  ];
  const approvals = [...new Map(found.map((approval) => [approval.id, approval])).values()];
  approvals.sort((a, b) => b.index - a.index);
  const facts = {
    approvals: await approvalFacts(reads, view, approvals),
    standingGrants: await grantFacts(view, grants),
    retry: pin && (await retryFacts(reads.db, pin, session)),
    history,
  };
  return { facts, approvals, pin };
}

/** The requests and grants of one piece of work that have not ended, but for one. */
export async function rivalsOf(reads: Reads, { id, work }: Approval, now: number): Promise<string[]> {
  const live = await reads.rows(LIVE, { work, now: timestamp(now) });
  return live.sort((a, b) => a.index - b.index).flatMap((other) => (other.id === id ? [] : other.id));
}

/** Null when the entry had no content, or when that was erased. */
export async function contentOf<Content>(reads: Reads, { index }: { index: number }): Promise<Content | null> {
  return ((await reads.rows(CONTENT, index))[0]?.value ?? null) as Content | null;
}

/** Each person's latest vote. */
export function approvalsAmong(votes: Vote[]): Vote[] {
  const yeses = votes.filter(({ kind }) => kind === "APPROVE");
  return yeses.filter((vote) => !yeses.some((later) => later.index > vote.index && isSamePerson(later, vote)));
}

export function voterFacts({ caller, person, groups, commented }: Voter): Voter {
  return { caller, ...personField({ person }), groups, commented };
}

async function approvalFacts(reads: Reads, view: View, approvals: Approval[]): Promise<ApprovalFacts[]> {
  const idsOf = (test: (approval: Approval) => boolean): string[] => approvals.filter(test).map(({ id }) => id);
  const judged = idsOf(({ status }) => status === "APPROVED" || status === "REJECTED");
  const used = idsOf(({ usesSpent }) => usesSpent > 0);
  const [allVotes, runs] = await Promise.all([reads.all(VOTES, judged), reads.all(RUNS, used)]);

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
      comment: (rejection && (await contentOf<Comment>(reads, rejection))?.comment) ?? null,
      result: runs.findLast(({ approvalId }) => approvalId === id)?.result ?? null,
    });
  }
  return facts;
}

/** The standing grants in force for a session's task and caller, newest first. */
export async function grantsOf(
  reads: Reads,
  { task, project, principal }: Session,
  now: number,
): Promise<Tables["standing_grants"][]> {
  const rows = await reads.rows(GRANTS, { task, project, caller: principal.caller, now: timestamp(now) });
  return rows.sort((a, b) => b.index - a.index);
}

async function grantFacts(view: View, rows: Tables["standing_grants"][]): Promise<StateFacts["standingGrants"]> {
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
