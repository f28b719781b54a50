import { isJsonObject } from "../../../model/json.ts";
import { nameFor } from "../../hooks/local-files.ts";
import { badInput, nameIn, optionalText, type Payload, type ToolCall } from "../../hooks/payload.ts";
import { toolUseProtocol } from "../../hooks/tool-use-protocol.ts";
import type { Host } from "../host.ts";
import { identity, settingsDirectory } from "./identity.ts";
import { ownFiles } from "./own-files.ts";
import { terminal } from "./terminal.ts";
import { builtIn, withOwnDirectory } from "./tools.ts";
import { forkedFrom, transcripts } from "./transcripts.ts";

const STAGES = new Map<string, ReturnType<Host["stageOf"]>>([
  ["SessionStart", "start"],
  ["BeforeTool", "before"],
  ["AfterTool", "after"],
]);

export const host: Host = {
  name: "gemini-cli",
  title: "Gemini CLI",
  provider: "google",
  settingsDirectory,
  ownFiles,
  // Each payload has the directory where it started. A command names its own.
  startDirectory: ({ cwd }) => cwd,
  identity,

  stageOf(fields) {
    const event = nameIn(fields, "hook_event_name");
    if (STAGES.has(event) || fields.tool_name === undefined) return STAGES.get(event);
    throw badInput(`names a tool in the unknown event ${event}`);
  },
  payloadOf: toolUseProtocol.payloadOf,
  toolCallOf,
  mcpTarget: ({ mcp }) => mcp,
  outputOf({ kind, reason = "", notice }) {
    if (kind === "fail") return { exitCode: 2, stderr: reason };
    if (kind === "ask") return { exitCode: 0, stdout: { decision: "ask", systemMessage: reason } };
    const shown = notice === undefined ? undefined : { systemMessage: notice };
    // A hook cannot spare the user Gemini CLI's own prompt.
    return { exitCode: 0, stdout: kind === "deny" ? { decision: "deny", reason, ...shown } : shown };
  },

  builtIn,
  startsWork: ["activate_skill"],
  resultOf,
  terminal,
  transcripts,
  forkedFrom,
  loadSetup: () => import("./setup.ts"),
};

function toolCallOf(payload: Payload): ToolCall {
  const call = toolUseProtocol.toolCallOf(payload);
  const { mcp_context: server } = payload.fields;
  const mcp = server == null ? undefined : `${nameIn(server, "server_name")}/${nameIn(server, "tool_name")}`;
  // It gives a call no id, so a result is matched to its call by what the call was.
  return withOwnDirectory({ ...call, mcp, id: nameFor(call.name, call.input) });
}

function resultOf({ name, output }: ToolCall): ReturnType<Host["resultOf"]> {
  const error = isJsonObject(output) ? output.error : undefined;
  if (error != null) return { result: "FAILED", error: optionalText(error, "message") };
  if (name !== "run_shell_command") return { result: "SUCCEEDED" };
  // How a command ended is told only in the lines after its output, and not at all if that is summarized.
  const text = optionalText(output, "llmContent")?.slice(-2_000) ?? "";
  const ending =
    /\n(Exit Code: .*\n)?(Signal: .*\n)?(?:Background PIDs: .*\n)?Process Group PGID: \d+\s*(?:<\/\w+>)?$/.exec(text);
  if (ending === null) return { result: "UNKNOWN" };
  const failure = ending[1] ?? ending[2];
  return failure === undefined ? { result: "SUCCEEDED" } : { result: "FAILED", error: failure.trim() };
}
