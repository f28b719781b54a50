import { closeSync, openSync, readSync } from "node:fs";
import { isJsonObject, type JsonObject } from "../../../model/json.ts";
import { fileTargets } from "../../hooks/file-targets.ts";
import { patchOperation } from "../../hooks/patch.ts";
import { nameIn, optionalText, type Payload, type ToolCall, textIn } from "../../hooks/payload.ts";
import { toolUseProtocol } from "../../hooks/tool-use-protocol.ts";
import type { Host } from "../host.ts";
import { forkedFrom } from "./fork.ts";
import { identity, settingsDirectory } from "./identity.ts";
import { ownFiles } from "./own-files.ts";
import { transcripts } from "./transcripts.ts";

/** They act on nothing but the conversation. Whatever they lead to is a tool call of its own. */
const HARMLESS = new Set(
  `close_agent followup_task get_goal interrupt_agent list_agent_models list_agents list_mcp_resource_templates
  list_mcp_resources request_user_input resume_agent send_input send_message tool_search update_plan
  wait_agent clockcurr_time clocksleep create_goal curr_time get_context_remaining new_context request_user_input_async
  send_message_to_user_async send_user_message_async sleep update_goal wait_for_environment`.split(/\s+/),
);

/** Codex joins a tool's namespace to its name with nothing between. */
const AGENT_NAMESPACE = /^(multi_agent_v\d+|collaboration)/;

const TRANSCRIPT_HEAD_BYTES = 2 ** 20;

export const host: Host = {
  ...toolUseProtocol,
  name: "codex",
  title: "Codex",
  provider: "openai",
  settingsDirectory,
  ownFiles,
  startDirectory: (payload, remembered) => remembered ?? transcriptStart(payload),
  identity,
  builtIn,
  startsWork: ["followup_task", "resume_agent", "send_input"],
  resultOf,
  // A hook cannot spare the user Codex's own prompt.
  outputOf: (reply) => toolUseProtocol.outputOf(reply.kind === "allow" ? { kind: "pass" } : reply),
  transcripts,
  forkedFrom,
  loadSetup: () => import("./setup.ts"),
};

function builtIn({ name: fullName, input, cwd }: ToolCall): ReturnType<Host["builtIn"]> {
  const name = fullName.replace(AGENT_NAMESPACE, "");
  if (HARMLESS.has(name)) return { action: "agent.note", targets: [name] };
  switch (name) {
    case "Bash": {
      const justification = optionalText(input, "description") ?? optionalText(input, "justification");
      return { action: "shell.exec", params: { command: textIn(input, "command") }, justification };
    }
    case "apply_patch":
      return patchOperation(textIn(input, "command"), cwd);
    case "view_image":
      return { action: "fs.read", targets: fileTargets(nameIn(input, "path"), cwd) };
    case "spawn_agent":
      return { action: "agent.spawn", targets: [optionalText(input, "agent_type") || "default"], params: { input } };
    default:
      return undefined;
  }
}

/** A tool call's `cwd` is the model's choice. The transcript's first line says where Codex itself was started. */
function transcriptStart({ fields }: Payload): string | undefined {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(nameIn(fields, "transcript_path"), "r");
    const head = Buffer.alloc(TRANSCRIPT_HEAD_BYTES);
    const [line = ""] = head.toString("utf8", 0, readSync(descriptor, head)).split("\n", 1);
    return optionalText((JSON.parse(line) as JsonObject).payload, "cwd");
  } catch {
    return undefined;
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

function resultOf({ name, output: response }: ToolCall): ReturnType<Host["resultOf"]> {
  // For a command, Codex gives the hook the output and not the exit code.
  if (name === "Bash") return { result: "UNKNOWN" };
  const failed =
    name === "apply_patch"
      ? typeof response === "string" && /^Exit code: (?!0\b)/.test(response)
      : isJsonObject(response) && response.isError === true;
  return { result: failed ? "FAILED" : "SUCCEEDED" };
}
