import { randomUUID } from "node:crypto";
import { digestOfBytes } from "../../model/digest.ts";
import { operationDigest } from "../../model/operation.ts";
import type { HookReply } from "../hosts/host.ts";
import { accountInUse } from "./account.ts";
import { onlyTalks } from "./gate-down.ts";
import { intentOf } from "./operation.ts";
import { type Outcome, sendOutcome } from "./outcome.ts";
import { postponed } from "./replies.ts";
import { type Actor, actorOf, type Hook, startDirectory } from "./session.ts";
import type { AskedCall } from "./state.ts";
import { isWorthKeeping, keepUnsent } from "./unsent.ts";

const MAX_ERROR = 1_000;

/** Records a tool's result against the receipt that allowed it. With no receipt, auditors see a call that had none. */
export async function recordResult(hook: Hook): Promise<HookReply> {
  const { host, payload, state } = hook;
  const call = host.toolCallOf(payload);
  const passed = call.id === undefined ? undefined : state.read("call", call.id);
  const prompted = call.id === undefined || passed ? undefined : state.read("prompt", call.id);
  const allowed = passed ?? prompted;
  const { sessionId, owner, account } = await actorOfResult(hook, allowed);
  // From the input that the host reports now, since another hook may have rewritten it after it was allowed.
  const { operation } = intentOf(host, { ...call, cwd: allowed?.cwd ?? call.cwd });
  const ran = { ...operation, snapshot: allowed?.snapshot ?? null };
  const { result, error } = host.resultOf(call, payload.fields);
  const output = JSON.stringify(call.output ?? null);
  const { role: _, ...claim } = owner;

  const outcome: Outcome = {
    callId: call.id ?? randomUUID(),
    record: {
      ...claim,
      sessionId,
      account,
      name: call.name,
      receiptId: passed?.receiptId,
      operationDigest: operationDigest(ran),
      result,
      // The output itself may be a whole file, or a secret.
      evidence: {
        toolUseId: call.id ?? null,
        subagentId: payload.subagent?.id ?? null,
        output: { digest: digestOfBytes(output), bytes: Buffer.byteLength(output) },
        error: error?.slice(0, MAX_ERROR).toWellFormed() ?? null,
      },
    },
  };
  if (prompted && host.terminal?.saidYes(payload)) {
    // The operation is the one that ran, so a call that was rewritten spends nothing.
    const inquiry = { sessionId, account, operation: ran, approvalId: prompted.approvalId, answeredInTerminal: true };
    outcome.yes = { inquiry, key: randomUUID() };
  }
  // Another hook takes over if this one is killed, and must not spend the yes again.
  const noteReceipt = (receiptId: string): void => prompted && state.write("call", call.id, { ...prompted, receiptId });
  const reply = await sendOutcome(hook, outcome, noteReceipt).catch((failure: unknown) => {
    // A tool that only talks runs unasked while the gate is down, and leaves no record.
    const isWanted = isWorthKeeping(failure) && (allowed !== undefined || !onlyTalks(hook));
    if (!isWanted || !keepUnsent(hook, outcome)) throw failure;
    return postponed(failure);
  });
  if (call.id !== undefined) for (const kind of ["prompt", "call"] as const) state.remove(kind, call.id);
  return reply;
}

/** The call belongs to the session that was allowed it, though it may itself have changed the branch. */
async function actorOfResult(hook: Hook, allowed: AskedCall | undefined): Promise<Actor> {
  const { host, payload, connection, state, env } = hook;
  // Where only payloads tell the account, a result's may not: it is saved to disk, and so holds no key.
  const last = host.identity ? undefined : (allowed ?? state.read("session", payload.subagent?.id))?.account;
  if (allowed === undefined) return actorOf(hook, false, last);
  if (!allowed.attests) return { ...allowed, account: undefined };
  const account = await accountInUse(host, startDirectory(hook), connection.key, env, payload.identity);
  return { ...allowed, account: account ?? last };
}
