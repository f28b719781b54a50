import { isAbsolute, join, resolve } from "node:path";
import { isJsonObject, type Json, type JsonObject } from "../../../model/json.ts";
import { fileTargets, globRoot } from "../../hooks/file-targets.ts";
import { homeOf, nameFor, readText } from "../../hooks/local-files.ts";
import { badInput, nameIn, optionalText, type Payload, type ToolCall, textIn } from "../../hooks/payload.ts";
import { fromHome } from "../../snapshot/links.ts";
import { realPath } from "../../workplace/repository.ts";
import type { Host } from "../host.ts";
import { MANAGED_FILE, ownFiles, settingsDirectory } from "./own-files.ts";

/** The events of an MCP call. Only these name its server, so the call is asked about there and nowhere else. */
const MCP_STAGES = new Map<string, "before" | "after">([
  ["beforeMCPExecution", "before"],
  ["afterMCPExecution", "after"],
]);

const OWN_HOOK = /(?:throughline|main\.js)\S* hook cursor\b/;

export const host: Host = {
  name: "cursor",
  title: "Cursor",
  provider: "cursor",
  settingsDirectory,
  ownFiles,
  startDirectory: ({ fields, cwd }) => rootOf(fields, cwd),
  stageOf,
  payloadOf,
  toolCallOf,
  mcpTarget: ({ mcp }) => mcp,
  outputOf({ kind, reason = "", notice }) {
    const shown: JsonObject = notice === undefined ? {} : { additional_context: notice };
    const denial: JsonObject = { permission: "deny", user_message: reason, agent_message: reason };
    // Silence counts as a failure.
    return { exitCode: 0, stdout: kind === "pass" || kind === "allow" ? { permission: "allow", ...shown } : denial };
  },
  builtIn,
  resultOf,
  borrower: {
    // It may add the payload to a command as a here-document, which then goes to the `exit` at the command's end.
    isCaller: (fields, env) =>
      typeof fields.cursor_version === "string" || (Object.keys(fields).length === 0 && Boolean(env.CURSOR_VERSION)),
    // A project's hooks do not count: they run only in a trusted workspace, and are anyone's to write.
    hasOwnHook: (_fields, env) =>
      [MANAGED_FILE, join(settingsDirectory(env), "hooks.json")].some((file) => OWN_HOOK.test(readText(file) ?? "")),
  },
  loadSetup: () => import("./setup.ts"),
};

function stageOf(fields: JsonObject): ReturnType<Host["stageOf"]> {
  const event = nameIn(fields, "hook_event_name");
  if (event === "sessionStart") return "start";
  if (MCP_STAGES.has(event)) return MCP_STAGES.get(event);
  const isMcp = optionalText(fields, "tool_name")?.startsWith("MCP:");
  if (event === "preToolUse") return isMcp ? undefined : "before";
  // A call that was denied is reported as a failure too, and did not run.
  if (event === "postToolUse" || event === "postToolUseFailure") {
    return isMcp || fields.failure_type === "permission_denied" ? undefined : "after";
  }
  throw badInput(`is for ${event}, an event that this hook does not answer`);
}

function payloadOf(fields: JsonObject): Payload {
  const { tool_name: name, tool_input: input } = fields;
  // Cursor leaves out the directory, or leaves it empty, where the model names none.
  const root = rootOf(fields, optionalText(input, "file_path") ?? "");
  const base = optionalText(fields, "cwd") || root;
  if (base === undefined || !isAbsolute(base)) throw badInput("names no folder. Open one in Cursor");
  const own = name === "Shell" && (optionalText(input, "working_directory") || optionalText(input, "cwd"));
  const cwd = realPath(resolve(base, fromHome(own || ".", homeOf(process.env))));
  const id = optionalText(fields, "user_email");
  const conversation = nameIn(fields, "conversation_id");
  return { conversation, cwd, subagent: undefined, isCompaction: false, identity: id ? { id } : undefined, fields };
}

function rootsIn({ workspace_roots: roots }: JsonObject): string[] {
  return Array.isArray(roots)
    ? roots.filter((root): root is string => typeof root === "string" && isAbsolute(root))
    : [];
}

