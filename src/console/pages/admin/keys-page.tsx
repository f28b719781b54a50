import { KeyRound, Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useSearchParams } from "wouter";
import { keyWarnings } from "../../../model/key-warnings.ts";
import { badInput } from "../../../model/limits.ts";
import { PERMISSIONS, type Permission } from "../../../model/principal.ts";
import { PAGE_INFO, type RowOf, usePages } from "../../api/queries.ts";
import { graphql, request } from "../../api/transport.ts";
import { useViewer } from "../../api/viewer.ts";
import { Badge, State } from "../../ui/badge.tsx";
import { Action } from "../../ui/dialog.tsx";
import { Checkbox, CopyButton, Input, listIn, textIn } from "../../ui/form.tsx";
import { Notice, Page, StatusTabs } from "../../ui/layout.tsx";
import { Empty } from "../../ui/states.tsx";
import { type Column, PagedTable } from "../../ui/table.tsx";
import { Bold, Code, plural, Text } from "../../ui/text.tsx";
import { Ago, AgoBy } from "../../ui/time.tsx";
import { Expiry } from "./expiry.tsx";
import { RemovePerson } from "./remove-person.tsx";

const KEYS = graphql(`query ($revoked: Boolean, $after: String) {
  page: apiKeys(filter: { revoked: $revoked }, after: $after) {
    nodes { id lastAdmin warnings subject person permissions groups projects agents roles attests createdAt createdByName revokedAt
      expiresAt renews lastUsedAt standingGrants { id } }
    ${PAGE_INFO}
  }
}`);

const CREATE = graphql(
  "mutation ($input: CreateApiKeyInput!) { createApiKey(input: $input) { secret key { subject } } }",
);

const REVOKE = graphql("mutation ($id: ID!) { revokeApiKey(id: $id) { id } }");

type Key = RowOf<typeof KEYS>;

type Created = { secret: string; key: { subject: string } };

const MEANINGS: Record<Permission, string> = {
  ACT: "an agent's key, which asks and can do nothing else",
  APPROVE: "approve, reject and revoke requests",
  AUDIT: "read and export all history",
  EDIT_POLICY: "publish and activate policy, with all projects",
  ADMIN: "manage keys, freeze and erase",
};

const COLUMNS: Column<Key>[] = [
  {
    name: "Holder",
    main: true,
    cell: ({ subject, person, id }) => (
      <>
        <Bold>{subject}</Bold>
        {person !== null && (
          <small>
            <Text>{person}</Text>
          </small>
        )}
        <small>
          <Code>{id}</Code>
        </small>
      </>
    ),
  },
  {
    name: "Permissions",
    cell: ({ permissions }) => (
      <div className="row">
        {permissions.map((permission) => (
          <Badge key={permission}>{permission}</Badge>
        ))}
      </div>
    ),
  },
  {
    name: "Reach",
    cell: (key) => (
      <>
        <Reach of={key} />
        {key.warnings.map((warning) => (
          <small key={warning} className="urgent">
            <Text>{warning}</Text>
          </small>
        ))}
      </>
    ),
  },
  { name: "Made", cell: ({ createdAt, createdByName }) => <AgoBy at={createdAt} by={createdByName} /> },
  {
    name: "Last used",
    cell: ({ lastUsedAt }) => (lastUsedAt ? <Ago at={lastUsedAt} /> : <span className="muted">Not seen</span>),
  },
  { name: "Expires", cell: (key) => <Expiry of={key} /> },
  { name: "Actions", cell: (key) => (key.revokedAt ? <State of="REVOKED" /> : <Revoke of={key} />) },
];

export function KeysPage(): ReactNode {
  const revoked = useSearchParams()[0].has("revoked");
  const pages = usePages(KEYS, { revoked });
  const [created, setCreated] = useState<Created | null>(null);
  return (
    <Page
      title="Keys"
      summary="The credentials that this server issued."
      actions={
        <>
          <RemovePerson />
          <NewKey onCreated={setCreated} />
        </>
      }
    >
      {created && (
        <Notice tone="good" role="status" title={<Text>{`The key for ${created.key.subject} is made`}</Text>}>
          <p>Copy it now. Only its hash is kept, so it cannot be shown again.</p>
          <div className="row">
            <code className="secret">{created.secret}</code>
            <CopyButton text={created.secret}>Copy key</CopyButton>
            <button type="button" onClick={() => setCreated(null)}>
              Done
            </button>
          </div>
        </Notice>
      )}
      <StatusTabs path="/keys" live="Working" ended="Revoked" />
      <PagedTable
        label="Keys"
        pages={pages}
        columns={COLUMNS}
        empty={
          <Empty icon={KeyRound} title={revoked ? "No key has been revoked" : "No keys"}>
            Use New key to make one for each agent and each person, and revoke it when they no longer need it.
          </Empty>
        }
      />
    </Page>
  );
}

