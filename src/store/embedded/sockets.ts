import { closeSync, existsSync, mkdtempSync, openSync, rmSync, symlinkSync } from "node:fs";
import { createConnection } from "node:net";
import { join } from "node:path";

/** Another name for a directory, good in this process until it is closed. */
export type Alias = { path: string; close(): void };

/** A Unix socket's whole path may have 103 bytes on macOS and 107 on Linux. This leaves room for its name. */
const MAX_DIRECTORY_LENGTH = 80;

export const hasProcFs: boolean = existsSync("/proc/self/fd");

/** A name for the directory that is short enough to address the sockets in it. */
export function shortAlias(directory: string): Alias {
  if (Buffer.byteLength(directory) <= MAX_DIRECTORY_LENGTH) return { path: directory, close: () => {} };
  if (hasProcFs) {
    const descriptor = openSync(directory, "r");
    return { path: `/proc/self/fd/${descriptor}`, close: () => closeSync(descriptor) };
  }
  const holder = mkdtempSync("/tmp/throughline-");
  symlinkSync(directory, join(holder, "link"));
  return { path: join(holder, "link"), close: () => rmSync(holder, { recursive: true, force: true }) };
}

/** Whether a live process holds the socket. The kernel answers, so a frozen holder counts and a killed one does not. */
export function isListening(path: string): Promise<boolean> {
  return new Promise((resolve) => {
    const socket = createConnection(path, () => {
      socket.destroy();
      resolve(true);
    });
    socket.on("error", ({ code }: NodeJS.ErrnoException) => resolve(code !== "ECONNREFUSED" && code !== "ENOENT"));
  });
}
