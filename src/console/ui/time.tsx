import type { ReactNode } from "react";
import { useNow } from "../api/clock.ts";
import { Text } from "./text.tsx";

const UNITS: [name: string, seconds: number][] = [
  ["d", 86_400],
  ["h", 3_600],
  ["min", 60],
  ["s", 1],
];

const MOMENT = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium", hourCycle: "h23" });

export const TIME_ZONE: string = MOMENT.resolvedOptions().timeZone;

/** In its largest units, rounded down. */
export function duration(seconds: number, units: number = 2): string {
  const parts: string[] = [];
  let left = Math.max(0, Math.floor(seconds));
  const largest = UNITS.findIndex(([name, size]) => left >= (name === "d" ? 2 * size : size));
  if (largest === -1) return "0 s";
  for (const [name, size] of UNITS.slice(largest, largest + units)) {
    if (left >= size) parts.push(`${Math.floor(left / size)} ${name}`);
    left %= size;
  }
  return parts.join(" ");
}

export function Moment({ at }: { at: string }): ReactNode {
  return (
    <time dateTime={at} title={at}>
      {MOMENT.format(new Date(at))}
    </time>
  );
}

export function Ago({ at }: { at: string }): ReactNode {
  const seconds = (useNow(10_000) - Date.parse(at)) / 1000;
  return (
    <time dateTime={at} title={MOMENT.format(new Date(at))}>
      {seconds < 60 ? "just now" : `${duration(seconds, 1)} ago`}
    </time>
  );
}

/** When and by whom, for a table's cell. */
export function AgoBy({ at, by }: { at: string; by: string }): ReactNode {
  return (
    <>
      <Ago at={at} />
      <small>
        by <Text>{by}</Text>
      </small>
    </>
  );
}

export function TimeLeft({ until }: { until: string }): ReactNode {
  const seconds = (Date.parse(until) - useNow(1_000)) / 1000;
  return (
    <time dateTime={until} title={MOMENT.format(new Date(until))} className={seconds < 300 ? "urgent" : undefined}>
      {seconds > 0 ? `${duration(seconds)} left` : "no time left"}
    </time>
  );
}
