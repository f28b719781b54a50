import { FlaskConical } from "lucide-react";
import type { ReactNode } from "react";
import { Link, useLocation } from "wouter";
import type { PolicyTrialKind } from "../../../client/schema.generated.ts";
import { now } from "../../api/clock.ts";
import { PAGE_INFO, type RowOf, usePages } from "../../api/queries.ts";
import { graphql, request } from "../../api/transport.ts";
import { Badge } from "../../ui/badge.tsx";
import { Action } from "../../ui/dialog.tsx";
import { Input, Select, textIn } from "../../ui/form.tsx";
import { Empty } from "../../ui/states.tsx";
import { type Column, PagedTable } from "../../ui/table.tsx";
import { AgoBy } from "../../ui/time.tsx";

const TRIALS = graphql(`query ($revision: String, $after: String) {
  page: policyTrials(revision: $revision, after: $after) {
    nodes { id kind startedAt startedByName following finished stopped total examined revision { shortId } changes { looser stricter } }
    ${PAGE_INFO}
  }
}`);

const START = graphql(`mutation ($kind: PolicyTrialKind!, $revision: String!, $filter: PolicyTrialFilter) {
  startPolicyTrial(kind: $kind, revision: $revision, filter: $filter) { id }
}`);

export const KINDS: Record<PolicyTrialKind, string> = { BACKTEST: "Backtest", SHADOW: "Shadow" };

const PERIODS: [string, string][] = [
  ["7", "The last 7 days"],
  ["30", "The last 30 days"],
  ["", "All time"],
];

const COLUMNS: Column<RowOf<typeof TRIALS>>[] = [
  {
    name: "Trial",
    main: true,
    cell: (trial) => (
      <>
        <Link className="row-link" href={`/policies/trials/${trial.id}`}>
          <b>{KINDS[trial.kind]}</b> of <code>{trial.revision.shortId}</code>
        </Link>{" "}
        <Progress of={trial} />
      </>
    ),
  },
  { name: "Examined", cell: ({ examined }) => examined.toLocaleString("en") },
  { name: "Looser", cell: ({ changes }) => changes.looser.toLocaleString("en") },
  { name: "Stricter", cell: ({ changes }) => changes.stricter.toLocaleString("en") },
  { name: "Started", cell: ({ startedAt, startedByName }) => <AgoBy at={startedAt} by={startedByName} /> },
];

type Reached = { following: boolean; finished: boolean; stopped: boolean; examined: number; total: number | null };

export function Progress({ of: { following, finished, stopped, examined, total } }: { of: Reached }): ReactNode {
  if (stopped)
    return (
      <Badge tone="warn">{`Stopped after ${examined.toLocaleString("en")} of ${total?.toLocaleString("en")}`}</Badge>
    );
  return (
    <Badge tone={finished ? "plain" : "info"}>{following ? "Following" : finished ? "Finished" : "Under way"}</Badge>
  );
}

export function Trials({ revision = null }: { revision?: string | null }): ReactNode {
  return (
    <PagedTable
      label="Backtests and shadows"
      pages={usePages(TRIALS, { revision })}
      columns={COLUMNS}
      empty={
        <Empty icon={FlaskConical} title="Nothing has been tried yet">
          On a revision's page, Backtest tries it on past decisions, and Shadow on those still to come.
        </Empty>
      }
    />
  );
}

export function StartTrial({ kind, revision }: { kind: PolicyTrialKind; revision: string }): ReactNode {
  const [, navigate] = useLocation();
  const run = async (form: FormData): Promise<void> => {
    const days = textIn(form, "days");
    const since = days && new Date(now() - Number(days) * 86_400_000).toJSON();
    const filter = { since, project: textIn(form, "project"), action: textIn(form, "action") };
    navigate(`/policies/trials/${(await request(START, { kind, revision, filter })).startPolicyTrial.id}`);
  };
  return (
    <Action button={KINDS[kind]} title={`${KINDS[kind]} this revision`} confirm="Start" run={run}>
      <p>
        It is asked about {kind === "BACKTEST" ? "past decisions" : "each new decision until you stop it"}, and its
        answers are compared with the real ones. No agent is affected.
      </p>
      {kind === "BACKTEST" && <Select name="days" label="Period" options={PERIODS} />}
      <div className="pair">
        <Input name="project" label="Project" placeholder="All" />
        <Input name="action" label="Action" placeholder="All" />
      </div>
    </Action>
  );
}
