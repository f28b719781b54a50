import type { Agent, IncomingMessage, RequestOptions } from "node:http";
import { INSTALLATION_HEADER } from "../model/enrolment.ts";
import { bearerOf, type Connection } from "./connection.ts";
import { type Route, routeFrom } from "./route.ts";

type Http = typeof import("node:http");

/** Those of Node's global agent. */
const AGENT_OPTIONS = { keepAlive: true, timeout: 5000 };

const agents = new Map<string, Agent>();

/** Not fetch, whose first use costs a short-lived process more than the whole call. It follows no redirect. */
export async function send(
  { key, installation, route }: Partial<Connection>,
  url: URL,
  options: RequestOptions,
  body?: string,
): Promise<IncomingMessage> {
  const headers = {
    ...options.headers,
    ...(installation && { [INSTALLATION_HEADER]: installation }),
    ...(key !== undefined && { authorization: bearerOf(key) }),
  };
  // `import` of node:http reads all of its exports, and on Node 22 that loads the WebSocket client too.
  const http = process.getBuiltinModule(url.protocol === "https:" ? "node:https" : "node:http") as Http;
  const taken = route ?? routeFrom(process.env, url);
  // The global agent may follow the environment, or be the program's own.
  const agent = route === undefined && taken.proxy === undefined ? undefined : await agentFor(http, url, taken);
  const { signal } = options;
  return new Promise((resolve, reject) => {
    // A request that waits for a tunnel does not hear its signal.
    const abort = (): void => reject(signal?.reason);
    signal?.addEventListener("abort", abort);
    http
      .request(url, { ...options, headers, agent }, resolve)
      .on("error", reject)
      .on("close", () => signal?.removeEventListener("abort", abort))
      .end(body);
  });
}

async function agentFor(http: Http, { protocol }: URL, route: Route): Promise<Agent> {
  const name = JSON.stringify([protocol, route.proxy, route.caFile]);
  const isPlain = protocol !== "https:" || (route.proxy ?? route.caFile) === undefined;
  const agent =
    agents.get(name) ??
    (isPlain ? new http.Agent(AGENT_OPTIONS) : (await import("./secure-agent.ts")).secureAgent(route, AGENT_OPTIONS));
  agents.set(name, agent);
  return agent;
}
