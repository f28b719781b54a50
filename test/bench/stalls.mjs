// `npm run bench:stalls`: what one agent waits while another caller does the most that the limits allow.
import { setMaxListeners } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { Agent, request as httpRequest } from "node:http";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { AUTHORIZE, AUTHORIZE_MANY, enrolAgent } from "./agents.mjs";
import { startThroughline } from "./contenders.mjs";
import { residentMegabytes } from "./processes.mjs";
import { WORKSPACE } from "./workload.mjs";

const { before } = parseArgs({ options: { before: { type: "string" } } }).values;

/** A load that takes longer is left unfinished, and the server is replaced. */
const MAX_LOAD_MS = 9_000;
const MEGABYTE = 1024 * 1024;

const times = (count, make) => Array.from({ length: count }, (_, n) => make(n));
const shell = (command) => ({ action: "shell.exec", params: { command } });
const write = (path, bytes) => ({
  action: "fs.write",
  targets: [path],
  params: { content: "a b\n".repeat(bytes / 5) },
});
const push = (name) => ({ action: "git.push", targets: [`origin/${name}`], snapshot: { head: "4f2a9c1" } });

/** What the console's inbox asks for, in this release and in 0.1.0. */
const INBOXES = ["summary { text omitted }", "targets params erased"].map(
  (fields) => `{ approvals(filter: { status: PENDING }) { nodes { id operation { action ${fields} } } } }`,
);

const LOADS = {
  "`cat` with 85,000 `../`, and `git log` with as many `..a`": async ({ ask }) => {
    await ask(shell(`cat ${"../".repeat(85_000)}`));
    await ask(shell(`git log ${"..a".repeat(85_000)}/`));
  },
  "100 commands of 999 files in one `authorizeMany`": ({ send, inputOf }) => {
    const inputs = times(100, (n) => inputOf(shell(`cat ${times(999, (file) => `${n}-${file}`).join(" ")}`)));
    return send(AUTHORIZE_MANY, { inputs });
  },
  "400 unknown commands in one line, 4 times": ({ ask }) =>
    Promise.all(times(4, (n) => ask(shell(times(400, (each) => `tool${n}x${each}`).join("; "))))),
  "30 requests of 4 MB at once": ({ send, inputOf }) => {
    const input = { ...inputOf(write(`${WORKSPACE}/a.txt`, 4_000_000)), idempotencyKey: null };
    const body = Buffer.from(JSON.stringify({ query: AUTHORIZE, variables: { input } }));
    return Promise.all(times(30, () => send(body)));
  },
  "1,000 subscriptions that hear 2 requests": async ({ ask, subscribe }) => {
    const query = "subscription { approvalsChanged { id votes { kind } operation { targets } requestedIn { id } } }";
    const streams = await Promise.all(times(1_000, () => subscribe(query)));
    const heard = streams.map(async (stream) => {
      let text = "";
      for await (const chunk of stream) {
        text += chunk;
        if (text.split("event: next").length > 2) break;
      }
    });
    await Promise.all([...heard, ...times(2, (n) => ask(push(`heard-${n}`)))]);
  },
  "25 pending writes of 1 MB, and the inbox": async ({ ask, sendAsAdmin }) => {
    for (let n = 0; n < 25; n++) await ask(write(`/srv/elsewhere/${n}.txt`, MEGABYTE * 1.25));
    await sendAsAdmin(INBOXES[0]).catch(() => sendAsAdmin(INBOXES[1]));
  },
};

async function callerOf({ url, adminKey }, name, signal) {
  const { key, inputOf } = await enrolAgent(url, adminKey, name);
  const agent = new Agent({ keepAlive: true });
  const open = (secret, body, accept) =>
    new Promise((resolve, reject) => {
      const headers = { authorization: `Bearer ${secret}`, "content-type": "application/json", accept };
      httpRequest(url, { method: "POST", headers, agent, signal }, resolve).on("error", reject).end(body);
    });
  const sender = (secret) => async (query, variables) => {
    const body = Buffer.isBuffer(query) ? query : JSON.stringify({ query, variables });
    const { data, errors } = JSON.parse(Buffer.concat(await (await open(secret, body, "application/json")).toArray()));
    if (errors) throw new Error(errors[0].message);
    return data;
  };
  const send = sender(key);
  return {
    inputOf,
    send,
    sendAsAdmin: sender(adminKey),
    ask: async (operation) => (await send(AUTHORIZE, { input: inputOf(operation) })).authorize,
    subscribe: (query) => open(key, JSON.stringify({ query }), "text/event-stream"),
  };
}

/** The other agent takes turns at a read, which joins a batch, and at a push, which waits for the ledger's lock. */
async function measure(server, load, tag) {
  const ended = new AbortController();
  setMaxListeners(0, ended.signal);
  const [noisy, other] = [await callerOf(server, `noisy-${tag}`, ended.signal), await callerOf(server, `other-${tag}`)];
  const calls = [
    [{ action: "fs.read", targets: [`${WORKSPACE}/README.md`] }, "ALLOW"],
    [push("other"), "REQUIRE_APPROVAL"],
  ];
  for (const [operation] of calls) await other.ask(operation);
  let [wait, megabytes, outcome] = [0, 0, undefined];
  const sampler = setInterval(() => {
    megabytes = Math.max(megabytes, residentMegabytes(server.pid));
  }, 20);
  const started = performance.now();
  const finished = load(noisy).then(
    () => `${((performance.now() - started) / 1000).toFixed(1)} s`,
    (error) => `failed: ${error.message.slice(0, 40)}`,
  );
  const tooLong = sleep(MAX_LOAD_MS, "unfinished", { ref: false });
  Promise.race([finished, tooLong]).then((text) => {
    outcome = text;
  });
  for (let n = 0; outcome === undefined; n++) {
    const [operation, expected] = calls[n % calls.length];
    const asked = performance.now();
    const answer = await Promise.race([other.ask(operation).catch((error) => ({ outcome: error.message })), tooLong]);
    wait = Math.max(wait, performance.now() - asked);
    if (answer.outcome && answer.outcome !== expected) outcome = `the other agent got: ${answer.outcome.slice(0, 40)}`;
    await sleep(10);
  }
  clearInterval(sampler);
  ended.abort();
  return [Math.round(wait), Math.round(megabytes), outcome];
}

const scratch = mkdtempSync(join(tmpdir(), "throughline-bench-"));
try {
  console.log("| Load | Release | Longest wait ms | Peak MB | The load took |\n|---|---|--:|--:|--:|");
  for (const [release, root] of [["this", undefined], ...(before ? [["before", resolve(before)]] : [])]) {
    let server;
    try {
      for (const [tag, [name, load]] of Object.entries(LOADS).entries()) {
        server ??= await startThroughline(scratch, { name: `${release}-${tag}`, root });
        const row = await measure(server, load, tag);
        console.log(`| ${[name, release, ...row].join(" | ")} |`);
        if (row[2].endsWith(" s")) continue;
        // A stop would wait for the work that is left. Its PostgreSQL ends with it.
        process.kill(server.pid, "SIGKILL");
        await server.stop();
        server = undefined;
      }
    } finally {
      await server?.stop();
    }
  }
} finally {
  rmSync(scratch, { recursive: true, force: true, maxRetries: 10 });
}
