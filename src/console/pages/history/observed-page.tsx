import { Eye } from "lucide-react";
import type { ReactNode } from "react";
import { Link, useSearchParams } from "wouter";
import { OPERATION_SUMMARY, REASONS } from "../../api/fields.ts";
import { PAGE_INFO, type RowOf, useGraph, usePages } from "../../api/queries.ts";
import { graphql } from "../../api/transport.ts";
import { OperationLine } from "../../operation/operation-line.tsx";
import { Work } from "../../operation/who.tsx";
import { observedState, State } from "../../ui/badge.tsx";
import { Card, Page } from "../../ui/layout.tsx";
import { Empty, Loaded } from "../../ui/states.tsx";
import { type Column, PagedTable } from "../../ui/table.tsx";
import { Prose, Text } from "../../ui/text.tsx";
import { Moment } from "../../ui/time.tsx";
import { type FilterName, Filters, useFilter, withParams } from "./filters.tsx";

const COUNTS = graphql(`query ($all: DecisionFilter, $shown: DecisionFilter) {
  codes: decisionCounts(filter: $all, by: [REASON]) { code count }
  total: decisionCounts(filter: $all, by: []) { count }
  rules: decisionCounts(filter: $shown, by: [RULE]) { name: rule count }
  projects: decisionCounts(filter: $shown, by: [PROJECT]) { name: project count }
}`);

const DECISIONS = graphql(`query ($filter: DecisionFilter, $after: String) {
  page: decisions(filter: $filter, after: $after) {
    nodes { id at outcome observed ${REASONS} ${OPERATION_SUMMARY} session { project task agent } }
    ${PAGE_INFO}
  }
}`);

const FILTERS: FilterName[] = ["project", "agent", "caller", "action", "task", "role", "target", "since", "until"];

const KINDS = {
  OBSERVED: "Would have been stopped",
  WOULD_ASK: "Would have asked",
  WOULD_DENY: "Would have been denied",
};

const MAX_GROUPS = 8;

const COLUMNS: Column<RowOf<typeof DECISIONS>>[] = [
  { name: "Outcome", cell: (decision) => <State of={observedState(decision)} /> },
  {
    name: "Operation",
    main: true,
    cell: ({ id, operation, reasons }) => (
      <div className="piece">
        <OperationLine operation={operation} href={`/decisions/${id}`} />
        <small>
          <Prose>{reasons.find(({ code }) => code !== "OBSERVED")?.message ?? ""}</Prose>
        </small>
      </div>
    ),
  },
  { name: "Work", cell: ({ session }) => session && <Work of={session} /> },
  { name: "Time", cell: ({ at }) => <Moment at={at} /> },
];

export function ObservedPage(): ReactNode {
  const [search] = useSearchParams();
  const current = Object.keys(KINDS).find((kind) => kind === search.get("kind")) ?? "OBSERVED";
  const all = useFilter(FILTERS);
  const shown = { ...all, code: current };
  const counts = useGraph(COUNTS, { all, shown });
  const pages = usePages(DECISIONS, { filter: shown });
  return (
    <Page title="Observed" summary="Calls that observe mode let through, and that the policy would have stopped.">
      <Filters names={FILTERS} />
      <Loaded query={counts}>
        {({ codes, total, rules, projects }) => (
          <>
            <nav className="tiles" aria-label="What would have happened">
              {Object.entries(KINDS).map(([kind, name]) => {
                const count = codes.find(({ code }) => code === kind)?.count ?? 0;
                return (
                  <Link
                    key={kind}
                    href={withParams(search, { kind })}
                    className={count > 0 ? "card warn" : "card plain"}
                    aria-current={kind === current ? "page" : undefined}
                  >
                    <b>{count.toLocaleString("en")}</b> {name}, of {(total[0]?.count ?? 0).toLocaleString("en")} calls
                  </Link>
                );
              })}
            </nav>
            {projects.length > 0 && (
              <div className="split">
                <Commonest title="Commonest rules" groups={rules} />
                <Commonest title="Commonest projects" groups={projects} />
              </div>
            )}
          </>
        )}
      </Loaded>
      <PagedTable
        label="Observed calls"
        pages={pages}
        columns={COLUMNS}
        empty={
          <Empty icon={Eye} title="No observed call would have been stopped">
            Choose a longer period, or select calls under <code>observe</code> in the policy's settings.
          </Empty>
        }
      />
    </Page>
  );
}

function Commonest({ title, groups }: { title: string; groups: { name: string | null; count: number }[] }): ReactNode {
  return (
    <Card title={title}>
      <div className="piece">
        {groups.slice(0, MAX_GROUPS).map(({ name, count }) => (
          <div key={name} className="row between">
            <Text>{name ?? ""}</Text>
            <b>{count.toLocaleString("en")}</b>
          </div>
        ))}
      </div>
    </Card>
  );
}
