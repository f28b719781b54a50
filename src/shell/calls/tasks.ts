// Which of the project's tasks a call runs, so that their steps can be read.
import { posix } from "node:path";
import type { Runner, Task } from "../disk.ts";
import { withDirectories } from "../syntax/scope.ts";
import { spend } from "../syntax/shell.ts";
import { commandLine, isExact, type Word } from "../syntax/word.ts";
import { has, valuesOf } from "./call.ts";
import { likelyDirectories, readScriptInside } from "./inside.ts";
import type { Call } from "./usage.ts";

/** `rest` is appended to the task's own text. */
type Wanted = Omit<Task, "directory"> & { rest?: readonly Word[] };

/** The scripts that a package manager's own commands run. Each brings its `pre` and `post` steps. */
const LIFECYCLE = new Map(
  Object.entries({
    "install i ci add rebuild": ["install", "prepare"],
    "t tst": ["test"],
    restart: ["restart", "stop", "start"],
    pack: ["pack", "prepare"],
    publish: ["publish", "prepublishOnly", "pack", "prepare"],
  }).flatMap(([commands, scripts]) => commands.split(" ").map((command) => [command, scripts])),
);

const RUNNERS: Record<string, (call: Call) => Wanted[]> = {
  npm: packageScripts,
  pnpm: packageScripts,
  yarn: packageScripts,
  bun: packageScripts,
  node: (call) => valuesOf(call, "--run").map(({ text }) => ({ runner: "package", name: text, words: [] })),
  turbo: (call) => inPackages(operandsOf(call), ["*"]),
  lerna: (call) => inPackages(operandsOf(call), ["*"]),
  "npm-run-all": (call) => inPackages(operandsOf(call), []),
  "run-s": (call) => inPackages(operandsOf(call), []),
  "run-p": (call) => inPackages(operandsOf(call), []),
  concurrently: (call) =>
    inPackages(
      call.words.flatMap(({ text }) => /^(?:npm|pnpm|yarn|bun):(\S+)/.exec(text)?.[1] ?? []),
      [],
    ),
  make: (call) => recipes(call, "make", "-f --file --makefile"),
  gmake: (call) => recipes(call, "make", "-f --file --makefile"),
  just: (call) => recipes(call, "just", "-f --justfile"),
  task: (call) => recipes(call, "task", "-t --taskfile"),
  mise: (call) => recipes(call, "mise", ""),
};

export function readTasks(call: Call): void {
  const { shell, scope, name } = call;
  const [program = ""] = name;
  if (!Object.hasOwn(RUNNERS, program)) return;
  for (const { rest = [], ...wanted } of RUNNERS[program]?.(call) ?? []) {
    for (const directory of likelyDirectories(call)) {
      for (const [origin, step] of shell.findings.disk.steps({ ...wanted, directory })) {
        spend(shell, 10);
        const isMain = rest.length > 0 && step.text !== undefined && origin.endsWith(`#${wanted.name}`);
        const file = isMain ? { text: `${step.text} ${commandLine(rest)}` } : step;
        const home =
          wanted.runner === "package"
            ? posix.dirname(origin.slice(0, origin.lastIndexOf("/package.json#") + 2))
            : directory;
        readScriptInside(call, origin, file, [], withDirectories(scope, [home]));
      }
    }
  }
}

/** Every word that could be a task's name. One that is not has no steps. */
function operandsOf({ name, words }: Call): string[] {
  const texts = [...name.slice(1), ...words.map(({ text }) => text)];
  return texts.filter((text) => /^[\w.@/%][^\s=]*$/.test(text)).slice(0, 20);
}

function inPackages(names: string[], words: string[], rest: readonly Word[] = []): Wanted[] {
  return names.map((name) => ({ runner: "package", name, words, rest }));
}

function packageScripts(call: Call): Wanted[] {
  const [program, subcommand] = call.name;
  const given = call.operands.length > 0 || !call.usage.inert ? call.operands : call.words;
  const runs = subcommand === undefined || /^(?:run|run-script|rum|urn)$/.test(subcommand);
  if (subcommand === "workspace") {
    const [workspace, ...words] = given.map(({ text }) => text);
    return inPackages(words.filter((text) => text !== "run").slice(0, 1), workspace === undefined ? [] : [workspace]);
  }
  const name = runs ? (given[0]?.text ?? (subcommand === undefined ? "install" : undefined)) : subcommand;
  if (name === undefined || (program === "bun" && subcommand === "test")) return [];
  const both = { ...call, options: [...(call.leading ?? []), ...call.options] };
  const chosen = valuesOf(both, program === "npm" ? "-w --workspace" : "-F --filter").map(({ text }) => text);
  const workspaces = has(both, "-r --recursive --workspaces -ws") ? ["*"] : chosen;
  const lifecycle = subcommand === undefined || !runs ? LIFECYCLE.get(name) : undefined;
  const rest = call.words.filter((word) => word.text !== "--" && (!runs || word !== given[0]) && isExact(word));
  return lifecycle === undefined ? inPackages([name], workspaces, rest) : inPackages(lifecycle, workspaces);
}

function recipes(call: Call, runner: Runner, fileOptions: string): Wanted[] {
  const file = valuesOf(call, fileOptions).at(-1)?.text;
  const taken = new Set(call.options.map(({ value }) => value?.text));
  const names = operandsOf(call).filter((text) => !taken.has(text) && !/^\d+$/.test(text));
  const variables = call.words.filter((word) => isExact(word) && /^\w+=/.test(word.text)).map(({ text }) => text);
  const isBare = names.length === 0 || (runner === "mise" && names.join(" ") === "run");
  return (isBare ? [""] : names).map((name, index) => ({
    runner,
    name,
    file,
    words: runner === "just" ? [...variables, ...names.slice(index + 1)] : variables,
  }));
}
