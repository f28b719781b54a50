import { pause, startDeadline } from "./deadline.ts";
import { graphql } from "./graphql.ts";
import { backOffMs, type CallOptions, isTransient, withRetries } from "./retry.ts";
import type { ApprovalStatus } from "./schema.generated.ts";
import { type Connection, DEFAULT_TIMEOUT_MS, request, subscribe, unexpectedAnswer } from "./transport.ts";
import type { Approval, Feedback } from "./types.ts";

const CHANGES = graphql(`subscription ApprovalChanges($id: ID!) { approvalChanged(id: $id) { status } }`);

const FIND = graphql(`query FindApproval($id: ID!) { approval(id: $id) { id status url expiresAt } }`);

const FEEDBACK = graphql(`query Feedback($id: ID!) { approval(id: $id) { feedback { kind name comment message } } }`);

export type WaitOptions = {
  /** Aborting rejects with the signal's reason. */
  signal?: AbortSignal | undefined;
  /** How long to wait for a person. By default, until the request ends. */
  waitMs?: number | undefined;
  /** How long to keep reconnecting to a gate that is down, before UNAVAILABLE. 60 seconds by default. */
  outageMs?: number | undefined;
  /** Once the request has left PENDING, called with each comment that a person gave, oldest first. */
  onFeedback?: ((feedback: Feedback) => void) | undefined;
};

/**
 * Resolves with the request's status once it has left PENDING, or with PENDING when `waitMs` is over.
 * APPROVED is news, not permission: only `authorize` gives that.
 */
export async function waitForApproval(
  connection: Connection,
  id: string,
  { signal, waitMs = Number.POSITIVE_INFINITY, outageMs = 60_000, onFeedback }: WaitOptions = {},
): Promise<ApprovalStatus> {
  const deadline = startDeadline(waitMs, signal);
  let status: ApprovalStatus;
  try {
    status = await follow(connection, id, outageMs, deadline.signal);
  } catch (error) {
    signal?.throwIfAborted();
    if (deadline.signal.aborted) return "PENDING";
    throw error;
  } finally {
    deadline.clear();
  }
  if (onFeedback) for (const feedback of await findFeedback(connection, id, { signal })) onFeedback(feedback);
  return status;
}

/** The status is worth having without the words, which a 0.1.0 server cannot give. So a failure gives none. */
export async function findFeedback(connection: Connection, id: string, options?: CallOptions): Promise<Feedback[]> {
  const answer = await withRetries((attempt) => request(connection, FEEDBACK, { id }, attempt), options).catch(
    () => null,
  );
  options?.signal?.throwIfAborted();
  return (answer?.approval?.feedback ?? []).filter((feedback): feedback is Feedback => Boolean(feedback.message));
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
