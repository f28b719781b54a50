// What the policy is told of a call, from the call itself and from a view.
import { requireCovers } from "../../identity/access.ts";
import type { Digests } from "../../model/decision.ts";
import type { FreezeTarget } from "../../model/freeze.ts";
import type { Operation } from "../../model/operation.ts";
import type { Credential, Principal } from "../../model/principal.ts";
import type { Session } from "../../model/session.ts";
import type { AuthorizeInput, SessionFacts } from "../../policy/input.ts";
import { partsOf } from "../../shell/parts.ts";
import type { Gate } from "../gate.ts";
import type { View } from "../view.ts";
import { hookFilesAtRisk, pathsAtRisk } from "./protected-paths.ts";
import { sessionFor } from "./sessions.ts";

/** A call to `authorize` or `preview`, checked, and with its principal proved. */
export type Call = {
  credential: Credential;
  principal: Principal;
  sessionId: string;
  operation: Operation;
  digests: Digests;
  approvalId: string | null;
  answeredInTerminal: boolean;
  justification: string | null;
  retryKey: string | null;
};

export type Facts = { session: Session | null; input: AuthorizeInput };

export function sessionFacts(session: Session): SessionFacts {
  const { id, project, agent, role, task, thread, conversation, principal, contract, delegation } = session;
  const closed = session.closedAt !== null;
  return { id, project, agent, role, task, thread, conversation, principal, contract, delegation, closed };
}

/** For an id that the ledger itself gave, and that so must name a session. */
export async function knownSession(view: View, id: string): Promise<SessionFacts> {
  const session = await view.session(id);
  if (!session) throw new Error(`The session ${id} is missing from the database.`);
  return sessionFacts(session);
}

/** A part says where it lies in a workspace, so it is read again for each ancestor that has another. */
export function partFacts(
  operation: Operation,
  session: Pick<SessionFacts, "contract"> | null,
  ancestors: SessionFacts[],
): Pick<AuthorizeInput, "parts" | "ancestorParts"> {
  const start = session?.contract.workspace ?? null;
  const effort = { steps: 0 };
  const parts = partsOf(operation, { workspace: start, effort });
  const elsewhere = ancestors.filter(({ contract }) => contract.workspace !== start);
  if (elsewhere.length === 0) return { parts };
  const read = elsewhere.map(({ id, contract: { workspace } }) => [id, partsOf(operation, { workspace, start, effort })]);
  return { parts, ancestorParts: Object.fromEntries(read) };
}

export async function gatherFacts(gate: Gate, view: View, call: Call, now: number): Promise<Facts> {
  const { credential, principal, sessionId, operation, digests, approvalId } = call;
  const session = await sessionFor(view, credential, sessionId);
  if (session) requireCovers(credential, session);

  const ancestors: SessionFacts[] = [];
  const declared = [...(session?.protectedPaths ?? [])];
  for (let id = session?.parent; id; id = (await view.session(id))?.parent) {
    ancestors.push(await knownSession(view, id));
    declared.push(...((await view.session(id))?.protectedPaths ?? []));
  }
  const read = partFacts(operation, session, ancestors);
  const reading = { operation, parts: read.parts, workspace: session?.contract.workspace ?? null };
  const freezes = await freezesFor(gate, view, principal, session ? [session, ...ancestors] : []);

  const input: AuthorizeInput = {
    now,
    server: {
      ports: gate.ports,
      protectedPaths: [...gate.protectedPaths, ...pathsAtRisk(declared, reading)],
      ...hookFilesAtRisk(declared, reading),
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
