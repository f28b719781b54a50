// What the server's own checks rest on: entries that are proved to be the signed ones, and the rows that those make.
import { sql } from "kysely";
import type { DecisionContent } from "../gate/decide/decision-entry.ts";
import type { Gate } from "../gate/gate.ts";
import { isContentOf } from "../ledger/draft.ts";
import { readHead } from "../ledger/head.ts";
import { leafHash, provesInclusion, rootOf, type Tree } from "../ledger/merkle.ts";
import { changesOf } from "../ledger/projection.ts";
import { findProvedEntries } from "../ledger/proofs.ts";
import { parseEntry } from "../ledger/read.ts";
import type { Entry } from "../model/events.ts";
import { grouped } from "../model/grouped.ts";
import type { Db } from "../store/tables.ts";
import { findErasures } from "./erase.ts";
import { readStored } from "./stored.ts";
import { differences, nameOf, PROJECTIONS, type Row } from "./verify/rows.ts";

/** One view of the database, and the signed tree that it must agree with. */
export type Snapshot = { db: Db; tree: Tree };

/** `entry` is null unless it is the one that was signed. `marks` are the ids that a decision's own content names. */
export type Checked = { entry: Entry | null; problems: string[]; marks?: string[] };

const FIXED_TABLES = Object.entries(PROJECTIONS).flatMap(([table, kind]) => (kind === "fixed" ? [table] : []));

export function withSnapshot<Result>(gate: Gate, work: (snapshot: Snapshot) => Promise<Result>): Promise<Result> {
  const seen = gate.ledger.head;
  const transaction = gate.db.transaction().setIsolationLevel("repeatable read");
  return transaction.execute(async (db) => work({ db, tree: await readHead(db, gate.ledger.keys, seen, false) }));
}

/** Proves each entry, and holds to it every row that has its index and never changes. */
export async function checkEntries({ db, tree }: Snapshot, indexes: number[]): Promise<Map<number, Checked>> {
  const broken = (problem: string): Checked => ({ entry: null, problems: [problem] });
  const checked = new Map(indexes.map((index) => [index, broken(`Entry ${index} is missing.`)]));
  const covered = [...checked.keys()].filter((index) => index >= 0 && index < tree.size);
  if (covered.length === 0) return checked;
  const root = rootOf(tree.frontier);
  const entries: Entry[] = [];
  for (const { index, body, hashes } of await findProvedEntries(db, covered, tree.size)) {
    if (provesInclusion(leafHash(body), index, tree.size, hashes, root)) entries.push(parseEntry({ body }));
    else checked.set(index, broken(`Entry ${index} cannot be shown to be the one that was signed.`));
  }
  for (const entry of entries) checked.set(entry.index, { entry, problems: [] });

  const inserts = entries.flatMap(changesOf).filter((change) => "row" in change);
  // Most entries make a row in one table, so the others are only asked whether they hold any.
  const asked = FIXED_TABLES.map(
    (table) => sql`(select ${sql.lit(table)} as name from ${sql.id(table)} where index = any(${covered}) limit 1)`,
  );
  const { rows: holders } = await sql<{ name: string }>`${sql.join(asked, sql` union all `)}`.execute(db);
  const isInvolved = (table: string): boolean =>
    holders.some(({ name }) => name === table) || inserts.some((insert) => insert.table === table);
  for (const table of FIXED_TABLES.filter(isInvolved)) {
    const { rows } = await sql<Row>`select * from ${sql.id(table)} where index = any(${covered})`.execute(db);
    const held = grouped(rows, ({ index }) => index);
    const due = grouped(
      inserts.flatMap((insert): Row[] => (insert.table === table ? [insert.row] : [])),
      ({ index }) => index,
    );
    for (const { index } of entries)
      checked.get(index)?.problems.push(...compareRows(table, due.get(index) ?? [], held.get(index) ?? []));
  }
  return checked;
}

/** How the rows that a table holds for one entry differ from those that the entry makes. */
export function compareRows(table: string, due: Row[], held: Row[]): string[] {
  const others = [...held];
  const unmatched = due.filter((row) => {
    const twin = others.findIndex((other) => differences(row, other).length === 0);
    if (twin >= 0) others.splice(twin, 1);
    return twin < 0;
  });
  const wrong = unmatched.flatMap((row) => {
    const [other, name] = [others.shift(), nameOf(table, row)];
    return other ? differences(row, other).map((each) => `In ${name}, ${each}.`) : [`The database lacks ${name}.`];
  });
  return [...wrong, ...others.map((row) => `Entry ${row.index} did not make ${nameOf(table, row)}.`)];
}

/** Adds to each entry's problems that its content has changed, or is gone with no erasure on record. */
export async function checkContents(snapshot: Snapshot, checked: Map<number, Checked>): Promise<void> {
  const lacking: number[] = [];
  for await (const batch of readStored(snapshot.db, [...checked.keys()])) {
    for (const { index, content, salt } of batch) {
      const own = checked.get(index) as Checked;
      if (!own.entry) continue;
      if (content === null) {
        if (own.entry.content !== null) lacking.push(index);
      } else if (!isContentOf(own.entry, salt as Buffer, content)) {
        own.problems.push(`The content of entry ${index} has been changed.`);
      } else if (own.entry.type === "decision.made") {
        own.marks = Object.values((JSON.parse(content) as DecisionContent).input.marks ?? {}).map(({ id }) => id);
      }
    }
  }
  if (lacking.length === 0) return;
  const erasures = new Map((await findErasures(snapshot.db, lacking)).map(({ erased, index }) => [erased, index]));
  const erasers = await checkEntries(snapshot, [...erasures.values()]);
  for (const index of lacking) {
    const { entry, problems = [] } = erasers.get(erasures.get(index) ?? -1) ?? {};
    const covered =
      entry?.type === "content.erased" && entry.ranges.some(([first, last]) => first <= index && index <= last);
    const found = covered ? problems : [`The content of entry ${index} is gone, and no erasure covers it.`];
    checked.get(index)?.problems.push(...found);
  }
}
