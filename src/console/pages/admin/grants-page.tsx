import { Repeat } from "lucide-react";
import type { ReactNode } from "react";
import { useSearchParams } from "wouter";
import { useNow } from "../../api/clock.ts";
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
import { Code, Prose, plural, Text } from "../../ui/text.tsx";
import { Ago, AgoBy, TimeLeft } from "../../ui/time.tsx";

const GRANTS = graphql(`query ($active: Boolean, $after: String) {
  page: standingGrants(filter: { active: $active }, after: $after) {
    nodes { id action targets comment active grantedAt grantedByName expiresAt revokedAt rememberedBy uses lastUsedAt
      session { project task agent ${PRINCIPAL} } }
    ${PAGE_INFO}
  }
}`);

const REVOKE = graphql(
  "mutation ($id: ID!, $comment: String) { revokeStandingGrant(id: $id, comment: $comment) { id } }",
);

type Grant = RowOf<typeof GRANTS>;

const REACH = { APPROVER: "Any", TERMINAL: "Any, on that machine" };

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
  {
    name: "Work",
    cell: ({ session, rememberedBy }) =>
      rememberedBy ? (
        <>
          <Text>{session.project}</Text>
          <small>every task</small>
        </>
      ) : (
        <Work of={session} />
      ),
  },
  {
    name: "Account",
    cell: ({ session, rememberedBy }) =>
      rememberedBy ? REACH[rememberedBy] : <Executor principal={session.principal} />,
  },
  { name: "Given", cell: ({ grantedAt, grantedByName }) => <AgoBy at={grantedAt} by={grantedByName} /> },
  {
    name: "Used",
    cell: ({ uses, lastUsedAt }) => (
      <>
        {plural(uses, "time")}
        <small>{lastUsedAt && <Ago at={lastUsedAt} />}</small>
      </>
    ),
  },
  {
    name: "Lasts",
    cell: (grant) => <Lasts grant={grant} />,
  },
  { name: "Actions", cell: (grant) => grant.active && <Revoke id={grant.id} /> },
];

export function GrantsPage(): ReactNode {
  const active = !useSearchParams()[0].has("ended");
  const pages = usePages(GRANTS, { active }, { live: true });
  return (
    <Page
      title="Standing grants"
      summary="Leave to repeat one action: for one task and for a time, or remembered for a project."
    >
      <StatusTabs path="/grants" live="In force" ended="Ended" />
      <PagedTable
        label="Standing grants"
        pages={pages}
        columns={COLUMNS}
        empty={
          <Empty icon={Repeat} title={active ? "No standing grant is in force" : "No standing grant has ended"}>
            When an agent keeps asking for the same thing, open one of its requests and choose Always or Allow repeats.
          </Empty>
        }
      />
    </Page>
  );
}

function Lasts({ grant: { active, expiresAt, revokedAt, rememberedBy } }: { grant: Grant }): ReactNode {
  const hasLapsed = Date.parse(expiresAt) <= useNow(1_000);
  if (!active || hasLapsed) return <State of={revokedAt ? "REVOKED" : "EXPIRED"} />;
  return rememberedBy ? "Until revoked" : <TimeLeft until={expiresAt} />;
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
