// What every policy page shows of a revision.
import { ShieldCheck, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import type { Json } from "../../../model/json.ts";
import { visible } from "../../../model/visible.ts";
import { PAGE_INFO, useGraph, usePages } from "../../api/queries.ts";
import { graphql, type ResultOf } from "../../api/transport.ts";
import { Badge, State } from "../../ui/badge.tsx";
import { Data } from "../../ui/data.tsx";
import { Select } from "../../ui/form.tsx";
import { Card, Notice } from "../../ui/layout.tsx";
import { Diff } from "../../ui/listing.tsx";
import { Loaded } from "../../ui/states.tsx";
import { Table } from "../../ui/table.tsx";
import { Code } from "../../ui/text.tsx";

export const REVISION = "id shortId at authorName comment builtIn active outdated provenance";

export const STATUS = graphql(`{
  policyStatus {
    needsSecondPerson notices rollbackTo { ${REVISION} }
    activation { at activatedByName proposedByName comment pinned revision { ${REVISION} } }
    proposal { proposedByName comment rollback expiresAt revision { ${REVISION} } }
  }
}`);

export const REVISIONS = graphql(
  `query ($after: String) { page: policyRevisions(after: $after) { nodes { ${REVISION} } ${PAGE_INFO} } }`,
);

const DIFF = graphql(`query ($from: String!, $to: String!) {
  policyDiff(from: $from, to: $to) {
    moduleChanged from { provenance } to { provenance } settings { setting before after } files { path before after }
  }
}`);

export type Status = ResultOf<typeof STATUS>["policyStatus"];

export type Revision = Status["activation"]["revision"];

export function RevisionLink({ to: { shortId } }: { to: { shortId: string } }): ReactNode {
  return (
    <Link href={`/policies/${shortId}`}>
      <code>{shortId}</code>
    </Link>
  );
}

export function RevisionBadges({ of: { active, builtIn, outdated, provenance } }: { of: Revision }): ReactNode {
  return (
    <>
      {active && <State of="ACTIVE" />} {builtIn && <Badge>Built in</Badge>}{" "}
      {outdated && <Badge tone="warn">Outdated</Badge>}{" "}
      {provenance === "RECOMPILED" && <Badge icon={ShieldCheck}>Sources verified</Badge>}
      {provenance === "UNVERIFIED" && (
        <Badge tone="warn" icon={TriangleAlert}>
          Sources unverified
        </Badge>
      )}
    </>
  );
}

type SelectProps = { label: string; value: string; onChange(shortId: string): void };

/** Offers the latest revisions. An older one can be named in the address. */
export function RevisionSelect({ label, value, onChange }: SelectProps): ReactNode {
  const options = (usePages(REVISIONS, {}).data ?? []).map(
    ({ shortId, active, builtIn, comment }): [string, string] => [
      active && value === "active" ? value : shortId,
      `${shortId}${active ? " (active)" : ""} ${builtIn ? "Built in" : visible(comment ?? "")}`,
    ],
  );
  if (!options.some(([id]) => id === value)) options.unshift([value, visible(value)]);
  return <Select label={label} value={value} options={options} onChange={({ target }) => onChange(target.value)} />;
}

export function Unverified(): ReactNode {
  return (
    <Notice tone="warn" title="The sources are unverified">
      Only their author says that they are what the module was compiled from. Go by a backtest.
    </Notice>
  );
}

export function SettingChanges({ changes }: { changes: { setting: string; before: Json; after: Json }[] }): ReactNode {
  const value = (of: Json): ReactNode => (of === null ? <span className="muted">not set</span> : <Data value={of} />);
  return (
    <Table
      label="Changed settings"
      rows={changes.map((change, position) => ({ ...change, id: `${position}` }))}
      columns={[
        { name: "Setting", cell: ({ setting }) => <Code>{setting}</Code> },
        { name: "Before", cell: ({ before }) => value(before) },
        { name: "After", cell: ({ after }) => value(after) },
      ]}
    />
  );
}

export function RevisionDiff({ from, to }: { from: string; to: string }): ReactNode {
  return (
    <Loaded query={useGraph(DIFF, { from, to })}>
      {({ policyDiff: diff }) => (
        <>
          {diff.moduleChanged && [diff.from.provenance, diff.to.provenance].includes("UNVERIFIED") && <Unverified />}
          {diff.settings.length > 0 && (
            <Card title="Settings" flush>
              <SettingChanges changes={diff.settings} />
            </Card>
          )}
          {diff.files.map(({ path, before, after }) => (
            <Card key={path} title={path} aside={before === null ? "New" : after === null && "Removed"} flush>
              <Diff before={before ?? ""} after={after ?? ""} context={3} />
            </Card>
          ))}
          <p className="muted">
            {diff.settings.length === 0 && "No setting differs. "}
            {diff.moduleChanged ? "The compiled rules differ." : "The compiled rules are the same."}
          </p>
        </>
      )}
    </Loaded>
  );
}
