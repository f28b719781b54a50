// `npm run bench:scale`: the rate on a large store, beside the rate on a new one.
//
//   npm run bench:scale -- [--decisions 1000000] [--store DATA_DIR]     (--store reuses one that fill-ledger.mjs made)
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { startThroughline } from "./contenders.mjs";
import { fillLedger } from "./fill-ledger.mjs";
import { interleave, printTable, SPEED_COLUMNS } from "./rounds.mjs";

const { decisions, store } = parseArgs({
  options: { decisions: { type: "string", default: "1000000" }, store: { type: "string" } },
}).values;

const scratch = mkdtempSync(join(tmpdir(), "throughline-scale-"));
const env = { THROUGHLINE_DATA_DIR: store ? resolve(store) : join(scratch, "filled") };
const servers = {};
try {
  if (!store) await fillLedger(env, Number(decisions));
  servers.new = await startThroughline(scratch, { name: "new" });
  servers.large = await startThroughline(scratch, { name: "large", env });
  const runs = Object.entries({ Decisions: "turn", "Ask + approve + spend": "cycleTurn" }).flatMap(([work, turn]) =>
    Object.entries(servers).map(([size, server]) => ({
      name: `${work}, ${size} store`,
      server,
      turn: server[turn],
      connections: 32,
    })),
  );
  const results = await interleave(runs, { rounds: 7, seconds: 2, warmSeconds: 4 });
  printTable(results, SPEED_COLUMNS);
  const ratio = (position) => Number((results[position + 1].rate / results[position].rate).toFixed(2));
  console.log(`\n${JSON.stringify({ decisionsVsNew: ratio(0), cyclesVsNew: ratio(2) })}`);
} finally {
  await Promise.all(Object.values(servers).map((server) => server.stop()));
  rmSync(scratch, { recursive: true, force: true });
}
