// All that the gate is told of a call that ran. It needs no note and holds no output, so it can be sent later, and twice.
import { authorizeUnder, type Inquiry } from "../../client/authorize.ts";
import { recordInvocation } from "../../client/record-invocation.ts";
import type { RecordInvocationInput } from "../../client/schema.generated.ts";
import type { HookReply } from "../hosts/host.ts";
import { nameFor } from "./local-files.ts";
import { NO_OBJECTION, uncovered } from "./replies.ts";
import type { Link } from "./session.ts";

export type Outcome = {
  /** The host's id for the call, or else a random one. */
  callId: string;
  record: RecordInvocationInput;
  /** A yes at the terminal of which the gate has not heard. */
  yes?: { inquiry: Inquiry; key: string } | undefined;
};

/** Once a yes is answered, `outcome` holds its receipt in its place, and `onReceipt` is told. */
export async function sendOutcome(
  { connection, callOptions }: Link,
  outcome: Outcome,
  onReceipt?: (receiptId: string) => void,
): Promise<HookReply> {
  const { callId, record, yes } = outcome;
  const answered = yes && (await authorizeUnder(yes.key, connection, yes.inquiry, callOptions()));
  outcome.yes = undefined;
  if (answered?.receipt) {
    record.receiptId = answered.receipt.id;
    onReceipt?.(answered.receipt.id);
  }
  const idempotencyKey = nameFor(record.sessionId, callId, record.receiptId);
  await recordInvocation(connection, { ...record, idempotencyKey }, callOptions());
  return answered === undefined || answered.outcome === "ALLOW" ? NO_OBJECTION : uncovered(answered);
}
