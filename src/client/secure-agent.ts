// Node 20 knows nothing of proxies. This is loaded only for a route that has one, or its own certificates.
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { request as plainRequest } from "node:http";
import { Agent, type AgentOptions, type RequestOptions, request as secureRequest } from "node:https";
import { connect, isIP, isIPv6 } from "node:net";
import { unescape as percentDecode } from "node:querystring";
import type { Duplex } from "node:stream";
import { rootCertificates } from "node:tls";
import { hostOf, proxyUrl, type Route } from "./route.ts";

const TUNNEL_MS = 10_000;
const DIRECT_MS = 2_000;

export function secureAgent({ proxy, caFile }: Route, options: AgentOptions): Agent {
  const trust = trustIn(caFile);
  const agent = new Agent({ ...options, ...trust });
  if (proxy === undefined) return agent;

  const through = proxyUrl(proxy);
  const overTls = agent.createConnection.bind(agent);
  agent.createConnection = (target, done): undefined => {
    tunnel(through, target, trust)
      .catch((failure: Error) => direct(target).catch(() => Promise.reject(failure)))
      .then((socket) => overTls({ ...target, socket } as RequestOptions) as Duplex)
      .then(
        (socket) => done?.(null, socket),
        (error: Error) => done?.(error, undefined as never),
      );
  };
  return agent;
}

/** `ca` takes the place of all that Node trusts, so that is named again. */
function trustIn(caFile: string | undefined): { ca?: string[] } {
  const known = process.env.NODE_EXTRA_CA_CERTS ?? "";
  if (caFile === undefined || caFile === known) return {};
  const files = [caFile, known].filter((file) => existsSync(file));
  return { ca: [...rootCertificates, ...files.map((file) => readFileSync(file, "utf8"))] };
}

/** Programs that predate proxies here reach a gate that the proxy cannot, with no NO_PROXY. TLS is checked either way. */
async function direct({ host, port }: RequestOptions): Promise<Duplex> {
  const socket = connect({ host: host ?? "", port: Number(port), noDelay: true, timeout: DIRECT_MS });
  socket.once("timeout", () => socket.connecting && socket.destroy(new Error("no answer")));
  await once(socket, "connect");
  return socket.setTimeout(0);
}

function tunnel(proxy: URL, { host, port }: RequestOptions, trust: RequestOptions): Promise<Duplex> {
  const path = `${isIPv6(host ?? "") ? `[${host}]` : host}:${port}`;
  const login = Buffer.from(percentDecode(`${proxy.username}:${proxy.password}`)).toString("base64");
  return new Promise((resolve, reject) => {
    const fail = (problem: string): void => reject(new Error(`the proxy at ${proxy.host} ${problem}`));
    const request = (proxy.protocol === "https:" ? secureRequest : plainRequest)(proxy.origin, {
      ...trust,
      method: "CONNECT",
      path,
      headers: { host: path, ...(proxy.username !== "" && { "proxy-authorization": `Basic ${login}` }) },
      // Otherwise the proxy's certificate is held to the Host header.
      servername: isIP(hostOf(proxy)) ? "" : proxy.hostname,
      agent: false,
      timeout: TUNNEL_MS,
    });
    request
      .on("connect", ({ statusCode }, socket) => {
        if (statusCode === 200) return resolve(socket.setTimeout(0));
        socket.destroy();
        fail(`answered HTTP ${statusCode}`);
      })
      .on("timeout", () => request.destroy(new Error("no answer")))
      .on("error", (error: NodeJS.ErrnoException) => fail(`failed: ${error.message || error.code}`))
      .end();
  });
}
