import { sql } from "kysely";
import type { DecisionContent } from "../../gate/decide/decision-entry.ts";
import type { Gate } from "../../gate/gate.ts";
import { targetKey } from "../../ledger/target-keys.ts";
import type { Outcome } from "../../model/decision.ts";
import { badInput } from "../../model/limits.ts";
import type { Db } from "../../store/tables.ts";
import { readStored } from "../stored.ts";
import type { Sql } from "./facets.ts";
import { type Search, scan } from "./search.ts";

export type Dimension =
  "HOUR" | "DAY" | "OUTCOME" | "REASON" | "ACTION" | "RULE" | "PROJECT" | "CALLER" | "PERSON" | "TARGET";

/** A dimension that was not asked for is null. */
export type Count = {
  start: string | null;
  outcome: Outcome | null;
  code: string | null;
  action: string | null;
  rule: string | null;
  project: string | null;
  caller: string | null;
  person: string | null;
  target: string | null;
  count: number;
};

/** `target` is still a key, and `example` is the index of one of the decisions. */
type Group = Count & { example: number };

const MAX_GROUPS = 10_000;

/** Only the entry holds a decision's rules, and its stored text is abbreviated, so it is no JSON as a whole. */
const RULES = sql`, json_array_elements_text((
  select substring(body from ${sql.lit(String.raw`"rules":(\[(?:"(?:[^"\\]|\\.)*",?)*\])`)})::json
  from entries where index = t.index)) rule`;

/** A call that named another caller's session must not learn that one's project. */
const OWN_PROJECT = sql`case when t.session_id is not null then t.project end`;

/** Nor its workspace, in which the paths were resolved. */
const TARGETS = sql` left join lateral unnest(
  (select targets from contents where index = t.index and t.session_id is not null)) target on true`;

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
    ${when(by.includes("PROJECT"), OWN_PROJECT)} as project, ${when(by.includes("CALLER"), sql`t.caller`)} as caller,
    ${when(by.includes("PERSON"), sql`t.person`)} as person, ${when(by.includes("TARGET"), sql`target`)} as target`;
  const rest = sql`${by.includes("TARGET") ? TARGETS : sql``}
    ${by.includes("REASON") ? sql`, unnest(t.codes) code` : sql``}${by.includes("RULE") ? RULES : sql``}
    group by 1, 2, 3, 4, 5, 6, 7, 8, 9 limit ${MAX_GROUPS + 1}`;

  const counts = new Map<string, Group>();
  const columns = sql`${groups}, count(*), max(t.index) as example`;
  for await (const rows of scan<Group>(db, search, { start: 0, end: size }, columns, rest)) {
    for (const { count, example, ...group } of rows) {
      const key = JSON.stringify(group);
      counts.set(key, { ...group, example, count: count + (counts.get(key)?.count ?? 0) });
    }
    if (counts.size > MAX_GROUPS)
      throw badInput(`There are over ${MAX_GROUPS} groups. Narrow the filter, or count by less.`);
  }
  const names = await targetNames(db, [...counts.values()]);
  return [...counts]
    .sort(
      ([a, one], [b, other]) =>
        (one.start ?? "").localeCompare(other.start ?? "") || other.count - one.count || a.localeCompare(b),
    )
    .map(([, { example: _, target, ...count }]) => ({ ...count, target: names.get(target) ?? null }));
}

/** Targets are counted by their keys, and only a decision's content has their text. */
async function targetNames(db: Db, groups: Group[]): Promise<Map<string | null, string>> {
  const keys = new Set(groups.map(({ target }) => target));
  const examples = new Set(groups.flatMap(({ target, example }) => (target === null ? [] : example)));
  const names = new Map<string | null, string>();
  for await (const batch of readStored(db, [...examples])) {
    for (const { content } of batch) {
      if (content === null) continue;
      const { operation, parts } = (JSON.parse(content) as DecisionContent).input;
      for (const name of [operation, ...parts].flatMap(({ targets }) => targets))
        if (keys.has(targetKey(name))) names.set(targetKey(name), name);
    }
  }
  return names;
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
