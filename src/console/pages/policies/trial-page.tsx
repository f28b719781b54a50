import { useQuery } from "@tanstack/react-query";
import { Equal, LockKeyhole, LockKeyholeOpen } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link, useParams } from "wouter";
import type { Outcome, PolicyDirection } from "../../../client/schema.generated.ts";
import { isJsonObject } from "../../../model/json.ts";
import { OPERATION_SUMMARY } from "../../api/fields.ts";
import { useChange, useGraph } from "../../api/queries.ts";
import { graphql, type ResultOf, request } from "../../api/transport.ts";
import { may, useViewer } from "../../api/viewer.ts";
import { OperationLine } from "../../operation/operation-line.tsx";
import { Badge, State } from "../../ui/badge.tsx";
import { Card, Notice, Page } from "../../ui/layout.tsx";
import { Empty, Failure, Loaded, NoSuch } from "../../ui/states.tsx";
import { Table } from "../../ui/table.tsx";
import { Code, plural, Text } from "../../ui/text.tsx";
import { Ago, Moment } from "../../ui/time.tsx";
import { KINDS, Progress } from "./trials.tsx";

const TRIAL = graphql(`query ($id: ID!) {
  policyTrial(id: $id) {
    id kind filter startedAt startedByName following finished stopped total examined remaining erased failed simulated revision { shortId }
    changes { looser stricter reader assumed redactedLooser redactedStricter }
    byRule { direction before after name count example { id ${OPERATION_SUMMARY} } }
  }
}`);

const DIFFERENCES = graphql(`query ($id: ID!, $after: String) {
  policyTrial(id: $id) {
    differences(after: $after) {
      nodes { direction cause before after rules terms redacted decision { id at ${OPERATION_SUMMARY} } }
      pageInfo { endCursor hasNextPage }
    }
  }
}`);

const ADVANCE = graphql("mutation ($id: ID!) { advancePolicyTrial(id: $id) { id } }");

const STOP = graphql("mutation ($id: ID!) { stopPolicyTrial(id: $id) { id } }");

const CAUSES = { POLICY: "Policy", READER: "Shell reader", BOTH: "Policy and shell reader" };

type Trial = NonNullable<ResultOf<typeof TRIAL>["policyTrial"]>;

export function TrialPage(): ReactNode {
  const { id = "" } = useParams();
  const isEditor = may(useViewer(), "EDIT_POLICY");
  // A backtest goes on only while somebody asks it to, so an editor's open page does.
  const query = useQuery({
    queryKey: [TRIAL, id],
    queryFn: async () => {
      const answer = await request(TRIAL, { id });
      if (!isEditor || !answer.policyTrial?.remaining) return answer;
      await request(ADVANCE, { id });
      return request(TRIAL, { id });
    },
    refetchInterval: ({ state }) => {
      const trial = state.data?.policyTrial;
      return trial?.finished === false && (isEditor && trial.remaining > 0 && !state.error ? 50 : 5_000);
    },
    refetchIntervalInBackground: true,
  });
  return (
    <Loaded query={query}>
      {({ policyTrial: trial }) =>
        trial ? (
          <Results trial={trial} isEditor={isEditor} />
        ) : (
          <NoSuch page="Trial" what="backtest or shadow">
            Results are kept for 30 days. Start another from <Link href="/policies">a revision</Link>.
          </NoSuch>
        )
      }
    </Loaded>
  );
}

