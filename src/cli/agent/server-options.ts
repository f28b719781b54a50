import type { Command } from "commander";
import type { Upstream } from "../../integrations/mcp/upstream.ts";
import { badInput } from "../../model/limits.ts";

/** How a command is told which MCP server to reach. */
export type ServerOptions = { url?: string; name?: string; header?: string[]; bearerEnv?: string };

export function addServerOptions(command: Command): Command {
  return command
    .usage("[options] (-- <command> [args...] | --url <address>)")
    .argument("[command...]", "the program that serves MCP on its standard streams")
    .passThroughOptions()
    .option("--name <name>", "the SERVER of SERVER/TOOL in the policy (default: from the command or address)")
    .option("--url <address>", "a Streamable HTTP server, in place of a command")
    .option("--header <name: value>", "a header for --url; may be repeated", (one, all: string[] = []) => [...all, one])
    .option("--bearer-env <variable>", "the environment variable that holds a bearer token for --url");
}

export async function namedUpstream(words: string[], options: ServerOptions): Promise<Upstream> {
  const upstream = await upstreamOf(words, options);
  const { name = upstream.name } = options;
  if (!/^[^/]+$/.test(name)) throw badInput('Give the server a --name that is not empty and has no "/".');
  return { ...upstream, name };
}

async function upstreamOf([command, ...args]: string[], options: ServerOptions): Promise<Upstream> {
  const { commandUpstream, httpUpstream } = await import("../../integrations/mcp/upstream.ts");
  const { url, header, bearerEnv } = options;
  if (url !== undefined && command === undefined) return httpUpstream(url, headersOf(options), process.env);
  if (url !== undefined || command === undefined)
    throw badInput("Give either a server's command after --, or its --url.");
  if (/^https?:\/\//i.test(command)) throw badInput("Give a server's address with --url.");
  if (header !== undefined || bearerEnv !== undefined) throw badInput("--header and --bearer-env need --url.");
  return commandUpstream(command, args, process.env);
}

function headersOf({ header = [], bearerEnv }: ServerOptions): Headers {
  const lines = [...header];
  if (bearerEnv !== undefined) {
    const token = process.env[bearerEnv]?.trim();
    if (!token) throw badInput("The variable that --bearer-env names is not set. Give its name, not its value.");
    lines.push(`Authorization: Bearer ${token}`);
  }
  try {
    return new Headers(lines.map((line) => line.match(/^([^:]+):(.*)$/)?.slice(1) ?? []) as [string, string][]);
  } catch {
    // The runtime's own message would print the value, which is often a secret.
    throw badInput('A header must be one line of ASCII in the form "Name: value".');
  }
}
