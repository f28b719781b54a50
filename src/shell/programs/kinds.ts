// The shapes that most entries of the tables have.
import type { Usage } from "../calls/usage.ts";

/** Fits words that begin with one of these, which are separated by `|`. */
export function startingWith(choices: string): RegExp {
  return new RegExp(`^(?:${choices})(?: |$)`);
}

/** Many tools take an address wherever they take a file. */
export const ADDRESS = /(?<!file):\/\//;

/** What options that name another program, and subcommands that send, are usually called. */
const RUNS_MORE =
  /(?:^| )(?:--?[\w.-]*(?:exec|plugin|command|cmd|-tool|program|shell)|(?:upload|publish|push|deploy|login)(?: |$))/;

/** Reads the files that it names, and writes only where an option or the project says. */
export const TOOL: Usage = {
  nature: "local",
  longOptions: true,
  operands: "read",
  outwardWhen: ADDRESS,
  unknownWhen: RUNS_MORE,
};

/** May write any file that it names. */
export const CONVERTER: Usage = { ...TOOL, operands: "edit" };

/** Answers a question, and opens no file that it is given. */
export const QUESTION: Usage = { nature: "local", inert: true };

/** Sends something off the machine, changes another system, or brings in code. */
export const ACTS: Usage = { nature: "outward", longOptions: true };

/** A tool of which only these subcommands are known to be local. */
export function toolFor(subcommands: string, outward?: string): Usage {
  const outwardWhen = outward === undefined ? ADDRESS : new RegExp(`${ADDRESS.source}|(?:^| )(?:${outward})(?: |$)`);
  return { longOptions: true, operands: "read", localWhen: startingWith(subcommands), outwardWhen };
}

/** Acts outward, but for the subcommands that only ask. */
export function actsBut(subcommands: string, outwardWhen?: RegExp): Usage {
  return { ...ACTS, localWhen: startingWith(subcommands), outwardWhen };
}
