// Every GraphQL request passes here before any resolver runs.
import type { IncomingMessage, ServerResponse } from "node:http";
import { type DocumentNode, getOperationAST, Kind, type OperationDefinitionNode } from "graphql";
import { ApprovalFeed } from "../../gate/approvals/feed.ts";
import type { Gate } from "../../gate/gate.ts";
import { ThroughlineError } from "../../model/errors.ts";
import { isJsonObject } from "../../model/json.ts";
import { badInput } from "../../model/limits.ts";
import type { Credential } from "../../model/principal.ts";
import type { Context } from "../context.ts";
import { authenticateRequest } from "../http/session-cookie.ts";
import { Loaders } from "../loaders.ts";
import { schema } from "../schema/index.ts";
import { checkCost, documentReader } from "./documents.ts";
import { checkExact } from "./exact-value.ts";
import { checkRepeatedVariables } from "./repeats.ts";

export type Params = { query?: unknown; variables?: unknown; operationName?: unknown };

export type Admitted = {
  query: string;
  document: DocumentNode;
  operation: OperationDefinitionNode;
  variables: Record<string, unknown>;
  /** Null for a query of the schema alone, which needs no credential. */
  context: Context | null;
};

export type Admit = (params: Params, request: IncomingMessage, response: ServerResponse) => Promise<Admitted>;

export function admission(gate: Gate): Admit {
  const { limits } = gate;
  const readDocument = documentReader(schema, limits);
  const feed = new ApprovalFeed(gate);
  const takeCall = quota(limits.callsPerCaller, "calls in progress");
  const takeSubscription = quota(limits.subscriptionsPerCaller, "subscriptions");

  return async ({ query, variables: given, operationName }, request, response) => {
    const variables = given ?? {};
    if (typeof query !== "string")
      throw badInput('The request has no query. Send JSON like {"query": "{ viewer { caller } }"}.');
    if (!isJsonObject(variables)) throw badInput("variables must be a JSON object.");
    if (operationName != null && typeof operationName !== "string") throw badInput("operationName must be a string.");
    checkExact(variables, "variables", limits);
    const document = readDocument(query);
    const operation = getOperationAST(document, operationName || undefined);
    if (!operation) throw badInput("operationName must name one of the query's operations.");
    checkCost(document, operation, variables, limits);
    checkRepeatedVariables(document, operation, variables, limits);
    if (
      operation.selectionSet.selections.every((node) => node.kind === Kind.FIELD && node.name.value.startsWith("__"))
    ) {
      return { query, document, operation, variables, context: null };
    }

    const credential = await credentialOf(gate, request, operation);
    const onClose = (cleanUp: () => void): void => void (response.closed ? cleanUp() : response.once("close", cleanUp));
    onClose((operation.operation === "subscription" ? takeSubscription : takeCall)(credential.caller));
    const context = { gate, feed, credential, onClose, load: new Loaders(gate, credential) };
    return { query, document, operation, variables, context };
  };
}

async function credentialOf(
  gate: Gate,
  request: IncomingMessage,
  operation: OperationDefinitionNode,
): Promise<Credential> {
  // A mutation checks its credential again as it commits, so only the others need to read the head first.
  const view = operation.operation === "mutation" ? gate.views.current() : await gate.views.fresh();
  return authenticateRequest(gate, view, request);
}

/** Lets each caller hold so many of something, so that a noisy one leaves room for the others. */
export function quota(most: number, things: string): (caller: string) => () => void {
  const held = new Map<string, number>();
  return (caller) => {
    const count = held.get(caller) ?? 0;
    if (count >= most) {
      const message = `${caller} has ${count} ${things}, which is the limit. Try again when some have ended.`;
      throw new ThroughlineError("RATE_LIMITED", message, { retryAfterSeconds: 1 });
    }
    held.set(caller, count + 1);
    return () => {
      const left = (held.get(caller) ?? 1) - 1;
      if (left === 0) held.delete(caller);
      else held.set(caller, left);
    };
  };
}
