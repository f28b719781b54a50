import { type AccountSource, isSameAccount, readAccount } from "./account.ts";
import type { Connection } from "./connection.ts";
import { closeSession, openSession } from "./open-session.ts";
import type { CallOptions } from "./retry.ts";
import type { AccountInput, OpenSessionInput } from "./schema.generated.ts";
import type { Session } from "./types.ts";

/** What a client was made with. */
export type Gate = { connection: Connection; account: AccountSource; limits: Omit<CallOptions, "signal"> };

/** A session together with the proof of the account that it was opened for. */
export type Seat = { session: Session; account: AccountInput | undefined };

/** A session never changes, so work that outlives a login is a line of sessions, each resuming the one before. */
export type SessionLine = {
  gate: Gate;
  latest(): Session;
  /** The session for the account in use now, opened if need be. */
  seat(signal?: AbortSignal): Promise<Seat>;
  close(): Promise<void>;
};

export async function openLine(gate: Gate, input: OpenSessionInput, signal?: AbortSignal): Promise<SessionLine> {
  const { connection, limits } = gate;
  const first = await readAccount(gate.account);
  let latest: Seat = {
    session: await openSession(connection, { ...input, account: first }, { ...limits, signal }),
    account: first,
  };
  // Earlier sessions stay open until the end, since a call may still be under way in one.
  const opened = [latest.session.id];
  let opening: Promise<void> | undefined;
  let closed = false;

  async function resumeAs(account: AccountInput | undefined): Promise<void> {
    const session = await openSession(connection, { ...resuming(latest.session), account }, limits);
    opened.push(session.id);
    latest = { session, account };
  }

  return {
    gate,
    latest: (): Session => latest.session,
    async seat(signal?: AbortSignal): Promise<Seat> {
      const account = await unlessAborted(readAccount(gate.account), signal);
      // Calls that notice one change together share one new session, so no one caller's signal may stop its opening.
      while (!closed && !isSameAccount(account, latest.account)) {
        opening ??= resumeAs(account).finally(() => {
          opening = undefined;
        });
        await unlessAborted(opening, signal);
      }
      return { session: latest.session, account };
    },
    async close(): Promise<void> {
      closed = true;
      await Promise.allSettled([opening]);
      await Promise.all(opened.map((id) => closeSession(connection, id, limits)));
    },
  };
}

/** The server restores the contract and the parent. */
export function resuming({ id, project, agent, role, task, thread, conversation }: Session): OpenSessionInput {
  return { project, agent, role, task, thread, conversation, resumes: id };
}

/** Stops waiting for work that takes no signal of its own. */
export function unlessAborted<Value>(work: Promise<Value>, signal: AbortSignal | undefined): Promise<Value> {
  if (signal === undefined) return work;
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort);
    work.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}
