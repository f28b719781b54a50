import { ChartNoAxesGantt } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link, useSearchParams } from "wouter";
import { describeRefusal } from "../../../model/feedback.ts";
import { RECENT_SESSIONS, type Recent } from "../../api/fields.ts";
import { useGraph, usePages } from "../../api/queries.ts";
import { OperationLine } from "../../operation/operation-line.tsx";
import { AccountName, timelineOf } from "../../operation/who.tsx";
import { Badge } from "../../ui/badge.tsx";
import { Checkbox, Input, textIn } from "../../ui/form.tsx";
import { Card, Notice, Page } from "../../ui/layout.tsx";
import { Empty, Loaded } from "../../ui/states.tsx";
import { type Column, Table } from "../../ui/table.tsx";
import { Bold, Code, Prose, plural, Text } from "../../ui/text.tsx";
import { Ago, Moment } from "../../ui/time.tsx";
import { changedThings } from "../approvals/changes.tsx";
import { isRoutine, linkOf, lookOf, ranSomethingElse, type TaskEvent, TIMELINE } from "./events.ts";
import { type Lane, layOut } from "./lanes.ts";
import { AccountMark, Picture } from "./picture.tsx";

type Task = { project: string; task: string };

type Row = TaskEvent & { lane: Lane | undefined };

const COLUMNS: Column<Row>[] = [
  {
    name: "Event",
    cell: (event) => {
      const [label, tone, icon] = lookOf(event);
      return (
        <Badge tone={tone} icon={icon}>
          {label}
        </Badge>
      );
    },
  },
  { name: "Detail", main: true, cell: (event) => <Detail event={event} /> },
  {
    name: "By",
    cell: ({ lane, actorName }) =>
      lane?.session ? (
        <>
          <AccountMark account={lane.session.account} /> <Text>{`${lane.session.number}. ${lane.title}`}</Text>
        </>
      ) : (
        <Text>{actorName}</Text>
      ),
  },
  { name: "Time", cell: ({ at }) => <Moment at={at} /> },
];

export function TimelinePage(): ReactNode {
  const [search] = useSearchParams();
  const [project, task] = [search.get("project"), search.get("task")];
  return project && task ? <Timeline project={project} task={task} /> : <Tasks />;
}

function Timeline({ project, task }: Task): ReactNode {
  const pages = usePages(TIMELINE, { project, task });
  const [showsRoutine, setShowsRoutine] = useState(false);
  return (
    <Page
      title="Timeline"
      back={["Timelines", "/timeline"]}
      heading={<Text>{task}</Text>}
      summary={<Text>{`All that happened in this task of ${project}, in the ledger's order.`}</Text>}
      actions={
        <Link className="button" href={`/history?${new URLSearchParams({ project, task, days: "all" })}`}>
          Its decisions
        </Link>
      }
    >
      <Loaded query={pages}>
        {(events) => {
          if (events.length === 0) {
            return (
              <Empty icon={ChartNoAxesGantt} title="Nothing is recorded for this task">
                Check both names, or <Link href="/timeline">choose a recent task</Link>.
              </Empty>
            );
          }
          const layout = layOut(events);
          const rows = layout.steps.flatMap((step) =>
            step.events.map((event) => ({ ...event, lane: layout.lanes[step.lane] })),
          );
          const routine = (
            <Checkbox checked={showsRoutine} onChange={({ target }) => setShowsRoutine(target.checked)}>
              Show routine work ({events.filter(isRoutine).length})
            </Checkbox>
          );
          return (
            <>
              {pages.hasMore && (
                <Notice tone="info">
                  These are the first {plural(events.length, "event")}.{" "}
                  <button type="button" className="link" onClick={pages.loadMore} disabled={pages.isLoadingMore}>
                    Add later ones
                  </button>
                </Notice>
              )}
              <Card
                title="Sessions"
                aside={
                  <small>
                    A lane for each, with its account's colour and letter
                    <span className="narrow-only">. It scrolls sideways.</span>
                  </small>
                }
                flush
              >
                <Picture layout={layout} />
              </Card>
              <Card title="Events" aside={routine} flush>
                <Table label="Events" columns={COLUMNS} rows={rows.filter((row) => showsRoutine || !isRoutine(row))} />
              </Card>
            </>
          );
        }}
      </Loaded>
    </Page>
  );
}

