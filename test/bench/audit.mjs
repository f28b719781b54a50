// Compares a small ledger with one ten times its size: filtered pages, export and verification.
//
//   npm run bench:audit -- [--decisions 1000000] [--only pages,export,live,replay] [--keep DIRECTORY]
//
// At the default size it needs about 15 GB of disk. With --keep, each store stays as the data directory
// DIRECTORY/DECISIONS, and a later run uses it again.
import { execFile } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { cpus, loadavg, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs, promisify } from "node:util";
import { fillLedger, START, TASK_MS } from "./fill-ledger.mjs";
import { freePort, residentMegabytes, startProcess } from "./processes.mjs";

const MAIN = fileURLToPath(new URL("../../dist/src/cli/main.js", import.meta.url));
const PEAK_USAGE = new URL("peak-usage.mjs", import.meta.url).href;
const ROUNDS = 41;
const MAX_PAGE_RATIO = 2;
const MAX_MEGABYTES = 300;

const { values: options } = parseArgs({
  options: {
    decisions: { type: "string", default: "1000000" },
    only: { type: "string", default: "pages,export,live" },
    keep: { type: "string" },
  },
});
const largest = Number(options.decisions.replace(/[,_]/g, ""));
if (!(largest >= 500 && largest % 500 === 0)) throw new Error("--decisions takes a multiple of 500.");
const wanted = options.only.split(",");
const home = options.keep ? resolve(options.keep) : mkdtempSync(join(tmpdir(), "tl-audit-"));

const timeOf = (task) => new Date(START + task * TASK_MS).toISOString();
const decisions = (filter, more = "") =>
  `decisions(filter: { ${filter} } ${more}) { nodes { id outcome operation { targets } session { task } } }`;

/** From 100,000 decisions up, each has as many rows at both sizes, so that the two pages are the same work to send. */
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
  "target, 1 in 2,500": decisions('target: "/srv/shop/src/shared-74.ts"', "first: 20"),
  "target of one old task": decisions('target: "/srv/shop/src/own-27-1.ts"'),
  "approver, only long ago": decisions('approver: "key:approver-retired"'),
  "an old hour": decisions(`since: "${timeOf(30)}", until: "${timeOf(36)}"`),
  "policy revision that none has": decisions('policyRevision: "sha256:0"'),
  "two common values that never meet": decisions('outcome: DENY, action: "fs.read"'),
  "approvals by project": 'approvals(filter: { project: "project-3" }) { nodes { id status } }',
  "approvals by an old approver": 'approvals(filter: { approver: "key:approver-retired" }) { nodes { id status } }',
  "approvals by a common approver": 'approvals(filter: { approver: "key:approver-4" }) { nodes { id status } }',
  "approvals by a status that none has": "approvals(filter: { status: EXPIRED }) { nodes { id status } }",
  "sessions by an old account": 'sessions(filter: { account: "account-retired" }) { nodes { id } }',
  "invocations by agent": 'invocations(filter: { agent: "agent-sparse" }) { nodes { id } }',
  "invocations by an old approver": 'invocations(filter: { approver: "key:approver-retired" }) { nodes { id } }',
  "invocations by an old target": 'invocations(filter: { target: "/srv/shop/src/own-27-1.ts" }) { nodes { id } }',
  "findings: no receipt": "findings(kind: NO_RECEIPT) { nodes { invocation { id } } }",
  "findings: no result": "findings(kind: NO_RESULT) { nodes { decision { id } } }",
  "timeline of an old task": 'timeline(project: "project-7", task: "task-27") { nodes { kind } }',
};

