import { messageOf } from "../model/errors.ts";
import type { Operation } from "../model/operation.ts";
import { isSameAccount, readAccount } from "./account.ts";
import { type Asked, type AskOptions, ask, type IntentSource, type Report, record } from "./ask.ts";
import { describeReason, NotAllowedError } from "./not-allowed.ts";
import type { Seat, SessionLine } from "./session-line.ts";
import { unexpectedAnswer } from "./transport.ts";
import type { AllowDecision, Approval, PendingDecision, Receipt } from "./types.ts";
import { type WaitOptions, waitForApproval } from "./wait-for-approval.ts";

/** What a guarded function is given. */
export type Permit = {
  /** A private copy of what was authorised, with the snapshot as it was taken. */
  operation: Operation;
  receipt: Receipt;
  decision: AllowDecision;
  signal: AbortSignal | undefined;
};

export type GuardOptions<Value> = AskOptions &
  WaitOptions & {
    /** Called once for each request that a person must answer, before the wait. Show them `approval.url`. */
    onPending?: ((approval: Approval, decision: PendingDecision) => unknown) | undefined;
    /** The tool's name in the ledger. The action by default. */
    name?: string | undefined;
    /** What to record when the function returns. SUCCEEDED, with no evidence, by default. */
    report?: ((value: Value) => Report) | undefined;
    /** Told when the function ran but its result was not recorded. A process warning by default. */
    onRecordError?: ((error: unknown) => void) | undefined;
  };

type Allowed = Asked & { decision: AllowDecision };

const MAX_ERROR_LENGTH = 2000;

/** Runs `fn` only on ALLOW, and at most once. Once `fn` has been called, the outcome is `fn`'s own. */
export async function guard<Value>(
  line: SessionLine,
  intent: IntentSource,
  fn: (permit: Permit) => Value | Promise<Value>,
  options: GuardOptions<Value> = {},
): Promise<Value> {
  // Found out later, this would cost an approval.
  if (typeof fn !== "function") throw new TypeError("guard takes the function to run as its second argument.");
  const { signal, report = (): Report => ({ result: "SUCCEEDED" }) } = options;
  const allowed = await askUntilAllowed(line, intent, options);
  const { operation, decision } = allowed;
  let value: Value;
  try {
    signal?.throwIfAborted();
    value = await fn({ operation, receipt: decision.receipt, decision, signal });
  } catch (error) {
    await recordQuietly(line, allowed, options, () => ({
      // Work that was cut short may or may not have had its effect.
      result: signal?.aborted ? "UNKNOWN" : "FAILED",
      evidence: { error: messageOf(error).slice(0, MAX_ERROR_LENGTH).toWellFormed() },
    }));
    throw error;
  }
  await recordQuietly(line, allowed, options, () => report(value));
  return value;
}

async function askUntilAllowed<Value>(
  line: SessionLine,
  intent: IntentSource,
  options: GuardOptions<Value>,
): Promise<Allowed> {
  const { signal, outageMs, onPending, onFeedback, waitMs = Number.POSITIVE_INFINITY } = options;
  const end = Date.now() + waitMs;
  const answered = new Set<string>();
  let approvalId = options.approvalId;
  for (;;) {
    const asked = await ask(line, intent, { ...options, approvalId });
    const { decision } = asked;
    if (decision.outcome === "ALLOW") return { ...asked, decision };
    if (decision.outcome === "DENY") throw new NotAllowedError(decision);

    const { approval } = decision;
    if (answered.has(approval.id)) throw unexpectedAnswer("it asks to wait for a request that has ended");
    await onPending?.(approval, decision);
    const left = end - Date.now();
    const status =
      left > 0
        ? await waitForApproval(line.gate.connection, approval.id, { signal, outageMs, onFeedback, waitMs: left })
        : "PENDING";
    if (status === "PENDING") throw new NotAllowedError(decision);
    answered.add(approval.id);
    // A grant that no longer fits, or that another call spent, leads to a new request. Any other ending is final:
    // naming the request gets the gate's own account of it, where asking afresh would trouble the person again.
    if (status !== "APPROVED" && status !== "CONSUMED") approvalId = approval.id;
  }
}

/** Never throws: a caller who took a failure here for `fn`'s own would run `fn` again. */
async function recordQuietly<Value>(
  line: SessionLine,
  { decision, operation, seat }: Allowed,
  { name = operation.action, onRecordError = warn }: GuardOptions<Value>,
  report: () => Report,
): Promise<void> {
  try {
    const { result, evidence } = report();
    const proof = { receiptId: decision.receipt.id, operationDigest: decision.operation.digest };
    const invocation = await record(line, await renewed(line, seat), { name, result, evidence, ...proof });
    if (invocation.binding !== "VERIFIED") throw new Error(invocation.reasons.map(describeReason).join(" "));
  } catch (error) {
    await Promise.resolve(error).then(onRecordError).catch(warn);
  }
}

/** The run belongs to the account that was allowed it, whose token may have expired meanwhile. */
async function renewed(line: SessionLine, seat: Seat): Promise<Seat> {
  if (seat.account?.token == null) return seat;
  const account = await readAccount(line.gate.account).catch(() => undefined);
  return isSameAccount(account, seat.account) ? { ...seat, account } : seat;
}

function warn(error: unknown): void {
  process.emitWarning(`An operation ran, but its result was not recorded: ${messageOf(error)}`, "ThroughlineWarning");
}
