import type { PoolConfig } from "pg";

export const EMBEDDED_ENGINES = ["postgres", "pglite"] as const;

export type EmbeddedEngine = (typeof EMBEDDED_ENGINES)[number];

export type StoreLog = { info(message: string): void; warn(message: string): void };

/** A running database, before anything has connected to it. */
export type Backend = {
  engine: "external" | EmbeddedEngine;
  connection: PoolConfig;
  /** Where it is, for people. Never holds a password. */
  location: string;
  stop(): Promise<void>;
};
