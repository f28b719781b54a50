import { allows, forbidden, requireCovers, requirePermission } from "../../identity/access.ts";
import { parseEntry, readContent } from "../../ledger/read.ts";
import { digestOf } from "../../model/digest.ts";
import { conflict, notFound } from "../../model/errors.ts";
import type { Retry } from "../../model/events.ts";
import { newId } from "../../model/ids.ts";
import { badInput, checkId, checkName, checkNames, checkOptionalName } from "../../model/limits.ts";
import type { Credential } from "../../model/principal.ts";
import {
  type Contract,
  type OpenedSession,
  type Owner,
  ownerOf,
  type ProtectedPath,
  type Session,
} from "../../model/session.ts";
import { redactAside } from "../../redact/aside.ts";
import { resolvePath } from "../../shell/paths.ts";
import type { Db } from "../../store/tables.ts";
import { type AccountInput, provePrincipal } from "../access/principal.ts";
import { commitAs } from "../commit.ts";
import type { Gate } from "../gate.ts";
import { inheritMarks } from "../marks/carry.ts";
import { entriesOf, toSession } from "../records.ts";
import type { View } from "../view.ts";

type ContractInput = { workspace?: string | null; host?: string | null; tools?: string[] | null; goal?: string | null };

export type SessionInput = Owner & {
  conversation?: string | null;
  resumes?: string | null;
  parent?: string | null;
  account?: AccountInput | null;
  contract?: ContractInput | null;
  protectedPaths?: ProtectedPath[] | null;
  idempotencyKey?: string | null;
};

export type SessionContent = { goal: string };

const MAX_PATH_LENGTH = 4_096;
const MAX_PROTECTED_PATHS = 1_000;
const MAX_DELEGATION_DEPTH = 16;
const NO_CONTRACT: Contract = { workspace: null, host: null, tools: null, goalDigest: null };

/** The session with this id, unless it is outside the credential's projects. */
export async function sessionFor(view: View, credential: Credential, id: string | null): Promise<Session | null> {
  const session = id ? await view.session(id) : null;
  return session && allows(credential.projects, session.project) ? session : null;
}

export async function openSession(gate: Gate, credential: Credential, input: SessionInput): Promise<Session> {
  requirePermission(credential, "ACT");
  const { identifierLength } = gate.limits;
  const owner = ownerOf(input);
  for (const [field, name] of Object.entries(owner)) checkName(field, name, identifierLength);
  const conversation = checkOptionalName("conversation", input.conversation, identifierLength) ?? owner.thread;
  const resumes = checkOptionalName("resumes", input.resumes, identifierLength);
  const parent = checkOptionalName("parent", input.parent, identifierLength);
  const key = checkOptionalName("idempotencyKey", input.idempotencyKey, identifierLength);
  const given = givenContract(input.contract ?? {}, identifierLength);
  const goal = input.contract?.goal;
  const declared = input.protectedPaths && checkProtectedPaths(input.protectedPaths);
  requireCovers(credential, owner);
  const principal = await provePrincipal(gate, credential, input.account, { project: () => owner.project });
  const asked = { owner, conversation, resumes, parent, principal, given, ...(declared && { declared }) };
  const retry = key === null ? null : { key: digestOf([credential.caller, key]), input: digestOf(asked) };
  const { value: keptGoal } = await redactAside(goal ?? null);

  return commitAs(gate, credential, async ({ db, append }, view) => {
    const earlier = retry && (await findRetried(db, retry));
    if (earlier) return earlier;

    const resumed = await named(view, credential, resumes);
    const predecessor = resumed && digestOf(ownerOf(resumed)) === digestOf(owner) ? resumed : null;
    // Another caller may take up the work, but is handed nothing that it could not read.
    const own = predecessor?.principal.caller === credential.caller ? predecessor : null;
    const contract = { ...(own?.contract ?? NO_CONTRACT), ...given };
    const protectedPaths = declared ?? own?.protectedPaths;
    const id = newId("ses");
    const session: OpenedSession = {
      ...owner,
      ...lineage(await named(view, credential, parent), own, owner, credential),
      id,
      conversation,
      principal,
      contract,
      contractDigest: digestOf({ ...contract, principal }),
      resumes,
      root: predecessor?.contract.goalDigest === contract.goalDigest ? predecessor.root : id,
      ...(protectedPaths && { protectedPaths }),
    };
    const restored = goal === undefined && own ? await readContent<SessionContent>(db, own.index) : null;
    const content = keptGoal === null ? restored : { goal: keptGoal };
    const entry = append({ type: "session.opened", session, retry }, credential.caller, content);
    await inheritMarks(append, view, session, resumed);
    return toSession(entry, null);
  });
}

