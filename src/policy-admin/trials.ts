// Backtests and shadows. A trial's whole state is in the database, so any server can take its next step.
import { type RawBuilder, sql } from "kysely";
import { commitAs } from "../gate/commit.ts";
import type { Gate } from "../gate/gate.ts";
import { requireUnlimited } from "../identity/access.ts";
import { canonicalJson } from "../model/digest.ts";
import { conflict, notFound } from "../model/errors.ts";
import { newId } from "../model/ids.ts";
import { badInput, checkName } from "../model/limits.ts";
import type { TrialFilter, TrialKind } from "../model/policy.ts";
import type { Credential } from "../model/principal.ts";
import { secondsAfter, timestamp } from "../model/time.ts";
import type { Db, Tables } from "../store/tables.ts";
import { type Chunk, examineChunk, matchesFilter, NOTHING_TALLIED } from "./examine.ts";
import { requireRevision } from "./revisions.ts";

export type Trial = Omit<Tables["policy_trials"], "index"> & { index: number };

export type TrialFilterInput = { [Field in keyof TrialFilter]?: TrialFilter[Field] | null };

const MAX_SHADOWS = 3;
const KEPT_SECONDS = 30 * 24 * 60 * 60;

/** Starting a shadow that is already running, with the same filter, gives that one. */
export async function startTrial(
  gate: Gate,
  credential: Credential,
  kind: TrialKind,
  name: string,
  given: TrialFilterInput | null | undefined,
): Promise<Trial> {
  requireUnlimited(credential, "EDIT_POLICY");
  const { id: revision } = await requireRevision(gate, name);
  const filter = await checkFilter(gate, given ?? {});
  const { size } = await gate.ledger.refresh();
  const stretch =
    kind === "SHADOW" ? { next_index: size, end_index: null, total: null } : await pastStretch(gate.db, filter, size);
  const old = secondsAfter(gate.now(), -KEPT_SECONDS);
  await gate.db.deleteFrom("policy_trials").where("end_index", "is not", null).where("changed_at", "<", old).execute();

  return commitAs(gate, credential, async ({ db, now }) => {
    if (kind === "SHADOW") {
      const running = (await unfinishedShadows(db)).filter(({ end_index }) => end_index === null);
      const same = running.find(
        (shadow) => shadow.revision === revision && canonicalJson(shadow.filter) === canonicalJson(filter),
      );
      if (same) return same;
      if (running.length >= MAX_SHADOWS)
        throw conflict(`${MAX_SHADOWS} shadows are running, which is the limit. Stop one first.`);
    }
    const at = timestamp(now);
    const trial = {
      id: newId("trl"),
      at,
      changed_at: at,
      actor: credential.caller,
      person: credential.person,
      kind,
      revision,
      filter,
    };
    return db
      .insertInto("policy_trials")
      .values({ ...trial, ...stretch, ...NOTHING_TALLIED })
      .returningAll()
      .executeTakeFirstOrThrow();
  });
}

/** A shadow still examines the decisions up to now. A backtest ends where it has got to. */
export async function stopTrial(gate: Gate, credential: Credential, id: string): Promise<Trial> {
  requireUnlimited(credential, "EDIT_POLICY");
  await requireTrial(gate, id);
  const { size } = await gate.ledger.refresh();
  const end = sql<number>`case kind when 'BACKTEST' then next_index else coalesce(end_index, greatest(next_index, ${size})) end`;
  await commitAs(gate, credential, ({ db, now }) =>
    db
      .updateTable("policy_trials")
      .set({ end_index: end, changed_at: timestamp(now) })
      .where("id", "=", id)
      .execute(),
  );
  return requireTrial(gate, id);
}

/** Examines the next chunk. If another server got there first, its work stands and this is dropped. The server itself has no credential. */
export async function advanceTrial(gate: Gate, trial: Trial, credential?: Credential): Promise<Trial> {
  const { id, revision, filter, next_index: from, end_index: end } = trial;
  const to = end ?? (await gate.ledger.refresh()).size;
  if (from >= to) return trial;
  const chunk = await examineChunk(gate, { trial: id, revision, filter, from, to });
  if (credential) await commitAs(gate, credential, ({ db }) => storeChunk({ db, now: gate.now }, trial, chunk));
  else await storeChunk(gate, trial, chunk);
  return requireTrial(gate, id);
}

