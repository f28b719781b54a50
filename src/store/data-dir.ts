import { accessSync, chmodSync, constants, mkdirSync, readdirSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { messageOf, SetupError } from "../model/errors.ts";

/** Where keys and the embedded database live when THROUGHLINE_DATA_DIR is not set. */
export function defaultDataDir(): string {
  return process.getuid?.() === 0 ? "/var/lib/throughline" : join(homedir(), ".throughline");
}

export function adminKeyPath(dataDir: string): string {
  return join(dataDir, "admin.key");
}

/**
 * Makes the directory if need be, and returns its absolute path. A new or empty one is closed to other users. One that
 * holds other things keeps its mode, since it may be a home or /tmp; all that we put in it is closed by itself.
 */
export function prepareDataDir(path: string): string {
  const directory = resolve(path);
  try {
    mkdirSync(directory, { recursive: true, mode: 0o700 });
    accessSync(directory, constants.R_OK | constants.X_OK);
    const { uid, mode } = statSync(directory);
    const isShared = (mode & 0o1000) !== 0;
    if (uid === process.getuid?.() && (mode & 0o077) !== 0 && !isShared && readdirSync(directory).length === 0) {
      chmodSync(directory, 0o700);
    }
    return directory;
  } catch (error) {
    const cause = (error as NodeJS.ErrnoException).code === "EEXIST" ? "it is a file" : messageOf(error);
    throw new SetupError(
      `Cannot use ${directory} as the data directory: ${cause}. Set THROUGHLINE_DATA_DIR to another.`,
    );
  }
}
