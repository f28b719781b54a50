import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { onTestFinished } from "vitest";
import { CLI } from "../../support/agent-gate.ts";

export function newClient(options = {}) {
  return new Client({ name: "test", version: "1.0.0" }, options);
}

/** Connects the official client to `throughline mcp`. Returns what the proxy and its server write to stderr. */
export async function connectThroughProxy(client: Client, args: string[], env: Record<string, string>) {
  const command = process.execPath;
  const transport = new StdioClientTransport({
    command,
    args: [CLI, "mcp", ...args],
    env,
    cwd: env.HOME,
    stderr: "pipe",
  });
  let log = "";
  transport.stderr?.on("data", (chunk) => {
    log += chunk;
  });
  onTestFinished(() => client.close());
  await client.connect(transport);
  return () => log;
}

export const textOf = (result: any) => result.content[0].text;
