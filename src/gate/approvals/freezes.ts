import { covers, forbidden, requirePermission } from "../../identity/access.ts";
import { notFound } from "../../model/errors.ts";
import type { Freeze, FreezeTarget } from "../../model/freeze.ts";
import { newId } from "../../model/ids.ts";
import { badInput, checkId, checkName, checkOptionalName } from "../../model/limits.ts";
import { checkPerson, isCaller } from "../../model/person.ts";
import type { Credential } from "../../model/principal.ts";
import { commitAs } from "../commit.ts";
import type { Gate } from "../gate.ts";
import { toFreeze } from "../records.ts";
import { commentOf } from "./votes.ts";

export type FreezeInput = Partial<Omit<FreezeTarget, "id" | "person">> & { person?: string | null; reason: string };

/** An issuer's address and a subject, together. */
export const MAX_CALLER_LENGTH = 2_048;

export function freeze(gate: Gate, credential: Credential, input: FreezeInput): Promise<Freeze> {
  requirePermission(credential, "ADMIN");
  const { identifierLength } = gate.limits;
  const target = {
    project: checkOptionalName("project", input.project, identifierLength),
    agent: checkOptionalName("agent", input.agent, identifierLength),
    caller: checkOptionalName("caller", input.caller, MAX_CALLER_LENGTH),
    ...(input.person != null && { person: checkPerson("person", input.person, identifierLength) }),
    account: input.account
      ? {
          provider: checkName("account.provider", input.account.provider, identifierLength),
          id: checkName("account.id", input.account.id, identifierLength),
        }
      : null,
  };
  if (Object.values(target).every((value) => value === null)) {
    throw badInput("Name what to freeze: a project, an agent, a caller, a person or an account.");
  }
  // A freeze that matches nobody would look as if it had worked.
  if (target.caller !== null && !isCaller(target.caller)) {
    throw badInput(`A caller's name starts with its source, as in key:${target.caller}.`);
  }
  const content = commentOf(input.reason);
  if (!content) throw badInput("reason is blank. Say why this is frozen.");
  if (!mayManage(credential, target)) throw forbidden("The freeze would reach beyond your own projects and agents.");

  return commitAs(gate, credential, async ({ append }) => {
    const frozen = { id: newId("frz"), ...target };
    const { index, at } = append({ type: "freeze.set", freeze: frozen }, credential.caller, content);
    return { ...frozen, index, frozenAt: at, frozenBy: credential.caller, liftedAt: null };
  });
}

export function liftFreeze(gate: Gate, credential: Credential, id: string, comment?: string | null): Promise<Freeze> {
  requirePermission(credential, "ADMIN");
  checkId("id", id, gate.limits.identifierLength);
  const content = commentOf(comment);
  return commitAs(gate, credential, async ({ db, append }) => {
    const row = await db.selectFrom("freezes").selectAll().where("id", "=", id).executeTakeFirst();
    if (!row || !mayManage(credential, row)) throw notFound("freeze", id);
    const liftedAt = row.lifted_at ?? append({ type: "freeze.lifted", freeze: id }, credential.caller, content).at;
    return { ...toFreeze(row), liftedAt };
  });
}

function mayManage(credential: Credential, { project, agent }: Pick<FreezeTarget, "project" | "agent">): boolean {
  return covers(credential, { project, agent, role: null });
}