async function serve(count) {
  const env = { THROUGHLINE_DATA_DIR: join(home, String(count)), PORT: String(await freePort()) };
  const filled = join(home, `${count}.filled`);
  if (!existsSync(filled)) {
    if (existsSync(env.THROUGHLINE_DATA_DIR))
      throw new Error(`${env.THROUGHLINE_DATA_DIR} was never filled to the end. Remove it.`);
    const started = performance.now();
    await fillLedger(env, count, (done) => done % 100_000 === 0 && console.error(`Filled ${done} of ${count}.`));
    writeFileSync(filled, "");
    console.error(`Filling ${count} took ${((performance.now() - started) / 1000).toFixed(0)} s.`);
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

const row = (...cells) => console.log(`| ${cells.join(" | ")} |`);
const verdict = (holds) => (holds ? "met" : "MISSED");

function heading(...names) {
  console.log();
  row(...names);
  console.log(`${"|---".repeat(names.length)}|`);
}

/** The two sizes take turns, so that whatever else the machine does falls on both. */
async function comparePages(servers) {
  heading("Page", "Rows", ...servers.map(({ count }) => `Median ms at ${count.toLocaleString("en")}`), "Ratio");
  let worst = { ratio: 0 };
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
    const ratio = large / small;
    if (ratio > worst.ratio) worst = { ratio, name };
    row(name, [...rows].join(" and "), small.toFixed(1), large.toFixed(1), ratio.toFixed(2));
  }
  const goal = `At most ${MAX_PAGE_RATIO}: ${verdict(worst.ratio <= MAX_PAGE_RATIO)}`;
  console.log(`\nThe largest ratio is ${worst.ratio.toFixed(2)} (${worst.name}). ${goal}.`);
}

/** A command that fails, as on a ledger that does not verify, ends the benchmark. */
async function measure(server, args) {
  let serverMegabytes = residentMegabytes(server.pid);
  const sampler = setInterval(() => (serverMegabytes = Math.max(serverMegabytes, residentMegabytes(server.pid))), 200);
  const started = performance.now();
  const env = { PATH: process.env.PATH, HOME: home, ...server.env };
  const run = promisify(execFile)(process.execPath, ["--import", PEAK_USAGE, MAIN, "audit", ...args], { env });
  const { stderr } = await run.finally(() => clearInterval(sampler));
  const seconds = (performance.now() - started) / 1000;
  const { megabytes } = JSON.parse(stderr.trim().split("\n").at(-1));
  return { seconds, microseconds: (seconds * 1e6) / server.size, megabytes, serverMegabytes };
}

async function compareCommands(servers) {
  heading("Command", "Decisions", "Seconds", "µs an entry", "Its peak MB", "Server's peak MB");
  const [results, sizes] = [new Map(), []];
  for (const server of servers) {
    const [file, key] = [join(home, "evidence.jsonl"), ["--key", server.verifierKey]];
    async function run(name, args) {
      const result = await measure(server, args);
      const { seconds, ...others } = result;
      results.set(name, [...(results.get(name) ?? []), result]);
      row(name, server.count.toLocaleString("en"), seconds.toFixed(1), ...Object.values(others).map(Math.round));
    }
    rmSync(file, { force: true });
    if (wanted.includes("export") || wanted.includes("replay")) {
      await run("export", ["export", "--out", file]);
      sizes.push(`${Math.round(statSync(file).size / 2 ** 20)} MB for ${server.size} entries`);
    }
    if (wanted.includes("export")) await run("verify", ["verify", file, ...key]);
    if (wanted.includes("replay")) await run("verify --replay", ["verify", file, "--replay", ...key]);
    rmSync(file, { force: true });
    if (wanted.includes("live")) await run("verify --live", ["verify", "--live", ...key]);
  }
  heading("Command", "Time an entry, large to small (1 is linear)", `Each process under ${MAX_MEGABYTES} MB`);
  for (const [name, [small, large]] of results) {
    const peak = Math.max(...[small, large].flatMap((each) => [each.megabytes, each.serverMegabytes || 0]));
    row(name, (large.microseconds / small.microseconds).toFixed(2), verdict(peak < MAX_MEGABYTES));
  }
  console.log("\nThe server's figure leaves out PostgreSQL.");
  if (sizes.length > 0) console.log(`The evidence takes ${sizes.join(", and ")}.`);
}

const servers = [];
try {
  mkdirSync(home, { recursive: true });
  for (const count of [largest / 10, largest]) servers.push(await serve(count));
  console.log(`${cpus().length} × ${cpus()[0].model}, Node ${process.version}, load ${loadavg()[0].toFixed(1)}`);
  if (wanted.includes("pages")) await comparePages(servers);
  if (wanted.some((part) => part !== "pages")) await compareCommands(servers);
} finally {
  await Promise.all(servers.map((server) => server.stop()));
  if (!options.keep) rmSync(home, { recursive: true, force: true });
}
