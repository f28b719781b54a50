import { existsSync } from "node:fs";
import { isAbsolute, resolve } from "node:path";
import { isJsonObject, type JsonObject } from "../../../model/json.ts";
import { fileTargets, globRoot } from "../../hooks/file-targets.ts";
import { badInput, nameIn, optionalText, type ToolCall, textIn } from "../../hooks/payload.ts";
import { realPath } from "../../workplace/repository.ts";
import type { Host } from "../host.ts";

/** They act on nothing but the conversation. Whatever they lead to is a tool call of its own. */
const HARMLESS = new Set(
  `activate_skill ask_user complete_task enter_plan_mode exit_plan_mode get_internal_docs list_background_processes
  list_mcp_resources read_background_output tracker_add_dependency tracker_create_task tracker_get_task
  tracker_list_tasks tracker_update_task tracker_visualize update_topic write_todos`.split(/\s+/),
);

/** Any other may be a remote agent, whose work no hook of this machine sees. */
const LOCAL_AGENTS = new Set(["cli_help", "codebase_investigator", "generalist"]);

const POSIX_SHELL = /^\s*(?:\S*\/)?(?:ba|z)?sh\s+-c\s+/i;
const WINDOWS_SHELL = /(?:^|[/\\])(?:cmd|powershell|pwsh)(?:\.exe)?$/i;

const MAX_SPELLINGS = 16;

export function withOwnDirectory(call: ToolCall): ToolCall {
  const directory = call.name === "run_shell_command" && optionalText(call.input, "dir_path");
  return directory ? { ...call, cwd: realPath(resolve(call.cwd, directory)) } : call;
}

export function builtIn({ name, input, cwd, mcp }: ToolCall): ReturnType<Host["builtIn"]> {
  if (mcp !== undefined) return undefined;
  if (HARMLESS.has(name)) return { action: "agent.note", targets: [name] };
  const { wait_for_previous: _, ...rest }: JsonObject = isJsonObject(input) ? input : {};
  const files = (...paths: string[]): string[] => [...new Set(paths.flatMap((path) => filesMeant(path, cwd)))];
  const searched = optionalText(input, "dir_path") || cwd;

  switch (name) {
    case "run_shell_command": {
      const wider: JsonObject = rest.additional_permissions ? { permissions: rest.additional_permissions } : {};
      const params = { command: asItRuns(textIn(input, "command")), ...wider };
      return { action: "shell.exec", params, justification: optionalText(input, "description") };
    }
    case "read_file":
      return { action: "fs.read", targets: files(nameIn(input, "file_path")) };
    case "list_directory":
      return { action: "fs.read", targets: files(searched) };
    case "glob":
      return { action: "fs.read", targets: files(globRoot(searched, textIn(input, "pattern"))), params: rest };
    case "grep_search":
    case "search_file_content": {
      const targets = files(searched, globRoot(searched, optionalText(input, "include_pattern") ?? ""));
      return { action: "fs.read", targets, params: rest };
    }
    case "read_many_files": {
      const { include } = rest;
      if (!Array.isArray(include) || include.length === 0) throw badInput("has no list of files to include");
      const patterns = include.map((pattern) => String(pattern).replaceAll("\\", "/"));
      const targets = files(...patterns.flatMap((pattern) => [pattern, globRoot(cwd, pattern)]));
      return { action: "fs.read", targets, params: rest };
    }
    case "write_file":
      return {
        action: "fs.write",
        targets: files(nameIn(input, "file_path")),
        params: { content: textIn(input, "content") },
      };
    case "replace": {
      const path = nameIn(input, "file_path");
      const all: JsonObject = rest.allow_multiple ? { all: true } : {};
      const edit = { old: textIn(input, "old_string"), new: textIn(input, "new_string"), ...all };
      // It would look for a file of that name elsewhere, and change that one.
      if (edit.old !== "" && !isAbsolute(path) && !existsSync(resolve(cwd, path))) {
        throw badInput("names a file that is not there. Give its absolute path");
      }
      const justification = optionalText(input, "instruction");
      return { action: "fs.write", targets: files(path), params: { edits: [edit] }, justification };
    }
    case "web_fetch": {
      const prompt = optionalText(input, "prompt");
      const urls = [
        optionalText(input, "url") ?? [],
        prompt?.split(/\s+/).filter((word) => word.includes("://")) ?? [],
      ].flat();
      return urls.length === 0
        ? undefined
        : { action: "net.fetch", targets: [...new Set(urls)], justification: prompt };
    }
    case "google_web_search":
      return { action: "net.search", params: { query: textIn(input, "query") } };
    case "invoke_agent": {
      const [agent, prompt] = [nameIn(input, "agent_name"), textIn(input, "prompt")];
      if (LOCAL_AGENTS.has(agent)) return { action: "agent.spawn", targets: [agent], params: { prompt } };
      return { action: "tool.call", targets: [`${name}/${agent}`], params: { input: { prompt } } };
    }
    default:
      return undefined;
  }
}

/** Gemini CLI drops null characters, may drop a leading `@`, and decodes the path as if it were a URL's. */
function filesMeant(path: string, cwd: string): string[] {
  const clean = path.replaceAll("\0", "");
  const spellings = [clean, clean.replace(/^@[/\\]*(?=.)/, "")].map((each) => resolve(cwd, each));
  // It decodes what it has decoded, as it hands the path on.
  for (const each of spellings) {
    if (spellings.length > MAX_SPELLINGS) throw badInput("has a path that is escaped over and over. Give it plainly");
    if (!spellings.includes(decoded(each))) spellings.push(decoded(each));
  }
  return [...new Set(spellings)].flatMap((each) => fileTargets(each, cwd));
}

function decoded(path: string): string {
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}

/**
 * Gemini CLI takes a leading `bash -c` or `cmd /c` off a command and runs the rest itself. So `bash -c git push`, which
 * a shell reads as `git` alone, pushes. Only one POSIX shell with its script in quotes means the same to both.
 */
function asItRuns(command: string): string {
  const script = command.replace(POSIX_SHELL, "");
  if (!isWrapped(command) || (/^["']/.test(script) && !isWrapped(script))) return command;
  throw badInput("wraps its command in a shell that Gemini CLI would take off. Give the command by itself");
}

function isWrapped(command: string): boolean {
  const unquoted = command.replace(/["']/g, "");
  const programs = [/^\s*(?:"([^"]*)"|'([^']*)')/.exec(command)?.slice(1) ?? [], /\S+/.exec(unquoted) ?? []].flat();
  const isWindows = programs.some((program) => WINDOWS_SHELL.test(program ?? ""));
  return POSIX_SHELL.test(unquoted) || (isWindows && /\s(?:\/c|-c|-command)\s/i.test(unquoted));
}
