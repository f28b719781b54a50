import { createParser } from "eventsource-parser";
import type { TypedDocument } from "../../client/transport.ts";
import { type ErrorCode, ThroughlineError } from "../../model/errors.ts";
import { setServerDate } from "./clock.ts";
import { csrfToken, endSession } from "./session.ts";

export { graphql } from "../../client/graphql.ts";
export type { ResultOf, TypedDocument, VariablesOf } from "../../client/transport.ts";

type Answer = { data?: unknown; errors?: { message: string; extensions: { code: ErrorCode } }[] };

const TIMEOUT_MS = 120_000;

/** The server pings an idle stream every 12 seconds. */
const SILENCE_MS = 30_000;

export async function request<Result, Variables>(
  document: TypedDocument<Result, Variables>,
  variables: NoInfer<Variables>,
): Promise<Result> {
  return whileSignedIn(async () => (await post<Answer>("/graphql", { query: document, variables })).data as Result);
}

/** For a route that answers with JSON. */
export async function post<Result>(path: string, body: object): Promise<Result> {
  return answerOf(await send(path, body, "application/json", AbortSignal.timeout(TIMEOUT_MS))) as Result;
}

/** Runs until the stream breaks or `signal` aborts. `onOpen` is called once no event can be missed. */
export function subscribe<Result>(
  document: TypedDocument<Result, Record<string, never>>,
  { signal, onOpen, onResult }: { signal: AbortSignal; onOpen(): void; onResult(result: Result): void },
): Promise<void> {
  return whileSignedIn(async () => {
    const silence = new AbortController();
    const expectSound = (): number => window.setTimeout(() => silence.abort(), SILENCE_MS);
    let timer = expectSound();
    try {
      const either = AbortSignal.any([signal, silence.signal]);
      const response = await send("/graphql", { query: document }, "text/event-stream", either);
      if (!response.ok || !response.body) return void (await answerOf(response));
      onOpen();
      const parser = createParser({
        onEvent: ({ event, data }) => event === "next" && onResult(checked(JSON.parse(data)).data as Result),
      });
      const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
      for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
        clearTimeout(timer);
        timer = expectSound();
        parser.feed(chunk.value);
      }
    } finally {
      clearTimeout(timer);
      silence.abort();
    }
  });
}

/** The whole of a file, or an error: one that breaks off is never handed over. */
export function download(path: string): Promise<File> {
  return whileSignedIn(async () => {
    const response = await send(path, null, "*/*", null);
    if (!response.ok) await answerOf(response);
    const name = /filename="?([^";]+)/.exec(response.headers.get("content-disposition") ?? "")?.[1] ?? "export";
    return new File([await response.blob().catch((cause: unknown) => Promise.reject(unreachable(cause)))], name);
  });
}

async function send(path: string, body: object | null, accept: string, signal: AbortSignal | null): Promise<Response> {
  const headers = { accept, "content-type": "application/json", "x-csrf-token": csrfToken() ?? "" };
  const response = await fetch(path, {
    headers,
    signal,
    ...(body && { method: "POST", body: JSON.stringify(body) }),
  }).catch((cause: unknown) => Promise.reject(unreachable(cause)));
  setServerDate(response.headers.get("date"));
  return response;
}

async function answerOf(response: Response): Promise<Answer> {
  const answer = checked(await response.json().catch((cause: unknown) => Promise.reject(unreachable(cause))));
  if (!response.ok) throw unreachable(response.status);
  return answer;
}

function checked(answer: Answer): Answer {
  const [error] = answer.errors ?? [];
  if (error) throw new ThroughlineError(error.extensions.code, error.message);
  return answer;
}

function unreachable(cause: unknown): ThroughlineError {
  return new ThroughlineError("UNAVAILABLE", "The server did not answer. Check your connection.", { cause });
}

async function whileSignedIn<Result>(call: () => Promise<Result>): Promise<Result> {
  const token = csrfToken();
  try {
    return await call();
  } catch (error) {
    // A late refusal of an earlier session must not end the one that replaced it.
    if (codeOf(error) === "UNAUTHENTICATED" && csrfToken() === token) endSession((error as Error).message);
    throw error;
  }
}

export function codeOf(error: unknown): ErrorCode | null {
  return error instanceof ThroughlineError ? error.code : null;
}
