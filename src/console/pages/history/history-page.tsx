import { ScrollText, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { OPERATION_SUMMARY, PRINCIPAL } from "../../api/fields.ts";
import { PAGE_INFO, type RowOf, usePages } from "../../api/queries.ts";
import { graphql } from "../../api/transport.ts";
import { OperationLine } from "../../operation/operation-line.tsx";
import { Executor, timelineOf, Work } from "../../operation/who.tsx";
import { Badge, observedState, State } from "../../ui/badge.tsx";
import { Page } from "../../ui/layout.tsx";
import { stepThroughRows, useShortcuts } from "../../ui/shortcuts.ts";
import { Empty } from "../../ui/states.tsx";
import { type Column, PagedTable } from "../../ui/table.tsx";
import { Code } from "../../ui/text.tsx";
import { Moment } from "../../ui/time.tsx";
import { Counts } from "./counts.tsx";
import { Export } from "./export.tsx";
import { DECISION_FILTERS, Filters, useFilter } from "./filters.tsx";
import { PeriodCheck } from "./integrity.tsx";
import { OutcomeChart } from "./outcome-chart.tsx";

const DECISIONS = graphql(`query ($filter: DecisionFilter, $after: String) {
  page: decisions(filter: $filter, after: $after) {
    nodes { id at outcome observed integrity { intact } codes ${OPERATION_SUMMARY} ${PRINCIPAL} session { project task agent } }
    ${PAGE_INFO}
  }
}`);

const COLUMNS: Column<RowOf<typeof DECISIONS>>[] = [
  {
    name: "Outcome",
    cell: (decision) => (
      <div className="row">
        <State of={observedState(decision)} />
        {!decision.integrity.intact && (
          <Badge tone="bad" icon={TriangleAlert}>
            Not as signed
          </Badge>
        )}
      </div>
    ),
  },
  {
    name: "Operation",
    main: true,
    cell: ({ id, operation, codes: all }) => {
      const codes = all.filter((code) => code !== "OPERATION_ALLOWED");
      return (
        <>
          <OperationLine operation={operation} href={`/decisions/${id}`} />
          {codes.length > 0 && (
            <div className="reason-code">
              <Code>{codes.join(", ")}</Code>
            </div>
          )}
        </>
      );
    },
  },
  {
    name: "Work",
    cell: ({ session }) => (session ? <Work of={session} /> : <span className="muted">No session</span>),
  },
  { name: "Account", cell: ({ principal }) => <Executor principal={principal} /> },
  { name: "Time", cell: ({ at }) => <Moment at={at} /> },
];

export function HistoryPage(): ReactNode {
  const filter = useFilter(DECISION_FILTERS);
  const pages = usePages(DECISIONS, { filter });
  const { project, task } = filter;
  useShortcuts({ j: () => stepThroughRows(1), k: () => stepThroughRows(-1) });
  return (
    <Page
      title="History"
      summary="Every answer that the gate has given."
      actions={
        <>
          {project && task && (
            <Link className="button" href={timelineOf({ project, task })}>
              This task's timeline
            </Link>
          )}
          <Export filter={filter} />
        </>
      }
    >
      <Filters names={DECISION_FILTERS} />
      <PeriodCheck since={filter.since} until={filter.until} />
      {!pages.error && <OutcomeChart filter={filter} />}
      {!pages.error && <Counts filter={filter} />}
      <PagedTable
        label="Decisions"
        pages={pages}
        columns={COLUMNS}
        empty={
          <Empty icon={ScrollText} title="No decision matches">
            Choose a longer period, or remove a filter: each must match exactly. If no agent has asked yet, run{" "}
            <code>throughline install HOST</code>.
          </Empty>
        }
      />
    </Page>
  );
}
