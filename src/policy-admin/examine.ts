// Evaluates stored decisions under a candidate, a bounded chunk at a time.
import { type Expression, type SqlBool, sql } from "kysely";
import type { DecisionContent } from "../gate/decide/decision-entry.ts";
import type { Gate } from "../gate/gate.ts";
import { unpack } from "../ledger/packing.ts";
import { parseEntry } from "../ledger/read.ts";
import type { TrialFilter } from "../model/policy.ts";
import type { Db, Tables } from "../store/tables.ts";
import type { Correction } from "./counts.ts";
import type { MarkChange } from "./marks.ts";
import { Simulation } from "./simulation.ts";

export type Tallied = Record<"examined" | "redacted" | "erased" | "failed" | "simulated", number>;

export type Chunk = {
  /** Every matching decision before this index has now been examined. */
  next: number;
  counts: Tallied;
  differences: Omit<Tables["policy_differences"], "trial">[];
  corrections: Correction[];
  marks: MarkChange[];
};

export type Stretch = { trial: string; revision: string; filter: TrialFilter; from: number; to: number };

type StoredDecision = { index: number; at: string; body: string; content: string | null };

export const NOTHING_TALLIED: Tallied = { examined: 0, redacted: 0, erased: 0, failed: 0, simulated: 0 };

const CHUNK_ROWS = 500;
const CHUNK_BYTES = 8 * 1024 * 1024;
const CHUNK_MS = 1_000;

export function matchesFilter({ action, decidedBy, since, until, ...rest }: TrialFilter): Expression<SqlBool> {
  const conditions = Object.entries({ ...rest, policy: decidedBy }).flatMap(([column, value]) =>
    value === undefined ? [] : [sql`${sql.ref(column)} = ${value}`],
  );
  if (action !== undefined) conditions.push(sql`(action = ${action} or ${action} = any(actions))`);
  if (since !== undefined) conditions.push(sql`at >= ${since}`);
  if (until !== undefined) conditions.push(sql`at < ${until}`);
  return sql`(${sql.join([sql`true`, ...conditions], sql` and `)})`;
}

/** One decision at a time, since each may change the counts that the next one sees. */
export async function examineChunk(gate: Gate, stretch: Stretch): Promise<Chunk> {
  const policy = await gate.candidates.revision(gate.db, stretch.revision);
  const rows = await readChunk(gate.db, stretch);
  const simulation = new Simulation(gate, policy, stretch.trial, rows);
  const counts = { ...NOTHING_TALLIED };
  const chunk: Chunk = {
    next: stretch.to,
    counts,
    differences: [],
    corrections: simulation.counts.corrections,
    marks: simulation.marks?.changes ?? [],
  };
  const deadline = performance.now() + CHUNK_MS;

  for (const { index, body, content: text } of rows) {
    const entry = parseEntry<"decision.made">({ body });
    chunk.next = index + 1;
    counts.examined += 1;
    if (text === null) {
      counts.erased += 1;
      continue;
    }
    const content = JSON.parse(text) as DecisionContent;
    const { evaluation, difference } = await simulation.judge(entry, content);
    const { verdict } = evaluation;
    if (content.redacted) counts.redacted += 1;
    if (verdict.reasons.some(({ code }) => code === "POLICY_ERROR")) counts.failed += 1;
    if (Object.keys(verdict.counters).some((name) => content.verdict.counters[name] !== verdict.counters[name]))
      counts.simulated += 1;
    if (difference) chunk.differences.push({ ...difference, index, decision: entry.decision.id });
    if (performance.now() > deadline) break;
  }
  return chunk;
}

/** At least one row if any matches, and no more than fit. Only the sizes of the rest are read. */
async function readChunk(db: Db, { filter, from, to }: Stretch): Promise<StoredDecision[]> {
  const { rows } = await sql<StoredDecision & { packed: Buffer | null }>`
    select index, at,
      (select body from entries where entries.index = sized.index) as body,
      (select body from contents where contents.index = sized.index) as content,
      (select packed from contents where contents.index = sized.index) as packed
    from (
      select index, at, sum((select octet_length(body) from contents where contents.index = chosen.index))
        over (order by index rows between unbounded preceding and 1 preceding) as bytes_before
      from (
        select index, at from decisions where index >= ${from} and index < ${to} and ${matchesFilter(filter)}
        order by index limit ${CHUNK_ROWS}
      ) as chosen
    ) as sized
    where coalesce(bytes_before, 0) < ${CHUNK_BYTES} order by index`.execute(db);
  return rows.map(({ packed, ...row }) => ({ ...row, content: unpack({ body: row.content, packed }) }));
}
