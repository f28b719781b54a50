import type { IncomingMessage, ServerResponse } from "node:http";
import { createSourceEventStream, type ExecutionResult, execute, type GraphQLError, locatedError } from "graphql";
import { createYoga, isAsyncIterable, mapAsyncIterator, type Plugin } from "graphql-yoga";
import { recordRefusal } from "../../gate/access/refusals.ts";
import type { Gate } from "../../gate/gate.ts";
import { messageOf, ThroughlineError } from "../../model/errors.ts";
import { badInput } from "../../model/limits.ts";
import { type Admitted, admission, type Params } from "../admission/admission.ts";
import { withinBytes } from "../admission/bytes.ts";
import { publicResult } from "../errors.ts";
import { schema } from "../schema/index.ts";
import { readJsonBody } from "./body.ts";
import { sendJson } from "./respond.ts";

export type Handler = (request: IncomingMessage, response: ServerResponse, requestId: string) => Promise<void> | void;

type Results = ExecutionResult | AsyncIterable<ExecutionResult>;

type Handover = { admitted: Admitted; answer(): Promise<Results> };

const PLAIN_JSON: ReadonlySet<string | undefined> = new Set([undefined, "*/*", "application/json"]);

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
    plugins: [useAsTransport()],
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

  return (request, response, requestId) =>
    request.method === "GET" && request.headers.accept?.includes("text/html")
      ? yoga.requestListener(request, response)
      : withinBytes(gate, request, (onRead) => serve(request, response, requestId, onRead));

  async function serve(
    request: IncomingMessage,
    response: ServerResponse,
    requestId: string,
    onRead?: (bytes: number) => void,
  ): Promise<void> {
    const params =
      request.method === "POST" ? await readJsonBody(request, gate.limits.requestBytes, onRead) : paramsInUrl(request);
    const admitted = await admit(params, request, response);
    const isMutation = admitted.operation.operation === "mutation";
    if (isMutation && request.method === "GET") throw badInput("Send a mutation by POST.");
    // Requests that share a read of the head are admitted together, so they go on from here a few at a time.
    if (!isMutation) await gate.shares.reads.run(admitted.context?.credential.caller ?? "", 1, async () => {});
    const answer = (): Promise<Results> => run(gate, admitted, requestId);
    // Every tool call waits on a mutation, and Yoga's request and response layers cost more than a decision does.
    if (isMutation && PLAIN_JSON.has(request.headers.accept)) sendJson(response, 200, await answer());
    else await yoga.handle(request, response, { admitted, answer });
  }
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

/** Runs a request, and keeps from the caller whatever is not theirs to see. */
async function run(gate: Gate, admitted: Admitted, requestId: string): Promise<Results> {
  const { document, operation, variables: variableValues, context: contextValue } = admitted;
  const args = { schema, document, operationName: operation.name?.value, variableValues, contextValue };
  const shown = (each: ExecutionResult): ExecutionResult => publicResult(each, gate, requestId);
  // Reads share their connections with commits, and one change can wake every subscription of a caller.
  const read = (rootValue?: unknown): Promise<ExecutionResult> =>
    gate.shares.reads.run(contextValue?.credential.caller ?? "", 1, async () =>
      shown(await execute({ ...args, rootValue })),
    );
  if (operation.operation === "query") return read();
  const result = await (operation.operation === "subscription" ? createSourceEventStream(args) : execute(args));
  if (isAsyncIterable(result))
    return mapAsyncIterator(result, read, (error: unknown) => shown({ errors: [locatedError(error, operation)] }));
  // A key that another server has revoked is found out only in the commit.
  const keyId = contextValue?.credential.keyId;
  if (keyId && result.errors?.some(isUnauthenticated)) recordRefusal(gate, keyId);
  return shown(result);
}

function isUnauthenticated({ originalError }: GraphQLError): boolean {
  return originalError instanceof ThroughlineError && originalError.code === "UNAUTHENTICATED";
}

/** Yoga reads and runs nothing. It sends the answer in the form that the caller accepts. */
function useAsTransport(): Plugin<Handover, Handover> {
  return {
    onRequestParse({ serverContext: { admitted }, setRequestParser }) {
      setRequestParser(() => ({ query: admitted.query, operationName: admitted.operation.name?.value }));
    },
    onParse: ({ context, setParsedDocument }) => setParsedDocument(context.admitted.document),
    onValidate: ({ setResult }) => setResult([]),
    onExecute: ({ args, setExecuteFn }) => setExecuteFn(args.contextValue.answer),
    onSubscribe: ({ args, setSubscribeFn }) => setSubscribeFn(args.contextValue.answer),
  };
}
