import type { ReactNode } from "react";
import { Link } from "wouter";
import type { Account, Principal, Session } from "../api/fields.ts";
import { may, useViewer } from "../api/viewer.ts";
import { State } from "../ui/badge.tsx";
import { Card, Facts } from "../ui/layout.tsx";
import { Bold, Code, Prose, Text } from "../ui/text.tsx";

type Named = Pick<Account, "provider" | "id"> & { organization?: string | null };

export function AccountName({ account: { provider, id, organization } }: { account: Named }): ReactNode {
  return (
    <span>
      <Bold>{id}</Bold>{" "}
      <span className="muted">
        at <Text>{provider}</Text>
        {organization != null && (
          <>
            , in <Text>{organization}</Text>
          </>
        )}
      </span>
    </span>
  );
}

/** For a table's cell. */
export function Executor({ principal: { caller, person, account } }: { principal: Principal }): ReactNode {
  return (
    <>
      <Text>{person ?? account?.id ?? caller}</Text>
      <small>
        <Text>
          {account
            ? `${person ? `${account.id}, ` : ""}${account.assurance.toLowerCase()}, ${account.provider}`
            : "no account"}
        </Text>
      </small>
    </>
  );
}

/** For a table's cell. */
export function Work({ of }: { of: { project: string; agent: string; task: string | null } }): ReactNode {
  return (
    <>
      <Text>{of.project}</Text>
      {of.task !== null && (
        <>
          <span className="muted"> / </span>
          <Text>{of.task}</Text>
        </>
      )}
      <small>
        <Text>{of.agent}</Text>
      </small>
    </>
  );
}

export function timelineOf({ project, task }: { project: string; task: string }): string {
  return `/timeline?${new URLSearchParams({ project, task })}`;
}

export function WhoCard({ principal, session }: { principal: Principal; session: Session | null }): ReactNode {
  const { caller, person, account } = principal;
  return (
    <Card title="Who and where">
      {person !== null && (
        <p>
          An agent of <Bold>{person}</Bold>
        </p>
      )}
      <div className="account">
        <div className="row between">
          {account ? <AccountName account={account} /> : <Text>{caller}</Text>}
          <State of={account?.assurance ?? "UNPROVEN"} />
        </div>
        <small>
          <Text>{proofOf(principal)}</Text>
        </small>
      </div>
      {session ? <Place contract={session.contract} /> : <p className="muted">The call named no session of its own.</p>}
    </Card>
  );
}

function proofOf({ name, account }: Principal): string {
  if (!account) return "No account was named, so a change of account would go unnoticed.";
  if (account.assurance === "VERIFIED") return `Signed by ${account.issuer}.`;
  return `Vouched for by ${name}, and signed by no issuer.`;
}

function Place({ contract: { workspace, host } }: Pick<Session, "contract">): ReactNode {
  return (
    <Facts
      of={{
        Workspace: workspace === null ? <span className="muted">None named</span> : <Code>{workspace}</Code>,
        Host: host !== null && <Text>{host}</Text>,
      }}
    />
  );
}

export function SessionCard({ session }: { session: Session }): ReactNode {
  const { goal, tools } = session.contract;
  const task = <Text>{session.task}</Text>;
  return (
    <Card title="Session" aside={<Code>{session.id}</Code>}>
      <Facts
        inColumns
        of={{
          Project: <Text>{session.project}</Text>,
          Task: may(useViewer(), "AUDIT") ? <Link href={timelineOf(session)}>{task}</Link> : task,
          Agent: <Text>{session.agent}</Text>,
          Role: <Text>{session.role}</Text>,
          "Started by": session.parent && <Text>{`${session.parent.agent} (${session.parent.role})`}</Text>,
          Goal: goal !== null && <Prose>{goal}</Prose>,
          Tools: tools && <Text>{tools.join(", ") || "None"}</Text>,
          Person: session.principal.person !== null && <Text>{session.principal.person}</Text>,
          Caller: <Text>{session.principal.caller}</Text>,
          Thread: <Text>{session.thread}</Text>,
          Conversation: session.conversation !== session.thread && <Text>{session.conversation}</Text>,
        }}
      />
    </Card>
  );
}
