import type { Gate } from "../gate/gate.ts";
import { requireUnlimited } from "../identity/access.ts";
import { notFound } from "../model/errors.ts";
import { badInput } from "../model/limits.ts";
import type { Credential } from "../model/principal.ts";
import { findRevision, latestActivation, type Revision } from "../policy/runtime/revisions.ts";
import { type Page, type PageArgs, pageOf } from "../store/paging.ts";

/** Settings name projects, agents and accounts, so the policy is read only with a credential for all of them. */
export function requireReader(credential: Credential): void {
  requireUnlimited(credential, "EDIT_POLICY", "AUDIT");
}

/** The revision that a person means by `active`, `built-in`, a whole digest or the start of one. */
export async function lookUpRevision({ db, builtInPolicy }: Gate, name: string): Promise<Revision | undefined> {
  if (name === "built-in") return findRevision(db, builtInPolicy.revision);
  if (name === "active") return findRevision(db, (await latestActivation(db))?.revision ?? "");
  const digits = /^(?:sha256:)?([0-9a-f]{6,64})$/.exec(name.trim().toLowerCase())?.[1];
  if (!digits) throw badInput("Name a revision by at least 6 digits of its digest, or as `active` or `built-in`.");
  const [found, another] = await db
    .selectFrom("policy_revisions")
    .selectAll()
    .where("id", "like", `sha256:${digits}%`)
    .limit(2)
    .execute();
  if (another) throw badInput(`More than one revision starts with ${digits}. Give more digits.`);
  return found;
}

export async function requireRevision(gate: Gate, name: string): Promise<Revision> {
  const revision = await lookUpRevision(gate, name);
  if (!revision) throw notFound("policy revision", name);
  return revision;
}

export function listRevisions(gate: Gate, credential: Credential, page: PageArgs): Promise<Page<Revision>> {
  requireReader(credential);
  return pageOf(gate.db.selectFrom("policy_revisions").selectAll(), page, gate.limits, (row) => row);
}
