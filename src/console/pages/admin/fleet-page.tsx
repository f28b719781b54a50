import { Laptop } from "lucide-react";
import type { ReactNode } from "react";
import { stopRate } from "../../../model/stop-rate.ts";
import { PAGE_INFO, type RowOf, usePages } from "../../api/queries.ts";
import { graphql } from "../../api/transport.ts";
import { Page } from "../../ui/layout.tsx";
import { Empty } from "../../ui/states.tsx";
import { type Column, PagedTable } from "../../ui/table.tsx";
import { Bold, Text } from "../../ui/text.tsx";
import { Ago } from "../../ui/time.tsx";
import { Expiry } from "./expiry.tsx";
import { RemovePerson } from "./remove-person.tsx";

const FLEET = graphql(`query ($after: String) {
  page: installations(after: $after) {
    nodes { id machine host version lastSeenAt calls stops key { subject person expiresAt renews } }
    ${PAGE_INFO}
  }
}`);

const COLUMNS: Column<RowOf<typeof FLEET>>[] = [
  {
    name: "Person and machine",
    main: true,
    cell: ({ key, machine }) => (
      <>
        <Bold>{key.person ?? `key:${key.subject}`}</Bold>
        <small>
          <Text>{machine}</Text>
        </small>
      </>
    ),
  },
  {
    name: "Host",
    cell: ({ host, version }) =>
      host === null ? (
        <span className="muted">No hook yet</span>
      ) : (
        <>
          <Text>{host}</Text>
          <small>
            <Text>{`Throughline ${version}`}</Text>
          </small>
        </>
      ),
  },
  {
    name: "Last seen",
    cell: ({ lastSeenAt }) => (lastSeenAt ? <Ago at={lastSeenAt} /> : <span className="muted">Never</span>),
  },
  { name: "Key expires", cell: ({ key }) => <Expiry of={key} /> },
  { name: "Stopped in 7 days", cell: stopRate },
];

export function FleetPage(): ReactNode {
  return (
    <Page
      title="Fleet"
      summary="Each agent host that uses this gate, as its machine reports it."
      actions={<RemovePerson />}
    >
      <PagedTable
        label="Installations"
        pages={usePages(FLEET, {})}
        columns={COLUMNS}
        empty={
          <Empty icon={Laptop} title="No installation has called">
            A machine appears here once its developer has run <code>throughline login</code>, or its hooks have asked.
          </Empty>
        }
      />
    </Page>
  );
}
