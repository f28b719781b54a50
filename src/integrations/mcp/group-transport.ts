import { type ChildProcessByStdio, spawn } from "node:child_process";
import { once } from "node:events";
import type { Readable, Writable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { ReadBuffer, serializeMessage, type Transport } from "@modelcontextprotocol/client";
import { deferred } from "./server-link.ts";

export type ServerCommand = { command: string; args: string[]; env: Record<string, string>; maxBufferSize: number };

const GRACE_SECONDS = 2;

/** Waits for its input to end, which it does even if this process is killed outright. Then it ends the group `$1`. */
const REAPER = `read _
for signal in 0 TERM; do kill -s $signal -- "-$1" || exit; sleep ${GRACE_SECONDS}; done
kill -s KILL -- "-$1"`;

/**
 * A server on stdio, in a process group of its own. The SDK's transport signals only the process that it started, and
 * under `npx`, `uvx` or a shell script that is not the server.
 */
export function groupTransport({ command, args, env, maxBufferSize }: ServerCommand): Transport {
  const buffer = new ReadBuffer({ maxBufferSize });
  const ended = deferred<void>();
  let server: ChildProcessByStdio<Writable, Readable, null> | undefined;
  let reaper: ChildProcessByStdio<Writable, null, null> | undefined;
  const report = (error: unknown): void => transport.onerror?.(error as Error);

  function read(chunk: Buffer): void {
    try {
      buffer.append(chunk);
    } catch (error) {
      report(error);
      void transport.close();
    }
    for (;;) {
      try {
        const message = buffer.readMessage();
        if (message === null) return;
        transport.onmessage?.(message);
      } catch (error) {
        report(error);
      }
    }
  }

  const transport: Transport = {
    async start() {
      server = spawn(command, args, { env, stdio: ["pipe", "pipe", "inherit"], detached: true });
      server.stdin.on("error", report);
      server.stdout.on("error", report).on("data", read);
      server.on("close", () => {
        reaper?.stdin.end();
        ended.resolve();
        transport.onclose?.();
      });
      if (server.pid !== undefined) {
        reaper = spawn("/bin/sh", ["-c", REAPER, "throughline-reaper", String(server.pid)], {
          env: { PATH: `/usr/bin:/bin:${env.PATH}` },
          stdio: ["pipe", "ignore", "ignore"],
          detached: true,
        });
        reaper.on("error", report).unref();
        reaper.stdin.on("error", report);
      }
      await once(server, "spawn");
    },
    send: (message) =>
      new Promise((resolve, reject) => {
        server?.stdin.write(serializeMessage(message), (error) => (error ? reject(error) : resolve()));
      }),
    async close() {
      if (server === undefined) return;
      server.stdin.end();
      reaper?.stdin.end();
      await Promise.race([ended.promise, sleep((2 * GRACE_SECONDS + 1) * 1000, undefined, { ref: false })]);
      // There may be no shell for the reaper, and a process that has left the group may still hold the pipe.
      server.kill("SIGKILL");
      server.stdout.destroy();
    },
  };
  return transport;
}
