// Every commit of every server waits for what runs under the ledger's lock. So a costly call is judged ahead of it, and
// that answer counts if the facts under the lock are the same.
import { isDeepStrictEqual } from "node:util";
import { ThroughlineError } from "../../model/errors.ts";
import type { AuthorizeInput } from "../../policy/input.ts";
import type { Evaluation } from "../../policy/runtime/guarantees.ts";

/** After so many that did not count, a call is evaluated under the lock, or a busy counter would starve it. */
export const MAX_REHEARSALS = 3;

const MAX_AGE_MS = 5_000;

export const OUTDATED: ThroughlineError = new ThroughlineError("UNAVAILABLE", "The facts changed. Try again.");

/** The rehearsed evaluation, if `input` differs from its own only by a little time in which nothing ended. */
export function recall(rehearsed: Evaluation, input: AuthorizeInput): Evaluation {
  const then = rehearsed.input.now;
  const hasEnded = input.approvals?.some(({ expiresAt }) => expiresAt > then && expiresAt <= input.now);
  if (hasEnded || input.now - then > MAX_AGE_MS || !isDeepStrictEqual({ ...input, now: then }, rehearsed.input)) {
    throw OUTDATED;
  }
  return rehearsed;
}
