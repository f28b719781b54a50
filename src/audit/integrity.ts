// The server's own check of single records. It finds what was done to the database, not what a false server says.

import { sql } from "kysely";
import { findCorrections } from "../gate/approvals/corrections.ts";
import type { Gate } from "../gate/gate.ts";
import { mayRead, NOWHERE } from "../identity/access.ts";
import { changesOf } from "../ledger/projection.ts";
import type { Entry } from "../model/events.ts";
import { grouped } from "../model/grouped.ts";
import { decisionIdOf, receiptIdOf } from "../model/ids.ts";
import type { Credential } from "../model/principal.ts";
import type { Sql } from "./search/facets.ts";
import { type Checked, checkContents, checkEntries, compareRows, type Snapshot, withSnapshot } from "./signed.ts";
import { PROJECTIONS, type Row } from "./verify/rows.ts";

export type RecordTable = "decisions" | "approvals" | "sessions" | "invocations" | "standing_grants" | "marks";

export type Integrity = { index: number; problems: string[] };

/** `entries` are the signed ones that bear on a record, from the one that made it. Empty if one cannot be proved. */
type Own = { entries: Entry[]; marks?: string[] | undefined; problems: string[] };

/** A record that is shown with another. Runs are named by their receipt, which comes from the entry `from`. */
type Link = { table: RecordTable; id: string; from: number };

/** A row that was deleted leads nowhere, so the ledger itself is searched, this far past the record. */
export const MAX_SEARCHED_ENTRIES = 500;

/** As many as a decision shows. */
const MAX_RUNS = 20;

const NONE = sql`array[]::bigint[]`;

const FIRST_REWORK = sql`(select index from reworks
  where task = t.task and project = t.project and index > t.index order by index limit 1)`;

/** The indexes of the later entries that may bear on the row `t`. */
const LATER: Record<RecordTable, Sql> = {
  decisions: NONE,
  invocations: NONE,
  sessions: sql`array(select index from mentions where kind = 'session.closed' and subject = t.id)`,
  marks: sql`array(select index from mentions where kind = 'mark.cleared' and subject = t.id)`,
  approvals: sql`array(select index from votes where approval_id = t.id
    union select index from spends where approval_id = t.id union select t.changed_index union ${FIRST_REWORK}
    union ${entriesAfter(sql`t.index`, "approval.", "approval", sql`t.id`)})`,
  standing_grants: sql`array(select index from mentions where kind = 'grant.revoked' and subject = t.id
    union ${FIRST_REWORK} union ${entriesAfter(sql`t.index`, "grant.revoked", "grant", sql`t.id`)})`,
};

/** Within a JSON string each quote is escaped, so only a field can match. */
function entriesAfter(index: Sql, typePrefix: string, field: string, id: Sql): Sql {
  return sql`select e.index from entries e where e.index > ${index} and e.index <= ${index} + ${MAX_SEARCHED_ENTRIES}
    and strpos(body, ${`"type":"${typePrefix}`}) > 0 and strpos(body, ${`"${field}":"`} || ${id} || '"') > 0`;
}

/** Checks the record that each of these entries made, and the records that are shown with it. */
export function checkRecords(
  gate: Gate,
  credential: Credential,
  table: RecordTable,
  indexes: number[],
): Promise<Integrity[]> {
  return withSnapshot(gate, async (snapshot) => {
    const own = await checkOwn(snapshot, table, indexes);
    const links = new Map([...own].map(([index, record]) => [index, linksOf(table, record)]));
    if (table === "approvals") await addCorrected(snapshot, own, links);
    const linked = await checkLinks(snapshot, credential, [...links.values()].flat(), true);
    return indexes.map((index) => {
      const problems = [...(own.get(index) as Own).problems, ...(links.get(index) ?? []).flatMap(linked)];
      return { index, problems: [...new Set(problems)] };
    });
  });
}

/** Whether the caller may be told what an entry says. */
export function mayReadEntry(credential: Credential, entry: Entry | null | undefined): boolean {
  switch (entry?.type) {
    case "decision.made":
      return mayRead(credential, entry.decision.owner ?? NOWHERE, entry.decision.principal.caller);
    case "session.opened":
      return mayRead(credential, entry.session, entry.session.principal.caller);
    case "invocation.recorded":
      return mayRead(credential, entry.invocation, entry.invocation.principal.caller);
    case "mark.set":
      return mayRead(credential, entry.mark, entry.mark.caller);
    case "grant.issued":
      return mayRead(credential, entry.grant, entry.grant.caller);
    default:
      return mayRead(credential, NOWHERE, "");
  }
}

/** Taken from signed entries alone, so that no altered row can lead the check astray. */
function linksOf(table: RecordTable, { entries, marks = [] }: Own): Link[] {
  const [first] = entries;
  const to = (other: RecordTable, id: string | null | undefined, from = first?.index ?? 0): Link[] =>
    id ? [{ table: other, id, from }] : [];
  if (first?.type === "session.opened") return to("sessions", first.session.parent);
  if (first?.type === "mark.set") return to("decisions", first.mark.decision);
  if (first?.type === "invocation.recorded") {
    const { session, receipt } = first.invocation;
    return [...to("sessions", session), ...to("decisions", receipt && decisionIdOf(receipt))];
  }
  if (first?.type !== "decision.made") return [];
  const { session, approval, standingGrants } = first.decision;
  const runs = entries.flatMap((entry) =>
    entry.type === "decision.made" && entry.decision.outcome === "ALLOW"
      ? to("invocations", receiptIdOf(entry.decision.id), entry.index)
      : [],
  );
  return [
    ...to("sessions", session),
    ...to("approvals", table === "approvals" ? first.request?.replaces : approval),
    ...standingGrants.flatMap((grant) => to("standing_grants", grant)),
    ...marks.flatMap((mark) => to("marks", mark)),
    ...runs,
  ];
}

