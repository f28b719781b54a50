import { join } from "node:path";
import { isJsonObject } from "../../../model/json.ts";
import { optionalText } from "../../hooks/payload.ts";
import type { PastCall, Transcripts } from "../host.ts";
import { settingsDirectory } from "./identity.ts";

/** Each of the model's lines says where it was made. A sub-agent has a file of its own, under its parent's id. */
export const transcripts: Transcripts = {
  directories: (env) => [join(settingsDirectory(env), "projects")],
  reader() {
    let start: string | undefined;
    return (line) => {
      const cwd = optionalText(line, "cwd");
      start ??= cwd;
      const content = line.type === "assistant" && isJsonObject(line.message) ? line.message.content : undefined;
      if (cwd === undefined || !Array.isArray(content)) return [];
      const context = {
        start: start ?? cwd,
        conversation: optionalText(line, "sessionId"),
        at: optionalText(line, "timestamp"),
        subagent: line.isSidechain === true ? (optionalText(line, "attributionAgent") ?? "default") : undefined,
      };
      return content.flatMap((block): PastCall[] => {
        const name = optionalText(block, "name");
        if (!isJsonObject(block) || block.type !== "tool_use" || name === undefined) return [];
        const call = { name, input: block.input ?? null, id: optionalText(block, "id"), cwd, isRemote: false };
        return [{ ...context, call }];
      });
    };
  },
};
