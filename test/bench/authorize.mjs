// `npm run bench`: Throughline beside OPA, Cerbos and an earlier release. docs/performance.md has the method.
import { mkdtempSync, rmSync } from "node:fs";
import { availableParallelism, cpus, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { AGENTS, BATCH } from "./agents.mjs";
import { startCerbos, startOpa, startThroughline } from "./contenders.mjs";
import { residentMegabytes } from "./processes.mjs";
import { interleave, printTable, SPEED_COLUMNS } from "./rounds.mjs";

const { quick, json, before } = parseArgs({
  options: { quick: { type: "boolean" }, json: { type: "boolean" }, before: { type: "string" } },
}).values;

const LOADS = {
  turn: "Decisions",
  toolCallTurn: "Whole tool calls",
  batchTurn: `Batches of ${BATCH}`,
  cycleTurn: "Ask, approve and spend",
};
const PEERS = { opaLogged: "OPA, decision logs", opa: "OPA, no logs", cerbos: "Cerbos, file audit" };
const earlier = (name) => `${name}, before`;

const scratch = mkdtempSync(join(tmpdir(), "throughline-bench-"));
const servers = [];
const started = async (starting) => servers[servers.push(await starting) - 1];

try {
  const ours = await started(startThroughline(scratch));
  const old = before && (await started(startThroughline(scratch, { name: "before", root: resolve(before) })));
  const contenders = Object.entries(LOADS).flatMap(([load, name]) => [
    { name, server: ours, turn: ours[load] },
    ...(old ? [{ name: earlier(name), server: old, turn: old[load] }] : []),
  ]);
  contenders.push({ name: PEERS.opaLogged, server: await started(startOpa(scratch, { logged: true })) });
  if (!quick) {
    contenders.push(
      { name: PEERS.opa, server: await started(startOpa(scratch, { logged: false })) },
      { name: PEERS.cerbos, server: await started(startCerbos(scratch)) },
    );
  }
  const runs = (quick ? [AGENTS] : [AGENTS, 1]).flatMap((connections) =>
    contenders.map((contender) => ({ turn: contender.server.turn, ...contender, connections })),
  );
  const results = await interleave(runs, { rounds: quick ? 3 : 5, seconds: 2, warmSeconds: 3 });
  results.forEach((result, position) => {
    result.memory = residentMegabytes(runs[position].server.pid);
  });
  report(results);
} finally {
  await Promise.all(servers.map((server) => server.stop()));
  rmSync(scratch, { recursive: true, force: true });
}

function report(results) {
  const busy = (name) => results.find((result) => result.name === name && result.connections === AGENTS);
  const ratio = (figure, name, peer) => busy(peer) && Number((busy(name)[figure] / busy(peer)[figure]).toFixed(2));
  const gain = (name) => ratio("rate", name, earlier(name));
  const ratios = {
    vsOpaLogged: ratio("rate", LOADS.turn, PEERS.opaLogged),
    batchVsOpaLogged: ratio("rate", LOADS.batchTurn, PEERS.opaLogged),
    p99VsOpaLogged: ratio("p99", LOADS.turn, PEERS.opaLogged),
    bytesVsOpaLogged: ratio("bytes", LOADS.turn, PEERS.opaLogged),
    vsOpa: ratio("rate", LOADS.turn, PEERS.opa),
    vsCerbos: ratio("rate", LOADS.turn, PEERS.cerbos),
    decisionsVsBefore: gain(LOADS.turn),
    toolCallsVsBefore: gain(LOADS.toolCallTurn),
    batchesVsBefore: gain(LOADS.batchTurn),
    approvalsVsBefore: gain(LOADS.cycleTurn),
  };
  const machine = `${availableParallelism()} cores of ${cpus()[0].model}, Node ${process.version}`;
  if (json) return console.log(JSON.stringify({ ...ratios, machine, results }));

  console.log(`${machine}\n`);
  printTable(results, [...SPEED_COLUMNS, ["Bytes each", "bytes"], ["Memory MB", "memory"]]);
  console.log(`\n${JSON.stringify(ratios)}`);
}