/** Of the window's folders, the one that holds this path, or else the first. */
function rootOf(fields: JsonObject, path: string): string | undefined {
  const roots = rootsIn(fields);
  const real = isAbsolute(path) ? `${realPath(path)}/` : "";
  return roots.find((root) => real.startsWith(`${realPath(root)}/`)) ?? roots[0];
}

function toolCallOf({ fields, cwd }: Payload): ToolCall {
  const name = nameIn(fields, "tool_name");
  if (fields.tool_input === undefined) throw badInput("has no tool_input");
  if (!MCP_STAGES.has(nameIn(fields, "hook_event_name"))) {
    const [input, output] = [fields.tool_input, parsed(fields.tool_output)];
    return { name, input, output, id: optionalText(fields, "tool_use_id"), cwd, isRemote: false };
  }
  const [mcp, input] = [`${nameIn(fields, "mcp_server_name")}/${name}`, parsed(fields.tool_input) ?? null];
  // These events have no id, so a result is matched to its call by what the call was.
  return { name, input, output: parsed(fields.result_json), mcp, id: nameFor(mcp, input), cwd, isRemote: false };
}

/** Results, and an MCP call's arguments, come as JSON within a string. */
function parsed(value: Json | undefined): Json | undefined {
  try {
    return typeof value === "string" ? JSON.parse(value) : value;
  } catch {
    return value;
  }
}

function builtIn({ name, input, cwd, mcp }: ToolCall): ReturnType<Host["builtIn"]> {
  if (mcp !== undefined) return undefined;
  const rest: JsonObject = isJsonObject(input) ? input : {};
  const files = (path: string): string[] => fileTargets(fromHome(path, homeOf(process.env)), cwd);
  const searched = optionalText(input, "file_path") || optionalText(input, "path") || cwd;

  switch (name) {
    case "Shell":
      return { action: "shell.exec", params: { command: textIn(input, "command") } };
    case "Read":
      return { action: "fs.read", targets: files(nameIn(input, "file_path")) };
    case "List":
    case "ReadLints":
      return { action: "fs.read", targets: files(searched) };
    case "Grep": {
      const paths = [searched, globRoot(searched, optionalText(input, "glob") ?? "")];
      return { action: "fs.read", targets: [...new Set(paths.flatMap(files))], params: rest };
    }
    case "Write": {
      // Its docs do not give this tool's input, so the approval binds all of it.
      const { file_path: _, ...params } = rest;
      return { action: "fs.write", targets: files(nameIn(input, "file_path")), params };
    }
    case "Delete":
      return { action: "fs.delete", targets: files(nameIn(input, "file_path")) };
    case "Fetch":
    case "WebFetch":
      return { action: "net.fetch", targets: [nameIn(input, "url")] };
    case "WebSearch":
      return { action: "net.search", params: rest };
    case "ListMcpResources":
      return { action: "agent.note", targets: [name] };
    case "Task": {
      // No hook of this machine sees what an agent in the cloud does.
      if (rest.environment != null && rest.environment !== "local") return undefined;
      const [type, prompt] = [optionalText(input, "subagent_type") || "generalPurpose", rest.prompt ?? null];
      return {
        action: "agent.spawn",
        targets: [type],
        params: { prompt },
        justification: optionalText(input, "description"),
      };
    }
    default:
      return undefined;
  }
}

function resultOf({ name, output, mcp }: ToolCall, fields: JsonObject): ReturnType<Host["resultOf"]> {
  if (fields.hook_event_name === "postToolUseFailure") {
    const isCutShort = fields.is_interrupt === true || fields.failure_type === "timeout";
    return { result: isCutShort ? "UNKNOWN" : "FAILED", error: optionalText(fields, "error_message") };
  }
  const { exitCode, isError }: JsonObject = isJsonObject(output) ? output : {};
  if (name !== "Shell" || mcp !== undefined) return { result: isError === true ? "FAILED" : "SUCCEEDED" };
  return { result: exitCode === 0 ? "SUCCEEDED" : typeof exitCode === "number" ? "FAILED" : "UNKNOWN" };
}
