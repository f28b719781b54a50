// How a call of an MCP tool is put to the gate. The proxy and the server behind it must build the same operation.
import { digestOfBytes } from "../model/digest.ts";
import type { JsonObject } from "../model/json.ts";
import type { Intent } from "./ask.ts";

/** The key in a call's `_meta`. Its value is `{token, snapshot}`: a server cannot know the command that started it. */
export const RECEIPT_META_KEY = "throughline/receipt";

/** The `params` of a `tools/call` request, as they arrived. */
export type McpCall = { name?: unknown; arguments?: unknown; _meta?: unknown };

export function mcpIntent(server: string, call: McpCall, snapshot: unknown): Intent {
  return {
    action: "mcp.call",
    targets: [`${server}/${call.name}`],
    params: { arguments: call.arguments ?? {} },
    snapshot,
  };
}

/** A query can choose the tenant, and can also hold a token. */
export function addressSnapshot(url: URL): JsonObject {
  return { server: url.origin + url.pathname, ...(url.search === "" ? {} : { query: digestOfBytes(url.search) }) };
}
