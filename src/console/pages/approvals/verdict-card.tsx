import { ArrowRight } from "lucide-react";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { Link } from "wouter";
import { may, useViewer } from "../../api/viewer.ts";
import { AccountName } from "../../operation/who.tsx";
import { approvalState, STATES, State } from "../../ui/badge.tsx";
import { Card, Facts, Notice } from "../../ui/layout.tsx";
import { useShortcuts } from "../../ui/shortcuts.ts";
import { Bold, Prose, plural, Text } from "../../ui/text.tsx";
import { Ago, duration, Moment, TimeLeft } from "../../ui/time.tsx";
import { Refusals } from "./changes.tsx";
import { OtherActions } from "./other-actions.tsx";
import { type Asked, approversOf, type Standing } from "./request.ts";
import { VoteForm } from "./vote-form.tsx";
import { useWaiting } from "./waiting.ts";

type Props = { asked: Asked; standing: Standing };

const MEANINGS: Record<ReturnType<typeof approvalState>, string> = {
  REJECTION_ENDED: "It was rejected. That has since lapsed, or its task was sent back, so the agent can ask again.",
  PENDING: "It waits for more approvals.",
  APPROVED: "The agent may go ahead.",
  CONSUMED: "It was approved, and the agent has used it.",
  REJECTED: "The agent is told no, in any session and under any account.",
  REVOKED: "It was withdrawn, and can no longer be used.",
  EXPIRED: "It ran out of time, and nobody refused it. The agent can ask again.",
  STALE: "Its task was sent back, or another approval of the same work took its place.",
};

const ANSWERED_IN_TERMINAL =
  "It was answered in the terminal. That is the host's word that a person agreed: no approver voted.";

const VERBS = { APPROVE: "approved", REJECT: "rejected", REVOKE: "revoked" } as const;

export function VerdictCard({ asked, standing }: Props): ReactNode {
  const viewer = useViewer();
  const { status, terms, votes, expiresAt } = standing;
  const approvers = approversOf(votes);
  const isOpen = status === "PENDING" && !approvers.includes(viewer.name);
  const [wasOpen] = useState(isOpen);
  const hasVoted = votes.some(({ name }) => name === viewer.name);
  const last = votes.at(-1);
  const reworks = standing.feedback.filter(({ kind }) => kind === "REWORK");
  const state = approvalState(standing);
  return (
    <Card title="Decision" aside={(status === "PENDING" || status === "APPROVED") && <TimeLeft until={expiresAt} />}>
      {!isOpen && (
        <Notice
          tone={STATES[state][1]}
          role="status"
          title={status === "PENDING" ? "Your approval is counted" : STATES[state][0]}
        >
          {wasOpen && last && last.name !== viewer.name && !["EXPIRED", "STALE", "PENDING"].includes(status) && (
            <p>
              <Text>{last.name}</Text> {VERBS[last.kind]} it while you had it open.
            </p>
          )}
          {standing.answeredInTerminal ? ANSWERED_IN_TERMINAL : MEANINGS[state]}
        </Notice>
      )}
      {status === "PENDING" && (
        <p className="muted">
          {approvers.length} of {plural(terms.approvers, "approval")} so far
          {terms.groups.length > 0 && (
            <Text>{`, from ${terms.groups.map((groups) => groups.join(" or ")).join(", and also ")}`}</Text>
          )}
          .{terms.terminal && " The person at the agent's keyboard may also answer it there."}
        </p>
      )}
      {status === "PENDING" && terms.ownPerson && (
        <p className="muted">
          Only <Bold>{asked.requestedIn.principal.name}</Bold>, whose agent asked, can approve it.
        </p>
      )}
      {votes.length > 0 && <Votes votes={votes} />}
      {reworks.length > 0 && <Refusals said={reworks} />}
      {isOpen && approvers.length > 0 && (
        <p className="muted">
          The grant will have the fewest uses, the shortest time and the accounts that all of you offer.
        </p>
      )}
      {standing.usesGranted > 0 && <Grant standing={standing} />}
      {isOpen && may(viewer, "APPROVE") && <VoteForm asked={asked} standing={standing} />}
      {isOpen && !may(viewer, "APPROVE") && <p className="muted">To decide it, you need the permission APPROVE.</p>}
      {!isOpen && may(viewer, "APPROVE") && <Next after={asked.id} takesFocus={wasOpen && hasVoted} />}
      {may(viewer, "APPROVE") && <OtherActions asked={asked} standing={standing} />}
    </Card>
  );
}

function Votes({ votes }: { votes: Standing["votes"] }): ReactNode {
  return (
    <ul className="items" aria-label="Votes">
      {votes.map(({ name, kind, at, via, comment, commented, offer }) => (
        <li key={`${name} ${kind} ${at}`}>
          <span>
            <Bold>{name}</Bold> {VERBS[kind]}
            {via && <span title={via}> in Slack</span>}{" "}
            <span className="muted">
              <Ago at={at} />
            </span>
          </span>
          {offer && (
            <small>
              Offered {plural(offer.uses, "use")}
              {offer.validForSeconds !== null && ` within ${duration(offer.validForSeconds)}`}
              {offer.accounts.map((account) => (
                <span key={JSON.stringify(account)}>
                  , also for <AccountName account={account} />
                </span>
              ))}
            </small>
          )}
          {commented && <blockquote>{comment === null ? <i>erased</i> : <Prose>{comment}</Prose>}</blockquote>}
        </li>
      ))}
    </ul>
  );
}

function Grant({ standing: { usesSpent, usesGranted, accounts, runs } }: { standing: Standing }): ReactNode {
  const others = accounts.map((account) => (
    <div key={JSON.stringify(account)}>
      <AccountName account={account} />
    </div>
  ));
  return (
    <>
      <Facts of={{ Used: `${usesSpent} of ${plural(usesGranted, "time")}`, "Also for": others.length > 0 && others }} />
      {runs.length > 0 && <Runs runs={runs} />}
    </>
  );
}

export function Runs({ runs }: { runs: Standing["runs"] }): ReactNode {
  return (
    <ul className="runs" aria-label="Runs">
      {runs.map(({ receiptId, at, result }) => (
        <li key={receiptId} className="row">
          <Moment at={at} /> <State of={result ?? "UNKNOWN"} />
        </li>
      ))}
    </ul>
  );
}

function Next({ after, takesFocus }: { after: string; takesFocus: boolean }): ReactNode {
  const next = useWaiting().unvoted.find((id) => id !== after);
  const link = useRef<HTMLAnchorElement>(null);
  useEffect(() => {
    if (takesFocus) link.current?.focus();
  }, [takesFocus]);
  useShortcuts({ n: () => link.current?.click() });
  return (
    <Link ref={link} className="button" href={next ? `/approvals/${next}` : "/"}>
      {next ? "Next request" : "Back to the inbox"} <ArrowRight />
    </Link>
  );
}
