import type { Operation } from "../model/operation.ts";
import { authorize, type Inquiry, preview } from "./authorize.ts";
import { exactOperation } from "./exact-json.ts";
import { recordInvocation } from "./record-invocation.ts";
import type { InvocationResult, RecordInvocationInput } from "./schema.generated.ts";
import { type Seat, type SessionLine, unlessAborted } from "./session-line.ts";
import type { Approval, Decision, Invocation, Preview } from "./types.ts";

/** What an agent means to do. `params` and `snapshot` must be plain JSON. */
export type Intent = {
  /** A dotted verb such as `git.push`. */
  action: string;
  targets?: readonly string[] | undefined;
  params?: unknown;
  /** The state that the approver relies on, or a function that reads it, which is called again after each wait. */
  snapshot?: unknown;
};

/** A function is called again after each wait, like a snapshot's. */
export type IntentSource = Intent | (() => Intent | Promise<Intent>);

export type AskOptions = {
  /** Aborting rejects with the signal's reason. */
  signal?: AbortSignal | undefined;
  /** The agent's own words for the approver. No part of the digest. */
  justification?: string | undefined;
  /** Spend this approval or none. */
  approvalId?: string | undefined;
};

/** A decision, with the exact operation and the session that it is about. */
export type Asked = { decision: Decision; operation: Operation; seat: Seat };

/** How a run ended, for the ledger. */
export type Report = { result: InvocationResult; evidence?: unknown };

export type Evidence = Report & {
  /** The tool or skill that ran. */
  name: string;
  receiptId?: string | undefined;
  operationDigest?: string | undefined;
};

export async function ask(line: SessionLine, intent: IntentSource, options: AskOptions = {}): Promise<Asked> {
  const { inquiry, operation, seat } = await prepare(line, intent, options);
  const decision = await authorize(line.gate.connection, inquiry, { ...line.gate.limits, signal: options.signal });
  return { decision, operation, seat };
}

export async function foresee(line: SessionLine, intent: IntentSource, options: AskOptions = {}): Promise<Preview> {
  const { inquiry } = await prepare(line, intent, options);
  return preview(line.gate.connection, inquiry, { ...line.gate.limits, signal: options.signal });
}

/** Files a request if a person is needed. An approval that is already granted is left for `guard` to spend. */
export async function requestApproval(
  line: SessionLine,
  intent: IntentSource,
  options?: AskOptions,
): Promise<Approval | null> {
  if ((await foresee(line, intent, options)).outcome !== "REQUIRE_APPROVAL") return null;
  const { decision, operation, seat } = await ask(line, intent, options);
  if (decision.outcome === "REQUIRE_APPROVAL") return decision.approval;
  if (decision.outcome === "DENY") return null;
  // Someone approved between the two calls, and the second spent it. The next approver is told that nothing ran.
  await record(line, seat, {
    name: operation.action,
    receiptId: decision.receipt.id,
    result: "FAILED",
    evidence: { ran: false },
  });
  const again = options?.approvalId === undefined && decision.approval?.status === "CONSUMED";
  return again ? requestApproval(line, intent, options) : null;
}

export function record({ gate }: SessionLine, { session, account }: Seat, evidence: Evidence): Promise<Invocation> {
  const { id: sessionId, project, agent, task, thread } = session;
  const input = { ...evidence, sessionId, project, agent, task, thread, account };
  return recordInvocation(gate.connection, input as RecordInvocationInput, gate.limits);
}

/** The intent as it stands now, with its snapshot taken. */
export async function operationOf(source: IntentSource): Promise<Operation> {
  const intent = typeof source === "function" ? await source() : source;
  const snapshot: unknown = await (typeof intent.snapshot === "function" ? intent.snapshot() : intent.snapshot);
  return exactOperation({ ...intent, snapshot });
}

async function prepare(
  line: SessionLine,
  intent: IntentSource,
  { signal, justification, approvalId }: AskOptions,
): Promise<{ inquiry: Inquiry; operation: Operation; seat: Seat }> {
  signal?.throwIfAborted();
  const seat = await line.seat(signal);
  const operation = await unlessAborted(operationOf(intent), signal);
  const inquiry = { sessionId: seat.session.id, account: seat.account, operation, justification, approvalId };
  return { inquiry, operation, seat };
}
