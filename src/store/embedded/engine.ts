import type { PoolConfig } from "pg";
import type { StoreLog } from "../backend.ts";

/** What a data directory needs from each kind of embedded database. The caller holds the directory's lock. */
export type Engine = {
  /** Fills an empty folder with a new database. */
  create(folder: string): Promise<void>;
  /** Runs the database in a folder that PostgreSQL `major` made, and keeps it running until it is stopped. */
  run(folder: string, major: number, log: StoreLog): Promise<{ connection: PoolConfig; stop(): Promise<void> }>;
};

export const SUPERUSER = "throughline";
export const PORT = 5432;

/** `pg` fills whatever is left out from the PG* variables, which are meant for some other database. */
export const LOCAL_CONNECTION: PoolConfig = {
  user: SUPERUSER,
  database: "postgres",
  port: PORT,
  ssl: false,
  sslnegotiation: "postgres",
  options: "-c search_path=public",
};
