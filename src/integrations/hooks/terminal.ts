// A request that is put to the person at the keyboard. Only the tool's result shows that they said yes.
import { graphql } from "../../client/graphql.ts";
import { withRetries } from "../../client/retry.ts";
import { request } from "../../client/transport.ts";
import type { PendingDecision } from "../../client/types.ts";
import { describeKind } from "../../model/kind.ts";
import { visible } from "../../model/visible.ts";
import type { HookReply } from "../hosts/host.ts";
import { type Hook, startDirectory } from "./session.ts";
import type { AskedCall } from "./state.ts";

const PROMPT = graphql(`query TerminalPrompt($id: ID!) {
  decision(id: $id) { terminalPrompt { remembers { action pattern } } rulings { effect message } }
}`);

/** Undefined unless the host can reach a person now, and the terms take their answer. The call is then blocked. */
export async function promptFor(
  hook: Hook,
  pending: PendingDecision,
  asked: AskedCall,
): Promise<HookReply | undefined> {
  const { host, payload, connection, state, env, callOptions } = hook;
  const { id } = host.toolCallOf(payload);
  if (id === undefined || !host.terminal?.reachesPerson(payload, startDirectory(hook), env)) return undefined;
  // An older server has no such field.
  const answer = await withRetries((attempt) => request(connection, PROMPT, { id: pending.id }, attempt), callOptions())
    .then(({ decision }) => decision)
    .catch(() => null);
  if (!answer?.terminalPrompt) return undefined;
  // Where a call is known only by its input, the same one may have been allowed before and never run.
  state.remove("call", id);
  state.write("prompt", id, { ...asked, approvalId: pending.approval.id });
  // Without the note, a yes would run the tool and never reach the ledger.
  if (state.read("prompt", id) === undefined) return undefined;

  const kinds = answer.terminalPrompt.remembers.map(describeKind);
  const lines = [
    `Throughline request ${pending.approval.id}`,
    ...new Set(answer.rulings.filter(({ effect }) => effect === "ASK").map(({ message }) => message)),
    ...pending.reasons
      .filter(({ code }) => /_(?:CHANGED|MISMATCH|CONSUMED|REVOKED)$/.test(code))
      .map(({ message }) => message),
    kinds.length === 0
      ? "Yes runs it once, and remembers nothing."
      : `Yes runs it, and remembers for ${asked.owner.project} on this machine: ${kinds.join("; ")}.`,
    `Details: ${pending.approval.url}`,
  ];
  return { kind: "ask", reason: lines.map(visible).join("\n") };
}
