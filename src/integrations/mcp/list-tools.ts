import { Client, type Tool } from "@modelcontextprotocol/client";
import { describeFailure } from "./server-link.ts";
import type { Upstream } from "./upstream.ts";

/** Every page of a server's tools. It calls none of them. `reach` gives a fresh connection each time. */
export async function listTools(reach: () => Promise<Upstream>): Promise<Tool[]> {
  const failures: unknown[] = [];
  // The handshake goes first, because some older servers end when another request does.
  for (const mode of ["legacy", { pin: "2026-07-28" }] as const) {
    const upstream = await reach();
    const client = new Client({ name: "throughline", version: "1" }, { versionNegotiation: { mode } });
    try {
      await client.connect(upstream.transport);
      return client.getServerCapabilities()?.tools ? (await client.listTools()).tools : [];
    } catch (error) {
      failures.push(error);
    } finally {
      await upstream.close();
    }
  }
  throw new Error(`The MCP server did not list its tools: ${describeFailure(failures[0])}`);
}
