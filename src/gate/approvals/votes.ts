import { covers, forbidden, requireCovers, requirePermission } from "../../identity/access.ts";
import { type Approval, type Offer, statusAt, type Voter } from "../../model/approval.ts";
import { digestOf } from "../../model/digest.ts";
import { conflict, messageOf, notFound, ThroughlineError } from "../../model/errors.ts";
import { badInput, checkId, checkName, checkOptionalName } from "../../model/limits.ts";
import { isSamePerson, personField } from "../../model/person.ts";
import type { Credential } from "../../model/principal.ts";
import { secondsAfter, timestamp } from "../../model/time.ts";
import type { VoteInput } from "../../policy/input.ts";
import type { VoteVerdict } from "../../policy/verdict.ts";
import { redact } from "../../redact/redact.ts";
import { Reads } from "../../store/reads.ts";
import { commitAs, commitInWaveAs } from "../commit.ts";
import { CLAIMS } from "../decide/claims.ts";
import type { DecisionContent } from "../decide/decision-entry.ts";
import { knownSession } from "../decide/facts.ts";
import { approvalsAmong, type Comment, contentOf, rivalsOf, voterFacts } from "../decide/state.ts";
import { APPROVAL, VOTES } from "../decide/state-queries.ts";
import type { Gate } from "../gate.ts";
import { markFacts } from "../marks/carry.ts";
import { grantInForce, toApproval } from "../records.ts";
import type { View } from "../view.ts";
import { kindsToRemember, remember } from "./remembered.ts";

export type ApproveInput = {
  id: string;
  comment?: string | null;
  validForSeconds?: number | null;
  uses?: number | null;
  always?: boolean | null;
  accounts?: { provider: string; id: string; organization?: string | null }[] | null;
};

const MAX_COMMENT_LENGTH = 10_000;
const MAX_ACCOUNTS = 100;

export function approve(gate: Gate, credential: Credential, input: ApproveInput): Promise<Approval> {
  requirePermission(credential, "APPROVE");
  const offer = offerOf(input, gate.limits.identifierLength);
  const content = commentOf(input.comment);
  const voter = voterOf(credential, content);
  return commitInWaveAs<Approval>(gate, credential, async (wave, view) => {
    const { reads, now } = wave;
    const approval = await approvalFor(gate, reads, credential, input.id);
    wave.claim(CLAIMS.task(approval));
    const isGranted = statusAt(approval, now) === "APPROVED";
    if (isGranted && !input.always) return () => approval;
    requireStatus(approval, now, ["PENDING", "APPROVED"], "approved");
    const [asked, cast, stales] = await Promise.all([
      contentOf<DecisionContent>(reads, approval),
      reads.rows(VOTES, approval.id),
      rivalsOf(reads, approval, now),
    ]);
    if (!asked) throw conflict("The request's operation has been erased, so nobody can see what they would approve.");

    const votes = approvalsAmong(cast).map((earlier) => ({
      ...voterFacts(earlier),
      offer: earlier.offer as Offer,
    }));
    const vote = { ...voter, offer };
    const policy = await view.policy();
    const { approvals: _, standingGrants: _grants, retry: _retry, ...call } = asked.input;
    const { terms, grant: given } = await acceptedVote(view, {
      ...call,
      marks: (await markFacts(view, policy, await view.session(approval.sessionId))).marks,
      now,
      session: await knownSession(view, approval.sessionId),
      asking: asked.verdict.rulings.filter(({ effect }) => effect === "ask").map(({ part }) => part),
      vote,
      earlier: votes.filter((earlier) => !isSamePerson(earlier, voter)),
      standingSeconds: null,
    });
    const kinds = input.always ? await kindsToRemember(policy, credential, asked, now) : [];
    const always = { grantor: voter, remembered: "APPROVER", policy: policy.revision, content } as const;
    const writeRemembered = await remember(wave, approval, kinds, always);
    const isRepeat = isGranted || (!given && votes.some((earlier) => digestOf(earlier) === digestOf(vote)));

    const grant = given && {
      expiresAt: secondsAfter(now, Math.min(given.validSeconds, offer.validSeconds ?? Number.POSITIVE_INFINITY)),
      uses: Math.min(given.uses, offer.uses),
      accounts: given.accounts.filter((named) => offer.accounts.some((own) => digestOf(own) === digestOf(named))),
      stales,
    };
    const event = { approval: approval.id, voter, offer, terms, grant, policy: policy.revision };
    return (append) => {
      writeRemembered(append);
      if (isRepeat) return approval;
      const { at } = append({ type: "approval.voted", ...event }, credential.caller, content);
      if (!grant) return { ...approval, terms };
      const { expiresAt, uses, accounts } = grant;
      return { ...approval, terms, status: "APPROVED", grantedAt: at, expiresAt, usesGranted: uses, accounts };
    };
  });
}

/** Saying no takes no more than APPROVE: the terms restrict only who may say yes. */
export function reject(gate: Gate, credential: Credential, id: string, comment?: string | null): Promise<Approval> {
  requirePermission(credential, "APPROVE");
  const content = commentOf(comment);
  return commitAs(gate, credential, async ({ db, now, append }) => {
    const approval = await approvalFor(gate, new Reads(db), credential, id);
    if (approval.status === "REJECTED") return approval;
    requireStatus(approval, now, ["PENDING"], "rejected");
    const expiresAt = secondsAfter(now, approval.terms.waitSeconds);
    const voter = voterOf(credential, content);
    append({ type: "approval.rejected", approval: id, voter, expiresAt }, credential.caller, content);
    return { ...approval, status: "REJECTED", expiresAt };
  });
}

