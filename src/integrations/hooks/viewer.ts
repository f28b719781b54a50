import type { Connection } from "../../client/connection.ts";
import { graphql } from "../../client/graphql.ts";
import { type CallOptions, withRetries } from "../../client/retry.ts";
import { request } from "../../client/transport.ts";

export type Viewer = {
  caller: string;
  permissions: string[];
  projects: string[] | null;
  agents: string[] | null;
  roles: string[] | null;
  attests: string[];
};

const VIEWER = graphql("query HookViewer { viewer { caller permissions projects agents roles attests } }");

/** Who the server takes this key for, and what it may do. */
export async function findViewer(connection: Connection, options?: CallOptions): Promise<Viewer> {
  return (await withRetries((attempt) => request(connection, VIEWER, {}, attempt), options)).viewer;
}
