import { createInterface } from "node:readline";
import { pipeline, type Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { type Kysely, sql } from "kysely";
import { messageOf, SetupError } from "../../model/errors.ts";
import { type Migrations, migrateWithin } from "../migrate.ts";
import { type Column, readTables, withoutReactions } from "./catalog.ts";
import { type BackupSummary, END_MARK, type Header, headerSchema, headingSchema } from "./format.ts";

export type Backup = { header: Header; lines: AsyncIterable<string> };

type Target = { table: string; columns: Column[] };

const CHARACTERS_PER_INSERT = 1_000_000;

/** Reads as far as the header, so that a wrong file is refused before any database is touched. */
export async function openBackup(input: Readable): Promise<Backup> {
  const lines = linesOf(input);
  const { value } = await lines.next();
  try {
    return { header: headerSchema.parse(JSON.parse(value ?? "")), lines };
  } catch {
    throw new SetupError("This is not a file from `throughline store backup`, or a newer Throughline wrote it.");
  }
}

/** Fills an empty database, all or nothing: builds the backup's own schema, loads it, then migrates it to ours. */
export function restoreBackup(
  db: Kysely<unknown>,
  { header, lines }: Backup,
  migrations: Migrations,
): Promise<BackupSummary> {
  const unknown = header.migrations.find((name) => !migrations.has(name));
  if (unknown) throw new SetupError(`The backup is from a newer Throughline (migration ${unknown}). Run that version.`);

  return db.transaction().execute(async (transaction) => {
    if ((await readTables(transaction)).size > 0) {
      throw new SetupError(
        "The database already has tables. Restore into an empty database or a new data directory, before a server starts on it.",
      );
    }
    await migrateWithin(transaction, new Map([...migrations].filter(([name]) => header.migrations.includes(name))));
    const rows = await withoutReactions(transaction, () => load(transaction, lines));
    await migrateWithin(transaction, migrations);
    await sql`analyze ${sql.join([...(await readTables(transaction)).keys()].map((name) => sql.id(name)))}`.execute(
      transaction,
    );
    return { takenAt: header.takenAt, rows };
  });
}

async function* linesOf(input: Readable): AsyncGenerator<string, undefined> {
  try {
    // A failure of either stream reaches the loop.
    yield* createInterface(pipeline(input, createGunzip(), () => {}));
  } catch (error) {
    throw new SetupError(`The file is damaged, or is not from \`throughline store backup\`: ${messageOf(error)}.`);
  }
}

async function load(transaction: Kysely<unknown>, lines: AsyncIterable<string>): Promise<number> {
  const tables = await readTables(transaction);
  let target: Target | undefined;
  let batch = "";
  let rows = 0;
  let lastLine = "";

  for await (const line of lines) {
    const isRow = line.startsWith("[");
    if (target && batch && (!isRow || batch.length > CHARACTERS_PER_INSERT)) {
      rows += await insert(transaction, target, `[${batch}]`);
      batch = "";
    }
    if (isRow) batch += batch ? `,${line}` : line;
    else if (line !== END_MARK) {
      target = targetOf(line, tables);
      // A migration may have put rows of its own there.
      await sql`truncate ${sql.id(target.table)}`.execute(transaction);
    }
    lastLine = line;
  }
  if (lastLine !== END_MARK) throw new SetupError("The backup was cut short. Nothing was restored.");

  for (const [table, columns] of tables) {
    for (const { name, sequence } of columns.filter((column) => column.sequence)) {
      await sql`select setval(${sequence}, max(${sql.id(name)})) from ${sql.id(table)}`.execute(transaction);
    }
  }
  return rows;
}

function targetOf(heading: string, tables: Map<string, Column[]>): Target {
  const { table, columns } = headingSchema.parse(JSON.parse(heading));
  const find = (name: string): Column => {
    const column = tables.get(table)?.find((candidate) => candidate.name === name);
    if (!column)
      throw new SetupError(`The backup holds ${table}.${name}, which is not Throughline's. Use pg_dump for it.`);
    return column;
  };
  return { table, columns: columns.map(find) };
}

async function insert(transaction: Kysely<unknown>, { table, columns }: Target, rows: string): Promise<number> {
  const names = sql.join(columns.map(({ name }) => sql.id(name)));
  const values = sql.join(columns.map(({ type }, index) => sql`(value ->> ${sql.lit(index)})::${sql.raw(type)}`));
  const { numAffectedRows } = await sql`
    insert into ${sql.id(table)} (${names}) overriding system value
    select ${values} from jsonb_array_elements(${rows}::jsonb)
  `.execute(transaction);
  return Number(numAffectedRows);
}