export function findTrial({ db, limits }: Gate, id: string): Promise<Trial | undefined> {
  checkName("id", id, limits.identifierLength);
  return db.selectFrom("policy_trials").selectAll().where("id", "=", id).executeTakeFirst();
}

export async function requireTrial(gate: Gate, id: string): Promise<Trial> {
  const trial = await findTrial(gate, id);
  if (!trial) throw notFound("backtest or shadow", id);
  return trial;
}

export function isFinished({ next_index, end_index }: Trial): boolean {
  return end_index !== null && next_index >= end_index;
}

export function unfinishedShadows(db: Db): Promise<Trial[]> {
  const unfinished = sql<boolean>`(end_index is null or next_index < end_index)`;
  return db
    .selectFrom("policy_trials")
    .selectAll()
    .where("kind", "=", "SHADOW")
    .where(unfinished)
    .orderBy("index")
    .execute();
}

/** How many matching decisions it has yet to examine. */
export async function remainingOf({ db }: Gate, trial: Trial): Promise<number> {
  if (isFinished(trial)) return 0;
  if (trial.total !== null) return trial.total - trial.examined;
  return (await matchingAmong(db, trial.filter, trial.next_index, trial.end_index ?? Number.MAX_SAFE_INTEGER)).total;
}

async function pastStretch(
  db: Db,
  filter: TrialFilter,
  size: number,
): Promise<Pick<Trial, "next_index" | "end_index" | "total">> {
  const { total, first, last } = await matchingAmong(db, filter, 0, size);
  return { next_index: first ?? size, end_index: last === null ? size : last + 1, total };
}

function matchingAmong(
  db: Db,
  filter: TrialFilter,
  from: number,
  to: number,
): Promise<{ total: number; first: number | null; last: number | null }> {
  return db
    .selectFrom("decisions")
    .select(({ fn }) => [fn.countAll<number>().as("total"), fn.min("index").as("first"), fn.max("index").as("last")])
    .where("index", ">=", from)
    .where("index", "<", to)
    .where(matchesFilter(filter))
    .executeTakeFirstOrThrow();
}

async function checkFilter(gate: Gate, given: TrialFilterInput): Promise<TrialFilter> {
  const entries = Object.entries(given).flatMap(([field, value]) =>
    value == null ? [] : [[field, checkName(`filter.${field}`, value, gate.limits.identifierLength)]],
  );
  const filter = Object.fromEntries(entries) as TrialFilter;
  if (filter.decidedBy !== undefined) filter.decidedBy = (await requireRevision(gate, filter.decidedBy)).id;
  if (filter.since && filter.until && filter.since >= filter.until)
    throw badInput("filter.since is not before filter.until.");
  return filter;
}

/** One statement, so that the rows and the step forward are stored together or not at all. */
async function storeChunk(
  { db, now }: Pick<Gate, "db" | "now">,
  trial: Trial,
  { next, counts, differences, corrections, marks }: Chunk,
): Promise<void> {
  const additions = Object.entries(counts).map(([name, count]) => sql`${sql.id(name)} = ${sql.id(name)} + ${count}`);
  const insert = (table: keyof Tables, rows: object[]): RawBuilder<unknown> => {
    const json = JSON.stringify(rows.map((row) => ({ ...row, trial: trial.id })));
    return sql`insert into ${sql.id(table)} select * from json_populate_recordset(null::${sql.id(table)}, ${json})
      where exists (select from step)`;
  };
  await sql`with step as (
      update policy_trials set next_index = ${next}, changed_at = ${timestamp(now())}, ${sql.join(additions)}
      where id = ${trial.id} and next_index = ${trial.next_index} and (end_index is null or end_index >= ${next})
      returning 1
    ), differences as (${insert("policy_differences", differences)}),
    marks as (${insert("policy_trial_marks", marks)})
    ${insert("policy_trial_tallies", corrections)}`.execute(db);
}
