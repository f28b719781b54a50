import { type Kysely, sql } from "kysely";

export type Column = { name: string; type: string; sequence: string | null };

/** The tables that hold data, each with the columns that can be written. */
export async function readTables(db: Kysely<unknown>): Promise<Map<string, Column[]>> {
  const { rows } = await sql<{ name: string; columns: Column[] }>`
    select relname as name, json_agg(json_build_object(
      'name', attname,
      'type', format_type(atttypid, atttypmod),
      'sequence', pg_get_serial_sequence(attrelid::regclass::text, attname)
    ) order by attnum) as columns
    from pg_class join pg_attribute on attrelid = pg_class.oid
    where relnamespace = (select oid from pg_namespace where nspname = current_schema())
      and relkind = 'r' and relname <> 'throughline_migrations'
      and attnum > 0 and not attisdropped and attgenerated = ''
    group by relname order by relname
  `.execute(db);
  return new Map(rows.map(({ name, columns }) => [name, columns]));
}

/**
 * Runs `load` without foreign keys and triggers, so that rows may come in any order and nothing reacts to them. Adding
 * the keys again checks them. This takes a table's owner, where turning them off would take a superuser.
 */
export async function withoutReactions<T>(transaction: Kysely<unknown>, load: () => Promise<T>): Promise<T> {
  const { rows } = await sql<{ off: string; on: string }>`
    with ours as (select oid from pg_class where relnamespace = (select oid from pg_namespace where nspname = current_schema()))
    select format('alter table %s drop constraint %I', conrelid::regclass, conname) as off,
      format('alter table %s add constraint %I %s', conrelid::regclass, conname, pg_get_constraintdef(oid)) as on
    from pg_constraint where contype = 'f' and conrelid in (table ours)
    union all
    select format('alter table %s disable trigger %I', tgrelid::regclass, tgname),
      format('alter table %s enable trigger %I', tgrelid::regclass, tgname)
    from pg_trigger where not tgisinternal and tgenabled = 'O' and tgrelid in (table ours)
  `.execute(transaction);
  for (const { off } of rows) await sql.raw(off).execute(transaction);
  const result = await load();
  for (const { on } of rows) await sql.raw(on).execute(transaction);
  return result;
}
