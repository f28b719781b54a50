import { UserRoundKey } from "lucide-react";
import type { ReactNode } from "react";
import { PAGE_INFO, type RowOf, usePages } from "../../api/queries.ts";
import { graphql } from "../../api/transport.ts";
import { isUnlimited, useViewer } from "../../api/viewer.ts";
import { Badge } from "../../ui/badge.tsx";
import { Notice, Page } from "../../ui/layout.tsx";
import { Empty } from "../../ui/states.tsx";
import { type Column, PagedTable } from "../../ui/table.tsx";
import { Bold, Text } from "../../ui/text.tsx";
import { Moment } from "../../ui/time.tsx";
import { type FilterName, Filters, useFilter } from "./filters.tsx";

const HOLDINGS = graphql(`query ($filter: HoldingFilter, $after: String) {
  page: holdings(filter: $filter, after: $after) {
    nodes { id: index kind name caller person givenBy from until end scopes { from permissions groups projects agents roles } }
    ${PAGE_INFO}
  }
}`);

type Holding = RowOf<typeof HOLDINGS>;

const FILTERS: FilterName[] = ["permission", "person", "caller", "project", "since", "until"];

const KINDS = { KEY: "A key", ENROLMENT: "An enrolled machine", SIGN_IN: "A sign-in" };

const ENDS = { EXPIRED: "Expired", REVOKED: "Revoked", REMOVED: "Person removed" };

const COLUMNS: Column<Holding>[] = [
  {
    name: "Who",
    main: true,
    cell: ({ name, caller, person, kind, givenBy }) => (
      <>
        <Bold>{name}</Bold>
        <small>
          <Text>{[KINDS[kind], person && caller, givenBy && `given by ${givenBy}`].filter(Boolean).join(", ")}</Text>
        </small>
      </>
    ),
  },
  {
    name: "Held",
    cell: ({ scopes }) =>
      scopes.map((scope, position) => <Held key={scope.from} scope={scope} isLater={position > 0} />),
  },
  { name: "From", cell: ({ from }) => <Moment at={from} /> },
  {
    name: "Until",
    cell: ({ until, end }) => (
      <>
        {until && <Moment at={until} />}
        <div>{end ? <Badge>{ENDS[end]}</Badge> : <Badge tone="good">Still held</Badge>}</div>
      </>
    ),
  },
];

export function PermissionsPage(): ReactNode {
  const pages = usePages(HOLDINGS, { filter: useFilter(FILTERS) });
  return (
    <Page title="Permissions" summary="Who held which permissions at any time in the period.">
      <Filters names={FILTERS} />
      {!isUnlimited(useViewer()) && (
        <Notice tone="info">
          Keys and sign-ins that reach beyond your own projects, agents and roles are left out.
        </Notice>
      )}
      <PagedTable
        label="Permissions held"
        pages={pages}
        columns={COLUMNS}
        empty={
          <Empty icon={UserRoundKey} title="Nobody matches">
            Choose a longer period, or remove a filter.
          </Empty>
        }
      />
    </Page>
  );
}

function Held({ scope, isLater }: { scope: Holding["scopes"][number]; isLater: boolean }): ReactNode {
  const { from, permissions, groups, projects, agents, roles } = scope;
  const limits = Object.entries({ projects, agents, roles, groups: groups.length > 0 ? groups : null });
  const clauses = limits.flatMap(([name, names]) => (names ? `${name}: ${names.join(", ") || "none"}` : []));
  return (
    <div>
      {isLater && (
        <small>
          From <Moment at={from} />
        </small>
      )}
      {permissions.join(", ")}
      <small>
        <Text>{[...(projects ? [] : ["all projects"]), ...clauses].join("; ")}</Text>
      </small>
    </div>
  );
}
