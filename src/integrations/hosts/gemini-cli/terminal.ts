import { dirname, join } from "node:path";
import type { Json } from "../../../model/json.ts";
import { readText } from "../../hooks/local-files.ts";
import { optionalText, type Payload } from "../../hooks/payload.ts";
import { stateOf } from "../../hooks/state.ts";
import type { Terminal } from "../host.ts";

export const terminal: Terminal = {
  reachesPerson: (payload, _start, env) => isAlwaysConfirmed(payload) && wasTypedTo(payload, env),
  // A no fires no event.
  saidYes: () => true,
};

/** Asked to confirm them, it still runs a trusted MCP server's tool, a sub-agent, and a command that starts itself. */
function isAlwaysConfirmed({ fields }: Payload): boolean {
  if (fields.mcp_context != null) return false;
  if (fields.tool_name !== "run_shell_command")
    return ["web_fetch", "google_web_search"].includes(`${fields.tool_name}`);
  const command = optionalText(fields.tool_input, "command") ?? "";
  return !command.includes("$'") && !/gemini/i.test(command.replace(/["'\\\n]/g, ""));
}

/**
 * With --prompt it would wait for an answer for ever, and its hooks are not told how it was started. Only its screen
 * logs what a person types, so that log must have an entry since this run began.
 */
function wasTypedTo({ fields, conversation }: Payload, env: NodeJS.ProcessEnv): boolean {
  const began = stateOf("gemini-cli", conversation, env).read("conversation")?.began;
  const transcript = optionalText(fields, "transcript_path");
  if (began === undefined || !transcript) return false;
  try {
    const entries: Json[] = JSON.parse(readText(join(dirname(dirname(transcript)), "logs.json")) ?? "[]");
    const last = entries.findLast((entry) => optionalText(entry, "sessionId") === conversation);
    return Date.parse(optionalText(last, "timestamp") ?? "") >= began;
  } catch {
    return false;
  }
}
