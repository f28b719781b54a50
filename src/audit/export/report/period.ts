// A period as an auditor names it, in the time zone that they state.
import { badInput } from "../../../model/limits.ts";
import { type ReportPeriod, zonedTime } from "../../../model/report.ts";
import { timestamp } from "../../../model/time.ts";
import type { Period } from "../../search/search.ts";

/** In months since the year 0. `end` is not included. */
type Months = { start: number; end: number; name: string };

const QUARTER_HOUR_MS = 900_000;
const DAY_MS = 86_400_000;

const NAMES =
  "a quarter (2026-Q3, last-quarter, this-quarter), a month (2026-07), a year, or a range (2026-02..2026-04)";

/** With no name and no times, it is the last quarter that has ended. */
export function periodOf(name: string | null, given: Period, timeZone: string, now: number): ReportPeriod {
  const { since = null, until = null } = given;
  const today = monthAt(now, checkZone(timeZone));
  if (since !== null || until !== null) {
    if (name !== null) throw badInput("Name a period, or give since and until, but not both.");
    return { name, since, until, timeZone };
  }
  const named = (name ?? "last-quarter").split("..").map((text) => monthsOf(text, today));
  const [first, last] = [named[0] as Months, named.at(-1) as Months];
  if (named.length > 2 || first.start >= last.end)
    throw badInput("A range of periods is the earlier, .. and the later.");
  if (first.start > today) throw badInput(`${first.name} has not begun.`);
  return {
    name: named.map((each) => each.name).join(".."),
    since: startOf(first.start, timeZone),
    until: startOf(last.end, timeZone),
    timeZone,
  };
}

/** An abbreviation such as IST or CST names several zones, and Intl would pick one. */
function checkZone(timeZone: string): string {
  const refusal = badInput("timeZone must be a name such as Europe/Paris or UTC.");
  if (!/^UTC$|\//i.test(timeZone)) throw refusal;
  try {
    zonedTime(0, timeZone);
  } catch {
    throw refusal;
  }
  return timeZone;
}

function monthsOf(given: string, today: number): Months {
  const text = given
    .trim()
    .toUpperCase()
    .replace(/[\s_]+/g, "-");
  if (text === "THIS-QUARTER") return quarterOf(today);
  if (text === "LAST-QUARTER") return quarterOf(today - 3);
  const yearFirst = text.replace(/^(Q\d)-?(\d{4})$/, "$2-$1");
  const [, year, quarter, month] = /^(2\d{3})(?:-?Q([1-4])|-(0[1-9]|1[0-2]))?$/.exec(yearFirst) ?? [];
  if (year === undefined) throw badInput(`period must be ${NAMES}.`);
  const january = Number(year) * 12;
  if (quarter) return quarterOf(january + (Number(quarter) - 1) * 3);
  const start = january + Number(month ?? 1) - 1;
  return { start, end: start + (month ? 1 : 12), name: text };
}

function quarterOf(month: number): Months {
  const start = month - (month % 3);
  return { start, end: start + 3, name: `${Math.floor(start / 12)}-Q${(start % 12) / 3 + 1}` };
}

function monthAt(time: number, timeZone: string): number {
  const [year, month] = zonedTime(time, timeZone).split("-");
  return Number(year) * 12 + Number(month) - 1;
}

/** Found by trying, since clocks may skip the midnight at which a month would begin. */
function startOf(month: number, timeZone: string): string {
  let time = Date.UTC(Math.floor(month / 12), month % 12) - DAY_MS;
  while (monthAt(time, timeZone) < month) time += QUARTER_HOUR_MS;
  return timestamp(time);
}
