// `npm run bench:reading`: the CPU time of reading and redacting each family of commands, at two sizes.
import { redact } from "../../dist/src/redact/redact.js";
import { partsOf } from "../../dist/src/shell/parts.js";
import { commandOf, FAMILIES, LONGEST_COMMAND } from "../shell/repeats.mjs";

/** Below this, a ratio is noise. */
const NOTICED_MS = 50;

function milliseconds(family, length) {
  const params = { command: commandOf(family, length) };
  const before = process.cpuUsage();
  partsOf({ action: "shell.exec", targets: [], params, snapshot: null }, { workspace: "/srv/shop" });
  redact(params);
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}

/** A collection of garbage can double one reading, so a slow one is repeated. */
function fastest(family, length) {
  const first = milliseconds(family, length);
  return first < NOTICED_MS ? first : Math.min(first, milliseconds(family, length));
}

const rows = FAMILIES.map((family) => {
  const [quarter, whole] = [LONGEST_COMMAND / 4, LONGEST_COMMAND].map((length) => fastest(family, length));
  return { family: JSON.stringify(family).slice(-60), ms: Math.round(whole), ratio: Math.round(whole / quarter) };
});
console.log("The slowest at 256 KiB. The ratio is to 64 KiB: 4 is in proportion, and 16 is quadratic.");
console.table(rows.toSorted((a, b) => b.ms - a.ms).slice(0, 5));
console.log(`The steepest of those that take ${NOTICED_MS} ms.`);
console.table(
  rows
    .filter(({ ms }) => ms >= NOTICED_MS)
    .sort((a, b) => b.ratio - a.ratio)
    .slice(0, 5),
);
