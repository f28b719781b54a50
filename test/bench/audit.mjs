// Compares a small ledger with one ten times its size: filtered pages, export and verification.
//
//   npm run bench:audit -- [--decisions 1000000] [--only pages,export,live,replay] [--keep DIRECTORY]
//
// At the default size it needs about 15 GB of disk. With --keep, the stores stay and a later run uses them again.
import { execFile } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, statSync } from "node:fs";
import { cpus, loadavg, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs, promisify } from "node:util";
import { fillLedger, START, TASK_MS } from "./fill-ledger.mjs";
import { freePort, residentMegabytes, startProcess } from "./processes.mjs";

const MAIN = fileURLToPath(new URL("../../dist/src/cli/main.js", import.meta.url));
const PEAK_USAGE = new URL("peak-usage.mjs", import.meta.url).href;
const ROUNDS = 41;

const { values: options } = parseArgs({
  options: {
    decisions: { type: "string", default: "1000000" },
    only: { type: "string", default: "pages,export,live" },
    keep: { type: "string" },
  },
});
const wanted = options.only.split(",");
const home = options.keep ? resolve(options.keep) : mkdtempSync(join(tmpdir(), "tl-audit-"));

const timeOf = (task) => new Date(START + task * TASK_MS).toISOString();
const decisions = (filter, more = "") =>
  `decisions(filter: { ${filter} } ${more}) { nodes { id outcome operation { targets } session { task } } }`;

/** Each has as many rows at both sizes, so that the two pages are the same work to send. */
const PAGES = {
  "no filter": decisions(""),
  "one project of 20": decisions('project: "project-3"'),
  "project, from an old cursor": decisions('project: "project-3"', 'after: "9000"'),
  "one old task": decisions('project: "project-7", task: "task-27"'),
  "agent, 1 task in 100": decisions('agent: "agent-sparse"'),
  "account, common but only long ago": decisions('account: "account-retired"'),
  "caller and action": decisions('caller: "key:host-4", action: "git.push"'),
  "outcome, 1 in 500": decisions("outcome: DENY"),
  "reason code": decisions('code: "APPROVAL_GRANTED"'),
  "continuity status": decisions("continuity: { authority: HOLDS }"),
  "target, 1 in 1,250": decisions('target: "/srv/shop/src/shared-74.ts"', "first: 20"),
  "target of one old task": decisions('target: "/srv/shop/src/own-27-1.ts"'),
  "approver, only long ago": decisions('approver: "key:approver-retired"'),
  "an old hour": decisions(`since: "${timeOf(30)}", until: "${timeOf(36)}"`),
  "policy revision that none has": decisions('policyRevision: "sha256:0"'),
  "two common values that never meet": decisions('outcome: DENY, action: "fs.read"'),
  "approvals by project": 'approvals(filter: { project: "project-3" }) { nodes { id status } }',
  "approvals by an old approver": 'approvals(filter: { approver: "key:approver-retired" }) { nodes { id status } }',
  "sessions by an old account": 'sessions(filter: { account: "account-retired" }) { nodes { id } }',
  "invocations by agent": 'invocations(filter: { agent: "agent-sparse" }) { nodes { id } }',
  "findings: no receipt": "findings(kind: NO_RECEIPT) { nodes { invocation { id } } }",
  "findings: no result": "findings(kind: NO_RESULT) { nodes { decision { id } } }",
  "timeline of an old task": 'timeline(project: "project-7", task: "task-27") { nodes { kind } }',
};

async function serve(count) {
  const env = { THROUGHLINE_DATA_DIR: join(home, String(count)), PORT: String(await freePort()) };
  if (!existsSync(env.THROUGHLINE_DATA_DIR)) {
    await fillLedger(env, count, (done) => done % 100_000 === 0 && console.error(`Filled ${done} of ${count}.`));
  }
  const origin = `http://127.0.0.1:${env.PORT}`;
  const logFile = join(home, `${count}.log`);
  const server = await startProcess(process.execPath, [MAIN, "serve"], {
    home,
    env,
    logFile,
    readyUrl: `${origin}/readyz`,
  });
  const authorization = `Bearer ${readFileSync(join(env.THROUGHLINE_DATA_DIR, "admin.key"), "utf8").trim()}`;
  async function ask(field) {
    const headers = { authorization, "content-type": "application/json" };
    const response = await fetch(`${origin}/graphql`, {
      method: "POST",
      headers,
      body: JSON.stringify({ query: `{ ${field} }` }),
    });
    const { data, errors } = await response.json();
    if (errors) throw new Error(errors[0].message);
    return Object.values(data)[0];
  }
  return { ...server, count, env, ask, ...(await ask("ledger { verifierKey size }")) };
}

