import { once } from "node:events";
import { createServer, type RequestListener, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { sendError } from "../api/http/respond.ts";
import type { Gate } from "../gate/gate.ts";
import { messageOf, SetupError, ThroughlineError } from "../model/errors.ts";
import type { Log } from "../model/log.ts";
import { withTokens } from "../slack/settings.ts";
import { writeAddress } from "../store/address-file.ts";
import type { Config } from "./config.ts";
import { collectMetrics } from "./metrics.ts";
import { openGate } from "./open-gate.ts";
import { createRouter, isStream } from "./routes.ts";

export type ServerOptions = { log: Log; now?: () => number; newAdminKey?: boolean };

export type RunningServer = {
  /** The /graphql address, as reached from this machine. */
  url: string;
  gate: Gate;
  dataDir: string;
  storeDescription: string;
  /** Answers the calls in progress, then closes everything. */
  stop(): Promise<void>;
};

const DRAIN_MS = 15_000;

export async function startServer(config: Config, options: ServerOptions): Promise<RunningServer> {
  const { log, now = Date.now, newAdminKey = false } = options;
  const slackSetup = config.slack && withTokens(config.slack, config.env);
  const slackModule = slackSetup && (await import("../slack/app.ts"));
  const inProgress = new Set<ServerResponse>();
  let route = refusing("The server is starting.", log);
  const http = createServer({ requestTimeout: 60_000, keepAliveTimeout: 65_000 }, (request, response) => {
    inProgress.add(response.once("close", () => inProgress.delete(response)));
    route(request, response);
  });

  // The port comes first, so that a taken one stops the start before any database is made.
  const origin = await listen(http, config);
  const publicUrl = new URL(config.publicUrl ?? origin).origin;
  const opened = await openGate(config, { log, now, newAdminKey, publicUrl, origin }).catch((error: unknown) => {
    http.close().closeAllConnections();
    throw error;
  });
  const { gate, dataDir } = opened;
  const url = `${origin}/graphql`;
  const removeAddress = writeAddress(dataDir, url);
  const slack = slackSetup && slackModule?.startSlack(gate, slackSetup);
  const metrics = collectMetrics(gate, opened.backlogs, slack);
  route = createRouter(gate, metrics);

  async function stop(): Promise<void> {
    route = refusing("The server is stopping.", log);
    removeAddress();
    http.close();
    // A subscription never ends by itself. Its client reconnects, to this server or another.
    for (const response of inProgress) if (response.headersSent && isStream(response.req)) response.destroy();
    const drained = Promise.all([...inProgress].map((response) => once(response, "close")));
    await Promise.race([drained, once(AbortSignal.timeout(DRAIN_MS), "abort")]).catch(() => {});
    http.closeAllConnections();
    metrics.stop();
    await slack?.stop();
    await opened.close();
  }

  let stopping: Promise<void> | undefined;
  return { url, gate, dataDir, storeDescription: opened.store.description, stop: () => (stopping ??= stop()) };
}

function refusing(message: string, log: Log): RequestListener {
  return (_, response) => {
    response.setHeader("connection", "close");
    sendError(response, new ThroughlineError("UNAVAILABLE", message, { retryAfterSeconds: 1 }), log, "");
  };
}

async function listen(http: Server, { host, port }: Config): Promise<string> {
  try {
    await once(http.listen({ host, port, backlog: 4_096 }), "listening");
  } catch (error) {
    const taken = (error as NodeJS.ErrnoException).code === "EADDRINUSE";
    if (taken)
      throw new SetupError(`Port ${port} on ${host} is already in use. Stop what holds it, or set PORT to another.`);
    throw new SetupError(`Cannot listen on ${host} port ${port}: ${messageOf(error)}. Check HOST and PORT.`);
  }
  const bound = http.address() as AddressInfo;
  const address = ["0.0.0.0", "::"].includes(bound.address) ? "127.0.0.1" : bound.address;
  return `http://${address.includes(":") ? `[${address}]` : address}:${bound.port}`;
}