function Reach({ of: { projects, agents, roles, groups, attests } }: { of: Key }): ReactNode {
  const lists = {
    agents,
    roles,
    groups: groups.length > 0 ? groups : null,
    attests: attests.length > 0 ? attests : null,
  };
  return (
    <>
      <Text>{projects ? projects.join(", ") || "No project" : "All projects"}</Text>
      {Object.entries(lists).map(
        ([name, list]) =>
          list && (
            <small key={name}>
              <Text>{`${name}: ${list.join(", ") || "none"}`}</Text>
            </small>
          ),
      )}
    </>
  );
}

function Revoke({ of: { id, lastAdmin, subject, standingGrants } }: { of: Key }): ReactNode {
  const isOwn = useViewer().keyId === id;
  return (
    <Action
      button="Revoke"
      look="small"
      title="Revoke this key"
      confirm="Revoke the key"
      isDangerous
      run={() => request(REVOKE, { id })}
    >
      <p>
        No server will accept this key of <Text>{subject}</Text> again, and whoever signed in with it is signed out.
      </p>
      {standingGrants.length > 0 && (
        <Notice tone="warn">
          Its holder has given {plural(standingGrants.length, "standing grant")}, which revoking a key leaves in force.
          If they have left, use Remove a person.
        </Notice>
      )}
      {lastAdmin && (
        <Notice tone="bad" title="This is the last key that has ADMIN in all projects">
          Make another first. Otherwise, unless an issuer gives someone ADMIN, it takes{" "}
          <code>throughline serve --new-admin-key</code> on the server to get one.
        </Notice>
      )}
      {isOwn && <Notice tone="warn">You are signed in with this key.</Notice>}
    </Action>
  );
}

/** `shop billing` is far likelier two names than one, and as one it would reach nothing. */
function namesIn(form: FormData, field: string): string[] | null {
  const typed = textIn(form, field) ?? "";
  if (/\s/.test(typed) && !typed.includes(","))
    throw badInput(`Put commas between the ${field}. If "${typed}" is one name, put a comma after it.`);
  return listIn(form, field);
}

function NewKey({ onCreated }: { onCreated(created: Created): void }): ReactNode {
  const run = async (form: FormData): Promise<void> => {
    const days = textIn(form, "days");
    const input = {
      person: textIn(form, "person"),
      expiresAt: days === null ? null : new Date(Date.now() + Number(days) * 86_400_000).toISOString(),
      subject: textIn(form, "subject") ?? "",
      permissions: form.getAll("permission") as Permission[],
      projects: namesIn(form, "projects"),
      agents: namesIn(form, "agents"),
      roles: namesIn(form, "roles"),
      groups: namesIn(form, "groups"),
      attests: namesIn(form, "attests"),
    };
    const warnings = keyWarnings(input);
    if (warnings.length > 0) throw badInput(warnings.join(" "));
    onCreated((await request(CREATE, { input })).createApiKey);
  };
  const viewer = useViewer();
  const button = (
    <>
      <Plus /> New key
    </>
  );
  return (
    <Action button={button} look="primary" title="Make a key" confirm="Make the key" run={run}>
      <Input name="subject" label="Holder" hint="Keys with one holder count as one caller." required />
      <div className="pair">
        <Input name="person" label="Person" placeholder="None" hint="Who holds it, or whose agent does." />
        <Input name="days" label="Days until it expires" placeholder="Never" type="number" min={1} max={3650} />
      </div>
      <fieldset>
        <legend>Permissions</legend>
        {PERMISSIONS.map((permission) => (
          <Checkbox key={permission} name="permission" value={permission}>
            <b>{permission}</b> <span className="muted">{MEANINGS[permission]}</span>
          </Checkbox>
        ))}
      </fieldset>
      <p className="muted small">In the lists below, put commas between names.</p>
      <div className="pair">
        <Input name="projects" label="Projects" placeholder="All" defaultValue={viewer.projects?.join(", ")} />
        <Input name="groups" label="Groups" placeholder="None" />
        <Input name="agents" label="Agents" placeholder="All" defaultValue={viewer.agents?.join(", ")} />
        <Input name="roles" label="Roles" placeholder="All" defaultValue={viewer.roles?.join(", ")} />
      </div>
      <Input
        name="attests"
        label="Attests"
        placeholder="None"
        hint="Providers whose logged-in account it may vouch for."
      />
    </Action>
  );
}
