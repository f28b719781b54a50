import { bearerOf, endpointOf } from "../../client/connection.ts";
import { DEFAULT_TIMEOUT_MS } from "../../client/transport.ts";
import { type ErrorCode, ThroughlineError } from "../../model/errors.ts";

type Failure = { errors?: { message: string; extensions: { code: ErrorCode } }[] };

/** Calls one of the routes under /auth that take no input. */
export async function postAuth<Answer>(url: string, route: string, key?: string): Promise<Answer> {
  const endpoint = new URL(`auth/${route}`, endpointOf(url));
  const headers = { "content-type": "application/json", ...(key !== undefined && { authorization: bearerOf(key) }) };
  const signal = AbortSignal.timeout(DEFAULT_TIMEOUT_MS);
  const response = await fetch(endpoint, { method: "POST", headers, body: "{}", redirect: "error", signal }).catch(
    () => null,
  );
  const answer = (await response?.json().catch(() => null)) as (Answer & Failure) | null | undefined;
  if (response?.ok && answer) return answer;
  const [error] = answer?.errors ?? [];
  if (error) throw new ThroughlineError(error.extensions.code, error.message);
  throw new ThroughlineError(
    "UNAVAILABLE",
    `No gate answers at ${endpoint.origin}. Check the address, or start one with throughline serve.`,
  );
}
