import { InvalidArgumentError } from "commander";
import { timestamp } from "../../model/time.ts";

const UNITS = { d: 86_400, h: 3_600, m: 60, s: 1 } as const;

/** GraphQL's Int. */
const MAX_SECONDS = 2 ** 31 - 1;

/** An option's parser: seconds from 90s, 15m, 2h, 30d or 1h30m. A bare number could mean any of them. */
export function parseDuration(text: string): number {
  const compact = text.toLowerCase().replace(/(?<!\d)\s+|\s+(?![\d\s])/g, "");
  if (!/^(\d+(\.\d+)?[dhms])+$/.test(compact)) {
    throw new InvalidArgumentError("Give a length of time with its unit, such as 90s, 15m, 2h, 30d or 1h30m.");
  }
  let seconds = 0;
  for (const [, count, unit] of compact.matchAll(/([\d.]+)([dhms])/g)) {
    seconds += Number(count) * UNITS[unit as keyof typeof UNITS];
  }
  if (seconds < 1 || seconds > MAX_SECONDS) throw new InvalidArgumentError("Give from 1 second to 68 years.");
  return Math.round(seconds);
}

/** The largest unit and the one after it, such as 1h30m or 45s. */
export function formatDuration(seconds: number): string {
  let left = Math.round(Math.abs(seconds));
  const counts = Object.entries(UNITS).map(([unit, size]) => {
    const count = Math.floor(left / size);
    left -= count * size;
    return count === 0 ? "" : `${count}${unit}`;
  });
  const first = counts.findIndex(Boolean);
  return first === -1 ? "0s" : counts.slice(first, first + 2).join("");
}

/** "in 15m" or "2h ago". */
export function fromNow(time: string, now: number = Date.now()): string {
  const seconds = (Date.parse(time) - now) / 1000;
  return seconds > 0 ? `in ${formatDuration(seconds)}` : `${formatDuration(seconds)} ago`;
}

/** An option's parser: a time with its offset, a day in UTC, or how long ago. */
export function parseTime(given: string): string {
  const text = given.trim();
  if (/^[\d.]+\s*[dhms]/i.test(text)) return timestamp(Date.now() - parseDuration(text) * 1000);
  const [, day] = /^(\d{4}-\d\d-\d\d)([T ]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:\d\d))?$/i.exec(text) ?? [];
  if (day && new Date(day).toJSON()?.startsWith(day) && !Number.isNaN(Date.parse(text)))
    return timestamp(Date.parse(text));
  throw new InvalidArgumentError(
    "Give a day in UTC (2026-01-31), a time with its offset (2026-01-31T09:00+01:00), or how long ago (30d).",
  );
}

export function seconds(text: string): number {
  if (!/^\d+(\.\d+)?$/.test(text.trim())) throw new InvalidArgumentError("Give a number of seconds, such as 90.");
  return Number(text);
}
