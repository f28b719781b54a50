import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, closeSync, openSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../../model/errors.ts";
import { PORT, SUPERUSER } from "./engine.ts";
import type { Installation } from "./installations.ts";
import { hasProcFs, isListening, shortAlias } from "./sockets.ts";
import type { Running } from "./supervise.ts";

/** A cluster on disk. Its only socket is inside `directory`, which no other user may enter. */
export type Cluster = {
  installation: Installation;
  directory: string;
  logFile: string;
  settings?: Record<string, string>;
};

export type Postmaster = Running & { pid: number };

const SOCKET = `.s.PGSQL.${PORT}`;
const POLL_MS = 20;
/** How long each way of stopping is given before the next, harsher one. */
const STOP_PATIENCE_MS = 5_000;
/** A fast shutdown, an immediate one, and the end. None loses a commit. */
const STOP_SIGNALS = ["SIGINT", "SIGQUIT", "SIGKILL"] as const;

/** Fills an empty directory with a new cluster. */
export async function initCluster(cluster: Cluster): Promise<void> {
  const { account } = cluster.installation;
  if (account) chownSync(cluster.directory, account.uid, account.gid);
  const args = ["--username", SUPERUSER, "--encoding=UTF8", "--locale=C", "--auth-local=trust", "--auth-host=reject"];
  args.push("--data-checksums", ...(cluster.settings?.fsync === "off" ? ["--no-sync"] : []));
  const logStart = logSize(cluster);
  const [code] = await once(run(cluster, "initdb", args), "exit");
  if (code !== 0) throw new Error(`initdb failed: ${complaint(cluster, logStart)}`);
}

/** Starts the cluster and waits until it takes queries. The caller must be the only one who runs this directory. */
export async function startPostmaster(cluster: Cluster, signal?: AbortSignal): Promise<Postmaster> {
  const deadline = performance.now() + STOP_PATIENCE_MS;
  for (;;) {
    try {
      return await launch(cluster, signal);
    } catch (error) {
      // The backends of a killed postmaster take a moment to notice, and hold its memory until they do.
      if (!messageOf(error).includes("pre-existing shared memory") || performance.now() > deadline) throw error;
      await sleep(10 * POLL_MS, undefined, { signal });
    }
  }
}

async function launch(cluster: Cluster, signal: AbortSignal | undefined): Promise<Postmaster> {
  await clearLeftover(cluster.directory);
  const settings = {
    listen_addresses: "",
    port: String(PORT),
    // Relative to the cluster's directory, however long that one's path is.
    unix_socket_directories: ".",
    unix_socket_permissions: "0700",
    timezone: "UTC",
    // A failed statement and its details may quote what an agent sent.
    log_min_error_statement: "panic",
    log_error_verbosity: "terse",
    log_checkpoints: "off",
    ...cluster.settings,
  };
  const args = Object.entries(settings).flatMap(([name, value]) => ["-c", `${name}=${value}`]);
  const logStart = logSize(cluster);
  const child = run(cluster, "postgres", args);
  await once(child, "spawn");
  const pid = child.pid as number;
  const watchdog = stopWithThisProcess(pid, cluster.installation);
  const exited = once(child, "exit").then(() => void watchdog.kill("SIGKILL"));
  const hasExited = (): boolean => child.exitCode !== null || child.signalCode !== null;
  const stop = (): Promise<void> => stopProcess(pid, hasExited);

  // There is no deadline: recovery after a crash takes as long as it takes, and stopping it would only repeat it.
  while (!isReady(cluster.directory, pid)) {
    if (signal?.aborted) await stop();
    if (hasExited()) throw new Error(`PostgreSQL did not start: ${complaint(cluster, logStart)}`);
    await sleep(POLL_MS);
  }
  return { pid, exited, stop };
}

