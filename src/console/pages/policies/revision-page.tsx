import type { ReactNode } from "react";
import { Link, useParams, useSearchParams } from "wouter";
import { useGraph } from "../../api/queries.ts";
import { graphql } from "../../api/transport.ts";
import { may, useViewer } from "../../api/viewer.ts";
import { Card, Page, Tabs } from "../../ui/layout.tsx";
import { Listing } from "../../ui/listing.tsx";
import { Loaded, NoSuch } from "../../ui/states.tsx";
import { Code, Prose, Text } from "../../ui/text.tsx";
import { Ago } from "../../ui/time.tsx";
import {
  REVISION,
  type Revision,
  RevisionBadges,
  RevisionDiff,
  RevisionSelect,
  STATUS,
  type Status,
  Unverified,
} from "./revision.tsx";
import { Proposal, SwitchPolicy } from "./switch.tsx";
import { StartTrial, Trials } from "./trials.tsx";

const ONE = graphql(`query ($id: String!) { policyRevision(id: $id) { ${REVISION} } }`);

const SOURCES = graphql("query ($id: String!) { policyRevision(id: $id) { files { path text builtIn } } }");

const SETTINGS = graphql("query ($id: String!) { policyRevision(id: $id) { settingsFile settingsYaml } }");

type Props = { revision: Revision; status: Status };

const VIEWS: [name: string, id: string, content: (props: Props) => ReactNode][] = [
  ["Changes", "changes", Changes],
  ["Settings", "settings", Settings],
  ["Rego", "rego", Sources],
  ["Backtests and shadows", "trials", ({ revision }) => <Trials revision={revision.id} />],
];

export function RevisionPage(): ReactNode {
  const { id = "" } = useParams();
  const [one, status] = [useGraph(ONE, { id }), useGraph(STATUS, {})];
  return (
    <Loaded query={one}>
      {({ policyRevision: revision }) =>
        revision ? (
          <Loaded query={status}>{({ policyStatus }) => <Shown revision={revision} status={policyStatus} />}</Loaded>
        ) : (
          <NoSuch page="Revision" what="revision">
            Check the link, or <Link href="/policies">see all revisions</Link>.
          </NoSuch>
        )
      }
    </Loaded>
  );
}

function Shown({ revision, status }: Props): ReactNode {
  const [search] = useSearchParams();
  const [view, , Content] = VIEWS.find(([, id]) => id === search.get("view")) ?? ["Changes", "", Changes];
  return (
    <Page
      title={`Revision ${revision.shortId}`}
      back={["Policies", "/policies"]}
      heading={
        <>
          Revision {revision.shortId} <RevisionBadges of={revision} />
        </>
      }
      summary={
        <>
          Published <Ago at={revision.at} /> by <Text>{revision.authorName}</Text>.{" "}
          {revision.comment && <Prose>{revision.comment}</Prose>}
        </>
      }
      actions={
        may(useViewer(), "EDIT_POLICY") && (
          <>
            <Link className="button" href={`/policies/edit?from=${revision.shortId}`}>
              Edit a copy
            </Link>
            <StartTrial kind="BACKTEST" revision={revision.id} />
            {!revision.active && <StartTrial kind="SHADOW" revision={revision.id} />}
            {(!revision.active || status.activation.pinned) && !status.proposal && (
              <SwitchPolicy status={status} to={revision} />
            )}
          </>
        )
      }
    >
      <Proposal status={status} />
      <Tabs label="Parts" current={view} tabs={VIEWS.map(([name, id]) => [name, `?view=${id}`])} />
      <Content revision={revision} status={status} />
    </Page>
  );
}

function Changes({ revision, status }: Props): ReactNode {
  const [search, setSearch] = useSearchParams();
  const usual = (revision.active && status.rollbackTo) || status.activation.revision;
  const from = search.get("from") ?? usual.shortId;
  return (
    <>
      <div className="halves">
        <RevisionSelect label="Changes from" value={from} onChange={(chosen) => setSearch({ from: chosen })} />
      </div>
      <RevisionDiff from={from} to={revision.id} />
    </>
  );
}

function Settings({ revision: { id } }: Props): ReactNode {
  return (
    <Loaded query={useGraph(SETTINGS, { id })}>
      {({ policyRevision: settings }) => (
        <>
          <Card title="Laid over the built-in settings" flush>
            <Listing text={settings?.settingsFile.trim() || "# Nothing"} language="yaml" />
          </Card>
          <details>
            <summary>Every setting, as the rules see it</summary>
            <Listing text={settings?.settingsYaml ?? ""} language="yaml" />
          </details>
        </>
      )}
    </Loaded>
  );
}

function Sources({ revision: { id, provenance } }: Props): ReactNode {
  const [search] = useSearchParams();
  return (
    <Loaded query={useGraph(SOURCES, { id })}>
      {({ policyRevision }) => {
        const files = policyRevision?.files.toSorted((a, b) => Number(a.builtIn) - Number(b.builtIn)) ?? [];
        const file = files.find(({ path }) => path === search.get("file")) ?? files[0];
        return (
          <>
            {provenance === "UNVERIFIED" && <Unverified />}
            <div className="files">
              <nav className="card" aria-label="Files">
                {files.map(({ path }) => (
                  <Link
                    key={path}
                    href={`?${new URLSearchParams({ view: "rego", file: path })}`}
                    aria-current={path === file?.path ? "page" : undefined}
                  >
                    <Code>{shortened(path)}</Code>
                  </Link>
                ))}
              </nav>
              {file && (
                <Card title={file.path} aside={file.builtIn ? "Came with Throughline" : "Your team's"} flush>
                  <Listing text={file.text} language="rego" />
                </Card>
              )}
            </div>
          </>
        );
      }}
    </Loaded>
  );
}

/** The built-in files mostly have a folder each, of the same name. */
function shortened(path: string): string {
  return path.startsWith("built-in/") ? path.slice("built-in/".length).replace(/([^/]+)\/\1\.rego$/, "$1.rego") : path;
}
