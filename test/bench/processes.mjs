// Starts what is measured, and reads its use of CPU and memory from /proc. Elsewhere those figures are left out.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, openSync, readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";

const TICK_MICROSECONDS = 10_000;

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** Runs a server with a cleared environment, and waits until `readyUrl` answers. */
export async function startProcess(command, args, { home, env, logFile, readyUrl }) {
  const log = openSync(logFile, "a");
  const child = spawn(command, args, {
    cwd: home,
    env: { PATH: process.env.PATH, HOME: home, ...env },
    stdio: ["ignore", log, log],
  });
  await once(child, "spawn");
  const exited = once(child, "exit");
  while (
    !(await fetch(readyUrl).then(
      ({ ok }) => ok,
      () => false,
    ))
  ) {
    if (child.exitCode !== null)
      throw new Error(`${command} did not start:\n${readFileSync(logFile, "utf8").slice(-2000)}`);
    await sleep(100);
  }
  return {
    pid: child.pid,
    async stop() {
      child.kill("SIGTERM");
      await exited;
    },
  };
}

function statOf(pid) {
  try {
    const fields = readFileSync(`/proc/${pid}/stat`, "utf8")
      .replace(/^.*\) /s, "")
      .split(" ")
      .map(Number);
    return { pid, parent: fields[1], ticks: fields[11] + fields[12] + fields[13] + fields[14] };
  } catch {
    return { pid, parent: -1, ticks: 0 };
  }
}

function family(root) {
  const all = readdirSync("/proc")
    .filter((name) => /^\d+$/.test(name))
    .map((name) => statOf(Number(name)));
  const members = all.filter(({ pid }) => pid === root);
  for (const member of members) members.push(...all.filter(({ parent }) => parent === member.pid));
  return members;
}

/** Of a process and all below it, which for Throughline takes in its PostgreSQL. */
export function cpuMicroseconds(pid) {
  if (!existsSync("/proc/self/stat")) return Number.NaN;
  return family(pid).reduce((sum, { ticks }) => sum + ticks, 0) * TICK_MICROSECONDS;
}

export function residentMegabytes(pid) {
  if (!existsSync("/proc/self/status")) return Number.NaN;
  return Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1]) / 1024;
}
