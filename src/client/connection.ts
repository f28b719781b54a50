import { ThroughlineError } from "../model/errors.ts";
import type { Route } from "./route.ts";

/** Where the gate is, and the credential to show it: an API key or a token from a trusted issuer. */
export type Connection = {
  url: string;
  key: string;
  /** What a hook says of itself, for the list of the fleet. */
  installation?: string;
  /** By default, what the environment says at each call. */
  route?: Route | undefined;
};

export const DEFAULT_URL = "http://127.0.0.1:4000/graphql";

/** An agent's connection. It never falls back to the admin key, which may approve. */
export function agentConnection(given: Partial<Connection> = {}, env: NodeJS.ProcessEnv = process.env): Connection {
  const key = given.key ?? env.THROUGHLINE_KEY ?? "";
  if (key.trim() === "") {
    throw new ThroughlineError("UNAUTHENTICATED", "No key was given. Set THROUGHLINE_KEY to a key that may ACT.");
  }
  return { url: given.url ?? (env.THROUGHLINE_URL?.trim() || DEFAULT_URL), key, route: given.route };
}

/** The /graphql address. A bare origin means its /graphql. */
export function endpointOf(url: string): URL {
  const endpoint = URL.canParse(url.trim()) ? new URL(url.trim()) : undefined;
  if (endpoint?.protocol !== "http:" && endpoint?.protocol !== "https:") {
    throw new ThroughlineError(
      "BAD_USER_INPUT",
      `The gate's address must be an http or https URL like ${DEFAULT_URL}.`,
    );
  }
  if (endpoint.pathname === "/") endpoint.pathname = "/graphql";
  return endpoint;
}

export function bearerOf(key: string): string {
  const trimmed = key.trim();
  if (!/^[\x21-\x7e]+$/.test(trimmed)) {
    throw new ThroughlineError("UNAUTHENTICATED", "The key is empty, or holds a space or a character that no key has.");
  }
  return `Bearer ${trimmed}`;
}
