import type { IncomingMessage } from "node:http";
import { ERROR_CODES, messageOf, ThroughlineError } from "../model/errors.ts";
import { isJsonObject, type Json, type JsonObject } from "../model/json.ts";
import { type Connection, endpointOf } from "./connection.ts";
import { startDeadline } from "./deadline.ts";
import { send } from "./send.ts";

export type { Connection };

/** A document's text, which carries the types of its result and variables. `graphql()` makes one. */
export type TypedDocument<Result, Variables> = string & { readonly __types?: (variables: Variables) => Result };

export type ResultOf<Document> = Document extends TypedDocument<infer Result, never> ? Result : never;

export type VariablesOf<Document> = Document extends TypedDocument<unknown, infer Variables> ? Variables : never;

export type RequestOptions = {
  /** Aborting rejects with the signal's reason. */
  signal?: AbortSignal | undefined;
  /** For the whole answer, or for a subscription's start. 10 seconds by default. */
  timeoutMs?: number | undefined;
};

export const DEFAULT_TIMEOUT_MS = 10_000;

/** The server pings an idle stream every 12 seconds, so this much silence is a dead connection. */
const SILENCE_MS = 40_000;

/** A filtered export may search for a while between two matches. */
const DOWNLOAD_SILENCE_MS = 120_000;

/** Sends one query or mutation. Whatever keeps it from being judged is a ThroughlineError. */
export async function request<Result, Variables>(
  connection: Connection,
  document: TypedDocument<Result, Variables>,
  variables: NoInfer<Variables>,
  { signal, timeoutMs = DEFAULT_TIMEOUT_MS }: RequestOptions = {},
): Promise<Result> {
  const body = JSON.stringify({ query: document, variables });
  const deadline = startDeadline(timeoutMs, signal);
  try {
    const response = await post(connection, body, "application/json", deadline.signal);
    return dataOf(await textOf(response), response) as Result;
  } catch (error) {
    signal?.throwIfAborted();
    throw explain(error, connection, deadline.signal.aborted);
  } finally {
    deadline.clear();
  }
}

/** Yields each result until the server completes the subscription. A broken stream is UNAVAILABLE. */
export async function* subscribe<Result, Variables>(
  connection: Connection,
  document: TypedDocument<Result, Variables>,
  variables: NoInfer<Variables>,
  { signal, timeoutMs = DEFAULT_TIMEOUT_MS }: RequestOptions = {},
): AsyncGenerator<Result, void> {
  const body = JSON.stringify({ query: document, variables });
  const { createParser } = await import("eventsource-parser");
  const events: { event?: string | undefined; data: string }[] = [];
  const parser = createParser({ onEvent: (event) => events.push(event) });
  const deadline = startDeadline(timeoutMs, signal);
  try {
    const response = await post(connection, body, "text/event-stream", deadline.signal);
    if (!response.headers["content-type"]?.startsWith("text/event-stream")) {
      dataOf(await textOf(response), response);
      throw malformed(response);
    }
    deadline.reset(SILENCE_MS);
    for await (const chunk of response.setEncoding("utf8")) {
      // A slow consumer is not a silent server.
      deadline.reset(Number.POSITIVE_INFINITY);
      parser.feed(chunk);
      for (const { event, data } of events.splice(0)) {
        if (event === "complete") return;
        yield dataOf(data, response) as Result;
      }
      deadline.reset(SILENCE_MS);
    }
    throw new Error("the stream ended early");
  } catch (error) {
    signal?.throwIfAborted();
    throw explain(error, connection, deadline.signal.aborted);
  } finally {
    deadline.clear();
  }
}

