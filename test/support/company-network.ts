import { execFileSync, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer as plainServer } from "node:http";
import { createServer as secureServer } from "node:https";
import { connect } from "node:net";
import { join } from "node:path";
import { pipeline } from "node:stream";
import { createServer as tlsServer } from "node:tls";
import { onTestFinished } from "vitest";
import { temporaryDirectory } from "./git.ts";

export const hasOpenssl = spawnSync("openssl", ["version"]).status === 0;

/** A private authority, https fronts that it vouches for, and CONNECT proxies that reach only those. All on loopback. */
export function companyNetwork() {
  const directory = temporaryDirectory();
  const issue = (name: string, ...more: string[]) => {
    const key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-keyout", `${name}.key`];
    const args = ["req", "-x509", ...key, "-subj", `/CN=${name}`, "-out", `${name}.pem`, ...more];
    execFileSync("openssl", args, { cwd: directory, stdio: "ignore" });
    return { key: readFileSync(join(directory, `${name}.key`)), cert: readFileSync(join(directory, `${name}.pem`)) };
  };
  issue("ca");
  const signed = (name: string, address: string) =>
    issue(name, "-CA", "ca.pem", "-CAkey", "ca.key", "-addext", `subjectAltName=${address}`);
  const [frontKeys, proxyKeys] = [signed("front", "DNS:localhost"), signed("proxy", "IP:127.0.0.1")];
  const fronts = new Set<number>();

  async function listen(server: any): Promise<number> {
    const sockets: any[] = [];
    server.on("connection", (socket: any) => sockets.push(socket.on("error", () => {})));
    onTestFinished(() => {
      server.close();
      for (const socket of sockets) socket.destroy();
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    return server.address().port;
  }
  const relay = (socket: any, port: number) => pipeline(socket, connect(port, "127.0.0.1"), socket, () => {});

  return {
    caFile: join(directory, "ca.pem"),
    /** The https address of a server on loopback. */
    async front(address: string) {
      const { port, pathname } = new URL(address);
      const own = await listen(tlsServer(frontKeys, (socket) => relay(socket, Number(port))));
      fronts.add(own);
      return `https://localhost:${own}${pathname}`;
    },
    /** It wants the login that its `url` has. `seen` lists each tunnel, and any other request. */
    async proxy({ secure = false, silent = false } = {}) {
      const seen: string[] = [];
      const server = secure ? secureServer(proxyKeys) : plainServer();
      server.on("request", (request, response) => seen.push(request.url ?? "") && response.writeHead(403).end());
      server.on("connect", ({ url = "", headers }, socket) => {
        seen.push(url);
        const port = Number(url.split(":").at(-1));
        if (silent) return;
        if (headers["proxy-authorization"] !== `Basic ${btoa("ann:p@ss")}`) socket.end("HTTP/1.1 407 No\r\n\r\n");
        else if (!fronts.has(port)) socket.end("HTTP/1.1 403 No\r\n\r\n");
        else socket.write("HTTP/1.1 200 OK\r\n\r\n", () => relay(socket, port));
      });
      return { url: `${secure ? "https" : "http"}://ann:p%40ss@127.0.0.1:${await listen(server)}`, seen };
    },
  };
}
