import type { PostgresPool, PostgresPoolClient } from "kysely";
import { DatabaseError, Pool, type PoolClient, type PoolConfig, type QueryResult } from "pg";
import { messageOf } from "../model/errors.ts";
import { columnTypes } from "./column-types.ts";
import { StoreUnavailableError } from "./errors.ts";
import { runStatement } from "./prepared.ts";

export const CONNECT_TIMEOUT_MS = 5_000;

/**
 * A pool that fails quickly when its database is dead or hung, and holds only connections that are sound and outside a
 * transaction. A transaction-mode pooler may sit in between, and then nothing is kept on a session.
 */
export function createPool(config: PoolConfig, queryTimeoutMs: number): PostgresPool {
  const pool = new Pool({
    connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
    idleTimeoutMillis: 60_000,
    keepAlive: true,
    keepAliveInitialDelayMillis: 10_000,
    fallback_application_name: "throughline",
    types: columnTypes(),
    ...config,
  });
  // An error event with no listener ends the process. The pool drops a failed idle client by itself, and the holder of
  // a checked-out one hears from its next query.
  pool.on("error", () => {});
  pool.on("connect", (client) => {
    client.on("error", () => {});
    // A hung database never answers a goodbye, and the half-closed socket would keep the process alive.
    const { stream } = client.connection;
    stream.once("finish", () => stream.destroy());
  });
  return {
    connect: async () => guard(await pool.connect().catch(throwUnavailable), queryTimeoutMs),
    end: () => pool.end(),
  };
}

function throwUnavailable(cause: unknown): never {
  // A name with several addresses fails with an AggregateError, whose own message is empty.
  const message = messageOf(cause instanceof AggregateError ? cause.errors[0] : cause);
  throw new StoreUnavailableError(message, { cause });
}

function guard(client: PoolClient, queryTimeoutMs: number): PostgresPoolClient {
  let lost: Error | undefined;
  let lastQueryFailed = false;
  const onError = (error: Error): void => {
    lost ??= error;
  };
  client.on("error", onError);

  function abandon(): void {
    lost ??= new Error(`the database did not answer within ${queryTimeoutMs / 1000} s`);
    client.connection.stream.destroy();
  }

  async function query(text: string, parameters: unknown[]): Promise<QueryResult> {
    if (lost) throwUnavailable(lost);
    const timer = setTimeout(abandon, queryTimeoutMs);
    try {
      const result = await runStatement(client, text, parameters);
      lastQueryFailed = false;
      return result;
    } catch (error) {
      lastQueryFailed = true;
      if (error instanceof DatabaseError && (error.severity === "FATAL" || error.severity === "PANIC")) lost ??= error;
      if (lost) throwUnavailable(lost);
      throw error;
    } finally {
      clearTimeout(timer);
    }
  }

  async function release(): Promise<void> {
    // An error arrives ahead of the transaction status that follows it, so an empty query fetches the true one.
    if (lastQueryFailed) await query("", []).catch(onError);
    client.off("error", onError);
    client.release(lost !== undefined || client.getTransactionStatus() !== "I");
  }

  // Kysely's type also has an overload for cursors, which we do not use.
  return { query: query as unknown as PostgresPoolClient["query"], release };
}
