import { isJsonObject, type JsonObject } from "../../../model/json.ts";
import { fileTargets, globRoot } from "../../hooks/file-targets.ts";
import { patchOperation } from "../../hooks/patch.ts";
import { badInput, nameIn, optionalText, type ToolCall, textIn } from "../../hooks/payload.ts";
import type { Host } from "../host.ts";

/** They act on nothing but the conversation. `sql` has a database for it alone, and may attach no other. */
const HARMLESS = new Set(
  `ask_user exit_plan_mode fetch_copilot_cli_documentation list_agents list_bash read_agent read_bash report_intent
  skill sql stop_bash task_complete tool_search_tool update_todo write_agent`.split(/\s+/),
);

export function builtIn({ name, input, cwd }: ToolCall): ReturnType<Host["builtIn"]> {
  if (HARMLESS.has(name)) return { action: "agent.note", targets: [name] };
  // A model rewords its description each time that it writes a call again.
  const { description: _, ...rest }: JsonObject = isJsonObject(input) ? input : {};
  const justification = optionalText(input, "description");
  const file = (): string[] => fileTargets(nameIn(input, "path"), cwd);

  switch (name) {
    case "bash": {
      const unsandboxed: JsonObject = rest.requestSandboxBypass ? { unsandboxed: true } : {};
      return { action: "shell.exec", params: { command: textIn(input, "command"), ...unsandboxed }, justification };
    }
    case "view":
      return { action: "fs.read", targets: file() };
    case "glob":
    case "grep":
    case "rg": {
      const pattern = name === "glob" ? textIn(input, "pattern") : (optionalText(input, "glob") ?? "");
      const paths = searched(rest).flatMap((path) => [path, globRoot(path, pattern)]);
      return {
        action: "fs.read",
        targets: [...new Set(paths.flatMap((path) => fileTargets(path, cwd)))],
        params: rest,
      };
    }
    case "create":
      return { action: "fs.write", targets: file(), params: { content: textIn(input, "file_text") } };
    case "edit": {
      const edit = { old: textIn(input, "old_str"), new: optionalText(input, "new_str") ?? "" };
      return { action: "fs.write", targets: file(), params: { edits: [edit] } };
    }
    case "apply_patch":
      return typeof input === "string" ? patchOperation(input, cwd) : undefined;
    case "web_fetch":
      return { action: "net.fetch", targets: [nameIn(input, "url")] };
    case "web_search":
      return { action: "net.search", params: { ...rest, query: textIn(input, "query") } };
    case "task": {
      const params = { prompt: textIn(input, "prompt") };
      return { action: "agent.spawn", targets: [nameIn(input, "agent_type")], params, justification };
    }
    // It reads the conversations of every project.
    case "session_store_sql":
      return { action: "tool.call", targets: [name], params: { input: rest }, justification };
    default:
      return undefined;
  }
}

/** `path` is in no tool's schema, and is obeyed. */
function searched({ paths, path }: JsonObject): string[] {
  const given = [paths ?? [], path ?? []].flat();
  if (!given.every((each) => typeof each === "string")) throw badInput("has a path that is not text");
  return given.length === 0 ? ["."] : given;
}
