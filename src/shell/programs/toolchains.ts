import {
  access,
  type Call,
  doubtCall,
  has,
  hasRole,
  leadsIntoWorkspace,
  looksLikePath,
  reportOperands,
  reportRun,
  valuesOf,
} from "../calls/call.ts";
import { runTask } from "../calls/scripts.ts";
import type { Usage, UsageTable } from "../calls/usage.ts";
import type { Outcome } from "../syntax/scope.ts";
import { act, READ } from "../syntax/shell.ts";
import { literal, type Word } from "../syntax/word.ts";
import { install } from "./install.ts";
import { runInner } from "./wrappers.ts";

const TESTER: Usage = { text: "-t -k -m -g -e --grep --testNamePattern --test-name-pattern --filter" };
const FORMATTER: Usage = { operands: "edit", mode: "--check --diff", handle: format };
const COMPILER: Usage = { longOptions: true, write: "-o", unsafe: "-wrapper -fplugin -specs -B -Xclang -J" };
const TASKS: Usage = { handle: runTasks };

const JAVASCRIPT: UsageTable = {
  "jest, vitest, mocha, ava, tap": TESTER,
  "tsc, vue-tsc, tsup, esbuild, rollup, webpack, typedoc, knip, madge, depcheck, pyright": { longOptions: true },
  "vite, next, nuxt, astro, ng, playwright, cypress, prisma, svelte-check": { text: "-g --grep --port" },
  "eslint, stylelint, oxlint, markdownlint, markdownlint-cli2": {
    edits: "--fix",
    flag: "--fix-dry-run",
    write: "--output-file",
  },
  prettier: { edits: "-w --write" },
  biome: { subcommands: "own" },
  "biome check, biome format, biome lint": { edits: "--write --fix" },
  "turbo, nx": { ...TASKS, text: "-F -p --filter --projects" },
};

/** Programs that `npx` finds in a project that uses them. */
export const NODE_TOOLS: ReadonlySet<string> = new Set([
  ...Object.keys(JAVASCRIPT).flatMap((names) => names.split(", ")),
  ...["@biomejs/biome", "tsx", "ts-node", "rimraf", "cross-env", "throughline"],
]);

