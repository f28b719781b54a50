// An MCP server that refuses a call with no receipt. Its argument is a copy of the gate's /.well-known/jwks.json.
import { readFileSync } from "node:fs";
import { McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { createMcpCheck } from "throughline/client";
import { z } from "zod";

const check = createMcpCheck({ server: "shop", jwks: JSON.parse(readFileSync(process.argv[2], "utf8")) });

serveStdio(() => {
  const mcp = new McpServer({ name: "shop", version: "1.0.0" });
  mcp.server.use("tools/call", async (request, context, next) => {
    await check(request.params);
    return next(request, context);
  });
  mcp.registerTool("refund", { inputSchema: z.object({ order: z.string(), cents: z.int() }) }, ({ order, cents }) => ({
    content: [{ type: "text", text: `Refunded ${cents} cents on order ${order}.` }],
  }));
  return mcp;
});
