import { readFileSync } from "node:fs";
import { type Connection, DEFAULT_URL, endpointOf } from "../client/connection.ts";
import { enrolmentInUse } from "../integrations/hooks/enrolment.ts";
import { ThroughlineError } from "../model/errors.ts";
import { readAddress } from "../store/address-file.ts";
import { adminKeyPath, defaultDataDir } from "../store/data-dir.ts";
import { confirm } from "./terminal/confirm.ts";

/** `isAdminKey` says that the key was found in the data directory, and that nobody chose to give it. */
export type PersonConnection = Connection & { isAdminKey: boolean; isEnrolment?: boolean };

export const CONNECTION_HELP = `
The server and the key come from THROUGHLINE_URL and THROUGHLINE_KEY.
On the server's own machine neither is needed: its address and admin key are read from the data directory.`;

const LOOPBACK: readonly string[] = ["127.0.0.1", "localhost", "[::1]"];

/** The connection for people's commands: THROUGHLINE_URL and THROUGHLINE_KEY, or else this machine's own server. */
export function connect(env: NodeJS.ProcessEnv = process.env): PersonConnection {
  const dataDir = env.THROUGHLINE_DATA_DIR?.trim() || defaultDataDir();
  const local = readAddress(dataDir);
  const url = env.THROUGHLINE_URL?.trim() || local || DEFAULT_URL;
  const key = env.THROUGHLINE_KEY?.trim();
  if (key) return { url, key, isAdminKey: false };

  // The admin key is never sent to another machine on the word of an environment variable.
  if (url !== local && !LOOPBACK.includes(endpointOf(url).hostname)) {
    throw new ThroughlineError("UNAUTHENTICATED", `Set THROUGHLINE_KEY to a key for ${endpointOf(url).origin}.`);
  }
  const path = adminKeyPath(dataDir);
  try {
    return { url, key: readFileSync(path, "utf8").trim(), isAdminKey: true };
  } catch (cause) {
    const enrolment = enrolmentInUse(env);
    const remedy = enrolment
      ? `This machine's enrolment is only for its agents. Use the console at ${endpointOf(enrolment.url).origin}, or set THROUGHLINE_KEY.`
      : "Set THROUGHLINE_KEY, or start a server here with `throughline serve`.";
    throw new ThroughlineError("UNAUTHENTICATED", `No key was given, and ${path} cannot be read. ${remedy}`, { cause });
  }
}

/** For the commands that are about this machine: its enrolment, if it has one and no key is given. */
export function connectAsMachine(env: NodeJS.ProcessEnv = process.env): PersonConnection {
  const enrolment = enrolmentInUse(env);
  return enrolment ? { ...enrolment, isAdminKey: false, isEnrolment: true } : connect(env);
}

/** A key that was found, and not given, permits an agent nothing unless a person at a terminal says so. */
export async function confirmAdminKey(connection: PersonConnection, question: string, lines: string[]): Promise<void> {
  if (!connection.isAdminKey) return;
  const refusal =
    "With this machine's admin key, a person must confirm this at a terminal. A script needs THROUGHLINE_KEY.";
  await confirm(question, refusal, [...lines, ""]);
}
