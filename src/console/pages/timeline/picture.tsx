import type { CSSProperties, ReactNode } from "react";
import { Link } from "wouter";
import { Badge } from "../../ui/badge.tsx";
import { Bold, plural, Text } from "../../ui/text.tsx";
import { isRoutine, linkOf, lookOf } from "./events.ts";
import { type Lane, type Layout, letterOf, type Step } from "./lanes.ts";

const COLOURS = 5;

const CLOCK = new Intl.DateTimeFormat(undefined, { timeStyle: "short", hourCycle: "h23" });
const DAY = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric" });

/** Rows and columns count from 0 here. The grid's first column holds the lanes' names. */
function area(rows: [number, number], columns: [number, number]): CSSProperties {
  return { gridArea: `${rows[0] + 1} / ${columns[0] + 2} / ${rows[1] + 2} / ${columns[1] + 3}` };
}

export function Picture({ layout }: { layout: Layout }): ReactNode {
  const { lanes, steps } = layout;
  const looks = new Map(
    steps.flatMap(({ events: [event] }) => (isRoutine(event) ? [] : [[lookOf(event)[0], lookOf(event)]])),
  );
  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls sideways, which must work by keyboard too */}
      <section className="lanes-scroll" tabIndex={0} aria-label="Lanes">
        <div className="lanes" style={{ "--steps": steps.length } as CSSProperties}>
          {lanes.map((lane, row) => (
            <LaneRow key={lane.id} lane={lane} row={row} layout={layout} />
          ))}
          {steps.map((step, column) => (
            <Marker key={step.events[0].id} step={step} column={column} layout={layout} />
          ))}
          {steps.map(({ events: [{ id, at }] }, column) => {
            const [time, before] = [new Date(at), new Date(steps[column - 1]?.events[0].at ?? 0)];
            const isNewDay = DAY.format(time) !== DAY.format(before);
            return (
              <small key={id} className="tick" style={area([lanes.length, lanes.length], [column, column])}>
                {(isNewDay || CLOCK.format(time) !== CLOCK.format(before)) && CLOCK.format(time)}
                {isNewDay && <b>{DAY.format(time)}</b>}
              </small>
            );
          })}
        </div>
      </section>
      <div className="row legend">
        {[...looks.values()].map(([label, tone, icon]) => (
          <Badge key={label} tone={tone} icon={icon}>
            {label}
          </Badge>
        ))}
        <small>A number counts the calls that the policy allowed by itself.</small>
      </div>
    </>
  );
}

export function AccountMark({ account }: { account: number }): ReactNode {
  return (
    <span className="account-mark" data-colour={account % COLOURS}>
      {letterOf(account)}
    </span>
  );
}

function LaneRow({
  lane: { title, session },
  row,
  layout: { steps },
}: {
  lane: Lane;
  row: number;
  layout: Layout;
}): ReactNode {
  const own = (step: Step): boolean => step.lane === row;
  const hasClosed = steps.some((step) => own(step) && step.events[0].kind === "SESSION_CLOSED");
  const end = hasClosed ? steps.findLastIndex(own) : steps.length - 1;
  return (
    <>
      <div className="lane" style={area([row, row], [-1, steps.length - 1])} />
      <div className="lane-name" style={area([row, row], [-1, -1])}>
        {session && <AccountMark account={session.account} />}
        <div>
          <Bold>{session ? `${session.number}. ${title}` : title}</Bold>
          <small>{session && <Text>{session.principal.account?.id ?? "no account"}</Text>}</small>
        </div>
      </div>
      {session && (
        <div
          className="life"
          data-colour={session.account % COLOURS}
          style={area([row, row], [steps.findIndex(own), end])}
        />
      )}
    </>
  );
}

function Marker({ step: { lane, events }, column, layout }: { step: Step; column: number; layout: Layout }): ReactNode {
  const [event] = events;
  const [name, tone, Icon] = lookOf(event);
  const allowed = events.filter(({ kind }) => kind === "DECIDED").length;
  const isCount = isRoutine(event) && allowed > 0;
  const label = isCount ? `${plural(allowed, "call")} allowed` : name;
  const href = events.length <= 2 ? linkOf(event) : undefined;
  const style = area([lane, lane], [column, column]);
  const mark = { className: isCount ? "marker routine" : `marker ${tone}`, style, title: label, "aria-label": label };
  const content = isCount ? allowed : <Icon />;

  // A line leads from a session to the one that it continues, and from a vote to the session that asked.
  const { kind, session, accountChangedFrom, approval } = event;
  const related =
    kind === "SESSION_OPENED"
      ? (session?.resumes ?? accountChangedFrom ?? session?.parent)
      : kind === "VOTED" && approval?.requestedIn;
  const other = related ? layout.lanes.findIndex(({ id }) => id === related.id) : -1;
  const from = layout.steps.findLastIndex(
    (step, position) =>
      position < column &&
      (kind === "VOTED" ? step.events[0].approval?.id === approval?.id && step.lane === other : step.lane === other),
  );
  return (
    <>
      {from !== -1 && (
        <div
          className={kind === "VOTED" ? "tie vote" : "tie"}
          style={area([Math.min(lane, other), Math.max(lane, other)], [from, column])}
        >
          <i style={{ marginInline: `${50 / (column - from + 1)}%` }} />
        </div>
      )}
      {href ? (
        <Link href={href} {...mark}>
          {content}
        </Link>
      ) : (
        <span role="img" {...mark}>
          {content}
        </span>
      )}
    </>
  );
}
