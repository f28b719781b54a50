// What the policy is told of a call, from the call itself and from a view.
import type { Digests } from "../../model/decision.ts";
import type { FreezeTarget } from "../../model/freeze.ts";
import type { Operation } from "../../model/operation.ts";
import type { Credential, Principal } from "../../model/principal.ts";
import type { Session } from "../../model/session.ts";
import type { AuthorizeInput, SessionFacts } from "../../policy/input.ts";
import { partsOf } from "../../shell/parts.ts";
import type { Gate } from "../gate.ts";
import type { View } from "../view.ts";
import { sessionFor } from "./sessions.ts";

/** A call to `authorize` or `preview`, checked and read, and with its principal proved. */
export type Call = {
  credential: Credential;
  principal: Principal;
  sessionId: string;
  operation: Operation;
  digests: Digests;
  approvalId: string | null;
  answeredInTerminal: boolean;
  retryKey: string | null;
  read: PartFacts;
  /** Those of its sessions' protected paths that it bears on. */
  atRisk: { paths: string[]; hookFiles?: string[] };
  kept: Kept;
  /** Whether others would notice waiting for its evaluation. */
  isCostly: boolean;
};

type PartFacts = Pick<AuthorizeInput, "parts" | "ancestorParts">;

/** What the ledger keeps of a call's text. Where secrets were replaced, the parts are those of what is left. */
export type Kept = {
  operation: Operation;
  justification: string | null;
  redaction: { secrets: string[]; read: PartFacts } | null;
};

export type Facts = { session: Session | null; input: AuthorizeInput };

export function sessionFacts(session: Session): SessionFacts {
  const { id, project, agent, role, task, thread, conversation, principal, contract, delegation } = session;
  const closed = session.closedAt !== null;
  return { id, project, agent, role, task, thread, conversation, principal, contract, delegation, closed };
}

/** For an id that the ledger itself gave, and that so must name a session. */
export async function knownSession(view: View, id: string): Promise<SessionFacts> {
  return sessionFacts(await storedSession(view, id));
}

async function storedSession(view: View, id: string): Promise<Session> {
  const session = await view.session(id);
  if (!session) throw new Error(`The session ${id} is missing from the database.`);
  return session;
}

/** Nearest first. */
export async function ancestorsOf(view: View, session: Session): Promise<Session[]> {
  const ancestors: Session[] = [];
  for (let id = session.parent; id; id = ancestors.at(-1)?.parent ?? null)
    ancestors.push(await storedSession(view, id));
  return ancestors;
}

/** A part says where it lies in a workspace, so it is read again for each ancestor that has another. */
export function partFacts(
  operation: Operation,
  session: Pick<SessionFacts, "contract"> | null,
  ancestors: Pick<SessionFacts, "id" | "contract">[],
): PartFacts {
  const start = session?.contract.workspace ?? null;
  const effort = { steps: 0 };
  const parts = partsOf(operation, { workspace: start, effort });
  const elsewhere = ancestors.filter(({ contract }) => contract.workspace !== start);
  if (elsewhere.length === 0) return { parts };
  const read = elsewhere.map(({ id, contract: { workspace } }) => [
    id,
    partsOf(operation, { workspace, start, effort }),
  ]);
  return { parts, ancestorParts: Object.fromEntries(read) };
}

export async function gatherFacts(gate: Gate, view: View, call: Call, now: number): Promise<Facts> {
  const { credential, principal, sessionId, operation, digests, approvalId, read } = call;
  const { paths, ...hooks } = call.atRisk;
  const session = await sessionFor(view, credential, sessionId);
  const ancestors = session?.parent ? (await ancestorsOf(view, session)).map(sessionFacts) : [];
  const freezes = await freezesFor(gate, view, principal, session ? [session, ...ancestors] : []);

  const input: AuthorizeInput = {
    now,
    server: {
      ports: gate.ports,
      protectedPaths: [...gate.protectedPaths, ...paths],
      ...hooks,
    },
    principal,
    sessionId,
    session: session && sessionFacts(session),
    resumed: session?.resumes ? await knownSession(view, session.resumes) : null,
    ancestors,
    operation,
    digests,
    ...read,
    approvalId,
    ...(call.answeredInTerminal && { answeredInTerminal: true }),
    freezes,
  };
  return { session, input };
}

/**
 * Each is stored with the decision, so the built-in rules get only those that name nobody else. A team's own rules may
 * read a freeze more widely, and get all of the project's.
 */
async function freezesFor(
  gate: Gate,
  view: View,
  { person }: Principal,
  chain: Pick<SessionFacts, "project" | "agent" | "principal">[],
): Promise<FreezeTarget[]> {
  const inProject = (await view.freezes()).filter(
    // A policy that was compiled before freezes had a person would take such a freeze for everyone's.
    (freeze) =>
      (freeze.project === null || freeze.project === chain[0]?.project) && (!freeze.person || freeze.person === person),
  );
  if (inProject.length === 0 || (await view.policy()).module !== gate.builtInPolicy.base.module) return inProject;
  return inProject.filter((freeze) =>
    chain.some(
      ({ agent, principal: { caller, account } }) =>
        (freeze.agent ?? agent) === agent &&
        (freeze.caller ?? caller) === caller &&
        (!freeze.account || freeze.account.id === account?.id),
    ),
  );
}
