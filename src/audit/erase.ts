// An erasure is an entry. The database deletes the content when that entry's rows arrive, and at no other time.

import { sql } from "kysely";
import { commentOf } from "../gate/approvals/votes.ts";
import { commitAs } from "../gate/commit.ts";
import type { DecisionContent } from "../gate/decide/decision-entry.ts";
import type { Gate } from "../gate/gate.ts";
import { findDecisions } from "../gate/records.ts";
import { covers, isUnlimited, NOWHERE, requireCovers, requirePermission } from "../identity/access.ts";
import { unpack } from "../ledger/packing.ts";
import { readContent } from "../ledger/read.ts";
import { notFound } from "../model/errors.ts";
import type { Entry } from "../model/events.ts";
import { receiptIdOf } from "../model/ids.ts";
import { badInput, checkId } from "../model/limits.ts";
import type { Credential } from "../model/principal.ts";
import { timestamp } from "../model/time.ts";
import type { Db } from "../store/tables.ts";
import { ENTRIES, TASK_LISTS } from "./search/facets.ts";
import { searchOf } from "./search/filter.ts";
import { indexesOf } from "./search/indexes.ts";

export type EraseInput = {
  decision?: string | null | undefined;
  before?: string | null | undefined;
  project?: string | null | undefined;
  reason: string;
  dryRun?: boolean | null | undefined;
};

/** How many entries lost their content, and the indexes of the entries that record it. */
export type Erased = { count: number; entries: number[] };

export type Erasure = { index: number; at: string; actor: string };

/** Each commit holds the ledger's lock, so a large erasure goes in many. */
const ENTRIES_A_COMMIT = 1_000;
const ENTRIES_A_SCAN = 2_000;

export async function erase(gate: Gate, credential: Credential, input: EraseInput): Promise<Erased> {
  requirePermission(credential, "ADMIN");
  const { decision, before, project, dryRun } = input;
  if ((decision == null) === (before == null)) throw badInput("Give either decision or before.");
  if (decision != null && project != null) throw badInput("project goes with before, not with decision.");
  const reason = commentOf(input.reason);
  if (!reason) throw badInput("reason is blank. Say why the content must go.");
  const batches =
    decision == null ? olderThan(gate, credential, before as string, project) : ofDecision(gate, credential, decision);

  const erased: Erased = { count: 0, entries: [] };
  for await (const batch of batches) {
    const kept = await withContent(gate.db, batch);
    if (dryRun) erased.count += kept.length;
    if (dryRun || kept.length === 0) continue;
    const entry = await commitAs(gate, credential, async ({ db, append }) => {
      const ranges = runsOf(await withContent(db, kept));
      const event = { type: "content.erased", cause: decision == null ? "age" : "decision", ranges } as const;
      return ranges.length === 0 ? null : append(event, credential.caller, { ...reason, decision, before, project });
    });
    for (const [first, last] of entry?.ranges ?? []) erased.count += last - first + 1;
    if (entry) erased.entries.push(entry.index);
  }
  return erased;
}

/** The erasure that the table names for each of these entries, where there is one. */
export async function findErasures(db: Db, indexes: number[]): Promise<(Erasure & { erased: number })[]> {
  const { rows } = await sql<Erasure & { erased: number }>`
    select erased, e.index, e.at, e.actor from unnest(${indexes}::bigint[]) erased,
      lateral (select * from erasures where first <= erased order by first desc limit 1) e
    where e.last >= erased`.execute(db);
  return rows;
}

async function* olderThan(
  gate: Gate,
  credential: Credential,
  until: string,
  project: string | null | undefined,
): AsyncGenerator<number[]> {
  if (until > timestamp(gate.now())) throw badInput("before is in the future. Give a time that has passed.");
  if (project != null) requireCovers(credential, { project });
  const lists = project == null && isUnlimited(credential) ? [ENTRIES] : TASK_LISTS;
  const searches = lists.map((list) => searchOf(list, credential, { until, project }));
  const { size } = await gate.ledger.refresh();
  const oldest = await gate.db.selectFrom("contents").select("index").orderBy("index").limit(1).executeTakeFirst();
  yield* indexesOf(gate.db, searches, { start: oldest?.index ?? size, end: size }, ENTRIES_A_COMMIT);
}

/** A decision, its repeats, the evidence on its receipt, and what people wrote on the request that it made. */
async function* ofDecision(gate: Gate, credential: Credential, id: string): AsyncGenerator<number[]> {
  const [entry] = await findDecisions(gate.db, [checkId("decision", id, gate.limits.identifierLength)]);
  if (!entry || !covers(credential, entry.decision.owner ?? NOWHERE)) throw notFound("decision", id);
  const { rows } = await sql<{ index: number; quoted: boolean }>`
    select index, false as quoted from mentions where kind = 'decision.replayed' and subject = ${id}
    union all select index, false from invocations where claimed_receipt_id = ${receiptIdOf(id)} and receipt_id is not null
    union all select index, kind = 'REJECT' and commented from votes where approval_id = ${entry.request?.id ?? null}`.execute(
    gate.db,
  );
  const indexes = [entry.index, ...rows.map(({ index }) => index)];
  while (indexes.length > 0) yield indexes.splice(0, ENTRIES_A_COMMIT);
  // The comment has gone by now, so no further copy of it can be made.
  const rejection = rows.find(({ quoted }) => quoted);
  if (rejection) yield* quoting(gate, credential, entry, rejection.index);
}

/** The decisions whose input holds a rejection's comment. Any call may have named the approval, so all are read. */
async function* quoting(
  gate: Gate,
  credential: Credential,
  { request }: Entry<"decision.made">,
  from: number,
): AsyncGenerator<number[]> {
  const { size } = await gate.ledger.refresh();
  for (let start = from; start < size; start += ENTRIES_A_SCAN) {
    const name = JSON.stringify(request?.id);
    // The database cannot search what is packed.
    const { rows } = await sql<{ index: number; packed: Buffer | null }>`select index, packed from contents
      where index >= ${start} and index < ${start + ENTRIES_A_SCAN} and (packed is not null or strpos(body, ${name}) > 0)`.execute(
      gate.db,
    );
    const copies: number[] = [];
    for (const { index, packed } of rows) {
      if (packed && !unpack({ body: null, packed })?.includes(name)) continue;
      const input = (await readContent<Partial<DecisionContent>>(gate.db, index))?.input;
      const quotes = input?.approvals?.some(({ id, comment }) => id === request?.id && comment !== null);
      if (quotes && covers(credential, input?.session ?? NOWHERE)) copies.push(index);
    }
    while (copies.length > 0) yield copies.splice(0, ENTRIES_A_COMMIT);
  }
}

export async function withContent(db: Db, indexes: number[]): Promise<number[]> {
  const rows = await db.selectFrom("contents").select("index").where("index", "in", indexes).orderBy("index").execute();
  return rows.map(({ index }) => index);
}

function runsOf(indexes: number[]): [number, number][] {
  const runs: [number, number][] = [];
  for (const index of indexes) {
    const run = runs.at(-1);
    if (run?.[1] === index - 1) run[1] = index;
    else runs.push([index, index]);
  }
  return runs;
}
