import { covers, requirePermission } from "../../identity/access.ts";
import type { StandingGrant } from "../../model/approval.ts";
import { conflict, notFound } from "../../model/errors.ts";
import { newId } from "../../model/ids.ts";
import { badInput, checkId, checkName, checkNames } from "../../model/limits.ts";
import type { Credential } from "../../model/principal.ts";
import { secondsAfter } from "../../model/time.ts";
import { redact } from "../../redact/redact.ts";
import { Reads } from "../../store/reads.ts";
import { commitAs } from "../commit.ts";
import { sessionFacts } from "../decide/facts.ts";
import { grantsOf } from "../decide/state.ts";
import type { Gate } from "../gate.ts";
import { findStandingGrants } from "../records.ts";
import { acceptedVote, checkPositive, commentOf, voterOf } from "./votes.ts";

export type StandingGrantInput = {
  sessionId: string;
  action: string;
  targets: string[];
  validForSeconds: number;
  comment?: string | null;
};

const MAX_PATTERNS = 32;
/** The policy is given all of them at each call that asks. */
const MAX_STANDING_GRANTS = 100;

export function createStandingGrant(
  gate: Gate,
  credential: Credential,
  input: StandingGrantInput,
): Promise<StandingGrant> {
  requirePermission(credential, "APPROVE");
  const { identifierLength } = gate.limits;
  const sessionId = checkId("sessionId", input.sessionId, identifierLength);
  const action = checkName("action", input.action, identifierLength);
  const targets = checkNames("targets", input.targets, identifierLength);
  const seconds = checkPositive("validForSeconds", input.validForSeconds);
  if (action.includes("*")) throw badInput("action is one action, not a pattern. Make a grant for each.");
  if (targets.length === 0 || targets.length > MAX_PATTERNS) {
    throw badInput(`targets takes 1 to ${MAX_PATTERNS} patterns. For any target, give **.`);
  }
  if (redact(targets).secrets.length > 0) {
    throw badInput("targets holds a secret, and patterns stay in the ledger for good. Put * in its place.");
  }
  const content = commentOf(input.comment);
  const grantor = voterOf(credential, content);

  return commitAs(gate, credential, async ({ db, now, append }, view) => {
    const session = await view.session(sessionId);
    if (!session || !covers(credential, session)) throw notFound("session", sessionId);
    if ((await grantsOf(new Reads(db), session, now)).length >= MAX_STANDING_GRANTS) {
      const remedy = "Revoke some, or put one with wider patterns in their place.";
      throw conflict(`The task has ${MAX_STANDING_GRANTS} standing grants in force, which is the limit. ${remedy}`);
    }
    const policy = await view.policy();
    // The patterns stand in for targets here. Each use is held to the terms of its own targets.
    await acceptedVote(view, {
      now,
      session: sessionFacts(session),
      parts: targets.map((target) => ({ action, targets: [target], understood: true })),
      vote: { ...grantor, offer: { validSeconds: seconds, uses: 1, accounts: [] } },
      earlier: [],
      standingSeconds: seconds,
    });
    const { project, agent, role, task, principal } = session;
    const grant = {
      ...{ id: newId("grt"), sessionId, project, agent, role, task, caller: principal.caller },
      ...{ action, targets, grantor, expiresAt: secondsAfter(now, seconds) },
    };
    const { index, at } = append({ type: "grant.issued", grant, policy: policy.revision }, credential.caller, content);
    return { ...grant, index, grantedAt: at, revokedAt: null };
  });
}

export function revokeStandingGrant(
  gate: Gate,
  credential: Credential,
  id: string,
  comment?: string | null,
): Promise<StandingGrant> {
  requirePermission(credential, "APPROVE", "ADMIN");
  checkId("id", id, gate.limits.identifierLength);
  const content = commentOf(comment);
  return commitAs(gate, credential, async ({ db, append }) => {
    const [grant] = await findStandingGrants(db, [id]);
    if (!grant || !covers(credential, grant)) throw notFound("standing grant", id);
    const revokedAt = grant.revokedAt ?? append({ type: "grant.revoked", grant: id }, credential.caller, content).at;
    return { ...grant, revokedAt };
  });
}
