// All that the database holds, for a verifier to check. No transaction stays open between two stretches, so a slow
// reader holds nothing up. Each stretch says how long the ledger was when it was read.
import { sql } from "kysely";
import { rootOf, splitHashes } from "../../ledger/merkle.ts";
import { parseCheckpoint } from "../../ledger/note.ts";
import type { Db } from "../../store/tables.ts";
import { LIVE_FORMAT, type Line, toBase64 } from "../lines.ts";
import { rotationNotes } from "../rotate.ts";
import { isFullyMarked, markedSpans, SPAN } from "../search/marks.ts";
import { entryIn, indexesIn, readSomeStored } from "../stored.ts";
import { PROJECTIONS, type Row } from "../verify/rows.ts";
import { entryLine, policyLines } from "./entry-lines.ts";

type LiveChunk = { lines: Line[]; end: number; last: boolean };

const STRETCH_ENTRIES = 1_000;

export async function* liveLines(db: Db): AsyncGenerator<Line[]> {
  const spans = await markedSpans(db);
  const { checkpoint, size } = await readStoredHead(db);
  yield [
    {
      kind: "header",
      format: LIVE_FORMAT,
      partial: false,
      policies: true,
      checkpoint,
      rotations: await rotationNotes(db),
    },
  ];
  if (spans * SPAN > size) yield [fault("The search index reaches past the end of the ledger.")];

  const policies = new Set<string>();
  const snapshot = db.transaction().setIsolationLevel("repeatable read");
  for (let start = 0, span = 0; ; ) {
    const { lines, end, last } = await snapshot.execute((transaction) => readStretch(transaction, start, policies));
    for (; span < spans && (span + 1) * SPAN <= end; span++) {
      if (await isFullyMarked(db, span)) continue;
      yield [fault(`The search index hides records among entries ${span * SPAN} to ${(span + 1) * SPAN - 1}.`)];
    }
    yield lines;
    if (last) return;
    start = end;
  }
}

function fault(message: string): Line {
  return { kind: "fault", message };
}

async function readStoredHead(db: Db): Promise<{ checkpoint: string; size: number; fits: boolean }> {
  const row = await db.selectFrom("ledger_head").selectAll().executeTakeFirst();
  const said = parseCheckpoint(row?.checkpoint ?? "");
  const fits = row !== undefined && said?.size === row.size && said.root.equals(rootOf(splitHashes(row.frontier)));
  return { checkpoint: row?.checkpoint ?? "", size: said?.size ?? 0, fits };
}

async function readStretch(db: Db, start: number, policies: Set<string>): Promise<LiveChunk> {
  const { checkpoint, size, fits } = await readStoredHead(db);
  const most = Math.min(start + STRETCH_ENTRIES, size);
  const batch = await readSomeStored(db, indexesIn({ start, end: most }));
  const end = (batch.at(-1)?.index ?? most - 1) + 1;
  const last = end >= size;
  const entries = batch.map(entryIn);
  const lines: Line[] = await policyLines(db, entries, policies);
  for (const [offset, stored] of batch.entries()) {
    lines.push({
      ...entryLine(stored, entries[offset] ?? null),
      stored: { hashes: toBase64(stored.hashes), targets: stored.targets },
    });
  }

  // The first and the last stretch are open-ended, which finds a row at an index that no entry has.
  const within = sql`${start === 0 ? sql`true` : sql`index >= ${start}`} and ${last ? sql`true` : sql`index < ${end}`}`;
  const tables: Record<string, Row[]> = {};
  for (const table of Object.keys(PROJECTIONS)) {
    tables[table] = (await sql<Row>`select * from ${sql.id(table)} where ${within}`.execute(db)).rows;
  }
  for (const table of last ? ["entries", "contents"] : []) {
    const strays = sql<Row>`select index from ${sql.id(table)} where index < 0 or index >= ${size} limit ${STRETCH_ENTRIES}`;
    tables[table] = (await strays.execute(db)).rows;
  }
  lines.push({ kind: "rows", size, tables });
  if (last && !fits) lines.push(fault("The row of ledger_head does not agree with its own checkpoint."));
  if (last) lines.push({ kind: "end", checkpoint, rotations: await rotationNotes(db) });
  return { lines, end, last };
}
