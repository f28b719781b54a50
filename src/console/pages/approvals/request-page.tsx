import type { ReactNode } from "react";
import { Link, useLocation, useParams } from "wouter";
import { useNow } from "../../api/clock.ts";
import { useGraph } from "../../api/queries.ts";
import { may, useViewer } from "../../api/viewer.ts";
import { Continuities, Justification, Rulings } from "../../operation/grounds.tsx";
import { MarksAndBudgetsOf } from "../../operation/marks.tsx";
import { OperationCard } from "../../operation/operation-card.tsx";
import { titleOf } from "../../operation/operation-line.tsx";
import { SessionCard, WhoCard } from "../../operation/who.tsx";
import { approvalState, State } from "../../ui/badge.tsx";
import { CopyButton } from "../../ui/form.tsx";
import { Card, Notice, Page } from "../../ui/layout.tsx";
import { useShortcuts } from "../../ui/shortcuts.ts";
import { Loaded, NoSuch } from "../../ui/states.tsx";
import { plural, Text } from "../../ui/text.tsx";
import { Ago } from "../../ui/time.tsx";
import { FreezeNotice } from "../admin/freezes-page.tsx";
import { RecordAlert } from "../history/integrity.tsx";
import { Changes, UnlinkedChanges } from "./changes.tsx";
import { ASKED, type Asked, INTEGRITY, STANDING, type Standing } from "./request.ts";
import { Runs, VerdictCard } from "./verdict-card.tsx";

export function RequestPage(): ReactNode {
  const { id = "" } = useParams();
  const asked = useGraph(ASKED, { id });
  const standing = useGraph(STANDING, { id }, { live: true });
  const [, navigate] = useLocation();
  useShortcuts({ i: () => navigate("/") });
  return (
    <>
      <RecordAlert query={useGraph(INTEGRITY, { id })} />
      <Loaded query={asked.data ? standing : { ...asked, data: undefined }}>
        {({ approval }) =>
          approval && asked.data?.approval ? (
            <Request asked={asked.data.approval} standing={approval} />
          ) : (
            <NoSuch page="Request" what="request in your projects">
              Check the link, or <Link href="/">open the inbox</Link>.
            </NoSuch>
          )
        }
      </Loaded>
    </>
  );
}

function Request({ asked, standing: read }: { asked: Asked; standing: Standing }): ReactNode {
  const { operation, requestedIn: session } = asked;
  const standing = standingAt(read, useNow(1_000));
  const isBroken = Object.values(asked.continuity ?? {}).some(({ status }) => status === "BROKEN");
  const asking = new Set(asked.rulings.filter(({ effect }) => effect === "ASK").map(({ rule }) => rule));
  return (
    <Page
      title="Request"
      back={["Inbox", "/"]}
      heading={
        <>
          <Text>{titleOf(operation.action)}</Text> <State of={approvalState(standing)} />
        </>
      }
      summary={
        <>
          <Text>{session.agent}</Text> asked <Ago at={asked.requestedAt} />, for <Text>{session.task}</Text> in{" "}
          <Text>{session.project}</Text>
        </>
      }
      actions={
        <span className="row wide-only">
          {may(useViewer(), "AUDIT") && (
            <Link className="button" href={`/history?approval=${asked.id}&days=all`}>
              Its decisions
            </Link>
          )}
          <CopyButton text={asked.url}>Copy link</CopyButton>
        </span>
      }
    >
      <UnlinkedChanges asked={asked} />
      <FreezeNotice session={session} />
      <Changes asked={asked} standing={standing} />
      <EarlierRuns runs={standing.earlierRuns} digest={operation.digest} />
      <div className="split">
        <div className="stack">
          <OperationCard operation={operation} />
          {asked.rulings.length > 0 && (
            <Card title={asking.size > 1 ? "The rules that asked" : "The rule that asked"}>
              <Rulings rulings={asked.rulings} parts={operation.parts} />
            </Card>
          )}
          <MarksAndBudgetsOf approval={asked.id} />
          <Justification text={asked.justification} />
        </div>
        <div className="stack">
          <WhoCard principal={session.principal} session={session} />
          <VerdictCard asked={asked} standing={standing} />
        </div>
        <SessionCard session={session} />
      </div>
      {(asked.replaces || isBroken) && asked.continuity && <Continuities continuity={asked.continuity} />}
    </Page>
  );
}

/** Nothing is written when time runs out, so no update comes. */
function standingAt(read: Standing, now: number): Standing {
  if (Date.parse(read.expiresAt) > now) return read;
  if (read.status === "REJECTED") return { ...read, rejectionEndedAt: read.expiresAt };
  return read.status === "PENDING" || read.status === "APPROVED" ? { ...read, status: "EXPIRED" } : read;
}

function EarlierRuns({ runs, digest }: { runs: Standing["earlierRuns"]; digest: string }): ReactNode {
  const isUnknown = ({ result }: (typeof runs)[number]): boolean => result === null || result === "UNKNOWN";
  const same = runs.filter(({ operationDigest }) => operationDigest === digest);
  // Pushing the next commit is no repeat, so a run on another snapshot matters only if nobody knows how it ended.
  const unsettled = runs.filter((run) => run.operationDigest !== digest && isUnknown(run));
  const title = same.some(isUnknown)
    ? "This operation was allowed before, and its result is unknown"
    : `This operation already ran ${same.length === 1 ? "once" : plural(same.length, "time")}`;
  return (
    <>
      {same.length > 0 && (
        <Notice tone="warn" title={title}>
          <p>Even a run that failed may have had its effect. Check before you let it run again.</p>
          <Runs runs={same} />
        </Notice>
      )}
      {unsettled.length > 0 && (
        <Notice tone="warn" title="The same work was allowed on another snapshot, and its result is unknown">
          <Runs runs={unsettled} />
        </Notice>
      )}
    </>
  );
}
