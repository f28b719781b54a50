import { json } from "node:stream/consumers";
import { type Connection, endpointOf } from "../../client/connection.ts";
import { send } from "../../client/send.ts";
import { DEFAULT_TIMEOUT_MS, explain } from "../../client/transport.ts";
import { type ErrorCode, ThroughlineError } from "../../model/errors.ts";

type Failure = { errors?: { message: string; extensions: { code: ErrorCode } }[] };

/** Calls one of the routes under /auth that take no input. */
export async function postAuth<Answer>(gate: Partial<Connection> & { url: string }, name: string): Promise<Answer> {
  const endpoint = new URL(`auth/${name}`, endpointOf(gate.url));
  const headers = { "content-type": "application/json" };
  const signal = AbortSignal.timeout(DEFAULT_TIMEOUT_MS);
  const response = await send(gate, endpoint, { method: "POST", headers, signal }, "{}").catch((error: unknown) => {
    if ((error as NodeJS.ErrnoException).code !== "ECONNREFUSED") throw explain(error, gate, signal.aborted);
  });
  const answer = (response && (await json(response).catch(() => null))) as (Answer & Failure) | null | undefined;
  if (response?.statusCode === 200 && answer) return answer;
  const [error] = answer?.errors ?? [];
  if (error) throw new ThroughlineError(error.extensions.code, error.message);
  throw new ThroughlineError(
    "UNAVAILABLE",
    `No gate answers at ${endpoint.origin}. Check the address, or start one with throughline serve.`,
  );
}
