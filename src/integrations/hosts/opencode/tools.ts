import { existsSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { isJsonObject, type JsonObject } from "../../../model/json.ts";
import { fileTargets, globRoot } from "../../hooks/file-targets.ts";
import { homeOf } from "../../hooks/local-files.ts";
import { patchOperation } from "../../hooks/patch.ts";
import { badInput, nameIn, optionalText, type ToolCall, textIn } from "../../hooks/payload.ts";
import { fromHome } from "../../snapshot/links.ts";
import { findRepository, realPath } from "../../workplace/repository.ts";
import type { Host } from "../host.ts";

/** They act on nothing but the conversation. `invalid` tells the model that there is no such tool. */
const HARMLESS = new Set(
  "invalid list_mcp_resource_templates list_mcp_resources plan_exit question skill todowrite".split(" "),
);

/** An @ that starts a word, and what follows up to a space, a comma, a backtick or a dot that ends it. */
const MENTION = /(?<![\w`])@(\.?(?:\.?[^\s`,.])*)/g;

/** Where a call runs. Only a command may name a directory. */
export function directoryOf({ name, input, cwd }: Pick<ToolCall, "name" | "input" | "cwd">): string {
  return name === "bash" ? realPath(resolve(cwd, optionalText(input, "workdir") ?? ".")) : cwd;
}

export function builtIn({ name, input, cwd, mcp }: ToolCall): ReturnType<Host["builtIn"]> {
  // A server's tool replaces a built-in of the same name.
  if (mcp !== undefined) return undefined;
  if (HARMLESS.has(name)) return { action: "agent.note", targets: [name] };
  const { description: _, ...rest }: JsonObject = isJsonObject(input) ? input : {};
  const justification = optionalText(input, "description");
  const file = (): string[] => fileTargets(nameIn(input, "filePath"), cwd);
  const searched = optionalText(input, "path") || cwd;

  switch (name) {
    case "bash":
      return { action: "shell.exec", params: { command: textIn(input, "command") }, justification };
    case "read":
    case "lsp":
      return { action: "fs.read", targets: file() };
    case "glob":
      return {
        action: "fs.read",
        targets: fileTargets(globRoot(searched, textIn(input, "pattern")), cwd),
        params: rest,
      };
    case "grep": {
      // Given anything but a directory, it searches all of the directory that holds it.
      const named = fileTargets(searched, cwd);
      const directories = named.map((path) => (isDirectory(path) ? path : dirname(path)));
      const matched = directories.map((directory) => globRoot(directory, optionalText(input, "include") ?? ""));
      const targets = [...named, ...directories, ...matched.flatMap((path) => fileTargets(path, cwd))];
      return { action: "fs.read", targets: [...new Set(targets)], params: rest };
    }
    case "write":
      return { action: "fs.write", targets: file(), params: { content: textIn(input, "content") } };
    case "edit": {
      const all: JsonObject = rest.replaceAll ? { all: true } : {};
      const edit = { old: textIn(input, "oldString"), new: textIn(input, "newString"), ...all };
      return { action: "fs.write", targets: file(), params: { edits: [edit] } };
    }
    case "apply_patch":
      return patchOperation(textIn(input, "patchText"), cwd);
    case "webfetch":
      return { action: "net.fetch", targets: [nameIn(input, "url")] };
    case "websearch":
      return { action: "net.search", params: { ...rest, query: textIn(input, "query") } };
    case "task": {
      const params = { prompt: textIn(input, "prompt") };
      return { action: "agent.spawn", targets: [nameIn(input, "subagent_type")], params, justification };
    }
    case "execute":
    case "read_mcp_resource":
      return { action: "tool.call", targets: [name], params: { input: rest }, justification };
    default:
      return undefined;
  }
}

/** opencode reads each file that a sub-agent's prompt mentions, wherever it is, and calls no plugin for that. */
export function refuseMentions({ name, input, cwd }: ToolCall): void {
  if (name !== "task") return;
  const root = findRepository(cwd)?.root ?? "/";
  for (const [mention, path] of textIn(input, "prompt").matchAll(MENTION)) {
    if (!path || !existsSync(resolve(root, fromHome(path, homeOf(process.env))))) continue;
    throw badInput(`has ${mention} in its prompt, which would be read unasked. Name the file without the @`);
  }
}

function isDirectory(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}
