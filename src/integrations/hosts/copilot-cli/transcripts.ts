import { join } from "node:path";
import { isJsonObject, type JsonObject } from "../../../model/json.ts";
import { readText } from "../../hooks/local-files.ts";
import { optionalText } from "../../hooks/payload.ts";
import type { Transcripts } from "../host.ts";
import { settingsDirectory } from "./own-files.ts";

/** A sub-agent's events are in its parent's file. */
export const transcripts: Transcripts = {
  directories: (env) => [join(settingsDirectory(env), "session-state")],
  reader() {
    let [conversation, cwd]: (string | undefined)[] = [];
    const agents = new Map<unknown, string>();
    return (line) => {
      const { type, data, agentId } = line;
      if (!isJsonObject(data)) return [];
      if (type === "session.start") conversation = optionalText(data, "sessionId");
      if (type === "session.start" || type === "session.resume") cwd = optionalText(data.context, "cwd") ?? cwd;
      if (type === "session.context_changed") cwd = optionalText(data, "cwd") ?? cwd;
      if (type === "subagent.started") agents.set(agentId, optionalText(data, "agentType") ?? "default");
      const name = optionalText(data, "toolName");
      if (type !== "tool.execution_start" || name === undefined || cwd === undefined) return [];
      const call = { name, input: data.arguments ?? {}, id: optionalText(data, "toolCallId"), cwd, isRemote: false };
      return [{ call, start: cwd, conversation, subagent: agents.get(agentId), at: optionalText(line, "timestamp") }];
    };
  },
};

export function transcriptOf(conversation: string, env: NodeJS.ProcessEnv): string {
  return join(settingsDirectory(env), "session-state", conversation, "events.jsonl");
}

/** The data of each event of this type, the latest first. The last line may be half written. */
export function eventsIn(transcript: string, type: string): JsonObject[] {
  const lines = (readText(transcript) ?? "").split("\n").slice(0, -1);
  return lines.flatMap((line) => (line.startsWith(`{"type":"${type}"`) ? [JSON.parse(line).data] : [])).reverse();
}

/** A fork copies its original's events, and adds a note that names it. */
export function forkedFrom(transcript: string, isKnown: (conversation: string) => boolean): string | undefined {
  return eventsIn(transcript, "session.info")
    .filter(({ infoType }) => infoType === "fork")
    .flatMap(({ message }) => /^Forked from .*?\(([\da-f-]{36})\) as /s.exec(String(message))?.[1] ?? [])
    .find(isKnown);
}
