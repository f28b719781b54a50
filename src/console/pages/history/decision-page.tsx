import type { ReactNode } from "react";
import { Link, useParams } from "wouter";
import { CONTINUITY, OPERATION, PRINCIPAL, REASONS, RULINGS, SESSION } from "../../api/fields.ts";
import { useGraph } from "../../api/queries.ts";
import { graphql, type ResultOf } from "../../api/transport.ts";
import { isUnlimited, useViewer } from "../../api/viewer.ts";
import { Continuities, Justification, Reasons, Rulings } from "../../operation/grounds.tsx";
import { BUDGETS, MARK, MarksAndBudgets } from "../../operation/marks.tsx";
import { OperationCard } from "../../operation/operation-card.tsx";
import { titleOf } from "../../operation/operation-line.tsx";
import { SessionCard, timelineOf, WhoCard } from "../../operation/who.tsx";
import { approvalState, observedState, State } from "../../ui/badge.tsx";
import { Data } from "../../ui/data.tsx";
import { Card, Facts, Notice, Page } from "../../ui/layout.tsx";
import { Loaded, NoSuch } from "../../ui/states.tsx";
import { Bold, Code, Text } from "../../ui/text.tsx";
import { Moment } from "../../ui/time.tsx";
import { RecordAlert } from "./integrity.tsx";
import { INTEGRITY, ProofCard } from "./proof-card.tsx";

const DECISION = graphql(`query ($id: ID!) {
  decision(id: $id) {
    id at outcome observed justification policyRevision readerVersion ${OPERATION} ${REASONS} ${RULINGS} ${CONTINUITY}
    ${PRINCIPAL} session ${SESSION}
    approval { id status rejectionEndedAt }
    receipt { id answeredInTerminal approval { id votes { name kind } } standingGrants { id grantedByName active } }
    invocations { id at name result evidence operationDigest }
    marks { ${MARK} } ${BUDGETS}
    erasure { at actorName }
  }
}`);

type Decision = NonNullable<ResultOf<typeof DECISION>["decision"]>;

export function DecisionPage(): ReactNode {
  const { id = "" } = useParams();
  return (
    <>
      <RecordAlert query={useGraph(INTEGRITY, { id })} />
      <Loaded query={useGraph(DECISION, { id })}>
        {({ decision }) =>
          decision ? (
            <Shown decision={decision} />
          ) : (
            <NoSuch page="Decision" what="decision in your projects">
              Check the link, or <Link href="/history">search the history</Link>.
            </NoSuch>
          )
        }
      </Loaded>
    </>
  );
}

function Shown({ decision }: { decision: Decision }): ReactNode {
  const { id, operation, session, approval, erasure, policyRevision } = decision;
  const readsPolicy = isUnlimited(useViewer());
  const revision = <Code>{policyRevision.replace(/^sha256:/, "").slice(0, 12)}</Code>;
  return (
    <Page
      title="Decision"
      back={["History", "/history"]}
      heading={
        <>
          <Text>{titleOf(operation.action)}</Text> <State of={observedState(decision)} />
        </>
      }
      summary={
        <>
          <Moment at={decision.at} />, by policy{" "}
          {readsPolicy ? <Link href={`/policies/${policyRevision}`}>{revision}</Link> : revision} and shell reader{" "}
          {decision.readerVersion}
        </>
      }
      actions={
        <>
          {session && (
            <Link className="button" href={timelineOf(session)}>
              Task's timeline
            </Link>
          )}
          {readsPolicy && !operation.erased && (
            <Link className="button" href={`/policies/try?decision=${id}`}>
              Try on another policy
            </Link>
          )}
        </>
      }
    >
      {erasure && (
        <Notice tone="plain">
          <Text>{erasure.actorName}</Text> erased its content on <Moment at={erasure.at} />.
        </Notice>
      )}
      <Continuities continuity={decision.continuity} />
      <div className="split">
        <div className="stack">
          <Card title="Reasons" aside={<Code>{id}</Code>}>
            <Reasons reasons={decision.reasons} />
            {approval && (
              <p className="row">
                <Link href={`/approvals/${approval.id}`}>The request</Link> is now{" "}
                <State of={approvalState(approval)} />
              </p>
            )}
          </Card>
          <OperationCard operation={operation} />
          {decision.rulings.length > 0 && (
            <Card title="Rules that fired">
              <Rulings rulings={decision.rulings} parts={operation.parts} />
            </Card>
          )}
          <MarksAndBudgets marks={decision.marks} budgets={decision.budgets} />
          <Justification text={decision.justification} />
        </div>
        <div className="stack">
          <WhoCard principal={decision.principal} session={session} />
          <Receipt decision={decision} />
          {session && <SessionCard session={session} />}
        </div>
        <ProofCard decision={id} />
      </div>
    </Page>
  );
}

function Receipt({ decision: { receipt, invocations, operation, observed } }: { decision: Decision }): ReactNode {
  if (!receipt) return <Card title="Receipt">None. Only an operation that is allowed gets one.</Card>;
  const approvers = receipt.approval?.votes.filter(({ kind }) => kind === "APPROVE").map(({ name }) => name) ?? [];
  const grantors = receipt.standingGrants.map(
    ({ grantedByName, active }) => `a standing grant of ${grantedByName}${active ? "" : " (since ended)"}`,
  );
  return (
    <Card title="Receipt">
      <Code>{receipt.id}</Code>
      <Facts
        of={{
          "Allowed by": (
            <Text>
              {[...new Set([...approvers, ...grantors])].join(", ") ||
                (receipt.answeredInTerminal
                  ? "an answer in the terminal"
                  : observed
                    ? "nobody: it was only observed"
                    : "the policy alone")}
            </Text>
          ),
        }}
      />
      {receipt.answeredInTerminal && (
        <Notice tone="plain">It is the host's word that a person agreed. No approver voted.</Notice>
      )}
      {invocations.length === 0 && <p className="muted">No result has been recorded against it.</p>}
      {invocations.length > 1 && <Notice tone="warn">More than one run holds this receipt.</Notice>}
      {invocations.map(({ id, name, at, result, evidence, operationDigest }) => (
        <div key={id} className="piece run">
          <div className="row between">
            <Link href={`/invocations/${id}`}>
              <Bold>{name}</Bold>
            </Link>
            <State of={result} />
          </div>
          <small>
            <Moment at={at} />
          </small>
          {(operationDigest ?? operation.digest) !== operation.digest && (
            <Notice tone="bad">It reports another operation than the one that was allowed.</Notice>
          )}
          {evidence !== null && <Data value={evidence} />}
        </div>
      ))}
    </Card>
  );
}
