// `npm run bench`: Throughline beside OPA and Cerbos. docs/performance.md has the method.
import { mkdtempSync, rmSync } from "node:fs";
import { availableParallelism, cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { BATCH, startCerbos, startOpa, startThroughline } from "./contenders.mjs";
import { residentMegabytes } from "./processes.mjs";
import { interleave, printTable, SPEED_COLUMNS } from "./rounds.mjs";

const { quick, json } = parseArgs({ options: { quick: { type: "boolean" }, json: { type: "boolean" } } }).values;

const NAMES = {
  ours: "Throughline",
  batch: `Throughline, batches of ${BATCH}`,
  cycle: "Throughline, ask + approve + spend",
  opaLogged: "OPA, decision logs",
  opa: "OPA, no logs",
  cerbos: "Cerbos, file audit",
};

const scratch = mkdtempSync(join(tmpdir(), "throughline-bench-"));
const servers = [];
const started = async (starting) => servers[servers.push(await starting) - 1];

try {
  const ours = await started(startThroughline(scratch));
  const contenders = [
    { name: NAMES.ours, server: ours },
    { name: NAMES.opaLogged, server: await started(startOpa(scratch, { logged: true })) },
    { name: NAMES.batch, server: ours, turn: ours.batchTurn },
  ];
  if (!quick) {
    contenders.push(
      { name: NAMES.opa, server: await started(startOpa(scratch, { logged: false })) },
      { name: NAMES.cerbos, server: await started(startCerbos(scratch)) },
      { name: NAMES.cycle, server: ours, turn: ours.cycleTurn },
    );
  }
  const runs = (quick ? [32] : [32, 1]).flatMap((connections) =>
    contenders.map((contender) => ({ turn: contender.server.turn, ...contender, connections })),
  );
  const results = await interleave(
    runs,
    quick ? { rounds: 3, seconds: 2, warmSeconds: 4 } : { rounds: 5, seconds: 2, warmSeconds: 3 },
  );
  results.forEach((result, position) => {
    result.memory = residentMegabytes(runs[position].server.pid);
  });
  report(results);
} finally {
  await Promise.all(servers.map((server) => server.stop()));
  rmSync(scratch, { recursive: true, force: true });
}

function report(results) {
  const busy = (name) => results.find((result) => result.name === name && result.connections === 32);
  const ratio = (figure, name, peer) => busy(peer) && Number((busy(name)[figure] / busy(peer)[figure]).toFixed(2));
  const ratios = {
    vsOpaLogged: ratio("rate", NAMES.ours, NAMES.opaLogged),
    batchVsOpaLogged: ratio("rate", NAMES.batch, NAMES.opaLogged),
    p99VsOpaLogged: ratio("p99", NAMES.ours, NAMES.opaLogged),
    vsOpa: ratio("rate", NAMES.ours, NAMES.opa),
    vsCerbos: ratio("rate", NAMES.ours, NAMES.cerbos),
  };
  const machine = `${availableParallelism()} cores of ${cpus()[0].model}, Node ${process.version}`;
  if (json) return console.log(JSON.stringify({ ...ratios, machine, results }));

  console.log(`${machine}\n`);
  printTable(results, [...SPEED_COLUMNS, ["Bytes each", "bytes"], ["Memory MB", "memory"]]);
  console.log(`\n${JSON.stringify(ratios)}`);
}
