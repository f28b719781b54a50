import { basename } from "node:path";
import { type FetchLike, StreamableHTTPClientTransport, type Transport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { addressSnapshot } from "../../client/mcp-call.ts";
import { proxyUrl, routeFrom } from "../../client/route.ts";
import type { JsonObject } from "../../model/json.ts";
import { badInput } from "../../model/limits.ts";
import { commandLine } from "../command-line.ts";
import { groupTransport } from "./group-transport.ts";

/** The wrapped server. */
export type Upstream = {
  transport: Transport;
  /** The SERVER of `SERVER/TOOL`. It never comes from the server, which could claim a name that the policy trusts. */
  name: string;
  /** Each call's snapshot, so that an approval does not carry over to another server of the same name. */
  identity: JsonObject;
  close(): Promise<void>;
};

/** The SDK's own 10 MiB would make the proxy stricter than some of the clients behind it. */
export const MAX_MESSAGE_BYTES: number = 128 * 2 ** 20;

const LAUNCHERS = /^(npx|npm|pnpm|yarn|bunx?|node|deno|uvx?|pipx|python[\d.]*|exec|dlx|run|-.*)$/;

/** Most servers start from such a file, and would share a name, and with it each other's rules and standing grants. */
const SAYS_NOTHING = /^(index|main|__main__|cli|server|dist|build|lib|src|bin|\.*)$/;

const GOODBYE_MS = 2000;

export function commandUpstream(command: string, args: string[], env: NodeJS.ProcessEnv): Upstream {
  const words = [command, ...args];
  const passed = Object.entries(env).filter(
    (entry): entry is [string, string] => !/^THROUGHLINE_/i.test(entry[0]) && !holdsKey(entry[1] ?? "", env),
  );
  if (words.some((word) => holdsKey(word, env))) throw keyRefusal("command");
  const server = { command, args, env: Object.fromEntries(passed), maxBufferSize: MAX_MESSAGE_BYTES };
  // Windows has no process groups.
  const transport = process.platform === "win32" ? new StdioClientTransport(server) : groupTransport(server);
  const program = words.find((word) => !LAUNCHERS.test(basename(word))) ?? command;
  const names = program.split("/").map((segment) => segment.replace(/(?<=.)@.*$|\.(py|[cm]?[jt]s)$/, ""));
  return {
    transport,
    name: names.findLast((name) => !SAYS_NOTHING.test(name)) ?? names.at(-1) ?? "",
    identity: { server: commandLine(words) },
    close: () => transport.close(),
  };
}

export function httpUpstream(address: string, headers: Headers, env: NodeJS.ProcessEnv): Upstream {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if ((url?.protocol !== "http:" && url?.protocol !== "https:") || url.username !== "" || url.password !== "") {
    throw badInput("--url takes an http or https address with no user or password.");
  }
  if ([address, ...headers.values()].some((text) => holdsKey(text, env))) throw keyRefusal("address or headers");
  const { proxy } = routeFrom(env, url);
  const transport = new StreamableHTTPClientTransport(url, {
    requestInit: { headers: Object.fromEntries(headers) },
    fetch: proxy === undefined ? undefined : fetchThrough(proxyUrl(proxy)),
  });
  return {
    transport,
    name: url.host,
    identity: addressSnapshot(url),
    async close(): Promise<void> {
      const timer = setTimeout(() => void transport.close(), GOODBYE_MS);
      await transport.terminateSession().catch(() => undefined);
      clearTimeout(timer);
      await transport.close();
    },
  };
}

/** The fetch of Node 20 knows nothing of proxies. */
function fetchThrough(proxy: URL): FetchLike {
  const loaded = import("undici").then(({ fetch, ProxyAgent }) => ({ fetch, dispatcher: new ProxyAgent(proxy.href) }));
  return async (url, init) => {
    const { fetch, dispatcher } = await loaded;
    return fetch(url, { ...(init as object), dispatcher }) as unknown as Promise<Response>;
  };
}

function holdsKey(text: string, env: NodeJS.ProcessEnv): boolean {
  const key = env.THROUGHLINE_KEY?.trim() ?? "";
  return key !== "" && text.includes(key);
}

function keyRefusal(place: string): Error {
  return badInput(`THROUGHLINE_KEY is in the server's ${place}. It is for the gate alone.`);
}
