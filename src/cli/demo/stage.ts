import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Connection } from "../../client/connection.ts";
import { graphql } from "../../client/graphql.ts";
import type { CreateApiKeyInput } from "../../client/schema.generated.ts";
import { request } from "../../client/transport.ts";
import { HOSTS } from "../../integrations/hosts/lookup.ts";
import type { Log } from "../../model/log.ts";
import { readConfig } from "../../server/config.ts";
import { type RunningServer, startServer } from "../../server/server.ts";
import { adminKeyPath } from "../../store/data-dir.ts";
import { note } from "../terminal/print.ts";

/** A temporary server, and the credentials of those who appear in the demo. */
export type Stage = Clock & {
  server: RunningServer;
  admin: Connection;
  agent: Connection;
  approver: Connection;
  /** Makes a key. */
  holder(input: CreateApiKeyInput): Promise<Connection>;
};

/** The server's clock, which can start in the past so that sample data has a history. It only moves forwards. */
type Clock = {
  /** Moves it on to this many minutes ago. */
  skipTo(minutesAgo: number): void;
  pass(minutes: number): void;
};

const CREATE_KEY = graphql("mutation ($input: CreateApiKeyInput!) { createApiKey(input: $input) { secret } }");

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

const LOG: Log = {
  debug: () => {},
  info: () => {},
  warn: () => {},
  error: (...said: unknown[]) => note(String(said.at(-1))),
};

/**
 * Runs `play` against a real server in a directory of its own, and leaves nothing behind. None of the user's server
 * settings reach it. Ctrl-C aborts the signal, and `play` should then end.
 */
export async function withStage(
  play: (stage: Stage, interrupted: AbortSignal) => Promise<void>,
  daysAgo: number = 0,
): Promise<void> {
  let minutesBehind = daysAgo * 24 * 60;
  const skipTo = (minutesAgo: number): void => {
    minutesBehind = Math.max(0, Math.min(minutesBehind, minutesAgo));
  };
  const clock: Clock = { skipTo, pass: (minutes) => skipTo(minutesBehind - minutes) };
  const interruption = new AbortController();
  const interrupt = (): void => interruption.abort(new Error("The demo was interrupted."));
  for (const signal of SIGNALS) process.on(signal, interrupt);
  const dataDir = mkdtempSync(join(tmpdir(), "throughline-demo-"));
  let server: RunningServer | undefined;
  try {
    const config = readConfig({
      PORT: "0",
      THROUGHLINE_DATA_DIR: dataDir,
      THROUGHLINE_ENGINE: process.env.THROUGHLINE_ENGINE,
    });
    server = await startServer(config, { log: LOG, now: () => Date.now() - minutesBehind * 60_000 });
    await play(await cast(server, clock), interruption.signal);
  } finally {
    await server?.stop();
    rmSync(dataDir, { recursive: true, force: true, maxRetries: 3 });
    for (const signal of SIGNALS) process.off(signal, interrupt);
  }
}

/** The demo's agents are named after the host that runs under their provider's accounts. */
export function agentOn(provider: string): string {
  return HOSTS.find((host) => host.provider === provider)?.name ?? provider;
}

async function cast(server: RunningServer, clock: Clock): Promise<Stage> {
  const { url, dataDir } = server;
  const admin = { url, key: readFileSync(adminKeyPath(dataDir), "utf8").trim() };
  const holder = async (input: CreateApiKeyInput): Promise<Connection> => ({
    url,
    key: (await request(admin, CREATE_KEY, { input })).createApiKey.secret,
  });
  return {
    ...clock,
    server,
    admin,
    holder,
    agent: await holder({ subject: "laptop", permissions: ["ACT"], attests: ["anthropic"] }),
    approver: await holder({ subject: "reviewer", permissions: ["APPROVE"] }),
  };
}
