import type { TestProject } from "vitest/node";
import { findInstallations } from "../../src/store/embedded/installations.ts";
import { startThrowawayCluster } from "./cluster.ts";

declare module "vitest" {
  interface ProvidedContext {
    clusterUrl: string | undefined;
  }
}

const RULE = "!".repeat(100);
const NO_POSTGRES = `
${RULE}
  PostgreSQL IS NOT INSTALLED. Tests run on PGlite, and those that need several connections are SKIPPED:
  races, several servers, database faults. Install PostgreSQL 14 or later to run them.
${RULE}
`;

/** One cluster for the whole run. Each test makes its own database in it. */
export default async function setup(project: TestProject): Promise<() => Promise<void>> {
  if (findInstallations().length === 0) {
    console.warn(NO_POSTGRES);
    return async () => console.warn(NO_POSTGRES);
  }
  const cluster = await startThrowawayCluster({ fsync: "off", full_page_writes: "off", max_connections: "300" });
  project.provide("clusterUrl", cluster.url);
  return cluster.destroy;
}
