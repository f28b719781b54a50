import type { ReactNode } from "react";
import { Link, useParams } from "wouter";
import { PRINCIPAL, REASONS, SESSION } from "../../api/fields.ts";
import { useGraph } from "../../api/queries.ts";
import { graphql, type ResultOf } from "../../api/transport.ts";
import { Reasons } from "../../operation/grounds.tsx";
import { OperationLine } from "../../operation/operation-line.tsx";
import { SessionCard, timelineOf, WhoCard } from "../../operation/who.tsx";
import { State } from "../../ui/badge.tsx";
import { Data } from "../../ui/data.tsx";
import { Card, Facts, Notice, Page } from "../../ui/layout.tsx";
import { Loaded, NoSuch } from "../../ui/states.tsx";
import { Code, Prose, Text } from "../../ui/text.tsx";
import { Moment } from "../../ui/time.tsx";
import { RecordAlert } from "./integrity.tsx";

const INVOCATION = graphql(`query ($id: ID!) {
  invocation(id: $id) {
    id at name result binding project agent task evidence operationDigest sessionlessReason claimedSessionId
    claimedReceiptId ${REASONS} ${PRINCIPAL} session ${SESSION} decision { id operation { action summary { text omitted } digest } }
    erasure { at actorName }
  }
}`);

const INTEGRITY = graphql("query ($id: ID!) { record: invocation(id: $id) { integrity { problems } } }");

type Invocation = NonNullable<ResultOf<typeof INVOCATION>["invocation"]>;

export function InvocationPage(): ReactNode {
  const { id = "" } = useParams();
  return (
    <>
      <RecordAlert query={useGraph(INTEGRITY, { id })} />
      <Loaded query={useGraph(INVOCATION, { id })}>
        {({ invocation }) =>
          invocation ? (
            <Shown invocation={invocation} />
          ) : (
            <NoSuch page="Run" what="run in your projects">
              Check the link, or <Link href="/findings">open the findings</Link>.
            </NoSuch>
          )
        }
      </Loaded>
    </>
  );
}

function Shown({ invocation }: { invocation: Invocation }): ReactNode {
  const { id, name, project, task, session, decision, evidence, operationDigest, erasure } = invocation;
  const code = (text: string | null): ReactNode => text !== null && <Code>{text}</Code>;
  return (
    <Page
      title="Run"
      back={["Findings", "/findings"]}
      heading={
        <>
          <Text>{name}</Text> <State of={invocation.result} />
        </>
      }
      summary={
        <>
          Recorded <Moment at={invocation.at} /> for <Text>{invocation.agent}</Text> in <Text>{project}</Text>
        </>
      }
      actions={
        task !== null && (
          <Link className="button" href={timelineOf({ project, task })}>
            Task's timeline
          </Link>
        )
      }
    >
      <Standing invocation={invocation} />
      <div className="split">
        <div className="stack">
          <Card title="What the caller says ran" aside={<Code>{id}</Code>}>
            {evidence !== null && <Data value={evidence} />}
            {evidence === null && !erasure && <p className="muted">It attached no evidence.</p>}
            {erasure && (
              <Notice tone="plain">
                <Text>{erasure.actorName}</Text> erased its evidence on <Moment at={erasure.at} />.
              </Notice>
            )}
            <Facts
              of={{
                Digest: code(operationDigest),
                "Claimed session": !session && code(invocation.claimedSessionId),
                "Claimed receipt": code(invocation.claimedReceiptId),
              }}
            />
            {invocation.reasons.length > 0 && <Reasons reasons={invocation.reasons} />}
          </Card>
          {decision && (
            <Card title="What its receipt allowed">
              <div>
                <OperationLine operation={decision.operation} href={`/decisions/${decision.id}`} />
              </div>
            </Card>
          )}
        </div>
        <div className="stack">
          <WhoCard principal={invocation.principal} session={session} />
          {session && <SessionCard session={session} />}
        </div>
      </div>
    </Page>
  );
}

function Standing({ invocation }: { invocation: Invocation }): ReactNode {
  const { binding, decision, operationDigest, sessionlessReason } = invocation;
  if (binding === "INVALID_CLAIM") return <Notice tone="bad" title="Its claim to a session is false" />;
  if (binding === "NOT_APPLICABLE") {
    return (
      <Notice tone="plain" title="A system action, with no session">
        <Prose>{sessionlessReason ?? ""}</Prose>
      </Notice>
    );
  }
  if (!decision)
    return <Notice tone="warn" title="It ran with no receipt of its own, so nothing shows that it was allowed" />;
  const isOther = (operationDigest ?? decision.operation.digest) !== decision.operation.digest;
  return isOther && <Notice tone="bad" title="It reports another operation than the one that was allowed" />;
}
