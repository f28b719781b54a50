// Rego has no time zones. The gate reads the clock in each zone that the settings name, and a decision keeps what it read.
import { z } from "zod";
import { isJsonObject } from "../model/json.ts";

export const DAYS = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"] as const;

export const clockSchema = z.object({
  date: z.string().describe("As in 2026-01-09."),
  day: z.enum(DAYS),
  time: z.string().describe("As in 16:00."),
});

type Clock = z.infer<typeof clockSchema>;

const DAY_NAME = /\b(mon|tue|wed|thu|fri|sat|sun)(?:day|s|sday|nesday|rs|rsday|urday)?\b/i;
const MOMENT = new RegExp(`^(?:(${DAYS.join("|")}) |(\\d{4}-\\d\\d-\\d\\d) )?(?:(?:[01]\\d|2[0-3]):[0-5]\\d|24:00)$`);

/** `friday 8:00` is `Fri 08:00`. */
function tidy(text: string): string {
  return text
    .trim()
    .replace(DAY_NAME, (_, day: string) => DAYS.find((each) => each.toLowerCase() === day.toLowerCase()) ?? day)
    .replace(/\s+|(?<=\d)T/g, " ")
    .replace(/(?<=^| )\d:/, "0$&");
}

function formOf(moment: string): "daily" | "weekly" | "dated" | null {
  const [whole, day, date] = MOMENT.exec(moment) ?? [];
  if (whole === undefined) return null;
  if (date !== undefined) return z.iso.date().safeParse(date).success ? "dated" : null;
  return day === undefined ? "daily" : "weekly";
}

const moment = z
  .string()
  .overwrite(tidy)
  .refine(formOf, { error: "write a time as 16:00, Fri 16:00 or 2026-12-24 16:00" });

const day = z
  .string()
  .overwrite(tidy)
  .refine((text) => DAYS.some((each) => each === text), { error: `write a day as one of ${DAYS.join(", ")}` });

const shape = z.strictObject({
  timeZone: z.string().refine(isTimeZone, { error: "write an IANA time zone, such as Europe/Berlin or UTC" }),
  from: moment.optional(),
  until: moment.optional(),
  days: z.array(day).min(1).optional(),
});

export const scheduleSchema = shape
  .superRefine((given, context) => {
    const message = problemOf(given);
    if (message) context.addIssue({ code: "custom", message });
  })
  .meta({ id: "schedule" });

function problemOf({ from, until, days }: z.infer<typeof shape>): string | undefined {
  if (from === undefined || until === undefined) {
    return days && from === until ? undefined : "give `from` and `until`, or `days`, or all three";
  }
  if (formOf(from) !== formOf(until)) return "write `from` and `until` in the same form";
  if (days && formOf(from) !== "daily") return "with `days`, write `from` and `until` as times of day";
  if (from === until || (formOf(from) === "dated" && until < from)) return "`until` must come after `from`";
  return undefined;
}

/** An abbreviation such as EST may name a zone whose clocks never change, or another country's. */
function isTimeZone(zone: string): boolean {
  try {
    return (zone === "UTC" || zone.includes("/")) && Boolean(formatIn(zone));
  } catch {
    return false;
  }
}

function formatIn(timeZone: string): Intl.DateTimeFormat {
  const digits = { month: "2-digit", day: "2-digit", hour: "2-digit", minute: "2-digit" } as const;
  return new Intl.DateTimeFormat("en-US", { timeZone, weekday: "short", year: "numeric", hourCycle: "h23", ...digits });
}

/** Every `timeZone` in the settings, a team's own data included. */
function zonesIn(value: unknown): string[] {
  if (typeof value !== "object" || value === null) return [];
  const own = isJsonObject(value) && typeof value.timeZone === "string" ? [value.timeZone] : [];
  return [...own, ...Object.values(value).flatMap(zonesIn)];
}

/** What to add to an input for its time. Nothing, where the settings name no zone. */
export type ClockReader = (now: number) => { clocks?: Record<string, Clock> };

export function clockReader(settings: object): ClockReader {
  const formats = [...new Set(zonesIn(settings))].filter(isTimeZone).map((zone) => [zone, formatIn(zone)] as const);
  if (formats.length === 0) return () => ({});
  let last = { minute: Number.NaN, clocks: {} };
  return (now) => {
    const minute = Math.floor(now / 60_000);
    if (minute !== last.minute) {
      last = { minute, clocks: Object.fromEntries(formats.map(([zone, format]) => [zone, read(format, now)])) };
    }
    return { clocks: last.clocks };
  };
}

function read(format: Intl.DateTimeFormat, now: number): Clock {
  const parts = Object.fromEntries(format.formatToParts(now).map(({ type, value }) => [type, value]));
  const { year, month, day, weekday, hour, minute } = parts;
  return { date: `${year}-${month}-${day}`, day: weekday as Clock["day"], time: `${hour}:${minute}` };
}
