// `npm run bench:ceiling`: how much can pass the ledger's one lock, however many servers there are.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { readSomeStored } from "../../dist/src/audit/stored.js";
import { draftOf } from "../../dist/src/ledger/draft.js";
import { newId } from "../../dist/src/model/ids.js";
import { readConfig } from "../../dist/src/server/config.js";
import { openGate } from "../../dist/src/server/open-gate.js";
import { startThroughline } from "./contenders.mjs";
import { drive } from "./load.mjs";
import { median, printTable } from "./rounds.mjs";

const WRITERS = [1, 2, 4];
const ROUNDS = 5;
const ENTRIES_A_ROUND = 16_000;
const IN_FLIGHT = 256;
const quiet = { debug() {}, info() {}, warn() {}, error: console.error };

/** Copies of a real decision go straight to the ledger, so only the work that the lock makes serial is left. */
async function appendRate(gates, { body, content }) {
  const { decision, actor } = JSON.parse(body);
  const copy = () => ({
    type: "decision.made",
    decision: { ...decision, id: newId("dec") },
    request: null,
    spend: null,
  });
  const drafts = Array.from({ length: ENTRIES_A_ROUND }, () => draftOf(copy(), actor, Date.now(), JSON.parse(content)));
  const { control } = await gates[0].ledger.refresh();
  async function keepAppending({ ledger }) {
    while (drafts.length > 0) {
      if (!(await ledger.append(drafts.pop(), { basis: { control, records: new Set() }, retryKey: null })))
        throw new Error("An entry was refused.");
    }
  }
  const started = performance.now();
  await Promise.all(gates.flatMap((gate) => Array.from({ length: IN_FLIGHT }, () => keepAppending(gate))));
  return ENTRIES_A_ROUND / ((performance.now() - started) / 1000);
}

/** An approval's steps read their state under the lock, so these go through whole servers. */
async function cycleRate(servers) {
  const load = { connections: 32 / servers.length, seconds: 2 };
  const results = await Promise.all(servers.map(({ url, cycleTurn }) => drive(url, cycleTurn, load)));
  return results.reduce((sum, { rate }) => sum + rate, 0);
}

const scratch = mkdtempSync(join(tmpdir(), "throughline-ceiling-"));
const [servers, opened] = [[], []];
try {
  const first = servers[servers.push(await startThroughline(scratch)) - 1];
  const env = { THROUGHLINE_DATA_DIR: first.dataDir, DATABASE_URL: first.databaseUrl, THROUGHLINE_ENGINE: undefined };
  const most = Math.max(...WRITERS);
  while (servers.length < most) servers.push(await startThroughline(scratch, { name: `${servers.length}`, env }));
  while (opened.length < most) {
    opened.push(
      await openGate(readConfig(env), {
        log: quiet,
        publicUrl: "http://127.0.0.1:4000",
        now: Date.now,
        newAdminKey: false,
      }),
    );
  }
  const gates = opened.map(({ gate }) => gate);
  for (const server of servers) await cycleRate([server]);
  await drive(first.url, first.turn, { connections: 1, seconds: 0.01 });
  const [sample] = await readSomeStored(gates[0].db, [(await gates[0].ledger.refresh()).size - 1]);

  const taken = WRITERS.map((count) => ({ count, entries: [], cycles: [] }));
  for (let round = 0; round < ROUNDS; round++) {
    for (const { count, entries, cycles } of taken) {
      entries.push(await appendRate(gates.slice(0, count), sample));
      cycles.push(await cycleRate(servers.slice(0, count)));
    }
  }
  printTable(
    taken.map(({ count, entries, cycles }) => ({
      name: `${count} writing`,
      entries: median(entries),
      cycles: median(cycles),
    })),
    [
      ["Ready decisions a second", "entries"],
      ["Ask + approve + spend a second", "cycles"],
    ],
  );
} finally {
  await Promise.all(opened.map(({ close }) => close()));
  for (const server of servers.toReversed()) await server.stop();
  rmSync(scratch, { recursive: true, force: true });
}
