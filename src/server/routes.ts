import { randomUUID } from "node:crypto";
import type { RequestListener } from "node:http";
import { graphqlEndpoint, type Handler } from "../api/endpoint.ts";
import { sendError, sendJson } from "../api/respond.ts";
import { signInRoutes } from "../api/sign-in.ts";
import type { Gate } from "../gate/gate.ts";
import { jwksOf } from "../gate/receipts.ts";
import { consoleFiles } from "./console-files.ts";

export function createRouter(gate: Gate): RequestListener {
  const routes = new Map<string, Handler>([
    ["/graphql", graphqlEndpoint(gate)],
    ["/healthz", (_, response) => sendJson(response, 200, { status: "ok" })],
    ["/readyz", readiness(gate)],
    ["/.well-known/jwks.json", (_, response) => sendJson(response, 200, jwksOf([gate.ledger.signer]))],
    ...signInRoutes(gate),
  ]);
  const fallback = consoleFiles();

  return async (request, response) => {
    const requestId = randomUUID();
    response.setHeader("x-request-id", requestId);
    response.setHeader("x-content-type-options", "nosniff");
    response.setHeader("cache-control", "no-store");
    try {
      const handler = routes.get(request.url?.split("?")[0] ?? "") ?? fallback;
      await handler(request, response, requestId);
    } catch (error) {
      sendError(response, error, gate.log, requestId);
    }
  };
}

/** Ready means that a decision could be made now: the head can be locked, is this key's, and the policy loads. */
function readiness(gate: Gate): Handler {
  let probe: Promise<unknown> | undefined;
  return async (_, response) => {
    probe ??= gate.ledger
      .commit((transaction) => gate.views.within(transaction).policy())
      .finally(() => {
        probe = undefined;
      });
    await probe;
    sendJson(response, 200, { status: "ready" });
  };
}
