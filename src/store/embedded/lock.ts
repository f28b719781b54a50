import { createHash, randomBytes, randomInt } from "node:crypto";
import { once } from "node:events";
import { existsSync, readdirSync, realpathSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { isListening, shortAlias } from "./sockets.ts";

export type Lock = { release(): Promise<void> };

const ATTEMPTS = 6;

/**
 * Takes the directory for this process, or returns undefined if another has it. The lock is a listening socket, so it
 * ends with its holder however that one dies, and holds while it is frozen. No process id or clock is trusted.
 */
export async function lockDirectory(directory: string): Promise<Lock | undefined> {
  if (process.platform === "win32") return lockWithNamedPipe(directory);
  for (let attempt = 1; attempt <= ATTEMPTS; attempt++) {
    const lock = await contend(directory);
    if (lock) return lock;
    // Two that start together each see the other, and both step back.
    await sleep(randomInt(10, 100));
  }
  return undefined;
}

/** Each contender shows its own socket before it looks for others, so of any two, at least one sees the other. */
async function contend(directory: string): Promise<Lock | undefined> {
  const name = `lock-${randomBytes(6).toString("hex")}`;
  const alias = shortAlias(directory);
  const socket = await listen(join(alias.path, name)).catch((error: unknown) => {
    alias.close();
    throw error;
  });
  const lock = { release: () => socket.release().finally(alias.close) };

  let isContested = false;
  for (const other of readdirSync(directory).filter((file) => file.startsWith("lock-") && file !== name)) {
    if (await isListening(join(alias.path, other))) isContested = true;
    else rmSync(join(directory, other), { force: true });
  }
  // A rival may have taken our socket for a dead one, in the instant before it began to listen.
  if (!isContested && existsSync(join(directory, name))) return lock;
  await lock.release();
  return undefined;
}

function lockWithNamedPipe(directory: string): Promise<Lock | undefined> {
  const name = createHash("sha256").update(realpathSync.native(directory)).digest("hex");
  return listen(`\\\\.\\pipe\\throughline-${name}`).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== "EADDRINUSE") throw error;
    return undefined;
  });
}

async function listen(path: string): Promise<Lock> {
  const server = createServer((socket) => socket.destroy()).unref();
  await once(server.listen(path), "listening");
  return { release: () => new Promise((resolve) => server.close(() => resolve())) };
}
