import { inject } from "vitest";
import { createDatabase } from "./cluster.ts";

export { startThrowawayCluster, type ThrowawayCluster } from "./cluster.ts";

const clusterUrl = inject("clusterUrl");

/** For `describe.skipIf(!hasPostgres)` around tests that need several connections. */
export const hasPostgres: boolean = clusterUrl !== undefined;

/** The URL of a fresh, empty database. Where PostgreSQL is not installed there is none, and the store uses PGlite. */
export async function createTestDatabase(): Promise<string | undefined> {
  return clusterUrl === undefined ? undefined : createDatabase(clusterUrl);
}
