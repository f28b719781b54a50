// Claude Code does not say what a fork was made from. The fork's transcript holds the original's tool calls, though.
import { readdirSync, readFileSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";

const MAX_CALLS = 8;
const MAX_BYTES = 512 * 2 ** 20;

/** The conversation that made the last of those calls. Other forks of it hold that call too, and are younger. */
export function forkedFrom(transcript: string, isKnown: (conversation: string) => boolean): string | undefined {
  const calls = (readFileSync(transcript, "latin1").match(/"tool_use_id":"[\w-]+"/g) ?? []).slice(-MAX_CALLS);
  if (calls.length === 0) return undefined;
  const others = readdirSync(dirname(transcript))
    .filter((name) => name.endsWith(".jsonl") && name !== basename(transcript) && isKnown(basename(name, ".jsonl")))
    .map((name) => ({ name, stats: statSync(join(dirname(transcript), name)) }))
    .sort((a, b) => b.stats.mtimeMs - a.stats.mtimeMs);

  let bytes = 0;
  const holders = others.flatMap(({ name, stats }) => {
    bytes += stats.size;
    const text = bytes > MAX_BYTES ? undefined : readFileSync(join(dirname(transcript), name));
    const last = calls.findLastIndex((call) => text?.includes(call));
    return last < 0 ? [] : [{ name, last, born: stats.birthtimeMs }];
  });
  const [origin] = holders.sort((a, b) => b.last - a.last || a.born - b.born);
  return origin && basename(origin.name, ".jsonl");
}