export function closeSession(gate: Gate, credential: Credential, id: string): Promise<Session> {
  requirePermission(credential, "ACT");
  checkId("id", id, gate.limits.identifierLength);
  return commitAs(gate, credential, async ({ append }, view) => {
    const session = await sessionFor(view, credential, id);
    if (!session) throw notFound("session", id);
    if (session.principal.caller !== credential.caller) throw forbidden("The session is another caller's.");
    requireCovers(credential, session);
    const closedAt = session.closedAt ?? append({ type: "session.closed", session: id }, credential.caller).at;
    return { ...session, closedAt };
  });
}

/** A field that is left out stays out, to be restored. One that is null clears what would have been. */
function givenContract({ workspace, host, tools, goal }: ContractInput, identifierLength: number): Partial<Contract> {
  return {
    ...(workspace !== undefined && {
      workspace: workspace && checkId("contract.workspace", workspace, MAX_PATH_LENGTH),
    }),
    ...(host !== undefined && { host: host && checkId("contract.host", host, identifierLength) }),
    ...(tools !== undefined && { tools: tools && checkNames("contract.tools", tools, identifierLength) }),
    ...(goal !== undefined && { goalDigest: goal === null ? null : digestOf(goal) }),
  };
}

function checkProtectedPaths(paths: ProtectedPath[]): ProtectedPath[] {
  if (paths.length > MAX_PROTECTED_PATHS) {
    throw badInput(`protectedPaths has more than ${MAX_PROTECTED_PATHS} items. Name their directories instead.`);
  }
  return paths.map(({ path, kind }, position) => {
    const field = `protectedPaths[${position}].path`;
    const tidy = /^~?\//.test(checkId(field, path, MAX_PATH_LENGTH)) ? resolvePath(path, null) : null;
    if (tidy === null) throw badInput(`${field} is not a full path. Start it with / or ~/.`);
    return { path: tidy, kind };
  });
}

async function named(view: View, credential: Credential, id: string | null): Promise<Session | null> {
  const session = await sessionFor(view, credential, id);
  if (id !== null && !session) throw notFound("session", id);
  return session;
}

/** A sub-agent that resumes stays one, so that resuming is no way out from under its parent. */
function lineage(
  parent: Session | null,
  predecessor: Session | null,
  owner: Owner,
  credential: Credential,
): Pick<OpenedSession, "parent" | "delegation"> {
  if (!parent) return { parent: predecessor?.parent ?? null, delegation: predecessor?.delegation ?? [] };
  if (parent.principal.caller !== credential.caller) throw forbidden("The parent is another caller's session.");
  if (parent.project !== owner.project) throw badInput(`A sub-agent works in its parent's project, ${parent.project}.`);
  if (parent.delegation.length >= MAX_DELEGATION_DEPTH) {
    throw badInput(`Sub-agents nest at most ${MAX_DELEGATION_DEPTH} deep. Start this one from a higher agent.`);
  }
  return { parent: parent.id, delegation: [...parent.delegation, { agent: parent.agent, role: parent.role }] };
}

async function findRetried(db: Db, retry: Retry): Promise<Session | null> {
  const row = await entriesOf(db, "sessions")
    .where("retry_key", "=", retry.key)
    .where("closed_at", "is", null)
    .executeTakeFirst();
  if (!row) return null;
  const entry = parseEntry<"session.opened">(row);
  if (entry.retry?.input !== retry.input) {
    throw conflict("This idempotencyKey opened a session with other input. Use a new key, or close that session.");
  }
  return toSession(entry, null);
}