function Results({ trial, isEditor }: { trial: Trial; isEditor: boolean }): ReactNode {
  const { id, kind, revision, changes, examined, remaining } = trial;
  const stop = useChange(() => request(STOP, { id }));
  const tryOn = (decision: string): string =>
    `/policies/try?decision=${decision}&revision=${revision.shortId}&trial=${id}`;
  const uncertain = changes.redactedLooser + changes.redactedStricter;
  const changed = changes.looser + changes.stricter + uncertain;
  const limits = Object.entries(isJsonObject(trial.filter) ? trial.filter : {}).filter(([, value]) => value !== null);
  const caveats = [
    [trial.stopped ? (trial.total ?? 0) - examined : 0, "went unexamined, because the backtest was stopped."],
    [trial.failed, "ended in POLICY_ERROR under the candidate."],
    [changes.reader, "would change because of today's shell reader, and not because of the policy."],
    [uncertain, "would change but had a secret removed, which leaves the answer uncertain. The totals leave that out."],
    [changes.assumed, "had to be tried as if no approval existed, since the gate never looked for one."],
    [trial.erased, "could not be tried, because the content is erased."],
    [trial.simulated, "fell under a new counter, whose count was simulated."],
  ] as const;
  return (
    <Page
      title={KINDS[kind]}
      back={[`Revision ${revision.shortId}`, `/policies/${revision.shortId}?view=trials`]}
      heading={
        <>
          {KINDS[kind]} of {revision.shortId} <Progress of={trial} />
        </>
      }
      summary={
        <>
          Started <Ago at={trial.startedAt} /> by <Text>{trial.startedByName}</Text>
          <Text>{limits.map(([name, value]) => `, ${name} ${value}`).join("")}</Text>
        </>
      }
      actions={
        isEditor &&
        !trial.finished && (
          <button type="button" onClick={() => stop.mutate()} disabled={stop.isPending}>
            Stop
          </button>
        )
      }
    >
      <Failure error={stop.error} />
      {remaining > 0 && <progress aria-label="Decisions examined" value={examined} max={examined + remaining} />}
      <section className="tiles" aria-label="Totals">
        <Total tone="plain" count={examined} label="decisions examined" />
        <Total tone={changes.looser > 0 ? "warn" : "plain"} count={changes.looser} label="would be looser" />
        <Total tone={changes.stricter > 0 ? "info" : "plain"} count={changes.stricter} label="would be stricter" />
      </section>
      {caveats.map(
        ([count, text]) =>
          count > 0 && (
            <Notice key={text} tone={text.includes("POLICY_ERROR") ? "bad" : "plain"}>
              {plural(count, "decision")} {text}
            </Notice>
          ),
      )}
      {changed === 0 && trial.stopped && (
        <Empty icon={Equal} title="No change was found before it was stopped">
          That says nothing of the rest. Go back to the revision to start another.
        </Empty>
      )}
      {changed === 0 && !trial.stopped && (
        <Empty icon={Equal} title={trial.finished ? "No answer would change" : "No answer would change so far"}>
          {examined === 0 ? "No decision has matched. " : ""}Go back to the revision to activate it, or to try it on
          others.
        </Empty>
      )}
      {trial.byRule.length > 0 && (
        <Card title="By rule" flush>
          <Table
            label="By rule"
            rows={trial.byRule.map((group, position) => ({ ...group, id: `${position}` }))}
            columns={[
              { name: "Direction", cell: ({ direction }) => <Direction of={direction} /> },
              {
                name: "Rule, and its latest case",
                main: true,
                cell: ({ name, example }) => (
                  <div className="piece">
                    <b>
                      <Code>{name ?? ""}</Code>
                    </b>
                    <OperationLine operation={example.operation} href={tryOn(example.id)} />
                  </div>
                ),
              },
              { name: "Change", cell: (group) => <Change of={group} /> },
              { name: "Decisions", cell: ({ count }) => count.toLocaleString("en") },
            ]}
          />
        </Card>
      )}
      {changed > 0 && remaining === 0 && <Differences key={changed} trial={id} tryOn={tryOn} />}
    </Page>
  );
}

function Differences({ trial: id, tryOn }: { trial: string; tryOn(decision: string): string }): ReactNode {
  const [after, setAfter] = useState<string | null>(null);
  return (
    <Card title="Each decision that would change" flush>
      <Loaded query={useGraph(DIFFERENCES, { id, after })}>
        {({ policyTrial }) => {
          if (!policyTrial) return null;
          const { nodes, pageInfo } = policyTrial.differences;
          return (
            <>
              <Table
                label="Each decision that would change"
                rows={nodes.map((node) => ({ ...node, id: node.decision.id }))}
                columns={[
                  { name: "Direction", cell: ({ direction }) => <Direction of={direction} /> },
                  {
                    name: "Operation",
                    main: true,
                    cell: ({ id, decision, terms, redacted }) => (
                      <>
                        <OperationLine operation={decision.operation} href={tryOn(id)} />
                        {terms.length > 0 && <small>Other terms: {terms.join(", ")}</small>}
                        {redacted && <small>Uncertain: a secret was removed</small>}
                      </>
                    ),
                  },
                  { name: "Change", cell: (difference) => <Change of={difference} /> },
                  { name: "Rule", cell: ({ rules }) => <Code>{rules.join(", ")}</Code> },
                  { name: "Cause", cell: ({ cause }) => CAUSES[cause] },
                  { name: "Time", cell: ({ decision }) => <Moment at={decision.at} /> },
                ]}
              />
              <div className="row legend">
                {after !== null && (
                  <button type="button" onClick={() => setAfter(null)}>
                    Newest
                  </button>
                )}
                {pageInfo.hasNextPage && (
                  <button type="button" onClick={() => setAfter(pageInfo.endCursor)}>
                    Older
                  </button>
                )}
              </div>
            </>
          );
        }}
      </Loaded>
    </Card>
  );
}

function Total({ tone, count, label }: { tone: string; count: number; label: string }): ReactNode {
  return (
    <div className={`card ${tone}`}>
      <b>{count.toLocaleString("en")}</b> {label}
    </div>
  );
}

function Direction({ of }: { of: PolicyDirection }): ReactNode {
  return (
    <Badge tone={of === "LOOSER" ? "warn" : "info"} icon={of === "LOOSER" ? LockKeyholeOpen : LockKeyhole}>
      {of === "LOOSER" ? "Looser" : "Stricter"}
    </Badge>
  );
}

function Change({ of: { before, after } }: { of: { before: Outcome; after: Outcome } }): ReactNode {
  if (before === after) return "Other terms of approval";
  return (
    <div className="row">
      <State of={before} /> → <State of={after} />
    </div>
  );
}
