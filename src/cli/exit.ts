import { type ErrorCode, messageOf } from "../model/errors.ts";
import { visible } from "../model/visible.ts";

export const EXIT = {
  ok: 0,
  failed: 1,
  usage: 2,
  notPermitted: 3,
  notFound: 4,
  conflict: 5,
  unavailable: 6,
} as const;

const EXIT_BY_CODE: Record<ErrorCode, number> = {
  BAD_USER_INPUT: EXIT.usage,
  UNAUTHENTICATED: EXIT.notPermitted,
  FORBIDDEN: EXIT.notPermitted,
  NOT_FOUND: EXIT.notFound,
  CONFLICT: EXIT.conflict,
  SNAPSHOT_WANTED: EXIT.conflict,
  RATE_LIMITED: EXIT.unavailable,
  UNAVAILABLE: EXIT.unavailable,
};

/** Prints a failure as one line and sets the exit code that tells its kind. */
export function reportFailure(error: unknown): void {
  const code = (error as { code?: unknown } | null)?.code;
  process.stderr.write(`throughline: ${visible(messageOf(error))}\n`);
  process.exitCode = EXIT_BY_CODE[code as ErrorCode] ?? EXIT.failed;
}
