import type { Command } from "commander";
import { bearerOf, type Connection, endpointOf } from "../../client/connection.ts";
import { DEFAULT_TIMEOUT_MS } from "../../client/transport.ts";
import { type ErrorCode, ThroughlineError } from "../../model/errors.ts";
import { visible } from "../../model/visible.ts";
import { connect } from "../connect.ts";

type Link = { url: string; expiresAt: string };

type Answer = Partial<Link> & { errors?: { message: string; extensions: { code: ErrorCode } }[] };

export function register(program: Command): void {
  program
    .command("console")
    .description("Print a link that signs you in to the web console, once")
    .option("--json", "print the link and its expiry as JSON")
    .action(async ({ json }: { json?: boolean }): Promise<void> => {
      const link = await requestLink(connect());
      console.log(json ? JSON.stringify(link) : visible(link.url));
      if (!json) console.error("Whoever opens it first is signed in as you. It lapses in 10 minutes at the latest.");
    });
}

async function requestLink({ url, key }: Connection): Promise<Link> {
  const endpoint = new URL("auth/link", endpointOf(url));
  const headers = { authorization: bearerOf(key), "content-type": "application/json" };
  const signal = AbortSignal.timeout(DEFAULT_TIMEOUT_MS);
  const answer = await fetch(endpoint, { method: "POST", headers, body: "{}", redirect: "error", signal })
    .then((response) => response.json() as Promise<Answer | null>)
    .catch(() => null);
  if (answer?.url && answer.expiresAt) return { url: answer.url, expiresAt: answer.expiresAt };
  const [error] = answer?.errors ?? [];
  if (error) throw new ThroughlineError(error.extensions.code, error.message);
  throw new ThroughlineError("UNAVAILABLE", `No gate answers at ${endpoint.origin}. Start one with throughline serve.`);
}
