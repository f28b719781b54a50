import { join } from "node:path";
import { type Connection, endpointOf } from "../../client/connection.ts";
import { SetupError } from "../../model/errors.ts";
import { keptRoute } from "./kept-route.ts";
import { hooksDirectory, readJsonObject } from "./local-files.ts";

/** Where `login` keeps the gate's address and this machine's key, which may only ACT. */
export function enrolmentFile(env: NodeJS.ProcessEnv): string {
  return join(hooksDirectory(env), "enrolment.json");
}

/** With `url`, only an enrolment at that gate counts. */
export function readEnrolment(env: NodeJS.ProcessEnv, url?: string): Connection | undefined {
  const found = readJsonObject(enrolmentFile(env));
  if (found === undefined) return undefined;
  if (typeof found.url !== "string" || typeof found.key !== "string") {
    throw new SetupError(`${enrolmentFile(env)} lacks the gate's address or key. Remove it and run throughline login.`);
  }
  const isElsewhere = url !== undefined && endpointOf(url).href !== endpointOf(found.url).href;
  return isElsewhere ? undefined : { url: found.url, key: found.key, route: keptRoute(found.route) };
}

/** The enrolment that a command may use, when the environment names no key and no other gate. */
export function enrolmentInUse(env: NodeJS.ProcessEnv): Connection | undefined {
  return env.THROUGHLINE_KEY?.trim() ? undefined : readEnrolment(env, env.THROUGHLINE_URL?.trim() || undefined);
}

export function loginCommand(url: string): string {
  return `throughline login ${endpointOf(url).origin}`;
}
