import { drive } from "./load.mjs";
import { cpuMicroseconds } from "./processes.mjs";

export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[Math.floor((sorted.length - 1) / 2)] + sorted[Math.floor(sorted.length / 2)]) / 2;
}

/**
 * Warms each run, then takes them in turn for each round, so that a slow spell of the machine falls on all alike.
 * A run has a name, a server, a turn and a number of connections. Its figures are the medians of its rounds.
 */
export async function interleave(runs, { rounds, seconds, warmSeconds }) {
  const samples = new Map(runs.map((run) => [run, []]));
  for (const { server, turn, connections } of runs)
    await drive(server.url, turn, { connections, seconds: warmSeconds });
  for (let round = 1; round <= rounds; round++) {
    process.stderr.write(`round ${round} of ${rounds}\n`);
    for (const run of runs) {
      const { server, turn, connections } = run;
      const [cpu, bytes] = [cpuMicroseconds(server.pid), await server.storedBytes?.()];
      const { decisions, ...sample } = await drive(server.url, turn, { connections, seconds });
      sample.cpu = (cpuMicroseconds(server.pid) - cpu) / decisions;
      sample.bytes = ((await server.storedBytes?.()) - bytes) / decisions;
      samples.get(run).push(sample);
    }
  }
  return runs.map((run) => {
    const taken = samples.get(run);
    const figures = Object.keys(taken[0]).map((figure) => [figure, median(taken.map((sample) => sample[figure]))]);
    return { name: run.name, connections: run.connections, ...Object.fromEntries(figures) };
  });
}

/** Prints results as a Markdown table. Each column is a heading, the name of a figure and its decimal places. */
export function printTable(results, columns) {
  const row = (cells) => console.log(`| ${cells.join(" | ")} |`);
  row(["", ...columns.map(([heading]) => heading)]);
  row(["---", ...columns.map(() => "--:")]);
  for (const result of results) {
    const shown = ([, figure, digits]) => (Number.isFinite(result[figure]) ? result[figure].toFixed(digits) : "");
    row([result.name, ...columns.map(shown)]);
  }
}

export const SPEED_COLUMNS = [
  ["Connections", "connections"],
  ["Per second", "rate"],
  ["p50 ms", "p50", 1],
  ["p99 ms", "p99", 1],
  ["CPU µs each", "cpu"],
];
