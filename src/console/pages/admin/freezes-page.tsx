import { Snowflake } from "lucide-react";
import type { ReactNode } from "react";
import { Link, useSearchParams } from "wouter";
import type { Session } from "../../api/fields.ts";
import { PAGE_INFO, type RowOf, usePages } from "../../api/queries.ts";
import { graphql, request } from "../../api/transport.ts";
import { may, useViewer } from "../../api/viewer.ts";
import { Action } from "../../ui/dialog.tsx";
import { Input, TextArea, textIn } from "../../ui/form.tsx";
import { Notice, Page, StatusTabs } from "../../ui/layout.tsx";
import { Empty } from "../../ui/states.tsx";
import { type Column, PagedTable } from "../../ui/table.tsx";
import { Bold, Prose, Text } from "../../ui/text.tsx";
import { Ago, AgoBy } from "../../ui/time.tsx";

const FREEZES = graphql(`query ($active: Boolean, $after: String) {
  page: freezes(filter: { active: $active }, after: $after) {
    nodes { id project agent caller person account { provider id } reason frozenAt frozenByName liftedAt warning }
    ${PAGE_INFO}
  }
}`);

const FREEZE = graphql("mutation ($input: FreezeInput!) { freeze(input: $input) { id } }");

const LIFT = graphql("mutation ($id: ID!, $comment: String) { liftFreeze(id: $id, comment: $comment) { id } }");

type Freeze = RowOf<typeof FREEZES>;

const COLUMNS: Column<Freeze>[] = [
  {
    name: "Stops",
    main: true,
    cell: (freeze) => (
      <>
        <Bold>{scopeOf(freeze)}</Bold>
        <small>{freeze.reason === null ? <i>erased</i> : <Prose>{freeze.reason}</Prose>}</small>
        {freeze.warning && (
          <Notice tone="warn" role="status">
            <Text>{freeze.warning}</Text>
          </Notice>
        )}
      </>
    ),
  },
  { name: "Set", cell: ({ frozenAt, frozenByName }) => <AgoBy at={frozenAt} by={frozenByName} /> },
  {
    name: "Actions",
    cell: (freeze) =>
      freeze.liftedAt === null ? (
        <Lift freeze={freeze} />
      ) : (
        <span className="muted">
          Lifted <Ago at={freeze.liftedAt} />
        </span>
      ),
  },
];

export function FreezesPage(): ReactNode {
  const active = !useSearchParams()[0].has("lifted");
  const pages = usePages(FREEZES, { active }, { live: true });
  return (
    <Page
      title="Freezes"
      summary="An emergency stop. It denies every call that matches, whatever is approved."
      actions={may(useViewer(), "ADMIN") && <NewFreeze />}
    >
      <StatusTabs path="/freezes" live="In force" ended="Lifted" />
      <PagedTable
        label="Freezes"
        pages={pages}
        columns={COLUMNS}
        empty={
          <Empty icon={Snowflake} title={active ? "Nothing is frozen" : "No freeze has been lifted"}>
            If an agent misbehaves or an account is in doubt, an admin can freeze it here, on every server at once.
          </Empty>
        }
      />
    </Page>
  );
}

/** For the pages where people approve, since an approval does nothing for what is frozen. */
export function FreezeNotice({ session }: { session?: Session }): ReactNode {
  const { data = [] } = usePages(FREEZES, { active: true }, { live: true });
  const freezes = data.filter((freeze) => (session ? mayStop(freeze, session) : freeze.warning === null));
  if (freezes.length === 0) return null;
  return (
    <Notice tone={session ? "warn" : "info"}>
      A <Link href="/freezes">freeze</Link> denies every call of <Text>{freezes.map(scopeOf).join(" and of ")}</Text>,
      even one that is approved.
    </Notice>
  );
}

/** A sub-agent is also stopped by a freeze on any session above it, whose agent and account may differ. */
function mayStop(freeze: Freeze, { project, agent, parent, principal: { caller, person, account } }: Session): boolean {
  if ((freeze.project ?? project) !== project || (freeze.caller ?? caller) !== caller) return false;
  if ((freeze.person ?? person) !== person) return false;
  const isAccount =
    !freeze.account || (freeze.account.provider === account?.provider && freeze.account.id === account.id);
  return parent !== null || (isAccount && (freeze.agent ?? agent) === agent);
}

function scopeOf({ project, agent, caller, person, account }: Freeze): string {
  return Object.entries({ project, agent, caller, person, account: account && `${account.id} at ${account.provider}` })
    .flatMap(([field, value]) => (value === null ? [] : [`${field} ${value}`]))
    .join(", ");
}

function Lift({ freeze }: { freeze: Freeze }): ReactNode {
  if (!may(useViewer(), "ADMIN")) return null;
  return (
    <Action
      button="Lift"
      look="small"
      title="Lift this freeze"
      confirm="Lift the freeze"
      run={(form) => request(LIFT, { id: freeze.id, comment: textIn(form, "comment") })}
    >
      <p>
        Calls of <Text>{scopeOf(freeze)}</Text> are judged as usual again, and approvals that it held up can be used.
      </p>
      <TextArea name="comment" label="Comment" />
    </Action>
  );
}

function NewFreeze(): ReactNode {
  const run = (form: FormData): Promise<unknown> => {
    const [provider, id] = [textIn(form, "provider"), textIn(form, "account")];
    const input = {
      project: textIn(form, "project"),
      agent: textIn(form, "agent"),
      person: textIn(form, "person"),
      caller: textIn(form, "caller"),
      account: provider === null && id === null ? null : { provider: provider ?? "", id: id ?? "" },
      reason: textIn(form, "reason") ?? "",
    };
    return request(FREEZE, { input });
  };
  const button = (
    <>
      <Snowflake /> New freeze
    </>
  );
  return (
    <Action button={button} look="primary" title="Set a freeze" confirm="Freeze now" isDangerous run={run}>
      <p>
        Fill in at least one, with one exact name each. With several, a call is stopped only if it matches them all.
      </p>
      <div className="pair">
        <Input name="project" label="Project" />
        <Input name="agent" label="Agent" />
        <Input name="provider" label="Account's provider" />
        <Input name="account" label="Account's id" />
      </div>
      <div className="pair">
        <Input name="person" label="Person" hint="Their agents, and their own approving." />
        <Input name="caller" label="Caller" hint="Such as key:ci." />
      </div>
      <TextArea name="reason" label="Reason" hint="Agents are not shown it." required />
    </Action>
  );
}