/** No entry names the request that another corrects, so it is found as it is for showing. */
async function addCorrected({ db }: Snapshot, own: Map<number, Own>, links: Map<number, Link[]>): Promise<void> {
  const requests = [...own].flatMap(([from, { entries }]) =>
    entries[0]?.type === "decision.made" && entries[0].request ? [[entries[0].request.id, from] as const] : [],
  );
  const indexes = new Map(requests);
  for (const { id, earlier } of await findCorrections(db, [...indexes.keys()])) {
    const from = indexes.get(id) as number;
    links.get(from)?.push({ table: "approvals", id: earlier, from });
  }
}

/** What it returns gives the problems of any of these links. A session is shown with its parent, and a mark with its call. */
async function checkLinks(
  snapshot: Snapshot,
  credential: Credential,
  links: Link[],
  withParents: boolean,
): Promise<(link: Link) => string[]> {
  const found = new Map<string, string[]>();
  for (const [table, group] of grouped(links, (link) => link.table)) {
    const ids = new Map(group.map(({ id, from }) => [id, from]));
    const targets = await findTargets(snapshot, table, ids);
    const own = await checkOwn(snapshot, table, [...new Set(targets.map(({ index }) => index))]);
    const parentsOf = (record: Own): Link[] =>
      withParents && (table === "sessions" || table === "marks") ? linksOf(table, record) : [];
    const inParent = await checkLinks(snapshot, credential, [...own.values()].flatMap(parentsOf), false);
    for (const id of ids.keys()) {
      const records = targets.filter((target) => target.id === id).map(({ index }) => own.get(index) as Own);
      const problems = records.flatMap((record) => [
        ...(record.problems.length === 0 || mayReadEntry(credential, record.entries[0])
          ? record.problems
          : [`A row of ${table} that belongs with it is not as it was signed.`]),
        ...parentsOf(record).flatMap(inParent),
      ]);
      const isLacking = records.length === 0 && table !== "invocations";
      found.set(id, isLacking ? [`The database lacks the row ${id} of ${table}.`] : problems);
    }
  }
  return ({ id }) => found.get(id) ?? [];
}

async function findTargets(
  { db }: Snapshot,
  table: RecordTable,
  ids: Map<string, number>,
): Promise<{ id: string; index: number }[]> {
  const runs = sql`select index from invocations where claimed_receipt_id = wanted.id order by receipt_id is null`;
  const indexes =
    table === "invocations"
      ? sql`(${runs}, index limit ${MAX_RUNS}) union (${runs}, index desc limit 1)
        union ${entriesAfter(sql`wanted.start`, "invocation.", "receipt", sql`wanted.id`)}`
      : sql`select index from ${sql.id(table)} t where t.id = wanted.id`;
  const { rows } = await sql<{ id: string; index: number }>`select wanted.id, index
    from unnest(${[...ids.keys()]}::text[], ${[...ids.values()]}::bigint[]) wanted (id, start), lateral (${indexes}) found
  `.execute(db);
  return rows;
}

/** Each record's entries, their content, and the rows that they make. */
async function checkOwn(snapshot: Snapshot, table: RecordTable, indexes: number[]): Promise<Map<number, Own>> {
  const { rows } = await sql<Row & { later: number[] }>`
    select t.*, ${LATER[table]} as later from ${sql.id(table)} t where index = any(${indexes})`.execute(snapshot.db);
  const checked = await checkEntries(snapshot, [...indexes, ...rows.flatMap(({ later }) => later)]);
  await checkContents(snapshot, checked);
  const held = grouped(rows, ({ index }) => index);
  const ownOf = (index: number): Own => {
    const found = held.get(index) ?? [];
    const later = [...new Set(found.flatMap((row) => row.later))].filter((each) => each !== index);
    const all = [index, ...later.sort((a, b) => a - b)].map((each) => checked.get(each) as Checked);
    const problems = all.flatMap((each) => each.problems);
    const entries = all.flatMap(({ entry }) => entry ?? []);
    if (entries.length < all.length) return { entries: [], problems };
    const { marks } = checked.get(index) as Checked;
    if (PROJECTIONS[table] === "fixed") return { entries, marks, problems };
    const stored = found.map(({ later: _, ...row }) => row);
    return { entries, marks, problems: [...problems, ...compareRows(table, rowsAfter(table, index, entries), stored)] };
  };
  return new Map(indexes.map((index) => [index, ownOf(index)]));
}

/** The row that the entry at this index makes, if it makes one, as the later entries leave it. */
function rowsAfter(table: RecordTable, index: number, entries: Entry[]): Row[] {
  let due: Row | undefined;
  for (const change of entries.flatMap(changesOf).filter((each) => each.table === table)) {
    if ("row" in change) due = change.row.index === index ? change.row : due;
    else if (due && change.ids.includes(due.id as string)) due = { ...due, ...change.set };
  }
  return due ? [due] : [];
}