/** Compilers, test runners, linters and task runners. Most need no more than the default reading of paths. */
export const TOOLCHAINS: UsageTable = {
  ...JAVASCRIPT,
  pytest: { ...TESTER, unsafe: "--pastebin --basetemp" },
  "unittest, rspec, phpunit, ctest": TESTER,
  "mypy, flake8, pylint, shellcheck, yamllint, hadolint, actionlint, golangci-lint, staticcheck, phpstan": {
    unsafe: "--init-hook",
  },
  "black, isort, rustfmt": FORMATTER,
  "gofmt, goimports, shfmt": { edits: "-w", longOptions: true },
  "clang-format": { edits: "-i", longOptions: true },
  rubocop: { edits: "-a -A --autocorrect" },
  ruff: { subcommands: "own" },
  "ruff check": { edits: "--fix" },
  "ruff format": FORMATTER,
  "json.tool": { anywhere: true, operands: "read write", text: "--indent" },
  "venv, virtualenv": { operands: "write", unsafe: "--clear" },
  coverage: { subcommands: "own" },
  "coverage run": { leading: true, flag: "-m -a -p --branch", text: "--source", handle: underCoverage },
  tox: {
    value: "-e",
    unsafe: "-x --override",
    handle: (call) => runTask(call, valuesOf(call, "-e")[0] ?? literal("test"), call.words),
  },
  "gcc, g++, cc, c++, clang, clang++, rustc, javac": COMPILER,
  cmake: { longOptions: true, write: "-B --build", list: "-S", unsafe: "-E -P --install", check: installTarget },

  go: { subcommands: "own", longOptions: true, directory: "-C" },
  "go build, go test, go vet, go list": { text: "-run -bench -tags", unsafe: "-exec -toolexec -vettool -ldflags" },
  "go env": { unsafe: "-w -u" },
  "go get, go install": { handle: install },
  "go run": { leading: true, flag: "-race", handle: goRun },
  cargo: {
    subcommands: "shared",
    flag: "-q -v --quiet --locked --offline",
    list: "--manifest-path",
    unsafe: "--config -Z",
  },
  "cargo add, cargo install": { text: "-F --features", handle: install },
  "cargo run": {
    handle: (call) => runTask(call, valuesOf(call, "--bin")[0] ?? literal("main"), call.words),
    value: "--bin",
  },
  "dotnet, swift, deno, mix, flutter, dart, bazel, zig": { subcommands: "own" },

  "make, gmake": {
    ...TASKS,
    directory: "-C --directory",
    value: "-f --file --makefile",
    unsafe: "-E --eval",
    check: ownMakefile,
  },
  "just, task, rake, rails, ninja": {
    ...TASKS,
    directory: "-C",
    unsafe: "-c -e -E -p -f --command --shell --execute --justfile",
  },
  "gradle, gradlew": { ...TASKS, text: "-x --tests", directory: "-p", unsafe: "-I --init-script" },
  "mvn, mvnw": { ...TASKS, longOptions: true, text: "-pl -P -T", read: "-f -s" },

  docker: { subcommands: "own", unsafe: "-H -c --host --context" },
  "docker compose, docker-compose": { subcommands: "own", read: "-f --file", text: "-p --profile --project-name" },
  "docker build": {
    text: "-t --tag --target --build-arg",
    read: "-f --file",
    unsafe: "-o --push --output --secret --ssh",
  },
  "kubectl, helm": { text: "-n -o -l --namespace --context --output" },
  gh: { text: "-R -L -q --repo --json --limit --jq --state", unsafe: "--show-token" },
  terraform: { subcommands: "own", longOptions: true, directory: "-chdir" },
};

function format(call: Call): undefined {
  reportRun(call);
  reportOperands(hasRole(call, "mode") ? { ...call, usage: { ...call.usage, operandRoles: ["path"] } } : call);
}

/** `make lint test` is two tasks, and each must pass. */
function runTasks(call: Call): undefined {
  const isTask = ({ text }: Word): boolean =>
    !/=|^\d+$|^\[0-9\]\*$/.test(text) && !(text === "run" && call.name[0] === "turbo");
  const tasks = call.operands.filter(isTask);
  const taken = new Set(tasks);
  const rest = call.words.filter((word) => !taken.has(word));
  // On make's command line a variable's value is pasted into recipes.
  if (call.operands.some(({ text }) => text.includes("=") && !/^(?!.*SHELL|.*FLAGS=-)\w+=[\w.,/-]*$/.test(text))) {
    doubtCall(call, "a variable on its command line can run commands");
  }
  for (const task of tasks.length > 0 ? tasks : [literal("default")]) runTask(call, task, rest);
}

function ownMakefile(call: Call): string | undefined {
  const files = valuesOf(call, "-f --file --makefile");
  return files.every((file) => file.text !== "-" && leadsIntoWorkspace(call, file))
    ? undefined
    : "its makefile is not the project's";
}

function installTarget({ words }: Call): string | undefined {
  return words.some(({ text }) => /^(?:--target=)?install$/.test(text))
    ? "it installs outside the build directory"
    : undefined;
}

function underCoverage(call: Call): Outcome {
  return runInner(call, [literal("python"), ...(has(call, "-m") ? [literal("-m")] : []), ...call.operands]);
}

function goRun(call: Call): undefined {
  const [target = literal("."), ...rest] = call.operands;
  if (/@|^\w[\w-]*\.[\w.]+\//.test(target.text)) act(call.shell, "package.install", target.text);
  if (looksLikePath(target)) access(call, READ, target);
  runTask(call, target, rest, target.text === "." ? "main" : target.text);
}
