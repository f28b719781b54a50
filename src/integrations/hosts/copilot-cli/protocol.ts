// The events are named in camel case. In the other form, the tools that run or edit share their names.
import { isAbsolute } from "node:path";
import type { JsonObject } from "../../../model/json.ts";
import { nameFor } from "../../hooks/local-files.ts";
import { badInput, nameIn, optionalText } from "../../hooks/payload.ts";
import { stateOf } from "../../hooks/state.ts";
import { realPath } from "../../workplace/repository.ts";
import type { Protocol } from "../host.ts";
import { mcpTarget } from "./mcp.ts";
import { transcriptOf } from "./transcripts.ts";

export const protocol: Protocol = {
  stageOf(fields) {
    // VS Code's own agent runs the hooks in the same directory, with other payloads and other tools.
    if (fields.hook_event_name !== undefined && process.env.COPILOT_PROJECT_DIR === undefined) return undefined;
    // No payload names its event.
    if (fields.toolName !== undefined) return (fields.toolResult ?? fields.error) === undefined ? "before" : "after";
    if (fields.source !== undefined && fields.sessionId !== undefined) return "start";
    throw badInput("is not that of sessionStart, preToolUse or postToolUse");
  },

  payloadOf(given) {
    const cwd = nameIn(given, "cwd");
    if (!isAbsolute(cwd)) throw badInput("has a cwd that is not absolute");
    const type = optionalText(given, "agentType") || "default";
    const subagent = given.parentAgentId == null ? undefined : { id: nameIn(given, "agentId"), type };
    const conversation = subagent ? rootOf(given, subagent.id) : nameIn(given, "sessionId");
    const fields = { ...given, transcript_path: transcriptOf(conversation, process.env) };
    return { conversation, cwd: realPath(cwd), subagent, isCompaction: false, fields };
  },

  toolCallOf({ fields, cwd }) {
    const name = nameIn(fields, "toolName");
    const input = fields.toolArgs;
    if (input === undefined) throw badInput("has no toolArgs");
    // It gives a call no id, so a result is matched to its call by the input.
    const id = nameFor(fields.sessionId, name, input);
    return { name, input, output: fields.toolResult, id, cwd, isRemote: false };
  },

  mcpTarget,

  outputOf({ kind, reason = "", notice }) {
    if (kind === "pass") return { exitCode: 0, stdout: notice ? { type: "progress", message: notice } : undefined };
    // It shows the person the reason too, and reads no stderr.
    const stdout = { permissionDecision: kind === "fail" ? "deny" : kind, permissionDecisionReason: reason };
    return { exitCode: kind === "fail" ? 2 : 0, stdout };
  },
};

/** A sub-agent is told only its parent, which may be a sub-agent too. */
function rootOf(fields: JsonObject, agent: string): string {
  const parent = nameIn(fields, "parentAgentId");
  const conversation = stateOf("copilot-cli", parent, process.env).read("root")?.conversation ?? parent;
  if (fields.toolName === "task") stateOf("copilot-cli", agent, process.env).write("root", undefined, { conversation });
  return conversation;
}
