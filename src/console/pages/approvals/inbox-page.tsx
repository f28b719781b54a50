import { ArrowRightLeft, Inbox, RotateCcw, Users } from "lucide-react";
import type { ReactNode } from "react";
import { useSearchParams } from "wouter";
import type { ApprovalStatus } from "../../../client/schema.generated.ts";
import { PRINCIPAL } from "../../api/fields.ts";
import { PAGE_INFO, type RowOf, usePages } from "../../api/queries.ts";
import { graphql } from "../../api/transport.ts";
import { useViewer } from "../../api/viewer.ts";
import { OperationLine } from "../../operation/operation-line.tsx";
import { Executor, Work } from "../../operation/who.tsx";
import { approvalState, Badge, State } from "../../ui/badge.tsx";
import { Page, Tabs } from "../../ui/layout.tsx";
import { stepThroughRows, useShortcuts } from "../../ui/shortcuts.ts";
import { Empty } from "../../ui/states.tsx";
import { type Column, PagedTable } from "../../ui/table.tsx";
import { Ago, TimeLeft } from "../../ui/time.tsx";
import { FreezeNotice } from "../admin/freezes-page.tsx";
import { approversOf } from "./request.ts";
import { useWaiting } from "./waiting.ts";

const APPROVALS = graphql(`query ($status: ApprovalStatus, $person: String, $after: String) {
  page: approvals(filter: { status: $status, person: $person }, after: $after) {
    nodes { id status rejectionEndedAt accountChangedFrom { id } requestedAt expiresAt operation { action summary { text omitted } digest }
      requestedIn { project task agent ${PRINCIPAL} }
      changedFields earlierRuns { operationDigest } terms { approvers } votes { name kind } }
    ${PAGE_INFO}
  }
}`);

type Row = RowOf<typeof APPROVALS>;

const VIEWS: [name: string, status: ApprovalStatus | null][] = [
  ["Waiting", "PENDING"],
  ["Mine", "PENDING"],
  ["Approved", "APPROVED"],
  ["Used", "CONSUMED"],
  ["Rejected", "REJECTED"],
  ["All", null],
];

const COLUMNS: Column<Row>[] = [
  {
    name: "Request",
    main: true,
    cell: (row) => (
      <>
        <OperationLine operation={row.operation} href={`/approvals/${row.id}`} />
        <Flags row={row} />
      </>
    ),
  },
  { name: "Work", cell: (row) => <Work of={row.requestedIn} /> },
  { name: "Who", cell: (row) => <Executor principal={row.requestedIn.principal} /> },
  {
    name: "Asked",
    cell: ({ requestedAt, status, expiresAt }) => (
      <>
        <Ago at={requestedAt} />
        <small>{(status === "PENDING" || status === "APPROVED") && <TimeLeft until={expiresAt} />}</small>
      </>
    ),
  },
];

const STATUS_COLUMN: Column<Row> = { name: "Status", cell: (row) => <State of={approvalState(row)} /> };

export function InboxPage(): ReactNode {
  const [search] = useSearchParams();
  const { person } = useViewer();
  const views = VIEWS.filter(([name]) => name !== "Mine" || person !== null);
  const [view, status] = views.find(([name]) => name.toLowerCase() === search.get("view")) ?? ["Waiting", "PENDING"];
  const pages = usePages(APPROVALS, { status, person: view === "Mine" ? person : null }, { live: true });
  const { count } = useWaiting();
  useShortcuts({ j: () => stepThroughRows(1), k: () => stepThroughRows(-1) });
  return (
    <Page title={count ? `(${count}) Inbox` : "Inbox"} heading="Inbox" summary="What agents have asked a person for.">
      <FreezeNotice />
      <Tabs label="Status" current={view} tabs={views.map(([name]) => [name, `/?view=${name.toLowerCase()}`])} />
      <PagedTable
        label="Requests"
        pages={pages}
        columns={status && status !== "REJECTED" ? COLUMNS : [...COLUMNS, STATUS_COLUMN]}
        empty={
          <Empty icon={Inbox} title={status === "PENDING" ? "Nothing is waiting" : "No request is in this list"}>
            A request appears here the moment that an agent makes one. To put the gate in front of an agent, run{" "}
            <code>throughline install HOST</code>.
          </Empty>
        }
      />
      {Boolean(pages.data?.length) && (
        <p className="keys">
          <kbd>J</kbd> <kbd>K</kbd> move, <kbd>Enter</kbd> opens
        </p>
      )}
    </Page>
  );
}

function Flags({ row }: { row: Row }): ReactNode {
  const { changedFields, accountChangedFrom, earlierRuns, terms, votes, status, operation } = row;
  const changed = [...new Set([...(accountChangedFrom ? ["account"] : []), ...changedFields])];
  return (
    <div className="row flags">
      {changed.length > 0 && (
        <Badge tone="warn" icon={ArrowRightLeft}>
          Changed: {changed.join(", ")}
        </Badge>
      )}
      {earlierRuns.some(({ operationDigest }) => operationDigest === operation.digest) && (
        <Badge tone="warn" icon={RotateCcw}>
          Allowed before
        </Badge>
      )}
      {status === "PENDING" && terms.approvers > 1 && (
        <Badge icon={Users}>
          {approversOf(votes).length} of {terms.approvers} approvals
        </Badge>
      )}
    </div>
  );
}
