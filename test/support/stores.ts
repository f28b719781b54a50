import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type Kysely, sql } from "kysely";
import { onTestFinished } from "vitest";
import type { EmbeddedEngine } from "../../src/store/backend.ts";
import { openStore, type StoreOptions } from "../../src/store/open.ts";
import { hasPostgres } from "./database.ts";

/** The embedded engines that this machine can run. */
export const ENGINES: EmbeddedEngine[] = hasPostgres ? ["postgres", "pglite"] : ["pglite"];

export const PATIENTLY = { timeout: 45_000, interval: 100 };

/** A directory that is deleted after the current test. */
export function scratchDirectory(): string {
  const directory = mkdtempSync(join(tmpdir(), "tl-store-"));
  onTestFinished(() => rmSync(directory, { recursive: true, force: true, maxRetries: 10 }));
  return directory;
}

/** A store that is closed after the current test, with the lines that it has logged. */
export async function openTestStore(options: Partial<StoreOptions>) {
  const logged: string[] = [];
  const write = (line: string) => void logged.push(line);
  const dataDir = options.dataDir ?? scratchDirectory();
  const store = await openStore({ log: { info: write, warn: write }, ...options, dataDir });
  onTestFinished(store.close);
  return { ...store, dataDir, logged };
}

export async function rowsOf<Schema>(db: Kysely<Schema>, query: string) {
  return (await sql.raw<Record<string, unknown>>(query).execute(db)).rows;
}

export function migration(query: string) {
  return { up: async (db: Kysely<unknown>) => void (await rowsOf(db, query)) };
}
