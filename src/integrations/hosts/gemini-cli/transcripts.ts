import { existsSync, readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { isJsonObject, type Json } from "../../../model/json.ts";
import { readText } from "../../hooks/local-files.ts";
import { optionalText } from "../../hooks/payload.ts";
import type { PastCall, Transcripts } from "../host.ts";
import { settingAt, settingsDirectory } from "./identity.ts";
import { withOwnDirectory } from "./tools.ts";

/**
 * A message is written again whenever it grows. No line says where the agent worked: a file beside `chats` does. A
 * sub-agent's calls count as its parent's, as they do for the hook.
 */
export const transcripts: Transcripts = {
  directories: (env) => [join(settingsDirectory(env), "tmp")],
  reader(path) {
    let conversation: string | undefined;
    let start: string | undefined;
    return (line) => {
      conversation ??= optionalText(line, "sessionId");
      const restated = settingAt(line, "$set", "messages");
      return (Array.isArray(restated) ? restated : [line]).flatMap(callsOf).flatMap((made): PastCall[] => {
        const name = optionalText(made, "name");
        if (name === undefined) return [];
        start ??= projectOf(path);
        const mcp = /^mcp_([^_]+)_(.+)$/s.exec(name)?.slice(1).join("/");
        const input = settingAt(made, "args") ?? null;
        const call = withOwnDirectory({ name, input, mcp, id: optionalText(made, "id"), cwd: start, isRemote: false });
        return [{ call, start, conversation, subagent: undefined, at: optionalText(made, "timestamp") }];
      });
    };
  },
};

function callsOf(message: Json): Json[] {
  return isJsonObject(message) && message.type === "gemini" && Array.isArray(message.toolCalls)
    ? message.toolCalls
    : [];
}

/** For a transcript that was moved away from that file, the current directory. */
function projectOf(transcript: string): string {
  const folder = /^(.*)\/chats\//s.exec(transcript)?.[1] ?? dirname(transcript);
  return readText(join(folder, ".project_root"))?.trim() || process.cwd();
}

/** `--session-file` starts a conversation from another's transcript, and says so in its second line. */
export function forkedFrom(transcript: string): string | undefined {
  const origin = /"content":"Imported session from ([^"\\]+)"/.exec(
    readFileSync(transcript, "utf8").split("\n", 2)[1] ?? "",
  )?.[1];
  if (origin === undefined) return undefined;
  const file = resolve(projectOf(transcript), origin);
  return existsSync(file) ? /"sessionId":\s*"([^"]+)"/.exec(readFileSync(file, "utf8"))?.[1] : undefined;
}
