// Kinds that are remembered for a project. Each is a standing grant that has no end and belongs to no one task.
import { isDeepStrictEqual } from "node:util";
import { sql } from "kysely";
import { forbidden } from "../../identity/access.ts";
import type { Reading, Write } from "../../ledger/jobs.ts";
import type { Approval, Voter } from "../../model/approval.ts";
import { newId } from "../../model/ids.ts";
import { isSameKind, type Kind, type RememberedBy } from "../../model/kind.ts";
import type { Credential } from "../../model/principal.ts";
import type { AuthorizeInput, RememberedFacts } from "../../policy/input.ts";
import type { Policy } from "../../policy/runtime/policy.ts";
import type { AuthorizeVerdict } from "../../policy/verdict.ts";
import { forEachAsked, type Query, type Reads } from "../../store/reads.ts";
import type { Tables } from "../../store/tables.ts";
import { CLAIMS } from "../decide/claims.ts";

const NEVER = "9999-12-31T00:00:00.000Z";

export function kindsIn({ step }: AuthorizeVerdict): Kind[] {
  return ("remembers" in step && step.remembers) || [];
}

/** Another host's word is left out, since it never counts. */
const REMEMBERED: Query<{ project: string; caller: string; patterns: string[] }, Tables["standing_grants"]> =
  forEachAsked(
    { project: "text", caller: "text", patterns: "text[]" },
    sql`select * from standing_grants where project = asked.project and remembered is not null and revoked_at is null
    and targets[1] = any(asked.patterns) and (remembered = 'APPROVER' or caller = asked.caller)`,
  );

/** The grants that could take in these kinds, oldest first. */
export async function findRemembered(
  reads: Reads,
  project: string,
  caller: string,
  kinds: Kind[],
): Promise<RememberedFacts[]> {
  if (kinds.length === 0) return [];
  const patterns = kinds.flatMap(({ pattern }) => patternsAbove(pattern));
  const rows = (await reads.rows(REMEMBERED, { project, caller, patterns })).sort((a, b) => a.index - b.index);
  return rows.map(({ id, action, targets: [pattern = ""], grantor, remembered }) => ({
    ...{ id, action, pattern, grantor },
    terminal: remembered === "TERMINAL",
  }));
}

export function patternsAbove(pattern: string): string[] {
  if (!pattern.endsWith("/**")) return [pattern];
  return [...pattern.matchAll(/\//g)].map(({ index }) => `${pattern.slice(0, index)}/**`);
}

/** The kinds that the approver was shown, if the policy would still offer every one of them. */
export async function kindsToRemember(
  policy: Policy,
  { agents, roles }: Credential,
  asked: { input: AuthorizeInput; verdict: AuthorizeVerdict },
  now: number,
): Promise<Kind[]> {
  if (agents !== null || roles !== null) {
    throw forbidden('"Always" reaches all of a project\'s agents and roles, so it takes a credential for all of them.');
  }
  const shown = kindsIn(asked.verdict);
  const unanswered = { now, approvalId: null, approvals: [], standingGrants: [], remembered: [], retry: null };
  const offered = kindsIn(await policy.authorize({ ...asked.input, ...unanswered, ...policy.clocksAt(now) }));
  if (shown.length > 0 && shown.every((kind) => offered.some((other) => isSameKind(kind, other)))) return shown;
  throw forbidden(
    'This request cannot be remembered. "Always" is for what is merely unknown, and not for a consequence, a command ' +
      "that could run anything, or terms that forbid it or want several people. Approve it once instead.",
  );
}

/** Issues a grant for each kind that this grantor has not given already. */
export async function remember(
  { reads, claim }: Reading,
  { sessionId, project, agent, role, task, caller }: Approval,
  kinds: Kind[],
  given: { grantor: Voter; remembered: RememberedBy; policy: string; content: { comment: string } | null },
): Promise<Write<void>> {
  const { grantor, remembered, policy, content } = given;
  if (kinds.length > 0) claim(CLAIMS.remembered(project));
  const earlier = await findRemembered(reads, project, caller, kinds);
  return (append) => {
    for (const kind of kinds) {
      if (earlier.some((grant) => isSameKind(grant, kind) && isDeepStrictEqual(grant.grantor, grantor))) continue;
      const grant = {
        ...{ id: newId("grt"), sessionId, project, agent, role, task, caller },
        ...{ action: kind.action, targets: [kind.pattern], grantor, expiresAt: NEVER, remembered },
      };
      append({ type: "grant.issued", grant, policy }, grantor.caller, content);
    }
  };
}
