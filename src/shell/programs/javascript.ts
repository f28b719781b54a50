import { doubtCall, has, reportRun, runInner, valuesOf } from "../calls/call.ts";
import { runScriptFile, runTask } from "../calls/scripts.ts";
import type { Call, Usage, UsageTable } from "../calls/usage.ts";
import type { Exit } from "../syntax/scope.ts";
import { act } from "../syntax/shell.ts";
import { isExact, literal } from "../syntax/word.ts";
import { INTERPRETER, interpret } from "./interpreters.ts";
import { TASKS } from "./task-runners.ts";
import { TESTER } from "./toolchains.ts";

const NODE_MANAGER: Usage = {
  subcommands: "shared",
  flag: "-s -q -r -y --silent --quiet --recursive --workspaces --if-present --parallel --yes --no-install --save --offline",
  text: "--workspace --filter -F --loglevel",
  directory: "--prefix -C --dir --cwd",
  unsafe: "-g --global --location --registry --script-shell --userconfig --globalconfig --node-options --call",
};
const INSTALL: Usage = { operands: "package", text: "--omit --include" };
const RUN: Usage = { handle: runScript };
const NPX: Usage = { leading: true, flag: "-y -q --yes --no --no-install --quiet", value: "-p --package", handle: npx };

const TOOLS: UsageTable = {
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
const NODE_TOOLS: ReadonlySet<string> = new Set([
  ...Object.keys(TOOLS).flatMap((names) => names.split(", ")),
  ...["@biomejs/biome", "tsx", "ts-node", "rimraf", "cross-env", "throughline"],
]);

/** JavaScript's runtimes, package managers and tools. */
export const JAVASCRIPT: UsageTable = {
  ...TOOLS,
  node: {
    ...INTERPRETER,
    flag: "-c --check --test --test-only --watch --no-warnings --trace-warnings --enable-source-maps --expose-gc --experimental-strip-types --experimental-vm-modules --experimental-test-coverage",
    text: "--test-name-pattern --test-reporter",
    value: "-e -p --eval --print -r --require --import --loader --run",
    read: "--env-file",
    handle: node,
  },
  "tsx, ts-node": {
    ...INTERPRETER,
    flag: "-T --esm --test --transpile-only",
    value: "-e -p --eval --print",
    handle: node,
  },
  npm: { ...NODE_MANAGER, text: `${NODE_MANAGER.text} -w` },
  "pnpm, yarn, bun": { ...NODE_MANAGER, handle: runShorthand },
  "npm install, npm i, npm add, npm ci, npm update, pnpm install, pnpm i, pnpm add, yarn install, yarn add": INSTALL,
  "npm init, npm pack, bun install, bun i, bun add": INSTALL,
  "npm run, npm run-script, pnpm run, yarn run, bun run": RUN,
  "npm test, npm t, pnpm test, yarn test, bun test": { text: "-t -g --grep" },
  "npm ls, npm list, npm view, npm info, npm outdated, npm root": { flag: "-g --global", operands: "text" },
  "npx, bunx, pnpx, npm exec, npm x, pnpm dlx, yarn dlx, bun x, uvx": NPX,
  "pnpm exec, yarn exec": { leading: true, operands: "command" },
  "yarn workspace": { leading: true, handle: (call) => runInner(call, [literal("yarn"), ...call.operands.slice(1)]) },
};

const LOADER = /^(?:tsx|ts-node|dotenv|source-map-support|@swc-node|@babel)(?:\/[\w-]+)*$/;

function node(call: Call): undefined {
  const preloads = valuesOf(call, "-r --require --import --loader");
  if (!preloads.every(({ text }) => LOADER.test(text))) doubtCall(call, "it loads another module first");
  const [task] = valuesOf(call, "--run");
  if (task !== undefined) return runTask(call, task, call.operands);
  if (!has(call, "--test") || has(call, "-e -p --eval --print")) return interpret(call);
  return runTask(call, literal("--test"), call.operands);
}

function runScript(call: Call): Exit | undefined {
  const [task] = call.operands;
  if (task === undefined) return reportRun(call, ["--list"]);
  const rest = call.words.filter((word) => word !== task);
  if (call.name[0] !== "npm" && NODE_TOOLS.has(task.text))
    return runInner(call, call.words.slice(call.words.indexOf(task)));
  return call.name[0] === "bun" && /\.[cm]?[jt]sx?$/.test(task.text)
    ? runScriptFile(call, task, rest)
    : runTask(call, task, rest);
}

/** `yarn build` is a script, `yarn tsc` a tool, and `yarn why` a command of yarn's own. */
function runShorthand(call: Call): Exit | undefined {
  return call.operands.length === 0 ? reportRun(call, ["install"]) : runScript(call);
}

function npx(call: Call): Exit | undefined {
  const [first, ...rest] = call.operands;
  if (!isExact(first)) return doubtCall(call, "the package that it runs is not known");
  const name = first.text.replace(/(?<=.)@(?:[\d.^~]+|latest)$/, "");
  for (const { text } of valuesOf(call, "-p --package")) act(call.shell, "package.install", text);
  // Any other name is fetched from the registry, whatever a program of that name would do on this machine.
  const isTool = call.name[0] === "uvx" ? /^(?:ruff|black|mypy|pytest)$/.test(name) : NODE_TOOLS.has(name);
  if (!isTool) act(call.shell, "package.install", first.text);
  return runInner(call, [literal(name === "@biomejs/biome" ? "biome" : name), ...rest]);
}
