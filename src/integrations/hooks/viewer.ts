import type { Connection } from "../../client/connection.ts";
import { graphql } from "../../client/graphql.ts";
import { type CallOptions, withRetries } from "../../client/retry.ts";
import { type ResultOf, request } from "../../client/transport.ts";

const VIEWER = graphql("query HookViewer { viewer { caller permissions projects agents roles attests } }");

/** Who the server takes this key for, and what it may do. */
export async function findViewer(
  connection: Connection,
  options?: CallOptions,
): Promise<ResultOf<typeof VIEWER>["viewer"]> {
  return (await withRetries((attempt) => request(connection, VIEWER, {}, attempt), options)).viewer;
}
