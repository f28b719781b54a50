import { Pencil } from "lucide-react";
import type { ReactNode } from "react";
import { Link, useSearchParams } from "wouter";
import { PAGE_INFO, type RowOf, useGraph, usePages } from "../../api/queries.ts";
import { graphql } from "../../api/transport.ts";
import { may, useViewer } from "../../api/viewer.ts";
import { Badge } from "../../ui/badge.tsx";
import { Card, Facts, Notice, Page, Tabs } from "../../ui/layout.tsx";
import { Loaded } from "../../ui/states.tsx";
import { type Column, PagedTable } from "../../ui/table.tsx";
import { Prose, Text } from "../../ui/text.tsx";
import { Ago, Moment } from "../../ui/time.tsx";
import { Drafts } from "./drafts.tsx";
import { REVISIONS, type Revision, RevisionBadges, RevisionLink, STATUS, type Status } from "./revision.tsx";
import { Proposal, SwitchPolicy } from "./switch.tsx";
import { Trials } from "./trials.tsx";

const ACTIVATIONS = graphql(`query ($after: String) {
  page: policyActivations(after: $after) {
    nodes { id: index at activatedByName proposedByName comment rollback revision { shortId } }
    ${PAGE_INFO}
  }
}`);

const REVISION_COLUMNS: Column<Revision>[] = [
  {
    name: "Revision",
    main: true,
    cell: (revision) => (
      <>
        <Link className="row-link" href={`/policies/${revision.shortId}`}>
          <b>
            <code>{revision.shortId}</code>
          </b>
        </Link>{" "}
        <RevisionBadges of={revision} />
        <small>{revision.comment && <Prose>{revision.comment}</Prose>}</small>
      </>
    ),
  },
  { name: "Author", cell: ({ authorName }) => <Text>{authorName}</Text> },
  { name: "Published", cell: ({ at }) => <Moment at={at} /> },
];

const ACTIVATION_COLUMNS: Column<RowOf<typeof ACTIVATIONS>>[] = [
  {
    name: "Revision",
    main: true,
    cell: ({ revision, rollback, comment }) => (
      <>
        <RevisionLink to={revision} /> {rollback && <Badge tone="warn">Rollback</Badge>}
        <small>{comment && <Prose>{comment}</Prose>}</small>
      </>
    ),
  },
  { name: "By", cell: (activation) => <Text>{peopleOf(activation)}</Text> },
  { name: "Time", cell: ({ at }) => <Moment at={at} /> },
];

const VIEWS: [name: string, id: string, content: () => ReactNode][] = [
  ["Revisions", "revisions", Revisions],
  ["Backtests and shadows", "trials", () => <Trials />],
  ["Activations", "activations", Activations],
];

export function PoliciesPage(): ReactNode {
  const [search] = useSearchParams();
  const [view, , Content] = VIEWS.find(([, id]) => id === search.get("view")) ?? ["Revisions", "", Revisions];
  return (
    <Page
      title="Policies"
      summary="What decides, what has decided, and what would happen under another revision."
      actions={
        <>
          <Link className="button" href="/policies/try">
            Try a decision
          </Link>
          {may(useViewer(), "EDIT_POLICY") && (
            <Link className="button primary" href="/policies/edit">
              <Pencil /> Edit settings
            </Link>
          )}
        </>
      }
    >
      <Drafts />
      <Loaded query={useGraph(STATUS, {})}>{({ policyStatus }) => <InForce status={policyStatus} />}</Loaded>
      <Tabs label="Lists" current={view} tabs={VIEWS.map(([name, id]) => [name, `/policies?view=${id}`])} />
      <Content />
    </Page>
  );
}

function InForce({ status }: { status: Status }): ReactNode {
  const { activation, rollbackTo, notices } = status;
  const { revision, comment } = activation;
  return (
    <>
      {notices.map((notice) => (
        <Notice key={notice} tone="warn">
          <Text>{notice}</Text>
        </Notice>
      ))}
      <Proposal status={status} />
      <Card title="In force" aside={rollbackTo && <SwitchPolicy status={status} to={rollbackTo} isRollback />}>
        <Facts
          of={{
            Revision: (
              <>
                <RevisionLink to={revision} /> <RevisionBadges of={revision} />
              </>
            ),
            Purpose: revision.comment && <Prose>{revision.comment}</Prose>,
            Activated: (
              <>
                <Ago at={activation.at} /> by <Text>{peopleOf(activation)}</Text>
              </>
            ),
            Comment: comment && <Prose>{comment}</Prose>,
            Upgrades: activation.pinned
              ? "It is pinned, so upgrades and the server's policySettings do not change it."
              : "It follows upgrades and the server's policySettings.",
          }}
        />
      </Card>
    </>
  );
}

function Revisions(): ReactNode {
  return <PagedTable label="Revisions" pages={usePages(REVISIONS, {})} columns={REVISION_COLUMNS} empty={null} />;
}

function Activations(): ReactNode {
  return <PagedTable label="Activations" pages={usePages(ACTIVATIONS, {})} columns={ACTIVATION_COLUMNS} empty={null} />;
}

function peopleOf({
  proposedByName,
  activatedByName,
}: {
  proposedByName: string | null;
  activatedByName: string;
}): string {
  return proposedByName === null ? activatedByName : `${proposedByName} and ${activatedByName}`;
}
