// Everything consequential in a period. It walks the ledger and not the tables, and proves each entry against one
// checkpoint, so a row that was deleted or altered can neither hide a record nor change what is said of it.
import { sql } from "kysely";
import { requireStillValid } from "../../../gate/access/authenticate.ts";
import type { Gate } from "../../../gate/gate.ts";
import type { Head } from "../../../ledger/head.ts";
import type { Range } from "../../../ledger/merkle.ts";
import type { Entry } from "../../../model/events.ts";
import { nameOf, toName } from "../../../model/person.ts";
import type { Credential } from "../../../model/principal.ts";
import {
  BASES,
  CALLOUTS,
  type ReportEnd,
  type ReportHeader,
  type ReportLine,
  type ReportPeriod,
  type ReportProblem,
  type ReportRow,
  zonedTime,
} from "../../../model/report.ts";
import { timestamp } from "../../../model/time.ts";
import type { Db } from "../../../store/tables.ts";
import { MAX_SEARCHED_ENTRIES, mayReadEntry } from "../../integrity.ts";
import { ENTRIES } from "../../search/facets.ts";
import { findRows, type Order, type Period } from "../../search/search.ts";
import { type Checked, checkEntries, type Snapshot, withSnapshot } from "../../signed.ts";
import { indexesIn } from "../../stored.ts";
import { columnsOf } from "../summary.ts";
import type { Reading } from "./authority.ts";
import { basisOf } from "./consequence.ts";
import { type Decided, findLinked, linksAmong, ofType, type Run } from "./links.ts";
import { decisionRow, runRow } from "./rows.ts";
import { readTexts } from "./texts.ts";

/** `filter` holds the fields that every list has, but for the period's. */
export type Report = { credential: Credential; head: Head; period: ReportPeriod; filter: [string, string][] };

const BATCH_ENTRIES = 250;

export async function* reportLines(gate: Gate, job: Report): AsyncGenerator<ReportLine[]> {
  yield [headerOf(gate, job)];
  const walk = await walkOf(gate.db, job);
  const zeros = <Key extends string>(keys: Record<Key, string>): Record<Key, number> =>
    Object.fromEntries(Object.keys(keys).map((key) => [key, 0])) as Record<Key, number>;
  const entries = walk.end - walk.start;
  const end: ReportEnd = { kind: "end", entries, rows: 0, problems: 0, bases: zeros(BASES), callouts: zeros(CALLOUTS) };
  const told = new Set<string>();
  for (let start = walk.start; start < walk.end; start += BATCH_ENTRIES) {
    await requireStillValid(await gate.views.fresh(), job.credential, gate.now());
    const batch = { start, end: Math.min(start + BATCH_ENTRIES, walk.end) };
    const { rows, problems } = await withSnapshot(gate, (snapshot) => readBatch(snapshot, job, batch, walk));
    for (const { basis, callouts } of rows) {
      end.rows += 1;
      end.bases[basis] += 1;
      for (const callout of callouts) end.callouts[callout] += 1;
    }
    // An entry may bear on the rows of several batches.
    const fresh = problems.filter(({ index, message }) => told.size < told.add(`${index} ${message}`).size);
    const lines = [...fresh, ...rows].sort((one, other) => one.index - other.index);
    yield [...lines, { kind: "progress", read: batch.end - walk.start, of: entries }];
  }
  yield [{ ...end, problems: told.size }];
}

function headerOf({ now }: Gate, { credential, head, period, filter }: Report): ReportHeader {
  const { projects, agents, roles } = credential;
  const limits = Object.entries({ projects, agents, roles }).flatMap(([field, names]) =>
    names === null ? [] : `the reader's ${field} (${names.join(", ") || "none"})`,
  );
  const only = [...filter.map((field) => field.join(" ")), ...limits];
  const { size, checkpoint } = head;
  return { kind: "header", period, only, madeAt: timestamp(now()), madeBy: nameOf(credential), size, checkpoint };
}

