import { randomBytes } from "node:crypto";
import { type RawBuilder, sql } from "kysely";
import { digestOfBytes } from "../model/digest.ts";
import type { ApiKey, Credential, Scope } from "../model/principal.ts";
import { timestamp } from "../model/time.ts";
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
  const { id, index, subject, person, machine } = row;
  const times = { createdAt: row.at, expiresAt: row.expires_at, revokedAt: row.revoked_at };
  return { id, index, subject, person, machine, ...scopeOf(row), ...times, createdBy: row.created_by };
}

export function isInForce({ revokedAt, expiresAt }: ApiKey, now: number): boolean {
  return revokedAt === null && (expiresAt === null || Date.parse(expiresAt) > now);
}

export function keyInForce(now: number): RawBuilder<boolean> {
  return sql`(revoked_at is null and (expires_at is null or expires_at > ${timestamp(now)}))`;
}

export async function findApiKey(db: Db, column: "id" | "secret_digest", value: string): Promise<ApiKey | null> {
  const row = await db.selectFrom("api_keys").selectAll().where(column, "=", value).executeTakeFirst();
  return row ? toApiKey(row) : null;
}

/** The ids of the keys in force that can make any other. */
export async function findFullAdmins({ db, now }: { db: Db; now(): number }): Promise<string[]> {
  const isFull = sql<boolean>`'ADMIN' = any(permissions) and projects is null and agents is null and roles is null`;
  const rows = await db.selectFrom("api_keys").select("id").where(keyInForce(now())).where(isFull).execute();
  return rows.map(({ id }) => id);
}

export function credentialOf(key: ApiKey): Credential {
  const expiresAt = key.expiresAt === null ? null : Date.parse(key.expiresAt);
  return { caller: `key:${key.subject}`, person: key.person, keyId: key.id, expiresAt, ...scopeOf(key) };
}

export function scopeOf({ permissions, groups, projects, agents, roles, attests }: Scope): Scope {
  return { permissions, groups, projects, agents, roles, attests };
}
