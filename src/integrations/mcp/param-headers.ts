import { isJsonObject } from "../../model/json.ts";

/**
 * From revision 2026-07-28, an HTTP server may mark arguments with `x-mcp-header` and refuse a call that does not
 * repeat them as headers. A client on stdio sends none, and the SDK keeps its own code for this inside its Client.
 */
export function paramHeaders(schema: unknown, value: unknown): Record<string, string> {
  if (!isJsonObject(schema) || value == null) return {};
  if (typeof value !== "object") {
    const name = schema["x-mcp-header"];
    return typeof name === "string" ? { [`Mcp-Param-${name}`]: headerValue(String(value)) } : {};
  }
  const { properties } = schema;
  if (!isJsonObject(properties)) return {};
  return Object.assign({}, ...Object.entries(value).map(([key, each]) => paramHeaders(properties[key], each)));
}

function headerValue(text: string): string {
  const isPlain = /^[!-~]([ -~]*[!-~])?$/.test(text) && !text.startsWith("=?base64?");
  return isPlain ? text : `=?base64?${Buffer.from(text).toString("base64")}?=`;
}
