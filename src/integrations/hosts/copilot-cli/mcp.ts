import { join } from "node:path";
import { isJsonObject } from "../../../model/json.ts";
import { readJsonObject } from "../../hooks/local-files.ts";
import type { ToolCall } from "../../hooks/payload.ts";
import { splitMcpName } from "../mcp-name.ts";
import { projectFiles, settingsDirectory } from "./own-files.ts";

/** A payload does not say that a tool is a server's. One of a server that these files do not name stays unknown. */
export function mcpTarget({ name, cwd }: ToolCall): string | undefined {
  const personal = join(settingsDirectory(process.env), "mcp-config.json");
  const servers = [personal, ...projectFiles(cwd, [".mcp.json", ".github/mcp.json"])].flatMap(serversIn);
  return splitMcpName(name, ["github-mcp-server", ...servers], "-");
}

function serversIn(file: string): string[] {
  try {
    const servers = readJsonObject(file)?.mcpServers;
    return isJsonObject(servers) ? Object.keys(servers) : [];
  } catch {
    return [];
  }
}
