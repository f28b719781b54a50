// The server's own check of single records. It finds what was done to the database, not what a false server says.

import { sql } from "kysely";
import type { Gate } from "../gate/gate.ts";
import { isContentOf } from "../ledger/draft.ts";
import { readHead } from "../ledger/head.ts";
import { leafHash, provesInclusion, rootOf, type Tree } from "../ledger/merkle.ts";
import { changesOf } from "../ledger/projection.ts";
import { inclusionProofs } from "../ledger/proofs.ts";
import { parseEntry } from "../ledger/read.ts";
import type { Entry } from "../model/events.ts";
import type { Db } from "../store/tables.ts";
import { findErasures } from "./erase.ts";
import type { Sql } from "./search/facets.ts";
import { readStored } from "./stored.ts";
import { differences, nameOf, type Row } from "./verify/rows.ts";

export type RecordTable = "decisions" | "approvals" | "sessions" | "invocations";

export type Integrity = { index: number; problems: string[] };

/** `entry` is null unless it is the one that was signed. */
type Checked = { entry: Entry | null; problems: string[]; lacksContent: boolean };

/** The indexes of the later entries that the tables say bear on the row `t`. */
const LATER: Record<RecordTable, Sql> = {
  decisions: sql`array[]::bigint[]`,
  invocations: sql`array[]::bigint[]`,
  sessions: sql`array(select index from mentions where kind = 'session.closed' and subject = t.id)`,
  approvals: sql`array(select index from votes where approval_id = t.id
    union select index from spends where approval_id = t.id union select t.changed_index)`,
};

/** Checks the record that each of these entries made: its entries, their content, and its row. */
export function checkRecords(
  { db: database, ledger }: Gate,
  table: RecordTable,
  indexes: number[],
): Promise<Integrity[]> {
  const seen = ledger.head;
  const snapshot = database.transaction().setIsolationLevel("repeatable read");
  return snapshot.execute(async (db) => {
    const head = await readHead(db, ledger.keys, seen, false);
    const { rows } = await sql<Row & { later: number[] }>`
      select t.*, ${LATER[table]} as later from ${sql.id(table)} t where index = any(${indexes})`.execute(db);
    const held = new Map(rows.map(({ later, ...row }) => [row.index, { row, later }]));
    const checked = await checkEntries(db, head, [...indexes, ...rows.flatMap(({ later }) => later)]);
    await checkErased(db, head, checked);
    const votes = table === "approvals" ? await findVoteRows(db, [...checked.keys()]) : [];

    return indexes.map((index) => {
      const { row, later = [] } = held.get(index) ?? {};
      const own = [...new Set([index, ...later])].sort((a, b) => a - b).map((each) => checked.get(each) as Checked);
      const problems = own.flatMap((each) => each.problems);
      const entries = own.flatMap(({ entry }) => entry ?? []);
      if (entries.length < own.length) return { index, problems };
      problems.push(...compare(table, index, entries, row));
      for (const vote of votes)
        if (later.includes(vote.index)) problems.push(...compare("votes", vote.index, entries, vote));
      return { index, problems };
    });
  });
}

function findVoteRows(db: Db, indexes: number[]): Promise<Row[]> {
  return db.selectFrom("votes").selectAll().where("index", "=", sql<number>`any(${indexes})`).execute();
}

function compare(table: string, index: number, entries: Entry[], held: Row | undefined): string[] {
  let due: Row | undefined;
  for (const change of entries.flatMap(changesOf).filter((each) => each.table === table)) {
    if ("row" in change) due = change.row.index === index ? change.row : due;
    else if (due && change.ids.includes(due.id as string)) due = { ...due, ...change.set };
  }
  if (!due) return [`Entry ${index} makes no row of ${table}.`];
  if (!held) return [`The database lacks ${nameOf(table, due)}.`];
  const name = nameOf(table, due);
  return differences(due, held).map((difference) => `In ${name}, ${difference}.`);
}

async function checkEntries(db: Db, tree: Tree, wanted: number[]): Promise<Map<number, Checked>> {
  const indexes = [...new Set(wanted)];
  const broken = (problem: string): Checked => ({ entry: null, problems: [problem], lacksContent: false });
  const checked = new Map(indexes.map((index) => [index, broken(`Entry ${index} is missing.`)]));
  const root = rootOf(tree.frontier);
  for await (const batch of readStored(db, indexes)) {
    const proofs = await inclusionProofs(db, batch, tree.size);
    for (const [position, { index, body, content, salt }] of batch.entries()) {
      if (!provesInclusion(leafHash(body), index, tree.size, proofs[position] as Buffer[], root)) {
        checked.set(index, broken(`Entry ${index} cannot be shown to be the one that was signed.`));
        continue;
      }
      const entry = parseEntry({ body });
      const changed = content !== null && !isContentOf(entry, salt as Buffer, content);
      const problems = changed ? [`The content of entry ${index} has been changed.`] : [];
      checked.set(index, { entry, problems, lacksContent: content === null && entry.content !== null });
    }
  }
  return checked;
}

async function checkErased(db: Db, tree: Tree, checked: Map<number, Checked>): Promise<void> {
  const lacking = [...checked].filter(([, { lacksContent }]) => lacksContent);
  if (lacking.length === 0) return;
  const erasures = await findErasures(
    db,
    lacking.map(([index]) => index),
  );
  const signed = await checkEntries(
    db,
    tree,
    erasures.map(({ index }) => index),
  );
  const erasers = new Map(erasures.map(({ erased, index }) => [erased, signed.get(index)?.entry]));
  for (const [index, { problems }] of lacking) {
    const eraser = erasers.get(index);
    const covered =
      eraser?.type === "content.erased" && eraser.ranges.some(([first, last]) => first <= index && index <= last);
    if (!covered) problems.push(`The content of entry ${index} is gone, and no erasure covers it.`);
  }
}