/** The period's entries and some on each side, which show that it begins and ends where the database says. */
async function walkOf(db: Db, { head: { size }, period: { since, until } }: Report): Promise<Range> {
  const edge = async (bound: Period, order: Order): Promise<number | undefined> => {
    const search = { list: ENTRIES, criteria: [], ...bound };
    return (await findRows(db, search, { start: 0, end: size }, order, 1, sql`t.index`))[0]?.index;
  };
  const first = since === null ? 0 : ((await edge({ since }, "asc")) ?? size);
  const last = until === null ? size : ((await edge({ until }, "desc")) ?? 0);
  return {
    start: Math.max(Math.min(first, last) - MAX_SEARCHED_ENTRIES, 0),
    end: Math.min(Math.max(first, last + 1) + MAX_SEARCHED_ENTRIES, size),
  };
}

async function readBatch(
  snapshot: Snapshot,
  job: Report,
  batch: Range,
  walk: Range,
): Promise<{ rows: ReportRow[]; problems: ReportProblem[] }> {
  const { credential, head, period } = job;
  const atCheckpoint = { db: snapshot.db, tree: head };
  const checked = await checkEntries(atCheckpoint, indexesIn(batch));
  const proved = (): Entry[] => [...checked.values()].flatMap(({ entry }) => entry ?? []);
  const isListed = (entry: Decided | Run): boolean => isSelected(entry, job) && !isRoutine(entry);
  const wanted = ofType(proved(), "decision.made", "invocation.recorded").filter(isListed);
  const linked = await findLinked(snapshot.db, wanted, head.size);
  const elsewhere = linked.filter((index) => !checked.has(index));
  for (const [index, each] of await checkEntries(atCheckpoint, elsewhere)) checked.set(index, each);

  const links = linksAmong(proved());
  const problems: ReportProblem[] = edgeProblems(checked, job, walk);
  const rowsWith = (texts: Pick<Reading, "operation" | "comment" | "lacks">): ReportRow[] => {
    const time = (at: string): string => zonedTime(at, period.timeZone);
    const reading = { ...texts, links, time, mayRead: (entry: Entry) => mayReadEntry(credential, entry) };
    return wanted.flatMap(
      (entry) =>
        (entry.type === "decision.made" ? decisionRow(entry, reading) : runRow(entry, reading, isListed)) ?? [],
    );
  };
  // Content is most of a ledger, so the rows are made twice: first to learn whose text they show.
  const shown = new Map<number, Checked>();
  const ask = ({ index }: Entry): string => String(shown.set(index, checked.get(index) as Checked).size);
  rowsWith({ operation: ask, comment: ask, lacks: () => {} });
  const rows = rowsWith({
    ...(await readTexts(snapshot, shown)),
    lacks: ({ index }, what) => problems.push({ kind: "problem", index, message: `The database lacks ${what}.` }),
  });
  for (const [index, { entry, problems: found }] of checked) {
    if (found.length === 0) continue;
    const isOpen = entry === null || mayReadEntry(credential, entry);
    const message = isOpen ? found.join(" ") : `The database does not agree with entry ${index}.`;
    problems.push({ kind: "problem", index, message });
  }
  return { rows, problems };
}

function isRoutine(entry: Decided | Run): boolean {
  return entry.type === "decision.made" && basisOf(entry) === null;
}

function isSelected(entry: Decided | Run, { credential, period: { since, until }, filter }: Report): boolean {
  if ((since !== null && entry.at < since) || (until !== null && entry.at >= until)) return false;
  const { caller, person } = (entry.type === "decision.made" ? entry.decision : entry.invocation).principal;
  const columns: Record<string, unknown> = { ...columnsOf(entry), caller, person };
  const matches = filter.every(([field, value]) => columns[field] === (field === "person" ? toName(value) : value));
  return matches && mayReadEntry(credential, entry);
}

/** The search index found the period's ends, and nobody has signed that. */
function edgeProblems(checked: Map<number, Checked>, { head, period }: Report, walk: Range): ReportProblem[] {
  const [first, last] = [checked.get(walk.start)?.entry, checked.get(walk.end - 1)?.entry];
  const inside = [
    ...(first && first.index > 0 && first.at >= (period.since ?? "") ? [first] : []),
    ...(last && walk.end < head.size && last.at < (period.until ?? "~") ? [last] : []),
  ];
  const message = "The search index hides entries of the period beyond this one.";
  return inside.map(({ index }) => ({ kind: "problem", index, message }));
}
