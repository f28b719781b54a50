// What a hook that nobody waited for had to tell. It is of no one conversation, since a headless run's last call has no next.
import type { HookReply, Host } from "../hosts/host.ts";
import { ofEarlierCall } from "./replies.ts";
import { stateOf } from "./state.ts";

export function leaveNotice(host: Host, env: NodeJS.ProcessEnv, reply: HookReply | undefined): void {
  if (reply?.notice !== undefined)
    stateOf(host.name, "", env).write("notice", "", { text: ofEarlierCall(reply.notice) });
}

/** It is told once. */
export function takeNotice(host: Host, env: NodeJS.ProcessEnv): string | undefined {
  const notices = stateOf(host.name, "", env);
  const text = notices.read("notice", "")?.text;
  if (text !== undefined) notices.remove("notice", "");
  return text;
}