/** The two sizes take turns, so that whatever else the machine does falls on both. */
async function comparePages(servers) {
  console.log(
    `\n| Page | Rows | ${servers.map(({ count }) => `ms at ${count.toLocaleString("en")}`).join(" | ")} | Ratio |\n|---|---|---|---|---|`,
  );
  for (const [name, field] of Object.entries(PAGES)) {
    const [times, rows] = [[[], []], new Set()];
    for (let round = 0; round < ROUNDS; round++) {
      for (const [side, { ask }] of servers.entries()) {
        const started = performance.now();
        rows.add((await ask(field)).nodes.length);
        times[side].push(performance.now() - started);
      }
    }
    const [small, large] = times.map((each) => each.sort((a, b) => a - b)[ROUNDS >> 1]);
    console.log(
      `| ${name} | ${[...rows].join(" and ")} | ${small.toFixed(1)} | ${large.toFixed(1)} | ${(large / small).toFixed(2)} |`,
    );
  }
}

/** A command that fails, as on a ledger that does not verify, ends the benchmark. */
async function measure(name, server, args) {
  let serverPeak = 0;
  const sampler = setInterval(() => (serverPeak = Math.max(serverPeak, residentMegabytes(server.pid))), 200);
  const started = performance.now();
  const env = { PATH: process.env.PATH, HOME: home, ...server.env };
  const run = promisify(execFile)(process.execPath, ["--import", PEAK_USAGE, MAIN, "audit", ...args], { env });
  const { stderr } = await run.finally(() => clearInterval(sampler));
  const { cpuSeconds, megabytes } = JSON.parse(stderr.trim().split("\n").at(-1));
  const figures = [
    (performance.now() - started) / 1000,
    cpuSeconds,
    (cpuSeconds * 1e6) / server.size,
    megabytes,
    serverPeak,
  ];
  console.log(
    `| ${name} | ${server.count.toLocaleString("en")} | ${figures.map((each) => each.toFixed(0)).join(" | ")} |`,
  );
}

async function compareCommands(servers) {
  console.log(
    "\n| Command | Decisions | Seconds | Its CPU seconds | Its CPU µs an entry | Its peak MB | Server's peak MB |\n|---|---|---|---|---|---|---|",
  );
  for (const server of servers) {
    const [file, key] = [join(home, "evidence.jsonl"), ["--key", server.verifierKey]];
    if (wanted.includes("export") || wanted.includes("replay")) {
      await measure("export", server, ["export", "--out", file]);
      console.error(`The file holds ${server.size} entries in ${(statSync(file).size / 2 ** 20).toFixed(0)} MB.`);
    }
    if (wanted.includes("export")) await measure("verify", server, ["verify", file, ...key]);
    if (wanted.includes("replay")) await measure("verify --replay", server, ["verify", file, "--replay", ...key]);
    rmSync(file, { force: true });
    if (wanted.includes("live")) await measure("verify --live", server, ["verify", "--live", ...key]);
  }
}

const servers = [];
try {
  mkdirSync(home, { recursive: true });
  for (const count of [Number(options.decisions) / 10, Number(options.decisions)]) servers.push(await serve(count));
  console.log(`${cpus().length} × ${cpus()[0].model}, Node ${process.version}, load ${loadavg()[0].toFixed(1)}`);
  if (wanted.includes("pages")) await comparePages(servers);
  if (wanted.some((part) => part !== "pages")) await compareCommands(servers);
} finally {
  await Promise.all(servers.map((server) => server.stop()));
  if (!options.keep) rmSync(home, { recursive: true, force: true });
}
