// A repository's settings can set a hook's environment. So a key on disk is kept with the route by which it is sent.
import { endpointOf } from "../../client/connection.ts";
import { type Route, routeFrom } from "../../client/route.ts";
import { isJsonObject } from "../../model/json.ts";

/** What `install` and `login` write beside the address. Nothing, for the direct route. */
export function routeToKeep(url: string, env: NodeJS.ProcessEnv): Route | undefined {
  const route = routeFrom(env, endpointOf(url));
  return Object.keys(route).length > 0 ? route : undefined;
}

export function keptRoute(kept: unknown): Route {
  if (!isJsonObject(kept)) return {};
  const { proxy, caFile } = kept;
  return { ...(typeof proxy === "string" && { proxy }), ...(typeof caFile === "string" && { caFile }) };
}
