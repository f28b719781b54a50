// Who held which permissions when: each key, and each sign-in through an issuer, from its start to its end.
import { isDeepStrictEqual } from "node:util";
import { sql } from "kysely";
import { widerField } from "../gate/access/key-holder.ts";
import type { Gate } from "../gate/gate.ts";
import { allows, requirePermission } from "../identity/access.ts";
import { scopeOf } from "../identity/api-keys.ts";
import { type Leaf, parseEntry } from "../ledger/read.ts";
import { badInput } from "../model/limits.ts";
import { nameOf, toPerson } from "../model/person.ts";
import type { Credential, Permission, Scope } from "../model/principal.ts";
import { timestamp } from "../model/time.ts";
import { type ListArgs, type Page, pageFrom, pageRowsOf, parseIndex } from "../store/paging.ts";
import type { Db } from "../store/tables.ts";

export type HoldingKind = "KEY" | "ENROLMENT" | "SIGN_IN";

export type HoldingEnd = "EXPIRED" | "REVOKED" | "REMOVED";

export type HeldScope = Scope & { from: string };

export type Holding = {
  index: number;
  kind: HoldingKind;
  caller: string;
  person: string | null;
  keyId: string | null;
  givenBy: string | null;
  from: string;
  until: string | null;
  end: HoldingEnd | null;
  /** The first, and then each that a renewal changed it to. */
  scopes: HeldScope[];
};

type Filter = Record<"since" | "until" | "caller" | "person" | "project", string> & { permission: Permission };

type Row = Leaf & { revoked_at: string | null; renewals: string[] };

type Removal = { name: string; at: string };

const BATCH_ROWS = 200;

/** Newest first. As with keys, a reader with limits sees those that are no wider than their own. */
export async function listHoldings(
  { db, ledger, limits, now }: Gate,
  credential: Credential,
  args: ListArgs<Filter>,
): Promise<Page<Holding>> {
  requirePermission(credential, "AUDIT");
  const { since, until, caller, person, project, permission } = args;
  if (since != null && until != null && since > until) throw badInput("since is later than until. Swap them.");
  const count = pageRowsOf(args.first, limits);
  const fits = (scope: Scope): boolean =>
    (permission == null || scope.permissions.includes(permission)) &&
    (project == null || allows(scope.projects, project));
  const isWanted = (holding: Holding): boolean =>
    !holding.scopes.some((scope) => widerField(scope, credential)) &&
    (caller == null || holding.caller === caller) &&
    (person == null || holding.person === toPerson(person)) &&
    holding.scopes.some((scope, position) => {
      const end = holding.scopes[position + 1]?.from ?? holding.until;
      return fits(scope) && (until == null || scope.from < until) && (since == null || end === null || end > since);
    });

  const removals = await db.selectFrom("removals").select(["name", "at"]).orderBy("index").execute();
  const found: Holding[] = [];
  let before = args.after == null ? ledger.head.size : parseIndex("after", args.after);
  while (found.length <= count && before > 0) {
    const rows = await rowsBefore(db, before);
    found.push(...rows.map((row) => toHolding(row, removals, timestamp(now()))).filter(isWanted));
    before = rows[BATCH_ROWS - 1]?.index ?? 0;
  }
  return pageFrom(found, count, (holding) => holding);
}

async function rowsBefore(db: Db, index: number): Promise<Row[]> {
  const { rows } = await sql<Row>`
    select index, body, revoked_at, array(select body from mentions join entries using (index)
      where kind = 'key.renewed' and subject = held.id order by index) as renewals
    from (
      select * from (
        select index, id, revoked_at from api_keys
        union all select index, null, null from mentions where kind = 'person.signed_in'
      ) held where index < ${index} order by index desc limit ${BATCH_ROWS}
    ) held join entries using (index) order by index desc`.execute(db);
  return rows;
}

function toHolding(row: Row, removals: Removal[], now: string): Holding {
  const entry = parseEntry<"key.created" | "person.signed_in">(row);
  const renewals = row.renewals.map((body) => parseEntry<"key.renewed">({ body }));
  const key = entry.type === "key.created" ? entry.key : null;
  const first = entry.type === "key.created" ? { scope: entry.key, expiresAt: entry.key.expiresAt } : entry;
  const actor = { caller: entry.actor, person: entry.person ?? null };
  const holder = key ? { caller: `key:${key.subject}`, person: key.person ?? null } : actor;
  const scopes = [{ at: entry.at, scope: first.scope }, ...renewals]
    .map(({ at, scope }) => ({ at, scope: scopeOf(scope) }))
    .filter(({ scope }, position, all) => !isDeepStrictEqual(scope, all[position - 1]?.scope))
    .map(({ at, scope }) => ({ ...scope, from: at }));
  const removal = removals.find(({ name, at }) => at >= entry.at && (name === holder.caller || name === holder.person));
  const ends: [at: string | null | undefined, end: HoldingEnd][] = [
    [removal?.at, "REMOVED"],
    [row.revoked_at, "REVOKED"],
    [(renewals.at(-1) ?? first).expiresAt, "EXPIRED"],
  ];
  const until = ends.flatMap(([at]) => at ?? []).sort()[0] ?? null;
  return {
    ...holder,
    index: entry.index,
    kind: key ? (key.machine ? "ENROLMENT" : "KEY") : "SIGN_IN",
    keyId: key?.id ?? null,
    givenBy: key && nameOf(actor),
    from: entry.at,
    until,
    end: ends.find(([at]) => at === until && at !== null && at <= now)?.[1] ?? null,
    scopes,
  };
}
