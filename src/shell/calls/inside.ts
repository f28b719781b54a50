// Reading what a command goes on to run. Real scripts are full of what no reader can follow, so of all that is found
// inside only the consequences become parts.
import { posix } from "node:path";
import type { DiskFile } from "../../model/disk-facts.ts";
import { type Findings, Overflow, type Run, report } from "../findings.ts";
import { doubtful, type Part } from "../part.ts";
import { forget, type Scope, withVariable } from "../syntax/scope.ts";
import { apart, spend } from "../syntax/shell.ts";
import { isExact, literal, type Word } from "../syntax/word.ts";
import type { Call } from "./usage.ts";

const MAX_DEPTH = 8;
const MAX_KEPT = 300;
const MAX_STEPS = 500;

const CONSEQUENCES = new Set(["git.push", "git.discard", "shell.forkbomb"]);
const LOOPBACK = /^(?:\w+:\/\/)?(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\])(?![\w.@-])(?![^/]*@)/;
const SCRATCH = /^(?:\/private)?(?:\/var)?\/(?:tmp|folders)\/./;

/** Reads a script or a task's step, which runs in a shell of its own. `origin` is its path, or `PATH#NAME`. */
export function readScriptInside(
  call: Call,
  origin: string,
  file: DiskFile,
  words: readonly Word[],
  scope: Scope,
): void {
  const { shell } = call;
  const { within } = shell.findings;
  if (within.includes(origin)) return;
  const { text } = file;
  if (text === undefined || within.length >= MAX_DEPTH) {
    tooMuch(call, origin, "it is a secret, too large, too deeply nested or malformed");
    return;
  }
  let child: Scope = { ...forget(scope, [...scope.variables.keys()]), input: undefined };
  for (const [index, word] of [literal(origin), ...words].slice(0, 10).entries()) {
    if (!isExact(word)) break;
    child = withVariable(child, String(index), word);
  }
  readInside(call, origin, () => shell.script(text, child));
}

/** Reports the consequences among what `read` finds. With no origin, they are among the call's own arguments. */
export function readInside(call: Call, origin: string | undefined, read: () => unknown): void {
  const { shell } = call;
  const { findings: outer, depth, source, steps } = shell;
  const within = origin === undefined ? outer.within : [...outer.within, origin];
  const inner: Findings = { ...outer, parts: new Map(), characters: 0, runs: [], within };
  // Scripts share one allowance of their own, so that a long one cannot have the command itself refused.
  const isFirst = origin !== undefined && outer.within.length === 0;
  Object.assign(
    shell,
    { findings: inner, depth: origin === undefined ? depth : 0 },
    isFirst && { steps: shell.scriptSteps },
  );
  const written = shell.writes.length;
  let problem: string | undefined;
  try {
    apart(shell, read);
  } catch (error) {
    if (!(error instanceof Overflow) || origin === undefined) throw error;
    problem = error.message;
  } finally {
    Object.assign(shell, { findings: outer, depth, source }, isFirst && { steps, scriptSteps: shell.steps });
  }

  if (origin !== undefined) for (const write of shell.writes.slice(written)) write.inScript = true;
  for (const run of inner.runs) outer.runs.push(origin === undefined ? run : { ...run, inScript: true });
  const found = [...inner.parts.values()];
  spend(shell, (outer.parts.size + found.length) >> 5);
  const kept = found.flatMap((part) => consequenceOf(part, inner, call) ?? []);
  for (const part of kept.slice(0, MAX_KEPT)) report(outer, origin === undefined ? part : { within: origin, ...part });
  const isWhole = origin === undefined || noteSteps(call, found);
  if (kept.length > MAX_KEPT || !isWhole) problem ??= "it does too many things";
  if (problem !== undefined) tooMuch(call, origin ?? "an argument", problem);
}

/** Unlike other doubts this one is passed outwards, or padding a script would hide the rest of it. */
function tooMuch({ shell, line }: Call, origin: string, why: string): void {
  report(shell.findings, {
    ...doubtful("shell.exec", line, `${origin} cannot be read to its end, as ${why}`),
    within: origin,
  });
}

