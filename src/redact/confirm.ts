// In a command, the shell reader checks each guess. It reads the command with a stand-in for every supposed secret,
// and sees what becomes of them.
import { randomBytes } from "node:crypto";
import type { Effort } from "../shell/findings.ts";
import { type Reading, readOperation } from "../shell/parts.ts";
import { SECRET_USAGES } from "./programs.ts";
import { disjoint, type Span } from "./span.ts";

type StandIn = (position: number) => string;
type Read = (spans: Span[], standIn: StandIn) => Reading;

/** Parts whose targets are things that the command acts on, and not its whole text. */
const NAMES_A_THING = /^(?:fs\.(?:read|write|delete)|git\.push|package\.install)$/;
/** With one of these, a program passes its arguments to another, which may be a shell. */
const PASSES_ON = /^(?:exec|run|ssh|sshpass|sudo|sh|bash|-c)$/;

const MAX_ROUNDS = 3;

/** Random, so that a command cannot write a stand-in of its own. It has no effect on any result. */
const MARK = `zq${randomBytes(8).toString("hex")}q`;
const STAND_IN = new RegExp(`${MARK}(\\d+)z`, "g");
const QUOTED_STAND_IN = new RegExp(`^[^\\s'"]*${MARK}(\\d+)z z$`);

/** Drops the spans that would hide a file, a program, a branch or a package, and widens those that fill their quotes. */
export function confirmed(command: string, found: Span[], effort: Effort): Span[] {
  const read: Read = (spans, standIn) => readWith(command, spans, standIn, effort);
  const plain = read([], String);
  // Nothing can be told of it, and it is denied.
  if (plain.parts[0]?.overflow) return found;
  let spans = disjoint(widened(read, disjoint(found)).filter(({ start, end }) => end > start));
  const started = programsOf(plain);
  // A program that comes back into view may act on words that seemed idle.
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const left = withoutNames(command, read, spans, started);
    if (left.length === spans.length) return spans;
    spans = left;
  }
  return spans.filter(({ certain }) => certain);
}

/** How often each word names a program or a subcommand that is run. */
function programsOf({ runs }: Reading): Map<string, number> {
  const counts = new Map<string, number>();
  for (const word of runs.flatMap(({ name }) => name)) counts.set(word, (counts.get(word) ?? 0) + 1);
  return counts;
}

function withoutNames(command: string, read: Read, spans: Span[], started: Map<string, number>): Span[] {
  const { parts, runs } = read(spans, (position) => `${MARK}${position}z`);
  const names = [
    ...parts.flatMap(({ action, targets }) => (NAMES_A_THING.test(action) ? targets : [])),
    ...runs.flatMap(({ name }) => name.filter((each) => each.startsWith(MARK))),
    // The part of an address that holds a secret names nothing.
  ].map((name) => name.replace(/:\/+[^@/]*@|\?(?<!\?.*?\?).*=.*/, ""));
  const shown = new Set(names.flatMap((name) => [...name.matchAll(STAND_IN)].map(([, position]) => Number(position))));
  // Behind a wrapper that the reader does not know, only a program's own name gives it away.
  const left = programsOf({ parts, runs });
  const isLost = (word: string): boolean => (started.get(word) ?? 0) > (left.get(word) ?? 0);
  return spans.filter(
    ({ certain, start, end }, position) => certain || !(shown.has(position) || isLost(command.slice(start, end))),
  );
}

/** A stand-in with a blank in it comes through whole only if no shell reads the value again. */
function widened(read: Read, spans: Span[]): Span[] {
  const quoted = disjoint(spans.flatMap((span) => (span.quotedEnd ? [{ ...span, end: span.quotedEnd }] : [])));
  if (quoted.length === 0) return spans;
  const { parts, runs } = read(quoted, (position) => `${MARK}${position}z z`);
  const values = [
    ...parts.flatMap(({ action, targets }) => (action === "shell.assign" ? targets : [])),
    ...runs.flatMap(({ name, words }) => {
      const texts = words.map(({ text }) => text);
      const keepsThem = SECRET_USAGES.has(name[0] ?? "") && ![...name, ...texts].some((each) => PASSES_ON.test(each));
      return keepsThem ? texts : [];
    }),
  ];
  return [...spans, ...values.flatMap((value) => quoted[Number(QUOTED_STAND_IN.exec(value)?.[1])] ?? [])];
}

function readWith(command: string, spans: Span[], standIn: StandIn, effort: Effort): Reading {
  const pieces = spans.map(
    ({ start }, position) => command.slice(spans[position - 1]?.end ?? 0, start) + standIn(position),
  );
  const params = { command: pieces.join("") + command.slice(spans.at(-1)?.end ?? 0) };
  const own = { steps: 0 };
  const operation = { action: "shell.exec", targets: [], params, snapshot: null };
  const reading = readOperation(operation, { workspace: "/workspace", effort: own });
  // A check that has begun is finished, whatever it takes.
  effort.steps += own.steps;
  return reading;
}
