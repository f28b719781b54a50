import type { Command } from "commander";
import { type AgentOptions, addAgentOptions, sessionOpener, tell } from "./options.ts";
import { addServerOptions, namedUpstream, type ServerOptions } from "./server-options.ts";

/** The official client gives up on a request after 60 seconds, and progress need not extend that. */
const DEFAULT_WAIT_SECONDS = 50;

export function register(program: Command): void {
  const command = program.command("mcp").description("Put the gate in front of an MCP server's tools");
  addAgentOptions(addServerOptions(command), DEFAULT_WAIT_SECONDS).action(mcp);
}

async function mcp(words: string[], options: AgentOptions & ServerOptions): Promise<void> {
  // Loaded here so that `throughline --help` does not pay for the SDK.
  const { StdioServerTransport } = await import("@modelcontextprotocol/server/stdio");
  const { runProxy } = await import("../../integrations/mcp/proxy.ts");
  const { MAX_MESSAGE_BYTES } = await import("../../integrations/mcp/upstream.ts");

  const server = await namedUpstream(words, options);
  const openSession = sessionOpener("mcp", options);
  const client = new StdioServerTransport(process.stdin, process.stdout, { maxBufferSize: MAX_MESSAGE_BYTES });
  for (const signal of ["SIGHUP", "SIGINT", "SIGTERM"]) process.once(signal, () => void client.close());

  const waitMs = options.wait * 1000;
  const first = await runProxy({ client, server, openSession, waitMs, log: tell });
  if (first === "server") throw new Error("The MCP server ended before its client did.");
}
