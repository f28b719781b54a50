import { isJsonObject, type JsonObject } from "../../../model/json.ts";
import { optionalText, type Payload, type ToolCall } from "../../hooks/payload.ts";
import { toolUseProtocol } from "../../hooks/tool-use-protocol.ts";
import type { Host } from "../host.ts";
import { splitMcpName } from "../mcp-name.ts";
import { identityOf } from "./identity.ts";
import { ownFiles, settingsDirectory } from "./own-files.ts";
import { builtIn, directoryOf, refuseMentions } from "./tools.ts";
import { transcripts } from "./transcripts.ts";

/** It has no command hooks. The payloads are those that plugin.ts makes. */
export const host: Host = {
  ...toolUseProtocol,
  name: "opencode",
  title: "opencode",
  provider: "opencode",
  settingsDirectory,
  ownFiles,
  startDirectory: ({ fields }) => optionalText(fields, "cwd"),
  payloadOf,
  toolCallOf,
  mcpTarget: ({ mcp }) => mcp,
  builtIn,
  startsWork: ["skill"],
  resultOf,
  transcripts,
  loadSetup: () => import("./setup.ts"),
};

function payloadOf(fields: JsonObject): Payload {
  const payload = toolUseProtocol.payloadOf(fields);
  const call = { name: optionalText(fields, "tool_name") ?? "", input: fields.tool_input ?? null, cwd: payload.cwd };
  const identity = identityOf(fields.provider, process.env);
  return { ...payload, cwd: directoryOf(call), identity, forkOf: optionalText(fields, "forked_from") };
}

function toolCallOf(payload: Payload): ToolCall {
  const call = toolUseProtocol.toolCallOf(payload);
  const { mcp_servers: servers, hook_event_name: event, is_typed: isTyped } = payload.fields;
  if (event === "PreToolUse" && isTyped !== true) refuseMentions(call);
  return { ...call, mcp: splitMcpName(call.name, Array.isArray(servers) ? servers.map(String) : [], "_") };
}

function resultOf({ name, output }: ToolCall, fields: JsonObject): ReturnType<Host["resultOf"]> {
  if (fields.hook_event_name === "PostToolUseFailure") {
    return { result: fields.is_interrupt === true ? "UNKNOWN" : "FAILED", error: optionalText(fields, "error") };
  }
  const { metadata, isError }: JsonObject = isJsonObject(output) ? output : {};
  const { exit, background }: JsonObject = isJsonObject(metadata) ? metadata : {};
  // A command that timed out or was interrupted has no exit code, and a sub-task that failed has no output.
  if (name === "bash" ? typeof exit !== "number" : background === true || output == null) return { result: "UNKNOWN" };
  return { result: isError === true || (name === "bash" && exit !== 0) ? "FAILED" : "SUCCEEDED" };
}
