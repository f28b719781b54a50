import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Client } from "pg";
import { initCluster, startPostmaster } from "../../src/store/embedded/cluster.ts";
import { PORT, SUPERUSER } from "../../src/store/embedded/engine.ts";
import { findInstallations } from "../../src/store/embedded/installations.ts";

export type ThrowawayCluster = {
  /** The URL of its `postgres` database. */
  url: string;
  /** Its Unix socket, for a proxy to connect to. */
  socketPath: string;
  /** The URL of a new, empty database. `options` follow CREATE DATABASE. */
  createDatabase(options?: string): Promise<string>;
  /** kill -9 on the postmaster and every backend. */
  crash(): Promise<void>;
  /** SIGSTOP on all its processes: connections stay open and nothing answers. */
  freeze(): void;
  thaw(): void;
  /** A clean shutdown. */
  stop(): Promise<void>;
  /** Starts it at the same address, after a clean shutdown if it is running. */
  restart(): Promise<void>;
  /** Stops it and deletes its files. */
  destroy(): Promise<void>;
};

/** A private cluster in a temporary directory, with fsync on unless `settings` say otherwise. It ends with this process. */
export async function startThrowawayCluster(settings: Record<string, string> = {}): Promise<ThrowawayCluster> {
  const [installation] = findInstallations();
  if (!installation) throw new Error("PostgreSQL is not installed.");
  const home = mkdtempSync(join(tmpdir(), "tl-pg-"));
  const cluster = { installation, directory: join(home, "data"), logFile: join(home, "log"), settings };
  mkdirSync(cluster.directory, { mode: 0o700 });
  await initCluster({ ...cluster, settings: { fsync: "off" } });
  let postmaster = await startPostmaster(cluster);
  let frozen: number[] = [];

  const url = `postgres://${SUPERUSER}@localhost/postgres?host=${encodeURIComponent(cluster.directory)}&port=${PORT}`;
  const thaw = () => signalAll(frozen.splice(0), "SIGCONT");
  const stop = () => {
    thaw();
    return postmaster.stop();
  };
  return {
    url,
    socketPath: join(cluster.directory, `.s.PGSQL.${PORT}`),
    createDatabase: (options) => createDatabase(url, options),
    async crash() {
      signalAll(freezeFamily(postmaster.pid), "SIGKILL");
      frozen = [];
      await postmaster.exited;
    },
    freeze() {
      frozen = freezeFamily(postmaster.pid);
    },
    thaw,
    stop,
    async restart() {
      await stop();
      postmaster = await startPostmaster(cluster);
    },
    async destroy() {
      await stop();
      rmSync(home, { recursive: true, force: true });
    },
  };
}

export async function createDatabase(clusterUrl: string, options = ""): Promise<string> {
  const name = `test_${randomBytes(8).toString("hex")}`;
  const client = new Client(clusterUrl);
  await client.connect();
  await client.query(`create database ${name} ${options}`).finally(() => client.end());
  const url = new URL(clusterUrl);
  url.pathname = name;
  return url.href;
}

export function childrenOf(parent: number): number[] {
  return execFileSync("ps", ["-A", "-o", "pid=,ppid="], { encoding: "utf8" })
    .trim()
    .split("\n")
    .map((line) => line.trim().split(/\s+/).map(Number))
    .flatMap(([pid, ppid]) => (ppid === parent && pid ? [pid] : []));
}

/** The postmaster is stopped first, so that it forks no backend that the list would miss. */
function freezeFamily(postmaster: number): number[] {
  process.kill(postmaster, "SIGSTOP");
  const children = childrenOf(postmaster);
  signalAll(children, "SIGSTOP");
  return [...children, postmaster];
}

function signalAll(pids: number[], signal: NodeJS.Signals): void {
  for (const pid of pids) {
    try {
      process.kill(pid, signal);
    } catch {
      // It had already ended.
    }
  }
}
