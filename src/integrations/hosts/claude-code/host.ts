import { isJsonObject, type Json, type JsonObject } from "../../../model/json.ts";
import { fileTargets, globRoot } from "../../hooks/file-targets.ts";
import { homeOf } from "../../hooks/local-files.ts";
import { badInput, nameIn, optionalText, type ToolCall, textIn } from "../../hooks/payload.ts";
import { toolUseProtocol } from "../../hooks/tool-use-protocol.ts";
import { fromHome } from "../../snapshot/links.ts";
import type { Host } from "../host.ts";
import { forkedFrom } from "./fork.ts";
import { identity, settingsDirectory } from "./identity.ts";
import { ownFiles } from "./own-files.ts";
import { isOwnAgent } from "./recipients.ts";
import { terminal } from "./terminal.ts";
import { transcripts } from "./transcripts.ts";

/** They act on nothing but the conversation. Whatever they lead to is a tool call of its own. */
const HARMLESS = new Set(
  `AskUserQuestion BashOutput CronList EnterPlanMode ExitPlanMode KillShell ListAgents ListMcpResourcesTool
  ReadNotifications ReportFindings ScheduleWakeup Skill StructuredOutput TaskCreate TaskGet TaskList
  TaskOutput TaskStop TaskUpdate TodoWrite ToolSearch CronDelete ProposeGoal RefreshMcpTools TeamCreate
  WaitForMcpServers`.split(/\s+/),
);

export const host: Host = {
  ...toolUseProtocol,
  name: "claude-code",
  title: "Claude Code",
  provider: "anthropic",
  settingsDirectory,
  ownFiles,
  startDirectory: (_payload, remembered, env) => env.CLAUDE_PROJECT_DIR || remembered,
  identity,
  builtIn,
  startsWork: ["EnterWorktree", "ExitWorktree", "ScheduleWakeup", "SendMessage", "Skill"],
  resultOf,
  terminal,
  transcripts,
  forkedFrom,
  loadSetup: () => import("./setup.ts"),
};

function builtIn({ name, input, cwd, transcript }: ToolCall): ReturnType<Host["builtIn"]> {
  if (HARMLESS.has(name)) return { action: "agent.note", targets: [name] };
  // A model rewords its description each time that it writes a call again.
  const { description: _, ...rest }: JsonObject = isJsonObject(input) ? input : {};
  const justification = optionalText(input, "description");
  const other = { action: "tool.call", targets: [name], params: { input: rest }, justification };
  const files = (path: string): string[] => fileTargets(fromHome(path, homeOf(process.env)), cwd);
  const searched = optionalText(input, "path") || cwd;

  switch (name) {
    case "Bash":
    case "Monitor": {
      if (name === "Monitor" && rest.ws != null) return other;
      const unsandboxed: JsonObject = rest.dangerouslyDisableSandbox ? { unsandboxed: true } : {};
      return { action: "shell.exec", params: { command: textIn(input, "command"), ...unsandboxed }, justification };
    }
    case "Read":
      return { action: "fs.read", targets: files(nameIn(input, "file_path")) };
    case "LSP":
      return { action: "fs.read", targets: files(optionalText(input, "filePath") || cwd) };
    case "EnterWorktree":
      return { action: "agent.note", targets: [name] };
    case "ExitWorktree":
      // Without this, the tool refuses to remove a worktree that holds work.
      return rest.discard_changes
        ? { action: "git.discard", targets: [cwd] }
        : { action: "agent.note", targets: [name] };
    case "LS":
      return { action: "fs.read", targets: files(searched) };
    case "Glob":
      return { action: "fs.read", targets: files(globRoot(searched, textIn(input, "pattern"))), params: rest };
    case "Grep": {
      const paths = [searched, globRoot(searched, optionalText(input, "glob") ?? "")];
      return { action: "fs.read", targets: [...new Set(paths.flatMap(files))], params: rest };
    }
    case "Write": {
      const params = { content: textIn(input, "content") };
      return { action: "fs.write", targets: files(nameIn(input, "file_path")), params };
    }
    case "Edit":
    case "MultiEdit": {
      const edits = name === "Edit" ? [input] : rest.edits;
      if (!Array.isArray(edits)) throw badInput("has no list of edits");
      return { action: "fs.write", targets: files(nameIn(input, "file_path")), params: { edits: edits.map(editOf) } };
    }
    case "NotebookEdit": {
      const { notebook_path: _path, new_source: content = "", ...cell } = rest;
      return { action: "fs.write", targets: files(nameIn(input, "notebook_path")), params: { content, cell } };
    }
    case "WebFetch":
      return { action: "net.fetch", targets: [nameIn(input, "url")], justification: optionalText(input, "prompt") };
    case "WebSearch":
      return { action: "net.search", params: { ...rest, query: textIn(input, "query") } };
    case "Agent":
    case "Task": {
      // No hook of this machine sees what a remote agent does.
      if (rest.isolation === "remote") return other;
      const type = optionalText(input, "subagent_type") || "general-purpose";
      return { action: "agent.spawn", targets: [type], params: { prompt: textIn(input, "prompt") }, justification };
    }
    case "SendMessage": {
      const to = optionalText(input, "to") ?? optionalText(input, "recipient") ?? "main";
      if (isOwnAgent(to, transcript, process.env)) return { action: "agent.note", targets: [name] };
      const message = rest.message ?? rest.content ?? null;
      return { ...other, params: { input: { to, message } }, justification: optionalText(input, "summary") };
    }
    case "PowerShell":
    case "Workflow":
      return other;
    default:
      return undefined;
  }
}

function editOf(edit: Json): JsonObject {
  const all: JsonObject = isJsonObject(edit) && edit.replace_all ? { all: true } : {};
  return { old: textIn(edit, "old_string"), new: textIn(edit, "new_string"), ...all };
}

function resultOf({ output }: ToolCall, fields: JsonObject): ReturnType<Host["resultOf"]> {
  if (fields.hook_event_name === "PostToolUseFailure") {
    return { result: fields.is_interrupt === true ? "UNKNOWN" : "FAILED", error: optionalText(fields, "error") };
  }
  const response = isJsonObject(output) ? output : {};
  const isUnfinished = response.interrupted || response.backgroundTaskId || response.status === "async_launched";
  return { result: isUnfinished ? "UNKNOWN" : "SUCCEEDED" };
}
