import { forbidden, requirePermission, unlimitedScope } from "../../identity/access.ts";
import { findApiKey, newSecret, secretDigest } from "../../identity/api-keys.ts";
import type { Transaction } from "../../ledger/ledger.ts";
import { notFound } from "../../model/errors.ts";
import { newId } from "../../model/ids.ts";
import { badInput, checkId, checkName, checkNames } from "../../model/limits.ts";
import { type ApiKey, type Credential, PERMISSIONS, type Permission, type Scope } from "../../model/principal.ts";
import { commitAs } from "../commit.ts";
import type { Gate } from "../gate.ts";

type ListField = "projects" | "agents" | "roles" | "attests" | "groups";

export type KeyInput = { subject: string; permissions: Permission[] } & Partial<Record<ListField, string[] | null>>;

export const LIMITING_FIELDS = ["projects", "agents", "roles"] as const;

export async function createApiKey(
  gate: Gate,
  credential: Credential,
  input: KeyInput,
): Promise<{ key: ApiKey; secret: string }> {
  requirePermission(credential, "ADMIN");
  const { identifierLength } = gate.limits;
  const subject = checkName("subject", input.subject, identifierLength);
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
  const key = await commitAs(gate, credential, async (transaction) =>
    appendKey(transaction, credential.caller, subject, scope, secret),
  );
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
    if (again || !hasKeys) appendKey(transaction, "server", "admin", scope, secretOf());
  });
}

function appendKey({ append }: Transaction, actor: string, subject: string, scope: Scope, secret: string): ApiKey {
  const key = { ...scope, id: newId("key"), subject };
  const { at } = append({ type: "key.created", key: { ...key, secretDigest: secretDigest(secret) } }, actor);
  return { ...key, createdAt: at, createdBy: actor, revokedAt: null };
}

function widerField(scope: Scope, than: Scope): (typeof LIMITING_FIELDS)[number] | undefined {
  return LIMITING_FIELDS.find((field) => {
    const limit = than[field];
    return limit !== null && !scope[field]?.every((name) => limit.includes(name));
  });
}
