export const ERROR_CODES = [
  "UNAUTHENTICATED",
  "FORBIDDEN",
  "BAD_USER_INPUT",
  "NOT_FOUND",
  "CONFLICT",
  "SNAPSHOT_WANTED",
  "RATE_LIMITED",
  "UNAVAILABLE",
] as const;

export type ErrorCode = (typeof ERROR_CODES)[number];

/** A call that could not be judged. Its message is written for the caller and is safe to send. */
export class ThroughlineError extends Error {
  override readonly name: string = "ThroughlineError";
  readonly code: ErrorCode;
  /** How long to wait before the same call may succeed. */
  readonly retryAfterSeconds: number | undefined;

  constructor(code: ErrorCode, message: string, options: { cause?: unknown; retryAfterSeconds?: number } = {}) {
    super(message, "cause" in options ? { cause: options.cause } : undefined);
    this.code = code;
    this.retryAfterSeconds = options.retryAfterSeconds;
  }
}

/** Something that the operator must put right. The message is one line that names the cause and the remedy. */
export class SetupError extends Error {
  override readonly name: string = "SetupError";
}

/** The text of anything thrown, Error or not. */
export function messageOf(thrown: unknown): string {
  return thrown instanceof Error ? thrown.message : String(thrown);
}

/** Also for what exists outside the caller's projects, so that the two cannot be told apart. */
export function notFound(kind: string, id: string): ThroughlineError {
  return new ThroughlineError("NOT_FOUND", `There is no ${kind} ${id} that this credential may use.`);
}

export function conflict(message: string): ThroughlineError {
  return new ThroughlineError("CONFLICT", message);
}
