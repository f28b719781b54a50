import { Tag } from "lucide-react";
import type { ReactNode } from "react";
import { useSearchParams } from "wouter";
import { PAGE_INFO, type RowOf, usePages } from "../../api/queries.ts";
import { graphql } from "../../api/transport.ts";
import { CallThatSet, Clearing, MARK } from "../../operation/marks.tsx";
import { Work } from "../../operation/who.tsx";
import { Page, StatusTabs } from "../../ui/layout.tsx";
import { Empty } from "../../ui/states.tsx";
import { type Column, PagedTable } from "../../ui/table.tsx";
import { Code, Text } from "../../ui/text.tsx";
import { Ago } from "../../ui/time.tsx";

const MARKS = graphql(`query ($active: Boolean, $after: String) {
  page: marks(filter: { active: $active }, after: $after) {
    nodes { ${MARK} conversation session { project task agent } }
    ${PAGE_INFO}
  }
}`);

const COLUMNS: Column<RowOf<typeof MARKS>>[] = [
  { name: "Mark", cell: ({ name }) => <Code>{name}</Code> },
  { name: "The call that set it", main: true, cell: (mark) => <CallThatSet mark={mark} /> },
  { name: "Work", cell: ({ session }) => session && <Work of={session} /> },
  { name: "Conversation", cell: ({ conversation }) => <Text>{conversation}</Text> },
  { name: "Set", cell: ({ setAt }) => <Ago at={setAt} /> },
  { name: "Actions", cell: (mark) => <Clearing mark={mark} /> },
];

export function MarksPage(): ReactNode {
  const active = !useSearchParams()[0].has("ended");
  const pages = usePages(MARKS, { active }, { live: true });
  return (
    <Page title="Marks" summary="What a conversation has done that makes the policy stricter with it from then on.">
      <StatusTabs path="/marks" live="In force" ended="Cleared" />
      <PagedTable
        label="Marks"
        pages={pages}
        columns={COLUMNS}
        empty={
          <Empty icon={Tag} title={active ? "Nothing is marked" : "No mark has been cleared"}>
            A policy names the calls that set one under marks, such as reading a web page or a secret.
          </Empty>
        }
      />
    </Page>
  );
}