/** Streams a file from beside /graphql. `begin` hears the headers. A body that breaks off is UNAVAILABLE. */
export async function* download(
  connection: Connection,
  path: string,
  begin: (headers: IncomingMessage["headers"]) => void,
): AsyncGenerator<Buffer, void> {
  const deadline = startDeadline(DEFAULT_TIMEOUT_MS, undefined);
  try {
    const response = await send(connection, new URL(path, endpointOf(connection.url)), {
      method: "GET",
      signal: deadline.signal,
    });
    if (response.statusCode !== 200) dataOf(await textOf(response), response);
    begin(response.headers);
    deadline.reset(DOWNLOAD_SILENCE_MS);
    for await (const chunk of response) {
      deadline.reset(Number.POSITIVE_INFINITY);
      yield chunk;
      deadline.reset(DOWNLOAD_SILENCE_MS);
    }
  } catch (error) {
    throw explain(error, connection, deadline.signal.aborted);
  } finally {
    deadline.clear();
  }
}

function post(connection: Connection, body: string, accept: string, signal: AbortSignal): Promise<IncomingMessage> {
  signal.throwIfAborted();
  const headers = { accept, "content-type": "application/json" };
  return send(connection, endpointOf(connection.url), { method: "POST", headers, signal }, body);
}

async function textOf(response: IncomingMessage): Promise<string> {
  let text = "";
  for await (const chunk of response.setEncoding("utf8")) text += chunk;
  return text;
}

function dataOf(text: string, response: IncomingMessage): JsonObject {
  let body: unknown;
  try {
    body = JSON.parse(text);
  } catch {
    throw malformed(response);
  }
  if (!isJsonObject(body)) throw malformed(response);
  if (body.errors != null) throw errorOf(Array.isArray(body.errors) ? body.errors[0] : undefined, response);
  if (response.statusCode !== 200 || !isJsonObject(body.data)) throw malformed(response);
  return body.data;
}

function errorOf(error: Json | undefined, response: IncomingMessage): ThroughlineError {
  if (!isJsonObject(error) || typeof error.message !== "string") return malformed(response);
  const { code, retryAfterSeconds } = isJsonObject(error.extensions) ? error.extensions : ({} as JsonObject);
  const invalid = response.statusCode === 400 || String(code).startsWith("GRAPHQL_");
  return new ThroughlineError(
    ERROR_CODES.find((known) => known === code) ?? (invalid ? "BAD_USER_INPUT" : "UNAVAILABLE"),
    error.message,
    typeof retryAfterSeconds === "number" ? { retryAfterSeconds } : {},
  );
}

function malformed({ statusCode = 0, headers }: IncomingMessage): ThroughlineError {
  const message =
    statusCode >= 300 && statusCode < 400
      ? `The gate's address redirects (HTTP ${statusCode}), and a key is never sent on. Use the final address.`
      : `The gate's answer (HTTP ${statusCode}) is not a GraphQL result. Check that the address ends in /graphql.`;
  const retryAfterSeconds = Number(headers["retry-after"]);
  return new ThroughlineError("UNAVAILABLE", message, retryAfterSeconds > 0 ? { retryAfterSeconds } : {});
}

export function explain(error: unknown, { url }: Pick<Connection, "url">, timedOut: boolean): ThroughlineError {
  if (error instanceof ThroughlineError) return error;
  const { code } = error as NodeJS.ErrnoException;
  // A refused connection to a name with two addresses has a code and no message.
  const detail = messageOf(error) || code;
  const problem = timedOut ? "did not answer in time" : `could not be reached (${detail})`;
  const isUntrusted = /SELF_SIGNED|UNABLE_TO_(GET_ISSUER|VERIFY)/.test(String(code));
  const remedy = isUntrusted ? " For a private authority, set NODE_EXTRA_CA_CERTS to its certificate's file." : "";
  const message = `The gate at ${endpointOf(url).origin} ${problem}.${remedy}`;
  return new ThroughlineError("UNAVAILABLE", message, { cause: error });
}

/** For an answer that is GraphQL, but not what the schema promises. */
export function unexpectedAnswer(problem: string): ThroughlineError {
  return new ThroughlineError("UNAVAILABLE", `The gate's answer cannot be trusted: ${problem}.`);
}