function Detail({ event }: { event: TaskEvent }): ReactNode {
  const { kind, decision, invocation, standingGrant, session, comment, approval } = event;
  const account = kind === "SESSION_OPENED" && session?.principal.account;
  const operation = (decision ?? approval)?.operation;
  return (
    <>
      {account && <AccountName account={account} />}
      {invocation && (!operation || ranSomethingElse(event)) ? (
        <>
          <Link className="row-link" href={`/invocations/${invocation.id}`}>
            <Text>{invocation.name}</Text>
          </Link>
          {operation && (
            <small>
              Its receipt allowed only: <OperationLine operation={operation} />
            </small>
          )}
        </>
      ) : (
        operation && <OperationLine operation={operation} href={linkOf(event)} />
      )}
      {kind === "DECIDED" &&
        decision?.receipt?.standingGrants.map(({ id, action, targets, grantedByName }) => (
          <small key={id}>
            Under <Code>{[action, ...targets].join(" ")}</Code>, given by <Text>{grantedByName}</Text>
          </small>
        ))}
      {kind === "REQUESTED" && approval?.corrects && <Corrects {...approval.corrects} />}
      {event.vote?.kind === "REJECT" && approval?.rejectionEndedAt && <small>The rejection has since ended.</small>}
      {standingGrant && <Code>{[standingGrant.action, ...standingGrant.targets].join(" ")}</Code>}
      {event.mark && <Code>{event.mark.name}</Code>}
      {kind === "GRANT_ISSUED" && standingGrant?.active === false && <small>The grant has since ended.</small>}
      {comment && (
        <small>
          <Prose>{comment}</Prose>
        </small>
      )}
    </>
  );
}

function Corrects({
  request,
  feedback,
  changes,
}: NonNullable<NonNullable<TaskEvent["approval"]>["corrects"]>): ReactNode {
  const said = feedback.map(({ kind, name }) => ` ${name} ${describeRefusal(kind)}.`).join("");
  return (
    <small>
      Follows <Link href={`/approvals/${request.id}`}>an earlier request like it</Link>.
      <Text>{`${said} Changed: ${changedThings(changes).join(", ") || "nothing"}.`}</Text>
    </small>
  );
}

function Tasks(): ReactNode {
  const [, setSearch] = useSearchParams();
  const recent = useGraph(RECENT_SESSIONS, {});
  const namesIn = ({ project, task }: Task, nameOf: (session: Recent) => string): ReactNode => {
    const own = recent.data?.sessions.nodes.filter((each) => each.project === project && each.task === task) ?? [];
    return <Text>{[...new Set(own.toReversed().map(nameOf))].join(", ")}</Text>;
  };
  const columns: Column<Task & { id: string; openedAt: string }>[] = [
    {
      name: "Task",
      main: true,
      cell: ({ id, task }) => (
        <Link className="row-link" href={id}>
          <Bold>{task}</Bold>
        </Link>
      ),
    },
    { name: "Project", cell: ({ project }) => <Text>{project}</Text> },
    { name: "Agents", cell: (task) => namesIn(task, ({ agent }) => agent) },
    { name: "Accounts", cell: (task) => namesIn(task, ({ principal }) => principal.account?.id ?? "no account") },
    { name: "Latest session", cell: ({ openedAt }) => <Ago at={openedAt} /> },
  ];
  return (
    <Page title="Timelines" summary="One task's sessions, resumes, approvals and runs, as a picture.">
      <form
        className="card card-body filters"
        onSubmit={(event) => {
          event.preventDefault();
          const form = new FormData(event.currentTarget);
          setSearch({ project: textIn(form, "project") ?? "", task: textIn(form, "task") ?? "" });
        }}
      >
        <div className="fields">
          <Input name="project" label="Project" required />
          <Input name="task" label="Task" required />
          <button type="submit">Show</button>
        </div>
      </form>
      <Loaded query={recent}>
        {({ sessions }) => {
          const rows = sessions.nodes
            .map((session) => ({ ...session, id: timelineOf(session) }))
            .filter(({ id }, position, all) => all.findIndex((each) => each.id === id) === position);
          return rows.length > 0 ? (
            <Card title="Recent tasks" flush>
              <Table label="Recent tasks" columns={columns} rows={rows} />
            </Card>
          ) : (
            <Empty icon={ChartNoAxesGantt} title="No agent has opened a session yet">
              Put the gate in front of one with <code>throughline install HOST</code>.
            </Empty>
          );
        }}
      </Loaded>
    </Page>
  );
}
