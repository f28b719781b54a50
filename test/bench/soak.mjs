// `npm run bench:soak`: the server's memory through a long run of decisions and approvals.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { startThroughline } from "./contenders.mjs";
import { drive } from "./load.mjs";
import { residentMegabytes } from "./processes.mjs";

const { minutes } = parseArgs({ options: { minutes: { type: "string", default: "10" } } }).values;
const SAMPLES_A_MINUTE = 12;

const scratch = mkdtempSync(join(tmpdir(), "throughline-soak-"));
const server = await startThroughline(scratch);
try {
  const turn = (send, n, agent) => (n % 100 === 0 ? server.cycleTurn : server.turn)(send, n, agent);
  console.log("| Minute | Per second | Highest memory MB |\n|--:|--:|--:|");
  for (let minute = 1; minute <= Number(minutes); minute++) {
    let [decisions, highest] = [0, 0];
    for (let sample = 0; sample < SAMPLES_A_MINUTE; sample++) {
      decisions += (await drive(server.url, turn, { connections: 32, seconds: 60 / SAMPLES_A_MINUTE })).decisions;
      highest = Math.max(highest, residentMegabytes(server.pid));
    }
    console.log(`| ${minute} | ${Math.round(decisions / 60)} | ${Math.round(highest)} |`);
  }
} finally {
  await server.stop();
  rmSync(scratch, { recursive: true, force: true });
}
