import type { IncomingMessage, ServerResponse } from "node:http";
import type { ExecutionResult } from "graphql";
import { createYoga, isAsyncIterable, mapAsyncIterator, type Plugin } from "graphql-yoga";
import type { Gate } from "../../gate/gate.ts";
import { messageOf } from "../../model/errors.ts";
import { badInput } from "../../model/limits.ts";
import { type Admitted, admission, type Params } from "../admission/admission.ts";
import { publicResult } from "../errors.ts";
import { schema } from "../schema/index.ts";
import { readJsonBody } from "./body.ts";
import { answerDirectly, isDirect } from "./direct.ts";

export type Handler = (request: IncomingMessage, response: ServerResponse, requestId: string) => Promise<void> | void;

type Handover = { admitted: Admitted; requestId: string };

const WELCOME = `# Add a key under Headers: {"Authorization": "Bearer tl_…"}
{
  viewer { caller permissions }
}
`;

/** Answers at /graphql. What it throws has not begun to run. */
export function graphqlEndpoint(gate: Gate): Handler {
  const admit = admission(gate);
  const yoga = createYoga<Handover>({
    schema,
    context: ({ admitted }) => admitted.context ?? {},
    plugins: [useAdmitted(gate)],
    graphiql: {
      title: "Throughline",
      defaultQuery: WELCOME,
      subscriptionsProtocol: "SSE",
      shouldPersistHeaders: false,
    },
    // Its bundle is large, so it is loaded only when somebody opens it.
    renderGraphiQL: async (options) => (await import("@graphql-yoga/render-graphiql")).renderGraphiQL(options),
    cors: false,
    landingPage: false,
    logging: false,
    maskedErrors: false,
    maxRequestBodySize: false,
    parserAndValidationCache: false,
  });

  return async (request, response, requestId) => {
    if (request.method === "GET" && request.headers.accept?.includes("text/html")) {
      return yoga.requestListener(request, response);
    }
    const params =
      request.method === "POST" ? await readJsonBody(request, gate.limits.requestBytes) : paramsInUrl(request);
    const admitted = await admit(params, request, response);
    if (request.method === "GET" && admitted.operation.operation === "mutation") {
      throw badInput("Send a mutation by POST.");
    }
    if (isDirect(request, admitted) && (await answerDirectly(admitted, response, requestId))) return;
    await yoga.handle(request, response, { admitted, requestId });
  };
}

function paramsInUrl({ method, url = "" }: IncomingMessage): Params {
  if (method !== "GET") throw badInput("Send a GraphQL request by POST, or a query by GET.");
  const { query, variables, operationName } = Object.fromEntries(new URLSearchParams(url.replace(/^[^?]*/, "")));
  try {
    return { query, operationName, variables: variables ? JSON.parse(variables) : undefined };
  } catch (error) {
    throw badInput(`variables is not valid JSON: ${messageOf(error)}`);
  }
}

/** Has Yoga run the request as admission read it, and keeps from the caller whatever is not theirs to see. */
function useAdmitted(gate: Gate): Plugin<Handover, Handover> {
  return {
    onRequestParse({ serverContext: { admitted }, setRequestParser }) {
      const { query, operation, variables } = admitted;
      setRequestParser(() => ({ query, operationName: operation.name?.value, variables }));
    },
    onParse: ({ context, setParsedDocument }) => setParsedDocument(context.admitted.document),
    onValidate: ({ setResult }) => setResult([]),
    onExecutionResult({ result, context, setResult }) {
      const shown = (each: ExecutionResult): ExecutionResult => publicResult(each, gate, context.requestId);
      if (result) setResult(isAsyncIterable(result) ? mapAsyncIterator(result, shown) : shown(result));
    },
  };
}
