import { sql } from "kysely";
import type { Gate } from "../../gate/gate.ts";
import type { Outcome } from "../../model/decision.ts";
import { badInput } from "../../model/limits.ts";
import type { Db } from "../../store/tables.ts";
import type { Sql } from "./facets.ts";
import { type Search, scan } from "./search.ts";

export type Dimension = "HOUR" | "DAY" | "OUTCOME" | "REASON" | "ACTION" | "RULE" | "PROJECT";

/** A dimension that was not asked for is null. */
export type Count = {
  start: string | null;
  outcome: Outcome | null;
  code: string | null;
  action: string | null;
  rule: string | null;
  project: string | null;
  count: number;
};

const MAX_GROUPS = 10_000;

/** Only the entry holds a decision's rules. */
const RULES = sql`, json_array_elements_text((select body::json -> 'decision' -> 'rules' from entries where index = t.index)) rule`;

/** A call that named another caller's session must not learn that one's project. */
const OWN_PROJECT = sql`case when t.session_id is not null then t.project end`;

/** Counts the decisions so far, sorted by time and then with the largest groups first. */
export async function countDecisions(
  { db, ledger }: Gate,
  search: Search,
  by: Dimension[],
  timeZone: string,
): Promise<Count[]> {
  const { size } = ledger.head;
  if (by.includes("HOUR") && by.includes("DAY")) throw badInput("by takes HOUR or DAY, not both.");
  const unit = by.includes("HOUR") ? "hour" : by.includes("DAY") ? "day" : null;
  const when = (wanted: boolean, expression: Sql): Sql => (wanted ? expression : sql`null`);
  const groups = sql`${when(unit !== null, sql`date_trunc(${unit}, t.at, ${await knownZone(db, timeZone)})`)} as start,
    ${when(by.includes("OUTCOME"), sql`t.outcome`)} as outcome, ${when(by.includes("REASON"), sql`code`)} as code,
    ${when(by.includes("ACTION"), sql`t.action`)} as action, ${when(by.includes("RULE"), sql`rule`)} as rule,
    ${when(by.includes("PROJECT"), OWN_PROJECT)} as project`;
  const rest = sql`${by.includes("REASON") ? sql`, unnest(t.codes) code` : sql``}${by.includes("RULE") ? RULES : sql``}
    group by 1, 2, 3, 4, 5, 6 limit ${MAX_GROUPS + 1}`;

  const counts = new Map<string, Count>();
  for await (const rows of scan<Count>(db, search, { start: 0, end: size }, sql`${groups}, count(*)`, rest)) {
    for (const { count, ...group } of rows) {
      const key = JSON.stringify(group);
      counts.set(key, { ...group, count: count + (counts.get(key)?.count ?? 0) });
    }
    if (counts.size > MAX_GROUPS)
      throw badInput(`There are over ${MAX_GROUPS} groups. Narrow the filter, or count by less.`);
  }
  return [...counts]
    .sort(
      ([a, one], [b, other]) =>
        (one.start ?? "").localeCompare(other.start ?? "") || other.count - one.count || a.localeCompare(b),
    )
    .map(([, count]) => count);
}

export async function countRows({ db }: Gate, search: Search, size: number): Promise<number> {
  let total = 0;
  for await (const [row] of scan<{ count: number }>(db, search, { start: 0, end: size }, sql`count(*)`, sql``))
    total += row?.count ?? 0;
  return total;
}

/** Only names pass, because PostgreSQL reads an offset such as +02:00 with its sign reversed. */
async function knownZone(db: Db, name: string): Promise<string> {
  if (name === "UTC") return name;
  const refusal = badInput("timeZone must be a name that the database knows, such as Europe/Paris or UTC.");
  if (!/^[A-Za-z]+(\/[A-Za-z_-]+)+$|^Etc\/GMT[+-]\d\d?$/.test(name)) throw refusal;
  await sql`select now() at time zone ${name}::text`.execute(db).catch((error: { code?: string }) => {
    throw error.code === "22023" ? refusal : error;
  });
  return name;
}
