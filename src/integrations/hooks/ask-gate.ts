import { authorize, preview } from "../../client/authorize.ts";
import type { Decision } from "../../client/types.ts";
import { messageOf, ThroughlineError } from "../../model/errors.ts";
import type { Operation } from "../../model/operation.ts";
import type { Binder } from "../snapshot/bind.ts";
import { intentOf, snapshotterOf } from "./operation.ts";
import { optionalText } from "./payload.ts";
import { actorOf, type Hook } from "./session.ts";
import type { AskedCall } from "./state.ts";

/** The session that an earlier hook left is of no more use, and another may be opened. */
const SESSION_GONE = new Set(["SESSION_UNKNOWN", "SESSION_CLOSED", "SESSION_PRINCIPAL_MISMATCH"]);

/** Asks the gate about the tool call as things stand: the snapshot, the branch and the account are all read now. */
export async function askGate(hook: Hook, afresh = false): Promise<{ decision: Decision; asked: AskedCall }> {
  const { host, payload, connection, state, env, callOptions } = hook;
  const call = host.toolCallOf(payload);
  const { operation: intended, justification } = intentOf(host, call);
  const { sessionId, owner, account, workspace } = await actorOf(hook, afresh);
  const withSnapshot = await snapshotterOf(intended, call.cwd, { env, workspace });
  const ask = async (binder?: Binder): Promise<{ operation: Operation; decision: Decision }> => {
    const operation = await withSnapshot(binder);
    const provisional = binder === undefined && operation.action === "shell.exec";
    const inquiry = { sessionId, account, operation, justification, ...(provisional && { provisional }) };
    return { operation, decision: await authorize(connection, inquiry, callOptions()) };
  };
  // Most commands are allowed outright, and for those no file is digested.
  const { operation, decision } = await ask().catch((error: unknown) => {
    // A 0.1.0 server takes no provisional call, and so gets the whole snapshot every time.
    const isWanted = error instanceof ThroughlineError && error.code === "SNAPSHOT_WANTED";
    if (!isWanted && !messageOf(error).includes('"provisional" is not defined')) throw error;
    return ask({
      key: connection.key,
      foresee: (operation) => preview(connection, { sessionId, account, operation }, callOptions()),
    });
  });

  if (!afresh && decision.outcome === "DENY" && decision.reasons.some(({ code }) => SESSION_GONE.has(code))) {
    return askGate(hook, true);
  }
  const cwd = optionalText(operation.params, "cwd") ?? call.cwd;
  const asked = { sessionId, attests: account !== undefined, account, owner, cwd, snapshot: operation.snapshot };
  if (decision.outcome === "ALLOW" && call.id !== undefined) {
    state.write("call", call.id, { ...asked, receiptId: decision.receipt.id });
  }
  return { decision, asked };
}
