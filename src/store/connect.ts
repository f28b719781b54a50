import {
  CompiledQuery,
  type DatabaseConnection,
  type Driver,
  Kysely,
  PostgresDialect,
  PostgresDriver,
  type TransactionSettings,
} from "kysely";
import type { PoolConfig } from "pg";
import { createPool } from "./pool.ts";

const QUERY_TIMEOUT_MS = 10_000;

/** Kysely on a guarded pool. No connection is made until the first query. */
export function connect<Schema>(config: PoolConfig, queryTimeoutMs: number = QUERY_TIMEOUT_MS): Kysely<Schema> {
  const pool = createPool(config, queryTimeoutMs);

  // The database's own limits travel with each BEGIN. They free the locks of a server that froze in a transaction, and
  // keep backends from piling up behind a lock after their clients have given up.
  const limits = [
    `set local lock_timeout = ${Math.ceil(queryTimeoutMs / 2)}`,
    `set local statement_timeout = ${queryTimeoutMs}`,
    `set local idle_in_transaction_session_timeout = ${queryTimeoutMs}`,
  ].join("; ");

  class LimitedDriver extends PostgresDriver {
    override async beginTransaction(connection: DatabaseConnection, settings: TransactionSettings): Promise<void> {
      // The level is always named, because a database may have been given another default.
      const { isolationLevel = "read committed", accessMode = "" } = settings;
      await connection.executeQuery(
        CompiledQuery.raw(`begin isolation level ${isolationLevel} ${accessMode}; ${limits}`),
      );
    }
  }

  class LimitedDialect extends PostgresDialect {
    override createDriver(): Driver {
      return new LimitedDriver({ pool });
    }
  }

  return new Kysely<Schema>({ dialect: new LimitedDialect({ pool }) });
}
