import { randomUUID } from "node:crypto";
import { closeSync, existsSync, fsyncSync, linkSync, openSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { messageOf, SetupError } from "../model/errors.ts";

/** Reads a secret, making it first if the file is missing. Of servers that race to make it, all read the winner's. */
export function readOrCreateSecret(path: string, generate: () => string): string {
  try {
    if (!existsSync(path)) create(path, `${generate()}\n`);
    return readFileSync(path, "utf8").trim();
  } catch (error) {
    throw new SetupError(`Cannot use ${path}: ${messageOf(error)}`);
  }
}

function create(path: string, text: string): void {
  const draft = `${path}.${randomUUID()}`;
  try {
    writeFileSync(draft, text, { mode: 0o600, flag: "wx", flush: true });
    linkSync(draft, path);
    syncDirectory(dirname(path));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
  } finally {
    rmSync(draft, { force: true });
  }
}

/** A key that signed a durable commit must be as durable itself. Windows cannot open a directory, and has no need. */
export function syncDirectory(directory: string): void {
  if (process.platform === "win32") return;
  const descriptor = openSync(directory, "r");
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}
