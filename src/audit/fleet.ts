// The installations that use the gate, and how often each is stopped.
import { sql } from "kysely";
import { LIMITING_FIELDS } from "../gate/access/key-holder.ts";
import type { Gate } from "../gate/gate.ts";
import { requirePermission } from "../identity/access.ts";
import { toApiKey } from "../identity/api-keys.ts";
import { toPerson } from "../model/person.ts";
import type { ApiKey, Credential } from "../model/principal.ts";
import { secondsAfter } from "../model/time.ts";
import { type ListArgs, matching, type Page, pageOf } from "../store/paging.ts";
import type { Db } from "../store/tables.ts";
import { DECISIONS } from "./search/facets.ts";
import { scan } from "./search/search.ts";

/** A machine that is enrolled, and from which no hook has called yet, has no host. */
export type Installation = {
  id: string;
  key: ApiKey;
  machine: string;
  host: string | null;
  agent: string | null;
  version: string | null;
  seenAt: string | null;
};

export type Stops = { caller: string; agent: string | null; calls: number; stops: number };

export const STOP_RATE_DAYS = 7;

export async function listInstallations(
  gate: Gate,
  credential: Credential,
  { person, ...page }: ListArgs<{ person: string }>,
): Promise<Page<Installation>> {
  requirePermission(credential, "ADMIN", "AUDIT");
  await gate.sightings.flush();
  const { db } = gate;
  let keys = db.selectFrom("api_keys").selectAll().where("revoked_at", "is", null);
  keys = keys.where(matching({ person: person && toPerson(person) }));
  for (const field of LIMITING_FIELDS) {
    const limit = credential[field];
    if (limit !== null) keys = keys.where((where) => where(field, "<@", where.val(limit)));
  }
  const query = db
    .selectFrom("installations")
    .selectAll()
    .where("key_id", "in", keys.clearSelect().select("id"))
    .where(sql<boolean>`(host <> '' or not exists (
      select from installations other where other.key_id = installations.key_id and other.host <> ''))`);
  const { edges, hasNextPage } = await pageOf(query, page, gate.limits, (row) => row);
  const ids = edges.map(({ node }) => node.key_id);
  const rows = await db.selectFrom("api_keys").selectAll().where(sql<boolean>`id = any(${ids})`).execute();
  const byId = new Map(rows.map((row) => [row.id, toApiKey(row)]));
  return {
    hasNextPage,
    edges: edges.map(({ cursor, node: { key_id, machine, host, agent, version, seen_at } }) => ({
      cursor,
      node: {
        id: cursor,
        key: byId.get(key_id) as ApiKey,
        machine,
        host: host || null,
        agent,
        version,
        seenAt: seen_at,
      },
    })),
  };
}

/** These callers' recent decisions by agent, and how many of them were not ALLOW. One agent may have several rows. */
export async function findStops({ db, ledger, now }: Gate, callers: string[]): Promise<Stops[]> {
  const since = secondsAfter(now(), -STOP_RATE_DAYS * 86_400);
  const columns = sql`t.caller, t.agent, count(*) as calls, count(*) filter (where t.outcome <> 'ALLOW') as stops`;
  const found: Stops[] = [];
  const window = { start: 0, end: ledger.head.size };
  const search = { list: DECISIONS, since, criteria: [["caller", callers] as [string, string[]]] };
  for await (const rows of scan<Stops>(db, search, window, columns, sql`group by 1, 2`)) found.push(...rows);
  return found;
}

export async function findKeyUses(gate: Gate, ids: string[]): Promise<{ key_id: string; at: string }[]> {
  await gate.sightings.flush();
  return gate.db.selectFrom("key_uses").selectAll().where("key_id", "in", ids).execute();
}

export function findRenewals(db: Db, ids: string[]): Promise<{ key_id: string; problem: string | null }[]> {
  return db.selectFrom("renewals").select(["key_id", "problem"]).where("key_id", "in", ids).execute();
}
