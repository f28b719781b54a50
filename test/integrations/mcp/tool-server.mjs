// An MCP server on the official SDK, with a tool for each thing that the proxy must carry. Run it to serve on stdio.
import { fileURLToPath } from "node:url";
import { acceptedContent, inputRequired, McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { z } from "zod";

const text = (value) => ({ content: [{ type: "text", text: JSON.stringify(value) }] });

export function makeServer(note = (event) => console.error(`server: ${event}`)) {
  const server = new McpServer({ name: "tools", version: "1.0.0" });
  const region = z.string().meta({ "x-mcp-header": "Region" }).optional();
  server.registerTool("echo", { inputSchema: z.looseObject({ region }) }, (input) => {
    note("echo");
    return text(input);
  });
  server.registerTool("environment", {}, () => text(process.env));
  server.registerTool("crash", {}, () => process.exit(1));
  server.registerTool("slow", {}, async ({ mcpReq }) => {
    const params = { progressToken: mcpReq._meta.progressToken, progress: 0, total: 2, message: "working" };
    const cancelled = new Promise((resolve) => mcpReq.signal.addEventListener("abort", resolve));
    await mcpReq.notify({ method: "notifications/progress", params });
    await cancelled;
    note("cancelled");
    return text("cancelled");
  });
  server.registerTool("confirm", {}, ({ mcpReq }) => {
    const answer = acceptedContent(mcpReq.inputResponses, "sure");
    const ask = inputRequired.elicit({ message: "Sure?", requestedSchema: z.object({ sure: z.boolean() }) });
    return answer === undefined ? inputRequired({ inputRequests: { sure: ask } }) : text(answer);
  });
  server.registerResource("motto", "note://motto", {}, ({ href }) => ({
    contents: [{ uri: href, text: "Ask first" }],
  }));
  return server;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) serveStdio(() => makeServer());
