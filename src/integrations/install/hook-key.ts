// The key that `install` gives a host's hooks.
import { hostname, userInfo } from "node:os";
import type { Connection } from "../../client/connection.ts";
import { graphql } from "../../client/graphql.ts";
import { type ResultOf, request } from "../../client/transport.ts";
import { SetupError } from "../../model/errors.ts";
import type { Installation } from "../hooks/installation.ts";
import type { Host } from "../hosts/host.ts";

export type KeyOptions = { subject?: string; person?: string; project?: string[] };

const INSTALLER = graphql("query Installer { viewer { caller person permissions projects } }");

const KEYS = graphql(`query HookKeys($after: String) {
  apiKeys(after: $after) { nodes { id subject person projects } pageInfo { hasNextPage endCursor } }
}`);

const CREATE_KEY = graphql(`mutation CreateHookKey($input: CreateApiKeyInput!) {
  createApiKey(input: $input) { key { id } secret }
}`);

type Key = ResultOf<typeof KEYS>["apiKeys"]["nodes"][number];

export async function keyFor(
  host: Host,
  connection: Connection,
  { subject, person, project }: KeyOptions,
  previous: Installation | undefined,
): Promise<{ key: string; keyId: string | null; line: string }> {
  const { viewer } = await request(connection, INSTALLER, {});
  // On a team's server most people are handed a key, and may not make one.
  if (viewer.permissions.includes("ACT")) {
    if (subject !== undefined || person !== undefined || project !== undefined) {
      throw new SetupError("--subject, --person and --project are for a new key, which takes an admin key to make.");
    }
    const keyId = previous?.key === connection.key ? previous.keyId : null;
    return { key: connection.key, keyId, line: `Using the given key of ${viewer.caller}.` };
  }
  // An upgrade installs again, and must neither widen the key nor make it another caller's.
  const earlier = previous?.keyId ? await findKey(connection, previous.keyId) : undefined;
  const input = {
    subject: subject ?? earlier?.subject ?? `${host.name}/${userInfo().username}@${hostname()}`,
    person: person ?? earlier?.person ?? viewer.person,
    permissions: ["ACT" as const],
    projects: project ?? earlier?.projects ?? viewer.projects,
    attests: [host.provider],
  };
  const { createApiKey: made } = await request(connection, CREATE_KEY, { input });
  const reach = input.projects?.join(", ") ?? "all projects";
  return {
    key: made.secret,
    keyId: made.key.id,
    line: `Made the key ${made.key.id} for ${input.subject}, in ${reach}.`,
  };
}

/** The key itself could not be asked, were it revoked. */
async function findKey(connection: Connection, id: string, after?: string | null): Promise<Key | undefined> {
  const { nodes, pageInfo } = (await request(connection, KEYS, { after })).apiKeys;
  const found = nodes.find((key) => key.id === id);
  return found ?? (pageInfo.hasNextPage ? findKey(connection, id, pageInfo.endCursor) : undefined);
}
