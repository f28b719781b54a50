import { sql } from "kysely";
import { requireStillValid } from "../../gate/access/authenticate.ts";
import type { Gate } from "../../gate/gate.ts";
import { isUnlimited } from "../../identity/access.ts";
import type { Range } from "../../ledger/merkle.ts";
import type { Credential } from "../../model/principal.ts";
import type { Db } from "../../store/tables.ts";
import { DECISIONS, ENTRIES, INVOCATIONS, SESSIONS, TASK_LISTS } from "../search/facets.ts";
import { approvalSearchOf, type Filter, searchOf } from "../search/filter.ts";
import { indexesOf } from "../search/indexes.ts";
import type { Search } from "../search/search.ts";
import { indexesIn, readStored, type Stored } from "../stored.ts";

export const LIST_NAMES = ["decisions", "approvals", "sessions", "invocations"] as const;

export type ListName = (typeof LIST_NAMES)[number];

/** With no `list`, every kind of entry, and `filter` may hold a project, a task and a period. */
export type Selection = { list: ListName | null; filter: Filter; from: number };

const BATCH_ENTRIES = 500;

export function isUnfiltered(credential: Credential, { list, filter }: Selection): boolean {
  return isUnlimited(credential) && list === null && Object.values(filter).every((value) => value == null);
}

/** The selected entries before index `size`. A bad filter is refused at once, before the first is asked for. */
export function selected(
  gate: Gate,
  credential: Credential,
  selection: Selection,
  size: number,
): AsyncGenerator<Stored[]> {
  const { db } = gate;
  const window = { start: selection.from, end: size };
  const batches = isUnfiltered(credential, selection)
    ? everyIndex(window)
    : indexesOf(db, searchesOf(credential, selection, gate.now()), window, BATCH_ENTRIES);
  async function* read(): AsyncGenerator<Stored[]> {
    for await (const indexes of batches) {
      await requireStillValid(await gate.views.fresh(), credential, gate.now());
      yield* readStored(db, selection.list === "approvals" ? await withVotesAndSpends(db, indexes, size) : indexes);
    }
  }
  return read();
}

function searchesOf(credential: Credential, { list, filter }: Selection, now: number): Search[] {
  if (list === "approvals") return [approvalSearchOf(credential, filter, now)];
  if (list !== null)
    return [searchOf({ decisions: DECISIONS, sessions: SESSIONS, invocations: INVOCATIONS }[list], credential, filter)];
  const anywhere = isUnlimited(credential) && filter.project == null && filter.task == null;
  return (anywhere ? [ENTRIES] : TASK_LISTS).map((each) => searchOf(each, credential, filter));
}

function* everyIndex({ start, end }: Range): Generator<number[]> {
  for (let next = start; next < end; next += BATCH_ENTRIES)
    yield indexesIn({ start: next, end: Math.min(next + BATCH_ENTRIES, end) });
}

async function withVotesAndSpends(db: Db, requests: number[], size: number): Promise<number[]> {
  const { rows } = await sql<{ index: number }>`
    select later.index from approvals a, lateral (
      select index from votes where approval_id = a.id union all select index from spends where approval_id = a.id
    ) later where a.index = any(${requests}) and later.index < ${size}`.execute(db);
  return [...requests, ...rows.map(({ index }) => index)];
}
