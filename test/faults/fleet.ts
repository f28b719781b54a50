import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Client } from "pg";
import { onTestFinished } from "vitest";
import { startThrowawayCluster } from "../support/cluster.ts";
import { startServeProcess } from "../support/serve.ts";
import { startDatabaseProxy } from "./database-proxy.ts";

export const BUDGET = { windowSeconds: 60, maxPerValue: 100 };

/** Refunds have a budget for each customer, and nothing is mailed after a page has been fetched. */
const policySettings = {
  counters: { refunds: { actions: ["refund.create"], sum: "/params/amount", per: "/params/customer", ...BUDGET } },
  marks: { untrusted: { actions: ["net.fetch"] } },
  operations: {
    rules: {
      ordinary: { effect: "allow", actions: ["refund.create", "net.fetch", "mail.send"] },
      injection: { effect: "deny", actions: ["mail.send"], after: ["untrusted"] },
    },
  },
};

/** Real server processes on one PostgreSQL with fsync on, and the faults that can be done to them. */
export async function startFleet(count) {
  const cluster = await startThrowawayCluster();
  const dataDir = mkdtempSync(join(tmpdir(), "throughline-faults-"));
  const proxies = await Promise.all(Array.from({ length: count }, () => startDatabaseProxy(cluster.socketPath)));
  onTestFinished(async () => {
    for (const proxy of proxies) proxy.stop();
    await cluster.destroy();
    rmSync(dataDir, { recursive: true, force: true });
  });
  const config = join(dataDir, "config.json");
  writeFileSync(config, JSON.stringify({ policySettings }));
  const launch = ({ port }) =>
    startServeProcess({
      THROUGHLINE_DATA_DIR: dataDir,
      THROUGHLINE_CONFIG: config,
      THROUGHLINE_LOG: "error",
      DATABASE_URL: `postgres://throughline@127.0.0.1:${port}/postgres`,
    });
  const servers = await Promise.all(proxies.map(launch));

  async function query(text) {
    const client = new Client(cluster.url);
    await client.connect();
    return (await client.query(text).finally(() => client.end())).rows;
  }

  return {
    servers,
    query,
    adminKey: readFileSync(join(dataDir, "admin.key"), "utf8").trim(),
    /** Each takes the number of the server to harm. */
    faults: {
      cutBeforeCommit: (n) => proxies[n].cutBeforeCommit(),
      cutAfterCommit: (n) => proxies[n].cutAfterCommit(),
      async killServer(n) {
        await servers[n].stop("SIGKILL");
        servers[n] = await launch(proxies[n]);
      },
      async crashDatabase() {
        await cluster.crash();
        await cluster.restart();
      },
      /** It is thawed only after the others have committed without it, and then believes that it still holds the lock. */
      async freezeLockHolder(n) {
        const size = async () => (await query("select size from ledger_head"))[0].size;
        await proxies[n].whenLocked(() => process.kill(servers[n].pid, "SIGSTOP"));
        try {
          for (const frozenAt = await size(); (await size()) === frozenAt; ) await sleep(250);
        } finally {
          process.kill(servers[n].pid, "SIGCONT");
        }
      },
    },
  };
}
