// A transcript holds what the model asked for, under the model's names. The hook is told of it under others.
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { isJsonObject, type Json, type JsonObject } from "../../../model/json.ts";
import { commandLine } from "../../command-line.ts";
import { optionalText } from "../../hooks/payload.ts";
import type { PastCall, Transcripts } from "../host.ts";
import { settingsDirectory } from "./identity.ts";

type Tool = { name: string; input: Json; id: string | undefined; directory?: string | undefined };

/** No hook is called for these. `exec` runs a script, whose own calls are found as they complete. */
const UNHOOKED = new Set(["exec", "wait", "write_stdin"]);

const SHELL_TOOLS = new Set(["exec_command", "shell", "shell_command", "container.exec"]);

const PATCH_VERBS: Record<string, string> = { add: "Add", delete: "Delete" };

export const transcripts: Transcripts = {
  directories: (env) => ["sessions", "archived_sessions"].map((name) => join(settingsDirectory(env), name)),
  reader() {
    let session: Pick<PastCall, "start" | "conversation" | "subagent"> | undefined;
    let cwd = "";
    return (line) => {
      const { type, payload } = line;
      if (!isJsonObject(payload)) return [];
      if (type === "session_meta" || type === "turn_context") cwd = optionalText(payload, "cwd") ?? cwd;
      if (type === "session_meta") session ??= { start: cwd, ...ownerOf(payload) };
      const tool =
        type === "response_item" ? requested(payload) : type === "event_msg" ? completed(payload) : undefined;
      if (tool === undefined || session === undefined) return [];
      const { directory = ".", ...call } = tool;
      const at = optionalText(line, "timestamp");
      return [{ ...session, at, call: { ...call, cwd: resolve(cwd, directory), isRemote: false } }];
    };
  },
};

function ownerOf(meta: JsonObject): Pick<PastCall, "conversation" | "subagent"> {
  const source = isJsonObject(meta.source) ? meta.source.subagent : undefined;
  const spawn = isJsonObject(source) ? source.thread_spawn : undefined;
  return {
    conversation: optionalText(meta, "session_id") ?? optionalText(meta, "id"),
    subagent: spawn === undefined ? undefined : (optionalText(spawn, "agent_role") ?? "default"),
  };
}

function requested(item: JsonObject): Tool | undefined {
  const id = optionalText(item, "call_id");
  if (item.type === "local_shell_call") return shell(id, item.action);
  const [name, namespace = ""] = [optionalText(item, "name"), optionalText(item, "namespace")];
  if (name === undefined || (item.type !== "function_call" && item.type !== "custom_tool_call")) return undefined;
  const isMcp = namespace.startsWith("mcp__");
  if (!isMcp && UNHOOKED.has(name)) return undefined;
  const input: Json = item.type === "function_call" ? JSON.parse(optionalText(item, "arguments") || "{}") : item.input;
  if (isMcp) return { id, name: `${namespace.replace(/__$/, "")}__${name.replace(/^__/, "")}`, input };
  if (SHELL_TOOLS.has(name)) return shell(id, input);
  if (name === "apply_patch") return { id, name, input: { command: optionalText(input, "input") ?? input } };
  return { id, name: (namespace === "functions" ? "" : namespace) + name, input };
}

/** One that the model asked for directly has the id of that request, and so is not counted again. */
function completed({ type, item }: JsonObject): Tool | undefined {
  if (type !== "item_completed" || !isJsonObject(item)) return undefined;
  const id = optionalText(item, "id");
  switch (item.type) {
    case "CommandExecution":
      // What the person typed after `!` is no call of the model's.
      return item.source === "user_shell"
        ? undefined
        : shell(id, { command: item.command ?? null, workdir: item.cwd ?? null });
    case "FileChange":
      return { id, name: "apply_patch", input: { command: patchOf(item.changes) } };
    case "McpToolCall":
      return { id, name: `mcp__${item.server}__${item.tool}`, input: item.arguments ?? {} };
    default:
      return undefined;
  }
}

function shell(id: string | undefined, given: Json | undefined): Tool {
  const { cmd, command = cmd ?? null } = isJsonObject(given) ? given : ({} as JsonObject);
  const place = optionalText(given, "workdir") || optionalText(given, "working_directory");
  const directory = place?.startsWith("file:") ? fileURLToPath(place) : place;
  return {
    id,
    name: "Bash",
    input: { command: Array.isArray(command) ? scriptOf(command.map(String)) : command },
    directory,
  };
}

function scriptOf(words: string[]): string {
  const [program = "", option = "", script = ""] = words;
  const isScript = words.length === 3 && /(^|\/)(ba|z)?sh$/.test(program) && /^-l?c$/.test(option);
  return isScript ? script : commandLine(words);
}

/** Only the headers, which say what is written and deleted. */
function patchOf(changes: Json | undefined): string {
  return Object.entries(isJsonObject(changes) ? changes : {})
    .flatMap(([path, change]) => {
      const moved = optionalText(change, "move_path");
      const header = `*** ${PATCH_VERBS[optionalText(change, "type") ?? ""] ?? "Update"} File: ${path}`;
      return moved === undefined ? [header] : [header, `*** Move to: ${moved}`];
    })
    .join("\n");
}