function run({ installation, directory, logFile }: Cluster, program: string, args: string[]): ChildProcess {
  const { binDir, account } = installation;
  const log = openSync(logFile, "a", 0o600);
  const handle = openSync(directory, "r");
  try {
    // Handed over as an open descriptor, the directory is in the account's reach though its parents stay closed to it.
    const path = account && hasProcFs ? "/proc/self/fd/3" : directory;
    return spawn(join(binDir, program), ["-D", path, ...args], {
      ...account,
      cwd: "/",
      env: { PATH: "/usr/bin:/bin", LC_ALL: "C", TZ: "UTC", LD_LIBRARY_PATH: process.env.LD_LIBRARY_PATH },
      stdio: ["ignore", log, log, handle],
      // Ctrl-C must reach the server alone, which needs its database to finish what it has begun.
      detached: true,
    });
  } finally {
    closeSync(log);
    closeSync(handle);
  }
}

/** However this process ends, the kernel closes the shell's input, and the shell then shuts the postmaster down. */
function stopWithThisProcess(pid: number, { account }: Installation): ChildProcess {
  const watchdog = spawn("/bin/sh", ["-c", 'read -r _; kill -INT "$1"', "throughline-watchdog", String(pid)], {
    ...account,
    cwd: "/",
    env: {},
    stdio: ["pipe", "ignore", "ignore"],
    detached: true,
  });
  // Without a watchdog, the next start stops the leftover.
  return watchdog.on("error", () => {});
}

/**
 * Stops a postmaster that outlived its server, and removes the lock files of a dead one. Their process id may by now
 * be a stranger's, so it is signalled only while the cluster's own socket answers. Should a backend still be alive,
 * PostgreSQL's shared memory interlock refuses the start.
 */
async function clearLeftover(directory: string): Promise<void> {
  const pid = Number(readPidFile(directory)[0]);
  if (pid > 1 && pid !== process.pid) {
    const alias = shortAlias(directory);
    const answers = (): Promise<boolean> => isListening(join(alias.path, SOCKET));
    const isGone = (): boolean => Number(readPidFile(directory)[0]) !== pid || !sendSignal(pid, 0);
    try {
      // A postmaster has no socket for a moment as it starts, and again as it ends.
      await waitFor(async () => isGone() || (await answers()), 1_000);
      if (await answers()) await stopProcess(pid, async () => !(await answers()));
      await waitFor(isGone, 500);
      if (await answers()) throw new Error("a PostgreSQL that this user cannot stop is running there");
    } finally {
      alias.close();
    }
  }
  for (const file of ["postmaster.pid", `${SOCKET}.lock`]) rmSync(join(directory, file), { force: true });
}

async function stopProcess(pid: number, hasStopped: () => boolean | Promise<boolean>): Promise<void> {
  for (const signal of STOP_SIGNALS) {
    if (await hasStopped()) return;
    sendSignal(pid, signal);
    sendSignal(pid, "SIGCONT");
    await waitFor(hasStopped, STOP_PATIENCE_MS);
  }
}

function sendSignal(pid: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(pid, signal);
  } catch {
    return false;
  }
}

async function waitFor(condition: () => boolean | Promise<boolean>, patienceMs: number): Promise<void> {
  const deadline = performance.now() + patienceMs;
  while (!(await condition()) && performance.now() < deadline) await sleep(POLL_MS);
}

/** The postmaster keeps its id on the first line of this file and its state on the eighth, which is how pg_ctl waits. */
function isReady(directory: string, pid: number): boolean {
  const lines = readPidFile(directory);
  return Number(lines[0]) === pid && lines[7]?.trim() === "ready";
}

function readPidFile(directory: string): string[] {
  try {
    return readFileSync(join(directory, "postmaster.pid"), "utf8").split("\n");
  } catch {
    return [];
  }
}

function logSize({ logFile }: Cluster): number {
  return statSync(logFile, { throwIfNoEntry: false })?.size ?? 0;
}

/** The line that best says why a program failed, among those that it logged. */
function complaint({ logFile }: Cluster, logStart: number): string {
  const text = readFileSync(logFile).subarray(logStart).toString("utf8").trim();
  const line = /(?:FATAL|PANIC|error): +(.*)/.exec(text)?.[1] ?? text.split("\n").at(-1);
  return `${line} (see ${logFile})`;
}
