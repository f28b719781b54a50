import { recordInvocation } from "../../client/record-invocation.ts";
import { digestOfBytes } from "../../model/digest.ts";
import { operationDigest } from "../../model/operation.ts";
import type { HookReply } from "../hosts/host.ts";
import { accountInUse } from "./account.ts";
import { nameFor } from "./local-files.ts";
import { intentOf } from "./operation.ts";
import { NO_OBJECTION, uncovered } from "./replies.ts";
import { type Actor, actorOf, type Hook, startDirectory } from "./session.ts";
import { reportYes } from "./terminal.ts";

const MAX_ERROR = 1_000;

/** Records a tool's result against the receipt that allowed it. With no receipt, auditors see a call that had none. */
export async function recordResult(hook: Hook): Promise<HookReply> {
  const { host, payload, connection, state, env, callOptions } = hook;
  const call = host.toolCallOf(payload);
  const passed = call.id === undefined ? undefined : state.read("call", call.id);
  const prompted = call.id === undefined || passed ? undefined : state.read("prompt", call.id);
  const allowed = passed ?? prompted;
  // The call belongs to the session that was allowed it, though it may itself have changed the branch.
  const { sessionId, owner, account }: Actor =
    allowed === undefined
      ? await actorOf(hook)
      : {
          ...allowed,
          account: allowed.attests
            ? await accountInUse(host, startDirectory(hook), connection.key, env, payload.identity)
            : undefined,
        };
  // From the input that the host reports now, since another hook may have rewritten it after it was allowed.
  const { operation } = intentOf(host, { ...call, cwd: allowed?.cwd ?? call.cwd });
  const ran = { ...operation, snapshot: allowed?.snapshot ?? null };
  const answered =
    prompted && host.terminal?.saidYes(payload) ? await reportYes(hook, prompted, account, ran) : undefined;
  const receiptId = passed?.receiptId ?? answered?.receipt?.id;
  // Another hook takes over if this one is killed, and must not spend the yes again.
  if (call.id !== undefined && prompted && receiptId !== undefined)
    state.write("call", call.id, { ...prompted, receiptId });
  const { result, error } = host.resultOf(call, payload.fields);
  const output = JSON.stringify(call.output ?? null);
  const { role: _, ...claim } = owner;

  await recordInvocation(
    connection,
    {
      ...claim,
      sessionId,
      account,
      name: call.name,
      receiptId,
      operationDigest: operationDigest(ran),
      result,
      // The output itself may be a whole file, or a secret.
      evidence: {
        toolUseId: call.id ?? null,
        subagentId: payload.subagent?.id ?? null,
        output: { digest: digestOfBytes(output), bytes: Buffer.byteLength(output) },
        error: error?.slice(0, MAX_ERROR).toWellFormed() ?? null,
      },
      idempotencyKey: call.id === undefined ? undefined : nameFor(sessionId, call.id, receiptId),
    },
    callOptions(),
  );
  if (call.id !== undefined) for (const kind of ["prompt", "call"] as const) state.remove(kind, call.id);
  return answered === undefined || answered.outcome === "ALLOW" ? NO_OBJECTION : uncovered(answered);
}