export function revokeApproval(
  gate: Gate,
  credential: Credential,
  id: string,
  comment?: string | null,
): Promise<Approval> {
  requirePermission(credential, "APPROVE");
  const content = commentOf(comment);
  return commitAs(gate, credential, async ({ db, now, append }) => {
    const approval = await approvalFor(gate, new Reads(db), credential, id);
    if (approval.status === "REVOKED") return approval;
    requireStatus(approval, now, ["PENDING", "APPROVED"], "revoked");
    append({ type: "approval.revoked", approval: id, voter: voterOf(credential, content) }, credential.caller, content);
    return { ...approval, status: "REVOKED" };
  });
}

/** Voids a task's requests, grants and standing grants, and lifts its rejections. */
export function reworkTask(
  gate: Gate,
  credential: Credential,
  { project, task, reason }: { project: string; task: string; reason: string },
): Promise<Approval[]> {
  requirePermission(credential, "APPROVE");
  checkName("project", project, gate.limits.identifierLength);
  checkName("task", task, gate.limits.identifierLength);
  const content = commentOf(reason);
  if (!content) throw badInput("reason is blank. Say why the task goes back.");
  requireCovers(credential, { project });
  if (credential.agents !== null || credential.roles !== null) {
    throw forbidden("A rework reaches all of a task's agents and roles, so it takes a credential for all of them.");
  }
  return commitAs(gate, credential, async ({ db, now, append }) => {
    const open = await db
      .selectFrom("approvals")
      .selectAll()
      .where((where) => where.and({ project, task }))
      .where("status", "in", ["PENDING", "APPROVED", "REJECTED"])
      .where("expires_at", ">", timestamp(now))
      .orderBy("index")
      .execute();
    const grants = await db
      .selectFrom("standing_grants")
      .select("id")
      .where((where) => where.and({ project, task }))
      .where("remembered", "is", null)
      .where(grantInForce(now))
      .execute();
    const live = open.filter(({ status }) => status !== "REJECTED");
    const ids = (rows: { id: string }[]): string[] => rows.map(({ id }) => id);
    const rejections = ids(open.filter(({ status }) => status === "REJECTED"));
    const event = { project, task, stales: ids(live), rejections, standingGrants: ids(grants) };
    append({ type: "task.reworked", ...event }, credential.caller, content);
    return live.map((row) => toApproval({ ...row, status: "STALE" }));
  });
}

export function commentOf(comment: string | null | undefined): Comment | null {
  if (!comment?.trim()) return null;
  if (comment.length > MAX_COMMENT_LENGTH) throw badInput(`A comment has at most ${MAX_COMMENT_LENGTH} characters.`);
  return { comment: redact(comment).value };
}

export function voterOf({ caller, person, groups }: Credential, content: Comment | null): Voter {
  return { caller, ...personField({ person }), groups, commented: content !== null };
}

export async function acceptedVote(view: View, input: VoteInput): Promise<VoteVerdict> {
  const { vote, session } = input;
  const freeze = (await view.freezes()).find(
    ({ person, project, agent, caller, account }) =>
      person &&
      person === vote.person &&
      (project ?? session.project) === session.project &&
      (agent ?? session.agent) === session.agent &&
      (caller ?? vote.caller) === vote.caller &&
      !account,
  );
  if (freeze) throw forbidden(`Freeze ${freeze.id} stops ${vote.person} from approving, until an admin lifts it.`);
  const policy = await view.policy();
  const verdict = await policy.vote({ ...input, ...policy.clocksAt(input.now) }).catch((error: unknown) => {
    throw new ThroughlineError("UNAVAILABLE", `The policy could not judge the vote: ${messageOf(error)}.`);
  });
  if (!verdict.accepted) throw forbidden(`The terms do not allow this: ${verdict.refusals.join("; ")}.`);
  // A policy that was compiled before there were persons compares only callers.
  if (!verdict.terms.selfApproval && vote.person && vote.person === session.principal.person) {
    throw forbidden("The terms do not allow this: nobody may approve their own request.");
  }
  return verdict;
}

export function checkPositive(field: string, value: number): number {
  if (value < 1) throw badInput(`${field} must be at least 1.`);
  return value;
}

function offerOf({ validForSeconds, uses, accounts }: ApproveInput, identifierLength: number): Offer {
  if (accounts && accounts.length > MAX_ACCOUNTS) throw badInput(`A grant names at most ${MAX_ACCOUNTS} accounts.`);
  return {
    validSeconds: validForSeconds == null ? null : checkPositive("validForSeconds", validForSeconds),
    uses: checkPositive("uses", uses ?? 1),
    accounts: (accounts ?? []).map(({ provider, id, organization }) => ({
      provider: checkName("accounts.provider", provider, identifierLength),
      id: checkName("accounts.id", id, identifierLength),
      organization: checkOptionalName("accounts.organization", organization, identifierLength),
    })),
  };
}

async function approvalFor(gate: Gate, reads: Reads, credential: Credential, id: string): Promise<Approval> {
  const [approval] = await reads.rows(APPROVAL, checkId("id", id, gate.limits.identifierLength));
  if (!approval || !covers(credential, approval)) throw notFound("approval", id);
  return approval;
}

function requireStatus(approval: Approval, now: number, wanted: string[], verb: string): void {
  const status = statusAt(approval, now);
  if (wanted.includes(status)) return;
  const remedy = status === "APPROVED" ? " Revoke it instead." : "";
  throw conflict(`Approval ${approval.id} is ${status}, so it cannot be ${verb}.${remedy}`);
}
