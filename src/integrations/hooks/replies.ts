import type { Decision, Reason } from "../../client/types.ts";
import { messageOf, ThroughlineError } from "../../model/errors.ts";
import type { JsonObject } from "../../model/json.ts";
import { visible } from "../../model/visible.ts";
import type { Host } from "../hosts/host.ts";
import { waitCommand } from "./wait-command.ts";

/** How a hook ends. Both hosts read `stdout` on exit code 0, and `stderr` on 2. */
export type Reply = { exitCode: 0 | 2; stdout?: JsonObject; stderr?: string };

/** Leaves the call to the host's own permissions. */
export const NO_OBJECTION: Reply = { exitCode: 0 };

const NO_DETOUR = "Do not try to get the same effect another way.";

export function replyTo(decision: Decision, host: Host, env: NodeJS.ProcessEnv): Reply {
  if (decision.outcome === "ALLOW") {
    // "allow" also skips the host's own prompt, which only a person's approval may do.
    if (decision.approval == null || !host.skipsPrompt) return NO_OBJECTION;
    return { exitCode: 0, stdout: verdict("allow", `Approved in Throughline: ${visible(decision.approval.url)}`) };
  }
  const reasons = decision.reasons.map(reasonLine);
  if (decision.outcome === "DENY") {
    const lines = ["Throughline denied this call, and it did not run.", ...reasons, `${NO_DETOUR} Tell the user.`];
    return { exitCode: 0, stdout: verdict("deny", lines.join("\n")) };
  }
  const link = visible(decision.approval.url);
  const lines = [
    `Throughline needs a person's approval for this call, so it has not run yet. Nobody has refused it. ${link}`,
    ...reasons,
    `Give the user that link. To wait for the answer, run: ${visible(waitCommand(decision.approval.id, env))}`,
    `Once it is approved, repeat this call exactly as it was. ${NO_DETOUR}`,
  ];
  const systemMessage = `Throughline: approve or reject at ${link}`;
  return { exitCode: 0, stdout: { systemMessage, ...verdict("deny", lines.join("\n")) } };
}

export function blocked(error: unknown): Reply {
  const isCallAtFault = error instanceof ThroughlineError && error.code === "BAD_USER_INPUT";
  const advice = isCallAtFault ? "" : " Nobody has refused it. Tell the user to run `throughline doctor`.";
  return { exitCode: 2, stderr: `Throughline blocked this call: ${visible(messageOf(error))}${advice}` };
}

/** The tool has run. To fail now would tell the model otherwise, and it would run the tool again. */
export function unrecorded(error: unknown): Reply {
  const systemMessage = `Throughline could not record this call's result: ${visible(messageOf(error))}`;
  return { exitCode: 0, stdout: { systemMessage } };
}

function verdict(permissionDecision: "allow" | "deny", permissionDecisionReason: string): JsonObject {
  return { hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision, permissionDecisionReason } };
}

function reasonLine({ code, message }: Reason): string {
  return visible(`- ${code}: ${message}`);
}
