import { randomBytes } from "node:crypto";
import { digestOfBytes } from "../model/digest.ts";
import type { ApiKey, Credential, Scope } from "../model/principal.ts";
import type { Db, Tables } from "../store/tables.ts";

const PREFIX = "tl_";

export function newSecret(): string {
  return `${PREFIX}${randomBytes(32).toString("base64url")}`;
}

export function isSecret(bearer: string): boolean {
  return bearer.startsWith(PREFIX);
}

/** A secret has 256 random bits, so a plain hash of it is beyond guessing. */
export function secretDigest(secret: string): string {
  return digestOfBytes(secret);
}

export function toApiKey(row: Tables["api_keys"]): ApiKey {
  const { id, subject } = row;
  return { id, subject, ...scopeOf(row), createdAt: row.at, createdBy: row.created_by, revokedAt: row.revoked_at };
}

export async function findApiKey(db: Db, column: "id" | "secret_digest", value: string): Promise<ApiKey | null> {
  const row = await db.selectFrom("api_keys").selectAll().where(column, "=", value).executeTakeFirst();
  return row ? toApiKey(row) : null;
}

export function credentialOf(key: ApiKey): Credential {
  return { caller: `key:${key.subject}`, keyId: key.id, expiresAt: null, ...scopeOf(key) };
}

function scopeOf({ permissions, groups, projects, agents, roles, attests }: Scope): Scope {
  return { permissions, groups, projects, agents, roles, attests };
}
