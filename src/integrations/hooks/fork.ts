import { existsSync } from "node:fs";
import type { Host } from "../hosts/host.ts";
import { optionalText, type Payload } from "./payload.ts";
import { stateOf } from "./state.ts";

/** The last session of the conversation that this one is a fork of. By resuming it, the fork takes on its marks. */
export function sessionForkedFrom(host: Host, { fields, forkOf }: Payload, env: NodeJS.ProcessEnv): string | undefined {
  const transcript = optionalText(fields, "transcript_path");
  const sessionOf = (conversation: string): string | undefined =>
    stateOf(host.name, conversation, env).read("session")?.id;
  if (forkOf !== undefined) return sessionOf(forkOf);
  if (!transcript || !existsSync(transcript)) return undefined;
  const origin = host.forkedFrom?.(transcript, (conversation) => sessionOf(conversation) !== undefined);
  return origin === undefined ? undefined : sessionOf(origin);
}
