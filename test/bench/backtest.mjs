// Backtests a large history on a real server, and shows what that does to its memory and to live decisions.
//
//   npm run bench:backtest [-- DECISIONS]
import { chmodSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { request } from "../../dist/src/client/transport.js";
import { packagePath } from "../../dist/src/model/package-root.js";
import { fillLedger } from "./fill-ledger.mjs";
import { freePort, residentMegabytes, startProcess } from "./processes.mjs";

const decisions = Number(process.argv[2] ?? 100_000);
const ROUND_MS = 5_000;

// One loosening, one tightening and a new counter, so that differences and simulated counts are both written.
const CANDIDATE = `
operations:
  actions: { git.push: allow }
  commands: { grep: deny }
counters:
  pushes: { actions: [git.push], windowSeconds: 3600, maxPerTask: 8 }`;

const home = mkdtempSync(join(tmpdir(), "throughline-bench-"));
// Under root, PostgreSQL runs as another user, who must be able to reach its directory.
chmodSync(home, 0o755);
const env = { THROUGHLINE_DATA_DIR: join(home, "data"), PORT: String(await freePort()) };
const origin = `http://127.0.0.1:${env.PORT}`;
const ask = async (key, query, variables = {}) =>
  Object.values(await request({ url: `${origin}/graphql`, key }, query, variables, { timeoutMs: 60_000 }))[0];

async function liveCaller(admin) {
  const { secret } = await ask(
    admin,
    'mutation { createApiKey(input: { subject: "live", permissions: [ACT] }) { secret } }',
  );
  const input = {
    project: "live",
    agent: "a",
    role: "r",
    task: "t",
    thread: "t",
    contract: { workspace: "/srv/shop" },
  };
  const { id } = await ask(secret, "mutation ($input: OpenSessionInput!) { openSession(input: $input) { id } }", {
    input,
  });
  const call = { input: { sessionId: id, operation: { action: "fs.read", targets: ["/srv/shop/README.md"] } } };
  /** Adds the time of about 50 calls a second to `latencies`, until `work` is done. */
  return async (work, latencies) => {
    let done = false;
    const calling = (async () => {
      for (; !done; await sleep(20)) {
        const started = performance.now();
        const { outcome } = await ask(
          secret,
          "mutation ($input: AuthorizeInput!) { authorize(input: $input) { outcome } }",
          call,
        );
        if (outcome !== "ALLOW") throw new Error(`A live call got ${outcome}.`);
        latencies.push(performance.now() - started);
      }
    })();
    await Promise.all([calling, work.finally(() => (done = true))]);
  };
}

function summary(latencies) {
  const sorted = Float64Array.from(latencies).sort();
  const at = (share) => Number(sorted[Math.floor((sorted.length - 1) * share)].toFixed(1));
  return { calls: sorted.length, "median ms": at(0.5), "p99 ms": at(0.99), "longest ms": at(1) };
}

let server;
try {
  await fillLedger(env, decisions);
  const options = { home, env, logFile: join(home, "log"), readyUrl: `${origin}/readyz` };
  server = await startProcess(process.execPath, [packagePath("dist/src/cli/main.js"), "serve"], options);
  const admin = readFileSync(join(env.THROUGHLINE_DATA_DIR, "admin.key"), "utf8").trim();
  const publish = "mutation ($settings: String!) { publishPolicy(draft: { settings: $settings }) { revision { id } } }";
  const { revision } = await ask(admin, publish, { settings: CANDIDATE });
  let trial = await ask(
    admin,
    "mutation ($id: String!) { startPolicyTrial(kind: BACKTEST, revision: $id) { id total examined } }",
    revision,
  );
  const callDuring = await liveCaller(admin);
  await callDuring(sleep(2_000), []);

  const [alone, beside, peaks] = [[], [], {}];
  const before = Math.round(residentMegabytes(server.pid));
  let backtestMs = 0;
  async function backtestForARound() {
    const started = performance.now();
    while (trial.examined < trial.total && performance.now() - started < ROUND_MS) {
      trial = await ask(admin, "mutation ($id: ID!) { advancePolicyTrial(id: $id) { id total examined } }", {
        id: trial.id,
      });
      const quarter = `quarter ${Math.ceil((4 * trial.examined) / trial.total)}`;
      peaks[quarter] = Math.max(peaks[quarter] ?? 0, Math.round(residentMegabytes(server.pid)));
    }
    backtestMs += performance.now() - started;
  }
  // The two alternate, so that other load on the machine falls on both alike.
  while (trial.examined < trial.total) {
    await callDuring(sleep(ROUND_MS / 2), alone);
    await callDuring(backtestForARound(), beside);
  }

  const report = "query ($id: ID!) { policyTrial(id: $id) { examined simulated byRule { name before after count } } }";
  const { byRule, ...counts } = await ask(admin, report, { id: trial.id });
  console.log({ ...counts, seconds: Math.round(backtestMs / 1000) });
  console.table(byRule);
  console.table({ "live calls alone": summary(alone), "beside the backtest": summary(beside) });
  console.table({ "server's peak MiB": { before, ...peaks } });
} finally {
  await server?.stop();
  rmSync(home, { recursive: true, force: true });
}
