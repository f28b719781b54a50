// The changes that entries make to the tables, as steps of one statement. Each step writes only if `guard` has a row.
import { type RawBuilder, sql } from "kysely";
import type { Change } from "./projection.ts";

type Row = { id?: string };

/** `statement` returns a row for each one that it changes, and should change `count`. */
type RowUpdate = { statement: RawBuilder<unknown>; count: number };

/** The steps of a statement cannot see each other's rows, so all the changes of one row are folded into one. */
export function rowWrites(changes: Change[]): { inserts: RawBuilder<unknown>[]; updates: RowUpdate[] } {
  const added = new Map<string, Row[]>();
  const changed = new Map<string, Map<string, object>>();
  for (const change of changes) {
    const rows = added.get(change.table) ?? [];
    if ("row" in change) {
      rows.push(change.row as Row);
      added.set(change.table, rows);
      continue;
    }
    for (const id of change.ids) {
      const position = rows.findIndex((row) => row.id === id);
      const sets = changed.get(change.table) ?? new Map<string, object>();
      if (position >= 0) rows[position] = { ...rows[position], ...change.set } as Row;
      else changed.set(change.table, sets.set(id, { ...sets.get(id), ...change.set }));
    }
  }
  return {
    inserts: [...added].map(([table, rows]) => insertOf(table, rows)),
    updates: [...changed].map(([table, sets]) => ({ statement: updateOf(table, sets), count: sets.size })),
  };
}

function insertOf(table: string, rows: Row[]): RawBuilder<unknown> {
  return sql`insert into ${sql.id(table)}
    select * from json_populate_recordset(null::${sql.id(table)}, ${JSON.stringify(rows)})
    where exists (select from guard)`;
}

/** A column that a row's changes leave out keeps its value. */
function updateOf(table: string, sets: Map<string, object>): RawBuilder<unknown> {
  const names = new Set([...sets.values()].flatMap((set) => Object.keys(set)));
  const columns = sql.join([...names].sort().map((name) => sql.id(name)));
  const byId = JSON.stringify(Object.fromEntries(sets));
  return sql`update ${sql.id(table)} t
    set (${columns}) = (select ${columns} from jsonb_populate_record(t, ${byId}::jsonb -> t.id))
    where t.id = any(${[...sets.keys()]}) and exists (select from guard) returning 1`;
}
