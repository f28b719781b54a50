import { type RawBuilder, sql } from "kysely";
import { grouped } from "../model/grouped.ts";
import { OFTEN } from "./prepared.ts";
import type { Db } from "./tables.ts";

/** Finds the rows of many keys in one statement, and gives each key's at its position. */
export type Query<Key, Row> = (db: Db, keys: Key[]) => Promise<Row[][]>;

type Round = { keys: Map<Query<never, unknown>, unknown[]>; done: Promise<Map<Query<never, unknown>, unknown[][]>> };

/**
 * Gathers the reads that are asked for at once into one statement of each kind. None is answered until all are, so the
 * jobs that asked stay in step for their next reads, and a failure leaves no statement running.
 */
export class Reads {
  readonly db: Db;
  #next: Round | undefined;

  constructor(db: Db) {
    this.db = db;
  }

  async rows<Key, Row>(query: Query<Key, Row>, key: Key): Promise<Row[]> {
    this.#next ??= this.#newRound();
    const { keys, done } = this.#next;
    const asked = keys.get(query) ?? [];
    keys.set(query, asked);
    const position = asked.push(key) - 1;
    return (await done).get(query)?.[position] as Row[];
  }

  /** The rows of each of these keys, in their order. */
  async all<Key, Row>(query: Query<Key, Row>, keys: Key[]): Promise<Row[]> {
    return (await Promise.all(keys.map((key) => this.rows(query, key)))).flat();
  }

  #newRound(): Round {
    const keys: Round["keys"] = new Map();
    const run = async (): Round["done"] => {
      // A tick that a promise asks for comes after all the promises that are ready, and before any I/O.
      await Promise.resolve();
      await new Promise(process.nextTick);
      this.#next = undefined;
      const answers = [...keys].map(async ([query, asked]) => [query, await query(this.db, asked as never[])] as const);
      await Promise.allSettled(answers);
      return new Map(await Promise.all(answers));
    };
    return { keys, done: run() };
  }
}

/** For rows that hold their key. */
export function byKey<Key, Row>(
  find: (db: Db, keys: Key[]) => Promise<Row[]>,
  keyOf: (row: Row) => Key,
): Query<Key, Row> {
  return async (db, keys) => {
    const rows = grouped(await find(db, keys), keyOf);
    return keys.map((key) => rows.get(key) ?? []);
  };
}

/** Runs a select for each key, whose fields it finds in `asked`, with these SQL types. The rows come in no order. */
export function forEachAsked<Key extends object, Row>(
  types: Record<keyof Key, string>,
  select: RawBuilder<unknown>,
): Query<Key, Row> {
  const columns = sql.raw(
    Object.entries(types)
      .map(([name, type]) => `"${name}" ${type}`)
      .join(", "),
  );
  return async (db, keys) => {
    const asked = JSON.stringify(keys.map((key, position) => ({ ...key, position })));
    const { rows } = await sql<{ position: number }>`${OFTEN} select position, found.*
      from json_to_recordset(${asked}) as asked (position integer, ${columns}), lateral (${select} offset 0) found`.execute(
      db,
    );
    const found = keys.map((): Row[] => []);
    for (const { position, ...row } of rows) found[position]?.push(row as Row);
    return found;
  };
}
