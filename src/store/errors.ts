import { DatabaseError } from "pg";

/** The database could not be reached, or stopped answering. A commit that ends this way may or may not have happened. */
export class StoreUnavailableError extends Error {
  override readonly name: string = "StoreUnavailableError";
}

/** SQLSTATE classes and codes that tell of the database's condition and say nothing against the query. */
const UNAVAILABLE_STATES: readonly string[] = [
  "08", // connection exception
  "53", // insufficient resources: disk full, out of memory, too many connections
  "57", // operator intervention: shutdown, starting up, statement timeout
  "58", // system error: I/O
  "25006", // read-only, as a primary is after a failover
  "25P03", // idle in a transaction for too long
  "25P04", // transaction timeout
  "40001", // serialization failure, or a conflict with recovery
  "40P01", // deadlock
  "55P03", // lock timeout
];

/** Whether the same call may succeed later, unchanged, because the fault was the database's. Looks through `cause`. */
export function isStoreUnavailable(error: unknown): boolean {
  if (error instanceof StoreUnavailableError) return true;
  if (error instanceof DatabaseError) return UNAVAILABLE_STATES.some((state) => error.code?.startsWith(state));
  return error instanceof Error && isStoreUnavailable(error.cause);
}
