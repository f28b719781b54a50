import { channel } from "node:diagnostics_channel";
import { type ExecutionResult, GraphQLError } from "graphql";
import type { Gate } from "../gate/gate.ts";
import { type ErrorCode, ThroughlineError } from "../model/errors.ts";
import type { Log } from "../model/log.ts";
import { isStoreUnavailable } from "../store/errors.ts";
import { withinSize } from "./admission/answer-size.ts";

/** For a request that is turned away before it runs. One that runs is answered with 200, whatever its errors. */
const HTTP_STATUS: Record<ErrorCode, number> = {
  BAD_USER_INPUT: 400,
  UNAUTHENTICATED: 401,
  FORBIDDEN: 403,
  NOT_FOUND: 404,
  CONFLICT: 409,
  SNAPSHOT_WANTED: 409,
  RATE_LIMITED: 429,
  UNAVAILABLE: 503,
};

const MAX_MESSAGE_LENGTH = 2_000;

/** The code of each error that a caller is given is published here. */
export const ERROR_CHANNEL = "throughline:error";

const errorChannel = channel(ERROR_CHANNEL);

/** What the caller may be told of anything thrown. What nobody foresaw is logged, and shows only as UNAVAILABLE. */
export function publicError(thrown: unknown, log: Log, requestId: string): GraphQLError {
  const located = thrown instanceof GraphQLError ? thrown : undefined;
  const { code, message, retryAfterSeconds } = explain(thrown, log, requestId);
  errorChannel.publish(code);
  return new GraphQLError(shorten(message), {
    source: located?.source,
    positions: located?.positions,
    path: located?.path,
    extensions: { code, ...(retryAfterSeconds !== undefined && { retryAfterSeconds }) },
  });
}

export function publicResult(whole: ExecutionResult, { log, limits }: Gate, requestId: string): ExecutionResult {
  const result = withinSize(whole, limits.answerBytes);
  return result.errors
    ? { ...result, errors: result.errors.map((error) => publicError(error, log, requestId)) }
    : result;
}

export function httpStatusOf({ extensions }: GraphQLError): number {
  return HTTP_STATUS[extensions.code as ErrorCode];
}

function explain(thrown: unknown, log: Log, requestId: string): ThroughlineError {
  let cause = thrown;
  while (cause instanceof GraphQLError && cause.originalError) cause = cause.originalError;
  if (cause instanceof ThroughlineError) return cause;
  // An error with no path arose before any field ran, so it is about the request itself.
  if (thrown instanceof GraphQLError && !thrown.path) return new ThroughlineError("BAD_USER_INPUT", thrown.message);
  if (isStoreUnavailable(cause)) {
    log.warn({ requestId, cause: (cause as Error).message }, "The database is unavailable.");
    const message = "The database is unavailable, so nothing can be permitted. Try again shortly.";
    return new ThroughlineError("UNAVAILABLE", message, { retryAfterSeconds: 1 });
  }
  log.error({ requestId, stack: cause instanceof Error ? cause.stack : String(cause) }, "A request failed.");
  return new ThroughlineError("UNAVAILABLE", `The server failed. Its log has the cause under request ${requestId}.`);
}

/** GraphQL quotes a bad value whole, and puts the cause after it. */
function shorten(message: string): string {
  if (message.length <= MAX_MESSAGE_LENGTH) return message;
  return `${message.slice(0, MAX_MESSAGE_LENGTH / 2)} … ${message.slice(-MAX_MESSAGE_LENGTH / 2)}`.toWellFormed();
}
