import { existsSync, rmSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { serviceScript } from "../../integrations/hooks/gate-down.ts";
import { readText, replaceFile } from "../../integrations/hooks/local-files.ts";
import { PROGRAM } from "../../integrations/hooks/wait-command.ts";
import { findWorkplace } from "../../integrations/workplace/workplace.ts";
import { conflict, SetupError, ThroughlineError } from "../../model/errors.ts";
import { readConfig } from "../../server/config.ts";
import { readAddress } from "../../store/address-file.ts";
import type { Manager } from "./manager.ts";
import { dataDirIn, scriptFor, variablesOf } from "./script.ts";

export type Status = {
  manager: string;
  file: string;
  installed: boolean;
  running: boolean;
  /** Where the gate answers. Null unless it could decide a call now. */
  url: string | null;
  dataDir: string | null;
  logs: string;
};

/** A first start makes the database. */
const START_MS = 120_000;
const POLL_MS = 200;
/** A manager takes a moment to start it, so one look does not show that it has failed. */
const MAX_LOOKS_WHILE_STOPPED = 10;

/** Returns what it did, a line each, once the gate answers. */
export async function installService(manager: Manager, env: NodeJS.ProcessEnv): Promise<string[]> {
  const config = readConfig(env);
  if (config.port === 0) throw new SetupError("With PORT=0 the hooks would lose the gate at each start. Name a port.");
  // Asked first, so that nothing is written on a machine that has no manager.
  const isRunning = await manager.isRunning();
  const other = isRunning ? null : await readyAddress(config.dataDir);
  if (other !== null)
    throw conflict(`A server that is not the service runs at ${other}. Stop it, then run this again.`);

  const script = serviceScript(env);
  const isNew = !existsSync(manager.file);
  const { workspace } = await findWorkplace({ directory: process.cwd(), agent: "", env });
  const variables = variablesOf(config, workspace);
  replaceFile(script, scriptFor(variables, env));
  replaceFile(manager.file, manager.describe(script), 0o644);
  await manager.start().catch((error: unknown) => {
    if (isNew) removeFiles(manager, env);
    throw error;
  });
  return [
    `Wrote ${manager.file}. The service keeps ${Object.keys(variables).join(", ")} as they are now, in ${script}.`,
    `The gate is ready at ${await untilReady(manager, config.dataDir)}. To sign in, run: throughline console`,
    manager.schedule,
    ...(PROGRAM.includes("/_npx/") ? ["It runs from npx's cache, and ends with it. Install the package."] : []),
  ];
}

/** Returns the gate's address, once it answers. */
export async function startService(manager: Manager, env: NodeJS.ProcessEnv): Promise<string> {
  const { installed, dataDir } = await statusOf(manager, env);
  if (!installed || dataDir === null) {
    throw new ThroughlineError("NOT_FOUND", "The service is not installed. Run throughline service install.");
  }
  await manager.start();
  return untilReady(manager, dataDir);
}

export async function statusOf(manager: Manager, env: NodeJS.ProcessEnv): Promise<Status> {
  const { name, file, logs } = manager;
  const dataDir = dataDirIn(readText(serviceScript(env)) ?? "") ?? null;
  const installed = dataDir !== null && existsSync(file);
  const running = installed && (await manager.isRunning());
  return { manager: name, file, installed, running, url: running ? await readyAddress(dataDir) : null, dataDir, logs };
}

/** Returns whether there was a service. The data directory stays. */
export async function uninstallService(manager: Manager, env: NodeJS.ProcessEnv): Promise<boolean> {
  const exists = existsSync(manager.file);
  if (exists) await manager.stop();
  removeFiles(manager, env);
  return exists;
}

function removeFiles({ file }: Manager, env: NodeJS.ProcessEnv): void {
  for (const path of [file, serviceScript(env)]) rmSync(path, { force: true });
}

async function untilReady(manager: Manager, dataDir: string): Promise<string> {
  const end = Date.now() + START_MS;
  for (let stopped = 0; stopped < MAX_LOOKS_WHILE_STOPPED && Date.now() < end; await sleep(POLL_MS)) {
    const url = await readyAddress(dataDir);
    if (!(await manager.isRunning())) stopped++;
    else if (url !== null) return url;
  }
  throw new ThroughlineError(
    "UNAVAILABLE",
    `The service is installed, but the gate did not start. See: ${manager.logs}`,
  );
}

async function readyAddress(dataDir: string): Promise<string | null> {
  const url = readAddress(dataDir);
  if (url === undefined) return null;
  const answer = await fetch(new URL("/readyz", url), { signal: AbortSignal.timeout(5_000) }).catch(() => undefined);
  await answer?.body?.cancel();
  return answer?.ok ? url : null;
}
