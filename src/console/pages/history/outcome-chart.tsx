import type { ReactNode } from "react";
import { Link, useSearchParams } from "wouter";
import type { DecisionFilter } from "../../../client/schema.generated.ts";
import { now } from "../../api/clock.ts";
import { useGraph } from "../../api/queries.ts";
import { graphql, type ResultOf } from "../../api/transport.ts";
import { STATES, State } from "../../ui/badge.tsx";
import { Card } from "../../ui/layout.tsx";
import { Loaded } from "../../ui/states.tsx";
import { TIME_ZONE } from "../../ui/time.tsx";
import { OUTCOMES, withParams } from "./filters.tsx";

const COUNTS = graphql(`query ($filter: DecisionFilter, $unit: CountDimension!, $timeZone: String) {
  decisionCounts(filter: $filter, by: [$unit, OUTCOME], timeZone: $timeZone) { start outcome count }
}`);

type Counts = ResultOf<typeof COUNTS>["decisionCounts"];

type Unit = "HOUR" | "DAY";

type Bucket = { start: Date; end: Date; label: string };

const HOUR_MS = 3_600_000;
const DAY_MS = 24 * HOUR_MS;

/** Further back than this, the chart begins with the first decision and not with the filter. */
const MAX_EMPTY_DAYS = 100;

const MAX_LABELS = 7;
const MAX_NUMBERED_BARS = 14;

const FORMATS: Record<Unit, Intl.DateTimeFormat> = {
  HOUR: new Intl.DateTimeFormat(undefined, { weekday: "short", hour: "2-digit", minute: "2-digit", hourCycle: "h23" }),
  DAY: new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric" }),
};

/** A strip for each outcome, on its own scale: stacked, the few denials would vanish under the allows. */
export function OutcomeChart({ filter }: { filter: DecisionFilter }): ReactNode {
  const since = Date.parse(filter.since ?? "");
  const until = Math.min(now(), filter.until ? Date.parse(filter.until) : Number.POSITIVE_INFINITY);
  const unit = until - since <= 2 * DAY_MS ? "HOUR" : "DAY";
  const query = useGraph(COUNTS, { filter, unit, timeZone: TIME_ZONE });
  return (
    <Loaded query={query}>
      {({ decisionCounts: counts }) => {
        if (counts.length === 0) return null;
        const first = until - since <= MAX_EMPTY_DAYS * DAY_MS ? since : Date.parse(counts[0]?.start ?? "");
        const last = Math.max(until, Date.parse(counts.at(-1)?.start ?? "") + 1);
        return (
          <Card title="Outcomes over time" aside={<small>By {unit.toLowerCase()}, each row on its own scale</small>}>
            <Strips filter={filter} counts={counts} buckets={bucketsBetween(first, last, unit)} />
          </Card>
        );
      }}
    </Loaded>
  );
}

function Strips({ filter, counts, buckets }: { filter: DecisionFilter; counts: Counts; buckets: Bucket[] }): ReactNode {
  const [search] = useSearchParams();
  const labelEvery = Math.ceil(buckets.length / MAX_LABELS);
  return (
    <div className="chart">
      {OUTCOMES.map((outcome) => {
        const own = counts.filter((group) => group.outcome === outcome);
        const values = buckets.map((bucket) => sum(own.filter(({ start }) => holds(bucket, start))));
        const highest = Math.max(1, ...values);
        return (
          <div key={outcome} className={`strip ${STATES[outcome][1]}`}>
            <Link className="total" href={withParams(search, { outcome })}>
              <b>{sum(own).toLocaleString("en")}</b> <State of={outcome} />
            </Link>
            <div className="bars">
              {buckets.map(({ start, end, label }, position) => {
                const value = values[position] ?? 0;
                if (value === 0) return <span key={+start} />;
                const href = withParams(search, { outcome, ...countedIn({ start, end, label }, filter) });
                const title = `${label}: ${value} ${STATES[outcome][0].toLowerCase()}`;
                return (
                  <Link key={+start} href={href} title={title} aria-label={title} tabIndex={-1}>
                    {(buckets.length <= MAX_NUMBERED_BARS || position === values.indexOf(highest)) && (
                      <small>{value.toLocaleString("en", { notation: "compact" })}</small>
                    )}
                    <i style={{ height: `${Math.max(2, (34 * value) / highest)}px` }} />
                  </Link>
                );
              })}
            </div>
          </div>
        );
      })}
      <div className="bars axis" aria-hidden="true">
        {buckets.map(({ start, label }, position) => (
          <span key={+start}>{position % labelEvery === Math.floor(labelEvery / 2) && <small>{label}</small>}</span>
        ))}
      </div>
    </div>
  );
}

/** In local time, where a day can have 23 or 25 hours. */
function bucketsBetween(from: number, to: number, unit: Unit): Bucket[] {
  const buckets: Bucket[] = [];
  let start = new Date(from);
  if (unit === "DAY") start.setHours(0, 0, 0, 0);
  else start.setMinutes(0, 0, 0);
  while (+start < to) {
    const end = new Date(unit === "DAY" ? new Date(start).setHours(24, 0, 0, 0) : +start + HOUR_MS);
    buckets.push({ start, end, label: FORMATS[unit].format(start) });
    start = end;
  }
  return buckets;
}

/** The filter may begin or end within a bar. */
function countedIn({ start, end }: Bucket, { since, until }: DecisionFilter): { since: string; until: string } {
  return {
    since: since && Date.parse(since) > +start ? since : start.toJSON(),
    until: until && Date.parse(until) < +end ? until : end.toJSON(),
  };
}

function holds({ start, end }: Bucket, timestamp: string | null): boolean {
  const time = Date.parse(timestamp ?? "");
  return time >= +start && time < +end;
}

function sum(groups: Counts): number {
  return groups.reduce((total, { count }) => total + count, 0);
}
