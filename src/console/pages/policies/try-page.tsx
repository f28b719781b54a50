import { FlaskConical } from "lucide-react";
import type { ReactNode } from "react";
import { Link, useSearchParams } from "wouter";
import { OPERATION, OPERATION_SUMMARY, REASONS, RULINGS } from "../../api/fields.ts";
import { useGraph } from "../../api/queries.ts";
import { graphql } from "../../api/transport.ts";
import { may, useViewer } from "../../api/viewer.ts";
import { Reasons, Rulings } from "../../operation/grounds.tsx";
import { OperationCard } from "../../operation/operation-card.tsx";
import { OperationLine } from "../../operation/operation-line.tsx";
import { Work } from "../../operation/who.tsx";
import { STATES, State } from "../../ui/badge.tsx";
import { Input, textIn } from "../../ui/form.tsx";
import { Card, Notice, Page } from "../../ui/layout.tsx";
import { Empty, Loaded } from "../../ui/states.tsx";
import { Table } from "../../ui/table.tsx";
import { Moment } from "../../ui/time.tsx";
import { RevisionSelect } from "./revision.tsx";
import { type Candidate, TryCall } from "./try-call.tsx";

const EVALUATE = graphql(`query ($decision: ID!, $revision: String, $draft: PolicyDraftInput, $trial: ID) {
  evaluatePolicy(decision: $decision, revision: $revision, draft: $draft, trial: $trial) {
    partial outcome ${REASONS} ${RULINGS} parts { action targets understood }
    decision { outcome ${REASONS} ${RULINGS} ${OPERATION} }
  }
}`);

const LATEST_ASKED = graphql(`{
  decisions(filter: { outcome: REQUIRE_APPROVAL }, first: 10) {
    nodes { id at ${OPERATION_SUMMARY} session { project task agent } }
  }
}`);

export function TryPage(): ReactNode {
  const [search, setSearch] = useSearchParams();
  const [decision, revision] = [search.get("decision") ?? "", search.get("revision") ?? "active"];
  return (
    <Page
      title="Try a decision"
      back={["Policies", "/policies"]}
      summary="What a revision would answer, to a past call or a new one. It permits nothing."
    >
      <div className="card card-body">
        <div className="halves">
          <form
            className="with-button"
            onSubmit={(event) => {
              event.preventDefault();
              setSearch({ revision, decision: textIn(new FormData(event.currentTarget), "decision") ?? "" });
            }}
          >
            <Input key={decision} name="decision" label="A decision's id or link" defaultValue={decision} required />
            <button type="submit">Try</button>
          </form>
          <RevisionSelect
            label="Candidate"
            value={revision}
            onChange={(chosen) => setSearch({ decision, revision: chosen })}
          />
        </div>
      </div>
      {decision && <Comparison decision={decision} candidate={{ revision }} trial={search.get("trial")} />}
      <TryCall candidate={{ revision }} />
      {!decision && <Choices revision={revision} />}
    </Page>
  );
}

function Choices({ revision }: { revision: string }): ReactNode {
  const readsHistory = may(useViewer(), "AUDIT");
  const rows = useGraph(LATEST_ASKED, {}, { enabled: readsHistory }).data?.decisions.nodes ?? [];
  const hrefOf = (decision: string): string => `?${new URLSearchParams({ decision, revision })}`;
  if (rows.length === 0) {
    return (
      <Empty icon={FlaskConical} title="Choose a past decision">
        Paste its id, or open one from the results of <Link href="/policies?view=trials">a backtest</Link>.
      </Empty>
    );
  }
  return (
    <Card title="The latest calls that asked a person" aside={<Link href="/history">Find another</Link>} flush>
      <Table
        label="Decisions"
        rows={rows}
        columns={[
          {
            name: "Operation",
            main: true,
            cell: (row) => <OperationLine operation={row.operation} href={hrefOf(row.id)} />,
          },
          { name: "Work", cell: ({ session }) => session && <Work of={session} /> },
          { name: "Time", cell: ({ at }) => <Moment at={at} /> },
        ]}
      />
    </Card>
  );
}

/** `decision` is an id, or a link that ends in one. */
type ComparisonProps = { decision: string; candidate: Candidate; trial?: string | null };

export function Comparison({ decision, candidate, trial }: ComparisonProps): ReactNode {
  const query = useGraph(EVALUATE, { ...candidate, trial, decision: decision.split("/").at(-1) ?? "" });
  return (
    <Loaded query={query}>
      {({ evaluatePolicy: tried }) => {
        const { decision: real } = tried;
        if (!real) return null;
        const [before, after] = [STATES[real.outcome][0], STATES[tried.outcome][0]];
        return (
          <>
            <Notice
              tone={before === after ? "info" : "warn"}
              role="status"
              title={
                before === after ? "The outcome would be the same" : `The outcome would change: ${before} → ${after}`
              }
            >
              {real.operation.redacted && "The candidate saw a marker in place of a secret, so this is uncertain. "}
              {tried.partial &&
                "Not every earlier call that it counts or marks could be tried, so this is uncertain. A backtest goes further back."}
            </Notice>
            <div className="halves">
              <Card title="As it was decided" aside={<State of={real.outcome} />}>
                <Reasons reasons={real.reasons} />
                <Rulings rulings={real.rulings} parts={real.operation.parts} />
              </Card>
              <Card title="Under the candidate" aside={<State of={tried.outcome} />}>
                <Reasons reasons={tried.reasons} />
                <Rulings rulings={tried.rulings} parts={tried.parts} />
              </Card>
            </div>
            <OperationCard operation={real.operation} />
          </>
        );
      }}
    </Loaded>
  );
}
