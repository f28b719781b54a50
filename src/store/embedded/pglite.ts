import { Duplex } from "node:stream";
import { Worker } from "node:worker_threads";
import { messageOf, SetupError } from "../../model/errors.ts";
import { packagePath } from "../../model/package-root.ts";
import { type Engine, LOCAL_CONNECTION } from "./engine.ts";
import type { Reply, WorkerRequest } from "./pglite-worker.ts";
import { type Running, supervise } from "./supervise.ts";

/** The PostgreSQL inside our version of PGlite. It can open no other's files. */
const PGLITE_MAJOR = 19;

/** How long a clean shutdown may take. Ending the thread instead loses no commit. */
const STOP_PATIENCE_MS = 5_000;

/** The first byte of the protocol's goodbye, which has no answer. */
const TERMINATE = "X".charCodeAt(0);

type Thread = Running & { exchange(bytes: Uint8Array): Promise<Uint8Array>; kill(): void };

/**
 * PGlite in a thread of its own, so that a slow query never stalls the server and a stuck one can be ended. `pg` speaks
 * the wire protocol to it, so values, errors and time limits are those of any other database.
 */
export const pgliteEngine: Engine = {
  create: async (folder) => (await startThread(folder)).stop(),

  async run(folder, major, log) {
    if (major !== PGLITE_MAJOR) {
      throw new SetupError(
        `The database in ${folder} was made by PGlite with PostgreSQL ${major}, and this Throughline has ${PGLITE_MAJOR}. ` +
          "Run `throughline store backup` with the version that made it, then restore into a new data directory.",
      );
    }
    let thread: Thread;
    let current: Duplex | undefined;
    const stop = await supervise(async (signal) => {
      thread = await startThread(folder, signal);
      return thread;
    }, log);
    const stream = (): Duplex => {
      // There is one session, and two connections must never share it.
      current?.destroy();
      current = connectTo(thread);
      return current;
    };
    return { connection: { ...LOCAL_CONNECTION, host: "pglite", max: 1, idleTimeoutMillis: 0, stream }, stop };
  },
};

async function startThread(folder: string, signal?: AbortSignal): Promise<Thread> {
  const worker = new Worker(packagePath("dist/src/store/embedded/pglite-worker.js"), {
    workerData: folder,
    execArgv: [],
  });
  const waiting: { resolve(bytes: Uint8Array): void; reject(error: Error): void }[] = [];
  let cause = "it was stopped";
  let hasExited = false;
  const failure = (): Error => new Error(`PGlite is not running: ${cause}`);
  const nextReply = (): Promise<Uint8Array> =>
    new Promise((resolve, reject) => (hasExited ? reject(failure()) : waiting.push({ resolve, reject })));
  const kill = (): void => void worker.terminate();

  worker.on("message", (reply: Reply) => {
    if (typeof reply === "string") cause = reply;
    else waiting.shift()?.resolve(reply);
  });
  worker.on("error", (error) => {
    cause = messageOf(error);
  });
  const exited = new Promise<void>((resolve) => {
    worker.on("exit", () => {
      hasExited = true;
      for (const { reject } of waiting.splice(0)) reject(failure());
      resolve();
    });
  });

  signal?.addEventListener("abort", kill);
  await nextReply().finally(() => signal?.removeEventListener("abort", kill));
  return {
    exited,
    kill,
    exchange(bytes) {
      worker.postMessage(bytes satisfies WorkerRequest);
      return nextReply();
    },
    async stop() {
      worker.postMessage("close" satisfies WorkerRequest);
      const timer = setTimeout(kill, STOP_PATIENCE_MS);
      await exited;
      clearTimeout(timer);
    },
  };
}

/** As much of a socket as `pg` uses. It writes whole messages, and corks those that belong to one query. */
function connectTo(thread: Thread): Duplex {
  let isBusy = false;
  const socket = new Duplex({
    read() {},
    writev(chunks, done) {
      const bytes = Buffer.concat(chunks.map(({ chunk }) => chunk));
      if (bytes[0] === TERMINATE) return done();
      isBusy = true;
      thread.exchange(bytes).then((reply) => {
        isBusy = false;
        socket.push(reply);
        done();
      }, done);
    },
    destroy(error, done) {
      // Nothing else can interrupt a query that was given up, and it would keep every later one waiting.
      if (isBusy) thread.kill();
      done(error);
    },
  });
  return Object.assign(socket, {
    setNoDelay() {},
    setKeepAlive() {},
    ref() {},
    unref() {},
    connect: () => process.nextTick(() => socket.emit("connect")),
  });
}
