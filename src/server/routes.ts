import { randomUUID } from "node:crypto";
import type { IncomingMessage, RequestListener } from "node:http";
import { graphqlEndpoint, type Handler } from "../api/http/endpoint.ts";
import { exportRoutes } from "../api/http/export.ts";
import { sendError, sendJson } from "../api/http/respond.ts";
import { signInRoutes } from "../api/http/sign-in.ts";
import { signingKeys } from "../audit/rotate.ts";
import { jwksOf } from "../gate/decide/receipts.ts";
import type { Gate } from "../gate/gate.ts";
import { consoleFiles } from "./console-files.ts";
import type { Metrics } from "./metrics.ts";
import { readiness } from "./readiness.ts";

export function createRouter(gate: Gate, metrics: Metrics): RequestListener {
  const routes = new Map<string, Handler>([
    ["/graphql", graphqlEndpoint(gate)],
    ["/healthz", (_, response) => sendJson(response, 200, { status: "ok" })],
    ["/metrics", metrics.serve],
    ["/readyz", readiness(gate)],
    ["/.well-known/jwks.json", publicKeys(gate)],
    ...exportRoutes(gate),
    ...signInRoutes(gate),
  ]);
  const fallback = consoleFiles();

  return async (request, response) => {
    const started = performance.now();
    const given = request.headers["x-request-id"];
    const requestId = typeof given === "string" && /^[\w-]{8,64}$/.test(given) ? given : randomUUID();
    const path = request.url?.split("?")[0] ?? "";
    response.setHeader("x-request-id", requestId);
    response.setHeader("x-content-type-options", "nosniff");
    response.setHeader("cache-control", "no-store");
    try {
      await (routes.get(path) ?? fallback)(request, response, requestId);
    } catch (error) {
      sendError(response, error, gate.log, requestId);
    }
    const milliseconds = performance.now() - started;
    if (path === "/graphql" && !isStream(request)) metrics.requestSeconds.observe(milliseconds / 1000);
    const route = routes.has(path) ? path : "/";
    gate.log.debug(
      { requestId, method: request.method, route, status: response.statusCode, milliseconds },
      "Answered.",
    );
  };
}

export function isStream({ headers }: IncomingMessage): boolean {
  return headers.accept?.includes("text/event-stream") ?? false;
}

function publicKeys(gate: Gate): Handler {
  return async (_, response) => {
    const { signer } = await gate.ledger.refresh();
    sendJson(response, 200, jwksOf(await signingKeys(gate, signer), gate.receiptSeconds));
  };
}
