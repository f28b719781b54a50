import { createHash, randomUUID } from "node:crypto";
import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { messageOf, SetupError } from "../../model/errors.ts";
import { isJsonObject, type JsonObject } from "../../model/json.ts";

export function homeOf(env: NodeJS.ProcessEnv): string {
  return env.HOME || homedir();
}

/** The hooks' keys and state. Not in the host's own directory, which people keep in dotfile repositories. */
export function hooksDirectory(env: NodeJS.ProcessEnv): string {
  return join(homeOf(env), ".throughline", "hooks");
}

/** A name that is safe in a path, whatever the host put in its ids. */
export function nameFor(...parts: unknown[]): string {
  return createHash("sha256").update(JSON.stringify(parts)).digest("hex").slice(0, 32);
}

/** Undefined when there is no such file. One that is there but cannot be read is doubt, and so an error. */
export function readText(file: string, { ignoreBOM = false } = {}): string | undefined {
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM }).decode(readFileSync(file));
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === "ENOENT" || code === "ENOTDIR") return undefined;
    throw new SetupError(`Cannot read ${file}: ${messageOf(error)}.`);
  }
}

export function readJsonObject(file: string): JsonObject | undefined {
  const text = readText(file);
  if (text === undefined || text.trim() === "") return undefined;
  try {
    const value: unknown = JSON.parse(text);
    if (isJsonObject(value)) return value;
  } catch {
    // The parser's message quotes the file, which may hold a token.
  }
  throw new SetupError(`${file} does not hold a JSON object. Repair or remove it.`);
}

/** Hooks run side by side, and none may read half a file. */
export function replaceFile(file: string, text: string | Buffer, mode = 0o600): void {
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  const draft = `${file}.${randomUUID()}.tmp`;
  try {
    writeFileSync(draft, text, { mode });
    renameSync(draft, file);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}
