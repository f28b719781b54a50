import { authorize } from "../../client/authorize.ts";
import type { Decision } from "../../client/types.ts";
import { intentOf, withSnapshot } from "./operation.ts";
import { optionalText } from "./payload.ts";
import { actorOf, type Hook } from "./session.ts";

/** The session that an earlier hook left is of no more use, and another may be opened. */
const SESSION_GONE = new Set(["SESSION_UNKNOWN", "SESSION_CLOSED", "SESSION_PRINCIPAL_MISMATCH"]);

/** Asks the gate about the tool call as things stand: the snapshot, the branch and the account are all read now. */
export async function askGate(hook: Hook, afresh = false): Promise<Decision> {
  const { host, payload, connection, state, env, callOptions } = hook;
  const call = host.toolCallOf(payload);
  const { operation: intended, justification } = intentOf(host, call);
  const { sessionId, owner, account } = await actorOf(hook, afresh);
  const operation = await withSnapshot(intended, call.cwd, { env });
  const decision = await authorize(connection, { sessionId, account, operation, justification }, callOptions());

  if (!afresh && decision.outcome === "DENY" && decision.reasons.some(({ code }) => SESSION_GONE.has(code))) {
    return askGate(hook, true);
  }
  if (decision.outcome === "ALLOW" && call.id !== undefined) {
    state.write("call", call.id, {
      sessionId,
      attests: account !== undefined,
      owner,
      receiptId: decision.receipt.id,
      cwd: optionalText(operation.params, "cwd") ?? call.cwd,
      snapshot: operation.snapshot,
    });
  }
  return decision;
}
