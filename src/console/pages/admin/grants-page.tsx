import { Repeat } from "lucide-react";
import type { ReactNode } from "react";
import { useSearchParams } from "wouter";
import { PRINCIPAL } from "../../api/fields.ts";
import { PAGE_INFO, type RowOf, usePages } from "../../api/queries.ts";
import { graphql, request } from "../../api/transport.ts";
import { may, useViewer } from "../../api/viewer.ts";
import { Executor, Work } from "../../operation/who.tsx";
import { State } from "../../ui/badge.tsx";
import { Action } from "../../ui/dialog.tsx";
import { TextArea, textIn } from "../../ui/form.tsx";
import { Page, StatusTabs } from "../../ui/layout.tsx";
import { Empty } from "../../ui/states.tsx";
import { type Column, PagedTable } from "../../ui/table.tsx";
import { Code, Prose } from "../../ui/text.tsx";
import { AgoBy, TimeLeft } from "../../ui/time.tsx";

const GRANTS = graphql(`query ($active: Boolean, $after: String) {
  page: standingGrants(filter: { active: $active }, after: $after) {
    nodes { id action targets comment active grantedAt grantedBy expiresAt revokedAt
      session { project task agent ${PRINCIPAL} } }
    ${PAGE_INFO}
  }
}`);

const REVOKE = graphql(
  "mutation ($id: ID!, $comment: String) { revokeStandingGrant(id: $id, comment: $comment) { id } }",
);

type Grant = RowOf<typeof GRANTS>;

const COLUMNS: Column<Grant>[] = [
  {
    name: "Covers",
    main: true,
    cell: ({ action, targets, comment }) => (
      <>
        <span className="action">
          <Code>{action}</Code>
        </span>{" "}
        <Code>{targets.join(", ")}</Code>
        <small>{comment && <Prose>{comment}</Prose>}</small>
      </>
    ),
  },
  { name: "Work", cell: ({ session }) => <Work of={session} /> },
  { name: "Account", cell: ({ session }) => <Executor principal={session.principal} /> },
  { name: "Given", cell: ({ grantedAt, grantedBy }) => <AgoBy at={grantedAt} by={grantedBy} /> },
  {
    name: "Lasts",
    cell: ({ active, expiresAt, revokedAt }) =>
      active ? <TimeLeft until={expiresAt} /> : <State of={revokedAt ? "REVOKED" : "EXPIRED"} />,
  },
  { name: "Actions", cell: (grant) => grant.active && <Revoke id={grant.id} /> },
];

export function GrantsPage(): ReactNode {
  const active = !useSearchParams()[0].has("ended");
  const pages = usePages(GRANTS, { active }, { live: true });
  return (
    <Page
      title="Standing grants"
      summary="Leave to repeat one action on matching targets, for one task and for a time."
    >
      <StatusTabs path="/grants" live="In force" ended="Ended" />
      <PagedTable
        label="Standing grants"
        pages={pages}
        columns={COLUMNS}
        empty={
          <Empty icon={Repeat} title={active ? "No standing grant is in force" : "No standing grant has ended"}>
            When an agent keeps asking for the same thing, open one of its requests and choose Allow repeats.
          </Empty>
        }
      />
    </Page>
  );
}

function Revoke({ id }: { id: string }): ReactNode {
  if (!may(useViewer(), "APPROVE", "ADMIN")) return null;
  return (
    <Action
      button="Revoke"
      look="small"
      title="Revoke this standing grant"
      confirm="Revoke the grant"
      isDangerous
      run={(form) => request(REVOKE, { id, comment: textIn(form, "comment") })}
    >
      <p>From now on the agent must ask each time.</p>
      <TextArea name="comment" label="Comment" />
    </Action>
  );
}
