// The short way for mutations, which every tool call waits on. Yoga's request and response layers cost more than a
// decision does. Admission, schema, resolvers and the handling of errors are the same on both ways.
import type { IncomingMessage, ServerResponse } from "node:http";
import { execute } from "graphql";
import type { Admitted } from "../admission/admission.ts";
import { publicResult } from "../errors.ts";
import { schema } from "../schema/index.ts";
import { sendJson } from "./respond.ts";

const PLAIN_JSON: ReadonlySet<string | undefined> = new Set([undefined, "*/*", "application/json"]);

export function isDirect({ headers }: IncomingMessage, { operation }: Admitted): boolean {
  return operation.operation === "mutation" && PLAIN_JSON.has(headers.accept);
}

/** False when the variables are invalid. Nothing has run then, and Yoga words the refusal. */
export async function answerDirectly(
  admitted: Admitted,
  response: ServerResponse,
  requestId: string,
): Promise<boolean> {
  const { document, operation, variables, context } = admitted;
  if (context === null) return false;
  const operationName = operation.name?.value;
  const result = await execute({ schema, document, operationName, variableValues: variables, contextValue: context });
  if (!("data" in result)) return false;
  sendJson(response, 200, publicResult(result, context.gate, requestId));
  return true;
}
