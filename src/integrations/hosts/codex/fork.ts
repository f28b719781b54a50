import { readFileSync } from "node:fs";

/** The first line of a fork's transcript names the conversation that it was made from. */
export function forkedFrom(transcript: string): string | undefined {
  const [first = ""] = readFileSync(transcript, "latin1").split("\n", 1);
  return /"forked_from_id":"([\w-]+)"/.exec(first)?.[1];
}
