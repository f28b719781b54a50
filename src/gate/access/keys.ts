import { forbidden, requirePermission, unlimitedScope } from "../../identity/access.ts";
import { findApiKey, newSecret, secretDigest } from "../../identity/api-keys.ts";
import type { Transaction } from "../../ledger/jobs.ts";
import { conflict, notFound } from "../../model/errors.ts";
import { newId } from "../../model/ids.ts";
import { badInput, checkId, checkName, checkNames } from "../../model/limits.ts";
import { checkPerson, isRemoved, nameOf, personField } from "../../model/person.ts";
import { type ApiKey, type Credential, PERMISSIONS, type Permission, type Scope } from "../../model/principal.ts";
import { commitAs } from "../commit.ts";
import type { Gate } from "../gate.ts";
import { holderOf, widerField } from "./key-holder.ts";

type ListField = "projects" | "agents" | "roles" | "attests" | "groups";

export type KeyInput = { subject: string; permissions: Permission[] } & Partial<
  Record<ListField, string[] | null> & Record<"person" | "expiresAt", string | null>
>;

type NewKey = Scope & Pick<ApiKey, "subject" | "person" | "expiresAt"> & { machine?: string };

export async function createApiKey(
  gate: Gate,
  credential: Credential,
  input: KeyInput,
): Promise<{ key: ApiKey; secret: string }> {
  requirePermission(credential, "ADMIN");
  const { identifierLength } = gate.limits;
  const subject = checkName("subject", input.subject, identifierLength);
  const named = input.person == null ? null : checkPerson("person", input.person, identifierLength);
  const expiresAt = input.expiresAt ?? null;
  if (expiresAt !== null && Date.parse(expiresAt) <= gate.now()) throw badInput("expiresAt has passed already.");
  const list = (field: ListField): string[] | null =>
    input[field] == null ? null : checkNames(field, input[field], identifierLength);
  const scope: Scope = {
    permissions: PERMISSIONS.filter((permission) => input.permissions.includes(permission)),
    groups: list("groups") ?? [],
    projects: list("projects"),
    agents: list("agents"),
    roles: list("roles"),
    attests: list("attests") ?? [],
  };
  if (scope.permissions.length === 0) throw badInput("permissions is empty. Give the key at least one.");
  if (scope.permissions.includes("ACT") && scope.permissions.length > 1) {
    throw badInput("A key that may ACT has no other permission, or an agent could approve itself. Make two keys.");
  }
  const wider = widerField(scope, credential);
  if (wider) throw forbidden(`The key's ${wider} must be among your own: ${credential[wider]?.join(", ")}.`);

  const secret = newSecret();
  const key = await commitAs(gate, credential, async (transaction, view) => {
    const person = await holderOf(gate, transaction.db, credential, { ...scope, subject, person: named });
    const holder = { caller: `key:${subject}`, person };
    if (isRemoved(await view.removed(), holder))
      throw conflict(`${nameOf(holder)} has been removed. Restore them first.`);
    return appendKey(transaction, credential.caller, { ...scope, subject, person, expiresAt }, secretDigest(secret));
  });
  return { key, secret };
}

export function revokeApiKey(gate: Gate, credential: Credential, id: string): Promise<ApiKey> {
  requirePermission(credential, "ADMIN");
  checkId("id", id, gate.limits.identifierLength);
  return commitAs(gate, credential, async ({ db, append }) => {
    const key = await findApiKey(db, "id", id);
    if (!key || widerField(key, credential)) throw notFound("key", id);
    return { ...key, revokedAt: key.revokedAt ?? append({ type: "key.revoked", key: id }, credential.caller).at };
  });
}

/**
 * Registers the admin key, which has every permission but ACT. Unless `again` is set, it does so only in a database
 * that has never had a key. The secret is asked for under the lock, so that it is on disk before it counts.
 */
export function registerAdminKey(gate: Gate, secretOf: () => string, again: boolean): Promise<void> {
  const scope = unlimitedScope(PERMISSIONS.filter((permission) => permission !== "ACT"));
  return gate.ledger.commit(async (transaction) => {
    const hasKeys = await transaction.db.selectFrom("api_keys").select("id").limit(1).executeTakeFirst();
    const key = { ...scope, subject: "admin", person: null, expiresAt: null };
    if (again || !hasKeys) appendKey(transaction, "server", key, secretDigest(secretOf()));
  });
}

export function appendKey({ append }: Transaction, actor: string, given: NewKey, digest: string): ApiKey {
  const { person, expiresAt, ...rest } = given;
  const key = { ...rest, id: newId("key"), ...personField(given), ...(expiresAt && { expiresAt }) };
  const { index, at } = append({ type: "key.created", key: { ...key, secretDigest: digest } }, actor);
  return { machine: null, ...given, id: key.id, index, createdAt: at, createdBy: actor, revokedAt: null };
}
