import { pause, startDeadline } from "./deadline.ts";
import { graphql } from "./graphql.ts";
import { backOffMs, type CallOptions, isTransient, withRetries } from "./retry.ts";
import type { ApprovalStatus } from "./schema.generated.ts";
import { type Connection, DEFAULT_TIMEOUT_MS, request, subscribe, unexpectedAnswer } from "./transport.ts";
import type { Approval } from "./types.ts";

const CHANGES = graphql(`subscription ApprovalChanges($id: ID!) { approvalChanged(id: $id) { status } }`);

const FIND = graphql(`query FindApproval($id: ID!) { approval(id: $id) { id status url expiresAt } }`);

export type WaitOptions = {
  /** Aborting rejects with the signal's reason. */
  signal?: AbortSignal | undefined;
  /** How long to wait for a person. By default, until the request ends. */
  waitMs?: number | undefined;
  /** How long to keep reconnecting to a gate that is down, before UNAVAILABLE. 60 seconds by default. */
  outageMs?: number | undefined;
};

/**
 * Resolves with the request's status once it has left PENDING, or with PENDING when `waitMs` is over.
 * APPROVED is news, not permission: only `authorize` gives that.
 */
export async function waitForApproval(
  connection: Connection,
  id: string,
  { signal, waitMs = Number.POSITIVE_INFINITY, outageMs = 60_000 }: WaitOptions = {},
): Promise<ApprovalStatus> {
  const deadline = startDeadline(waitMs, signal);
  try {
    return await follow(connection, id, outageMs, deadline.signal);
  } catch (error) {
    signal?.throwIfAborted();
    if (deadline.signal.aborted) return "PENDING";
    throw error;
  } finally {
    deadline.clear();
  }
}

/** Null when there is no such request that this caller may read. */
export async function findApproval(
  connection: Connection,
  id: string,
  options?: CallOptions,
): Promise<Approval | null> {
  return (await withRetries((attempt) => request(connection, FIND, { id }, attempt), options)).approval;
}

/** Each subscription starts with the current state, so nothing is missed between two of them. */
async function follow(
  connection: Connection,
  id: string,
  outageMs: number,
  signal: AbortSignal,
): Promise<ApprovalStatus> {
  let failures = 0;
  let giveUpAt = Date.now() + outageMs;
  for (;;) {
    let heard = false;
    try {
      const timeoutMs = Math.min(DEFAULT_TIMEOUT_MS, giveUpAt - Date.now());
      for await (const { approvalChanged } of subscribe(connection, CHANGES, { id }, { signal, timeoutMs })) {
        if (typeof approvalChanged?.status !== "string") throw unexpectedAnswer("it gives no status");
        if (approvalChanged.status !== "PENDING") return approvalChanged.status;
        heard = true;
      }
      throw unexpectedAnswer("it ended while the request was pending");
    } catch (error) {
      if (!isTransient(error)) throw error;
      if (heard) [failures, giveUpAt] = [0, Date.now() + outageMs];
      const delay = backOffMs(failures++, error);
      if (Date.now() + delay >= giveUpAt) throw error;
      await pause(delay, signal);
    }
  }
}
