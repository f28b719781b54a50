// A running server leaves its address in its data directory, so that commands on the same machine find it.
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const FILE = "server.url";

export function readAddress(dataDir: string): string | undefined {
  try {
    return readFileSync(join(dataDir, FILE), "utf8").trim() || undefined;
  } catch {
    return undefined;
  }
}

/** Returns the way to take it back. A directory that is read-only goes without. */
export function writeAddress(dataDir: string, url: string): () => void {
  try {
    writeFileSync(join(dataDir, FILE), `${url}\n`, { mode: 0o600 });
  } catch {
    return () => {};
  }
  return () => {
    if (readAddress(dataDir) === url) rmSync(join(dataDir, FILE), { force: true });
  };
}
