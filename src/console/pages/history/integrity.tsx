// What the server finds when it holds the tables against the signed ledger.
import type { ReactNode } from "react";
import { type Loadable, PAGE_INFO, usePages } from "../../api/queries.ts";
import { graphql } from "../../api/transport.ts";
import { Notice } from "../../ui/layout.tsx";
import { Failure } from "../../ui/states.tsx";
import { plural, Text } from "../../ui/text.tsx";

const STRETCHES = graphql(`query ($since: DateTime, $until: DateTime, $after: String) {
  page: checkedStretches(since: $since, until: $until, after: $after) { nodes { entries wrong problems } ${PAGE_INFO} }
}`);

const MAX_PROBLEMS = 5;

type Checked = { record: { integrity: { problems: string[] } } | null };

/** It has a query of its own, since a damaged record may keep the rest of its page from loading. */
export function RecordAlert({ query: { data, error } }: { query: Loadable<Checked> }): ReactNode {
  if (error && !data) {
    return (
      <Notice tone="warn" title="This record could not be checked against the ledger">
        <Text>{error.message}</Text>
      </Notice>
    );
  }
  const problems = data?.record?.integrity.problems ?? [];
  return problems.length > 0 && <Problems title="What this page shows is not as it was signed" problems={problems} />;
}

/** The period's entries, whatever else the list is filtered by: an altered row may have slipped out of the filter. */
export function PeriodCheck({ since, until }: { since?: string | null; until?: string | null }): ReactNode {
  const { data, error, hasMore, loadMore, isLoadingMore } = usePages(STRETCHES, { since, until });
  if (!data?.length) return <Failure error={error} />;
  const total = (field: "entries" | "wrong"): number => data.reduce((sum, stretch) => sum + stretch[field], 0);
  const entries = plural(total("entries"), "entry", "entries");
  const reach = (
    <>
      {hasMore
        ? `Checked against the signed ledger: the period's latest ${entries}. `
        : `Checked against the signed ledger: the period's ${entries}.`}
      {hasMore && (
        <button type="button" className="link" onClick={loadMore} disabled={isLoadingMore}>
          Check earlier ones
        </button>
      )}
    </>
  );
  return (
    <>
      {total("wrong") > 0 && (
        <Problems
          title={`The database differs from the signed ledger in ${plural(total("wrong"), "entry", "entries")}`}
          problems={data.flatMap(({ problems }) => problems)}
        />
      )}
      <Failure error={error} />
      <p className="muted small">{reach}</p>
    </>
  );
}

function Problems({ title, problems }: { title: string; problems: string[] }): ReactNode {
  return (
    <Notice tone="bad" role="alert" title={title}>
      {problems.slice(0, MAX_PROBLEMS).map((problem, position) => (
        <p key={position}>
          <Text>{problem}</Text>
        </p>
      ))}
      <p>
        <code>throughline audit verify</code> checks every entry and row.
      </p>
    </Notice>
  );
}
