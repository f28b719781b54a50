import type { Connection } from "../../client/connection.ts";
import { openSession } from "../../client/open-session.ts";
import type { CallOptions } from "../../client/retry.ts";
import type { OpenSessionInput } from "../../client/schema.generated.ts";
import { messageOf, ThroughlineError } from "../../model/errors.ts";
import type { Host } from "../hosts/host.ts";
import { otherWorktree, realPath } from "../workplace/repository.ts";
import { findWorkplace, identifier } from "../workplace/workplace.ts";
import { type Account, accountInUse } from "./account.ts";
import { sessionForkedFrom } from "./fork.ts";
import { nameFor } from "./local-files.ts";
import type { Payload } from "./payload.ts";
import { protectedPaths } from "./protected-paths.ts";
import type { Owner, State } from "./state.ts";
import { findViewer } from "./viewer.ts";

/** One run of a hook. */
export type Hook = {
  host: Host;
  payload: Payload;
  connection: Connection;
  state: State;
  env: NodeJS.ProcessEnv;
  /** What is left of the time for the server. */
  callOptions(): CallOptions;
};

/** What it takes to reach the gate, with no call in hand. */
export type Link = Omit<Hook, "payload" | "state">;

/** Who is acting in this call. `account` is absent when there is none, or when the key may not attest it. */
export type Actor = { sessionId: string; owner: Owner; account: Account | undefined; workspace?: string | undefined };

export function startDirectory({ host, payload, state, env }: Hook): string {
  const remembered = state.read("conversation")?.start;
  const start = host.startDirectory(payload, remembered, env) ?? payload.cwd;
  if (remembered === undefined) state.write("conversation", undefined, { start });
  return start;
}

/**
 * The session for this call, with the workplace and the account read afresh. The last one serves while nothing has
 * changed; otherwise a new one resumes it. `afresh` is for when the server no longer accepts the last one.
 * `untold` is the account to take if the host names none.
 */
export async function actorOf(hook: Hook, afresh = false, untold?: Account): Promise<Actor> {
  const { host, payload, connection, env } = hook;
  const start = startDirectory(hook);
  // Work in another worktree is work on that worktree's branch.
  const directory = otherWorktree(realPath(start), payload.cwd) ?? start;
  const { workspace, ...owner } = await findWorkplace({ directory, agent: host.name, env });
  const account = (await accountInUse(host, start, connection.key, env, payload.identity)) ?? untold;
  const input = { ...owner, conversation: payload.conversation, account, contract: { workspace, host: host.name } };

  let session = await currentSession(
    hook,
    undefined,
    { ...input, protectedPaths: protectedPaths(start, workspace, env) },
    afresh,
  );
  const { subagent } = payload;
  if (subagent !== undefined) {
    owner.role = `subagent:${subagent.type}`;
    // A thread of its own, so that it neither spends nor replaces a sibling's approval.
    owner.thread = identifier(`${owner.thread}#${subagent.id}`);
    session = await currentSession(hook, subagent.id, { ...input, ...owner, parent: session.id }, afresh);
  }
  return { sessionId: session.id, owner, workspace, account: session.attests ? account : undefined };
}

async function currentSession(
  { host, payload, env, connection, state, callOptions }: Hook,
  subagentId: string | undefined,
  wanted: OpenSessionInput & { account: Account | undefined },
  afresh: boolean,
): Promise<{ id: string; attests: boolean }> {
  const basis = nameFor(
    { url: connection.url, key: connection.key },
    state.read("conversation")?.run,
    subagentId,
    wanted,
  );
  const last = state.read("session", subagentId);
  if (last?.basis === basis && !afresh) return last;

  const { account, contract } = wanted;
  const attests =
    account !== undefined && (await findViewer(connection, callOptions())).attests.includes(account.provider);
  // A key that may not vouch for the account still must not carry an approval over to another one.
  const input =
    attests || account === undefined
      ? wanted
      : { ...wanted, account: undefined, contract: { ...contract, host: `${contract?.host} as ${nameFor(account)}` } };
  // Hooks that run side by side make the same key, and so get one session.
  const open = (resumes: string | undefined): Promise<{ id: string }> => {
    const keyed = { ...input, resumes, idempotencyKey: nameFor(basis, last?.id, resumes) };
    return openSession(connection, keyed, callOptions()).catch((error: unknown) => {
      // A 0.1.0 server takes no paths, and protects those that its policy names.
      if (!/"protectedPaths" is not defined/.test(messageOf(error))) throw error;
      return openSession(connection, { ...keyed, protectedPaths: undefined }, callOptions());
    });
  };

  const previous = last?.id ?? (payload.subagent ? undefined : sessionForkedFrom(host, payload, env));
  const { id } = await open(previous).catch((error: unknown) => {
    // The last session may be of another server, project or caller.
    const isRefused = error instanceof ThroughlineError && /NOT_FOUND|FORBIDDEN|BAD_USER_INPUT/.test(error.code);
    if (previous === undefined || !isRefused) throw error;
    return open(undefined);
  });
  state.write("session", subagentId, { id, basis, attests, account });
  return { id, attests };
}
