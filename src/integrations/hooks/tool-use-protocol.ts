import { isAbsolute } from "node:path";
import type { Protocol } from "../hosts/host.ts";
import { realPath } from "../workplace/repository.ts";
import { badInput, nameIn, optionalText } from "./payload.ts";

/** These also name a tool, and need no answer. */
const ABOUT_PERMISSION = new Set(["PermissionRequest", "PermissionDenied"]);

/** Spoken by the hosts whose events are PreToolUse and PostToolUse. They read stdout on exit code 0, and stderr on 2. */
export const toolUseProtocol: Protocol = {
  stageOf(fields) {
    const event = nameIn(fields, "hook_event_name");
    if (event === "SessionStart") return "start";
    // A skill's inline command comes as a call of the shell tool, and takes the same answers.
    if (event === "PreToolUse" || event === "PreSkillShellCommand") return "before";
    if (event === "PostToolUse" || event === "PostToolUseFailure") return "after";
    if (fields.tool_name === undefined || ABOUT_PERMISSION.has(event)) return undefined;
    throw badInput(`names a tool in the unknown event ${event}`);
  },

  payloadOf(fields) {
    const cwd = nameIn(fields, "cwd");
    if (!isAbsolute(cwd)) throw badInput("has a cwd that is not absolute");
    const conversation = nameIn(fields, "session_id");
    // agent_type alone is a main agent that was started under a name.
    const type = optionalText(fields, "agent_type") || "default";
    const subagent = fields.agent_id == null ? undefined : { id: nameIn(fields, "agent_id"), type };
    return { conversation, cwd: realPath(cwd), subagent, isCompaction: fields.source === "compact", fields };
  },

  toolCallOf({ fields, cwd }) {
    const name = nameIn(fields, "tool_name");
    const { tool_input: input, tool_response: output, tool_target_is_remote: remote } = fields;
    if (input === undefined) throw badInput("has no tool_input");
    const transcript = optionalText(fields, "transcript_path");
    return { name, input, output, transcript, id: optionalText(fields, "tool_use_id"), cwd, isRemote: remote === true };
  },

  mcpTarget: ({ name }) => /^mcp__(.+?)__(.+)$/s.exec(name)?.slice(1).join("/"),

  outputOf({ kind, reason = "", notice }) {
    if (kind === "fail") return { exitCode: 2, stderr: reason };
    const shown = notice === undefined ? undefined : { systemMessage: notice };
    if (kind === "pass") return { exitCode: 0, stdout: shown };
    const verdict = { permissionDecision: kind, permissionDecisionReason: reason };
    return { exitCode: 0, stdout: { ...shown, hookSpecificOutput: { hookEventName: "PreToolUse", ...verdict } } };
  },
};