/** Inside a script, a directory that cannot be told is most often the script's own or the project's. */
export function likelyDirectories({ shell, scope }: Call, isUnknown: boolean = false): string[] {
  const { within, workspace } = shell.findings;
  const script = within.at(-1);
  const guesses = script === undefined ? [] : [posix.dirname(script), ...(workspace === null ? [] : [workspace])];
  return [...new Set((isUnknown ? [null] : scope.directories).flatMap((each) => each ?? guesses))];
}

/** The run's own part lists the commands inside, so that a team's deny of one still holds. */
function noteSteps({ shell, line }: Call, found: Part[]): boolean {
  const run = [...shell.findings.parts.values()].findLast(({ command, targets }) => command && targets[0] === line);
  if (run === undefined) return true;
  const inside = found.flatMap(({ action, targets, command, steps = [] }) =>
    command === undefined ? [] : [{ action, targets, command }, ...steps],
  );
  const steps = [...new Map([...(run.steps ?? []), ...inside].map((step) => [step.targets[0], step])).values()];
  if (steps.length > 0) run.steps = steps.slice(0, MAX_STEPS);
  return steps.length <= MAX_STEPS;
}

function consequenceOf(part: Part, { disk, runs }: Findings, { scope }: Call): Part | undefined {
  const { action, targets, understood, variable } = part;
  const [target = ""] = targets;
  if (part.within !== undefined || CONSEQUENCES.has(action)) return part;
  if (action.startsWith("fs.")) return understood ? fileConsequence(part, runs) : undefined;
  const counts = (): boolean => {
    switch (action) {
      case "shell.exec":
        // Ending processes by name reaches other people's work, and the gate.
        return part.nature === "outward" || /^(?:throughline|pkill|killall)$/.test(part.command?.[0] ?? "");
      case "net.send":
        return !LOOPBACK.test(target);
      case "net.fetch":
        return /^\w+:\/\/\w/.test(target) && !LOOPBACK.test(target);
      case "package.install":
        return !scope.directories.every((cwd) => disk.is("installed", `${cwd}/node_modules/${target}`));
      case "shell.expand":
        // A script that uses a credential does not show it. One that prints it does.
        return variable === undefined || variable.startsWith("THROUGHLINE_") || names(runs, variable, isPrinter);
      default:
        return false;
    }
  };
  return counts() ? part : undefined;
}

function fileConsequence(part: Part, runs: Run[]): Part | undefined {
  const { action, file = {} } = part;
  const [path = ""] = part.targets;
  const isHidden = /\/\.[^./]/.test(`/${file.relative ?? path}`);
  if (action === "fs.read" || action === "fs.mention") {
    // A mention is allowed anywhere, secrets and the gate's own files aside. Loading `.env` shows it to nobody.
    const isLoaded = file.relative !== undefined && names(runs, posix.basename(path), mayLoad);
    return file.namesOnly || isLoaded ? undefined : { ...part, action: "fs.mention" };
  }
  if (file.relative === undefined) return SCRATCH.test(path) && !isHidden ? { ...part, action: "fs.mention" } : part;
  if (!file.tree && !file.glob) return part;
  if (action === "fs.delete" && (file.tracked || /^(?:\.|\.git)$/.test(file.relative))) return part;
  // Build products go by any name, so only what is named for certain is ruled on.
  return isHidden ? { ...part, action: "fs.write", file: { ...file, tree: true } } : undefined;
}

function mayLoad({ name, precise }: Run): boolean {
  return !precise || name[0] === "source" || name[0] === ".";
}

function isPrinter({ name }: Run): boolean {
  return /^(?:echo|printf|printenv)$/.test(name[0] ?? "");
}

function names(runs: Run[], text: string, test: (run: Run) => boolean): boolean {
  return runs.some((run) => test(run) && run.words.some((word) => word.text.includes(text)));
}
