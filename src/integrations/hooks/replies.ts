import type { Decision } from "../../client/types.ts";
import { messageOf, ThroughlineError } from "../../model/errors.ts";
import { visible } from "../../model/visible.ts";
import type { HookReply, Host } from "../hosts/host.ts";
import { typedCommand, waitCommand } from "./wait-command.ts";

export const NO_OBJECTION: HookReply = { kind: "pass" };

const NO_DETOUR = "Do not try to get the same effect another way.";

export function replyTo(decision: Decision, env: NodeJS.ProcessEnv): HookReply {
  if (decision.outcome === "ALLOW") {
    // "allow" also skips the host's own prompt, which only a person's approval may do.
    if (decision.approval == null) return NO_OBJECTION;
    return { kind: "allow", reason: `Approved in Throughline: ${visible(decision.approval.url)}` };
  }
  const reasons = decision.reasons.map(({ code, message }) => visible(`- ${code}: ${message}`));
  if (decision.outcome === "DENY") {
    const lines = ["Throughline denied this call, and it did not run.", ...reasons, `${NO_DETOUR} Tell the user.`];
    return { kind: "deny", reason: lines.join("\n") };
  }
  const link = visible(decision.approval.url);
  const lines = [
    `Throughline needs a person's approval for this call, so it has not run yet. Nobody has refused it. ${link}`,
    ...reasons,
    `Give the user that link. To wait for the answer, run: ${visible(waitCommand(decision.approval.id, env))}`,
    `Once it is approved, repeat this call exactly as it was. ${NO_DETOUR}`,
  ];
  return { kind: "deny", reason: lines.join("\n"), notice: `Throughline: approve or reject at ${link}` };
}

export function blocked(error: unknown): HookReply {
  const isCallAtFault = error instanceof ThroughlineError && error.code === "BAD_USER_INPUT";
  const advice = isCallAtFault ? "" : " Nobody has refused it. Tell the user to run `throughline doctor`.";
  return { kind: "fail", reason: `Throughline blocked this call: ${visible(messageOf(error))}${advice}` };
}

export function borrowed(caller: Host, owner: Host, env: NodeJS.ProcessEnv): HookReply {
  const cause = `${caller.title} runs the hooks of ${owner.title}, and has none of its own.`;
  const remedy = `Tell the user to run: ${typedCommand(["install", caller.name], env)}`;
  return { kind: "fail", reason: visible(`Throughline blocked this call: ${cause} ${remedy}`) };
}

/** The request ended, or the call changed, while the prompt was open. */
export function uncovered({ reasons }: Decision): HookReply {
  const why = visible(reasons.map(({ message }) => message).join(" "));
  return { kind: "pass", notice: `Throughline recorded this call as run with no approval. ${why}` };
}

/** The tool has run. To fail now would tell the model otherwise, and it would run the tool again. */
export function unrecorded(error: unknown): HookReply {
  return { kind: "pass", notice: `Throughline could not record this call's result: ${visible(messageOf(error))}` };
}

export function postponed(error: unknown): HookReply {
  return { kind: "pass", notice: `${unrecorded(error).notice} It is kept, and will be sent again.` };
}

/** Any of the last three, when it is told with a later call. */
export function ofEarlierCall(notice: string): string {
  return notice.replace("this call", "an earlier call");
}
