import { Client } from "pg";
import { messageOf, SetupError } from "../model/errors.ts";
import type { Backend, StoreLog } from "./backend.ts";
import { negotiateTls, withoutTls } from "./tls.ts";

const URL_ADVICE = "Write it as postgres://user:password@host:5432/database, with the password percent-encoded.";

/** The database that DATABASE_URL names. */
export async function externalBackend(databaseUrl: string, dataDir: string, log: StoreLog): Promise<Backend> {
  const connectionString = databaseUrl.trim();
  // An unescaped / ? or # in a password ends the host early, and part of the password would be shown as the address.
  if (
    !/^postgres(ql)?:\/\//i.test(connectionString) ||
    /^[^/]+\/\/[^/?#@]*:[^/?#@]*[/?#][^@]*@/.test(withoutQueryPairs(connectionString))
  ) {
    throw new SetupError(`DATABASE_URL is not a valid PostgreSQL URL. ${URL_ADVICE}`);
  }
  try {
    const { host, port, database } = new Client({ connectionString: withoutTls(connectionString), ssl: true });
    const location = `${host}:${port}/${database}`;
    const connection = await negotiateTls(connectionString, { host, location, dataDir, log });
    return { engine: "external", connection, location, stop: async () => {} };
  } catch (error) {
    if (error instanceof SetupError) throw error;
    throw new SetupError(`DATABASE_URL cannot be used: ${messageOf(error)}. ${URL_ADVICE}`);
  }
}

/** A parameter such as `user=name@tenant` may hold an @ of its own. */
function withoutQueryPairs(url: string): string {
  return url.replace(/[?&][a-z_]+=[^&]*/g, "");
}
