// The search index. A mark has a bit for each entry of a block, set where that entry's record has the mark's value.
// Marks are made behind the writers, a span at a time, which keeps their cost out of every commit. A search reads the
// entries that have none yet one by one, so its answer never depends on how far this has got.
import { sql } from "kysely";
import type { Ledger } from "../../ledger/ledger.ts";
import { messageOf } from "../../model/errors.ts";
import type { Log } from "../../model/log.ts";
import type { Db } from "../../store/tables.ts";
import { ENTRY_TIME, MARKED_LISTS, type Sql } from "./facets.ts";

/** The migration's erasure trigger knows this number too. */
export const BLOCK = 256;
export const SPAN = 8 * BLOCK;

export const NO_BITS: Sql = sql`0::bit(${sql.lit(BLOCK)})`;

/** A mark only narrows a search down, so it may hold less than the whole of a long name. */
export function markOf(value: Sql): Sql {
  return sql`left(${value}, 200) collate "C"`;
}

/** The planner overrates these queries, and would spend far longer compiling one than running it. */
export function withoutJit<Result>(db: Db, work: (db: Db) => Promise<Result>): Promise<Result> {
  const run = async (transaction: Db): Promise<Result> => {
    await sql`set local jit = off`.execute(transaction);
    return work(transaction);
  };
  return db.isTransaction ? run(db) : db.transaction().execute(run);
}

function within(span: number): Sql {
  return sql`index >= ${sql.lit(span * SPAN)} and index < ${sql.lit((span + 1) * SPAN)}`;
}

function marksOf(span: number): Sql {
  const queries = MARKED_LISTS.flatMap(({ name, facets }) =>
    Object.entries(facets)
      .filter(([, { marked }]) => marked)
      .map(
        ([facet, { values }]) => sql`
          select ${sql.lit(`${name}.${facet}`)} collate "C" as facet, ${markOf(sql`value`)} as value, block, bit_or(bits) as bits
          from (
            select value, (index / ${sql.lit(BLOCK)})::integer as block,
              bit_or(set_bit(${NO_BITS}, (index % ${sql.lit(BLOCK)})::integer, 1)) as bits
            from (${values}) v where ${within(span)} group by 1, 2
          ) v where value is not null group by 2, 3`,
      ),
  );
  return sql`(${sql.join(queries, sql` union all `)})`;
}

function timesOf(span: number): Sql {
  return sql`select ${sql.lit(span)}, min(at), max(at)
    from (select ${ENTRY_TIME} as at from entries where ${within(span)} offset 0) e`;
}

export async function markedSpans(db: Db): Promise<number> {
  const { last } = await db
    .selectFrom("search_spans")
    .select(db.fn.max<number | null>("span").as("last"))
    .executeTakeFirstOrThrow();
  return (last ?? -1) + 1;
}

/** Marks the next span, if a ledger of this size fills it. Returns how many spans are marked. */
export function markNextSpan(db: Db, size: number): Promise<number> {
  return withoutJit(db, async (transaction) => {
    await sql`lock table search_spans in exclusive mode`.execute(transaction);
    const span = await markedSpans(transaction);
    if ((span + 1) * SPAN > size) return span;
    await sql`with times as (insert into search_spans ${timesOf(span)})
      insert into search_marks ${marksOf(span)}
      on conflict (facet, value, block) do update set bits = excluded.bits`.execute(transaction);
    return span + 1;
  });
}

/** Whether a span's marks would lead a search to all of its records. A mark too many hides nothing. */
export function isFullyMarked(db: Db, span: number): Promise<boolean> {
  return withoutJit(db, async (transaction) => {
    const { rows } =
      await sql`select where exists (${timesOf(span)} intersect select * from search_spans) and not exists (
      select from ${marksOf(span)} due where not exists (
        select from search_marks m where (m.facet, m.value, m.block) = (due.facet, due.value, due.block)
          and m.bits & due.bits = due.bits offset 0))`.execute(transaction);
    return rows.length > 0;
  });
}

/** Marks each span as the ledger fills it. What it returns stops that. */
export function keepMarking(db: Db, ledger: Ledger, log: Log): () => Promise<void> {
  let [due, stopped] = [SPAN, false];
  let running: Promise<void> | undefined;

  async function catchUp(): Promise<void> {
    try {
      while (!stopped && ledger.head.size >= due) due = ((await markNextSpan(db, ledger.head.size)) + 1) * SPAN;
    } catch (error) {
      due = ledger.head.size + SPAN;
      log.warn({ cause: messageOf(error) }, "The search index has fallen behind, so searches of history are slower.");
    }
  }

  function wake(): void {
    if (ledger.head.size < due) return;
    running ??= catchUp().finally(() => {
      running = undefined;
    });
  }

  ledger.on("commit", wake);
  wake();
  return async () => {
    stopped = true;
    ledger.off("commit", wake);
    await running;
  };
}
