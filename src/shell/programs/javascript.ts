import { doubtCall, has, leadingWords, reportRun, runInner, valuesOf } from "../calls/call.ts";
import { reportOperands } from "../calls/operands.ts";
import { runScriptFile, runTask, tellingWords } from "../calls/scripts.ts";
import type { Call, Usage, UsageTable } from "../calls/usage.ts";
import type { Exit } from "../syntax/scope.ts";
import { act } from "../syntax/shell.ts";
import { isExact, literal } from "../syntax/word.ts";
import { INTERPRETER, interpret } from "./interpreters.ts";
import { CONVERTER, TOOL, toolFor } from "./kinds.ts";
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
  "jest, vitest, mocha, ava, tap": { ...TESTER, empties: "--coverage.reportsDirectory" },
  "tsc, vue-tsc, esbuild, rollup, knip, madge, depcheck, pyright": { longOptions: true },
  "tsup, webpack, typedoc": { longOptions: true, empties: "-d --out --out-dir --output-path" },
  "vite, next, nuxt, astro, ng, playwright, cypress, svelte-check": {
    text: "-g --grep --port",
    empties: "--outDir --output --output-path",
    unsafe: "--record",
    localWhen: /^(?:start|preview|serve|check|sync|prepare|generate|typegen|show-report|verify)(?: |$)/,
    outwardWhen: /^(?:deploy|add|install|update)/,
  },
  prisma: { nature: "outward", localWhen: /^(?:generate|format|validate|version|migrate (?:status|diff))(?: |$)/ },
  "c8, nyc": { leading: true, text: "-r --reporter", operands: "command" },
  "swc, babel, sass, lessc, postcss, tailwindcss, terser, parcel, rspack, rolldown, tsdown, unbuild, dprint, oxfmt":
    CONVERTER,
  "tsgo, tsd, attw, publint, size-limit, jscpd, depcruise, graphql-codegen, openapi-typescript, lint-staged": TOOL,
  "nest, remix, react-router, react-scripts, storybook, svelte-kit, expo, react-native, vue-cli-service": toolFor(
    "build|dev|start|serve|test|lint|sync|typegen|generate|export|prebuild|config",
    "publish|deploy|install|add|upgrade|--tunnel",
  ),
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
    text: "--test-name-pattern --test-reporter --input-type",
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
  "pnpm, yarn": { ...NODE_MANAGER, handle: runShorthand },
  bun: { ...NODE_MANAGER, value: "-e -p --eval --print", handle: runShorthand },
  "npm install, npm i, npm add, npm ci, npm update, pnpm install, pnpm i, pnpm add, yarn install, yarn add": INSTALL,
  "npm init, npm pack, bun install, bun i, bun add": INSTALL,
  "npm run, npm run-script, pnpm run, yarn run, bun run": RUN,
  "npm test, npm t, npm start, pnpm test, yarn test": { text: "-t -g --grep", handle: runNamedScript },
  "bun test": { text: "-t -g --grep" },
  "npm explain, npm search, npm query, npm help, npm prefix, pnpm ls, pnpm view, pnpm info, pnpm audit, yarn info": {
    nature: "local",
    operands: "text",
    unknownWhen: /--fix/,
  },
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

/** Without `run`, these are the manager's own commands and not the project's scripts. */
const OWN_COMMANDS =
  /^(?:up|update|upgrade(?:-interactive)?|link|ln|unlink|config|c|get|set|patch|pm|store|cache|setup|import|fetch|init|version|node|exec|repl|logout|adduser|team|whoami|approve-builds|workspaces|m|multi|recursive|install-test|it)$/;

/** `npm test` is allowed as `npm run test` is, but its operands only pick tests. */
function runNamedScript(call: Call): undefined {
  const name = call.name[1] === "start" ? "start" : "test";
  const options = tellingWords(call.words, name === "test");
  reportRun(call, leadingWords(call), { name: [name], arguments: options, options });
  reportOperands(call);
}

function runScript(call: Call): Exit | undefined {
  const [task] = call.operands;
  if (call.name[0] === "bun" && call.name.length === 1 && has(call, "-e -p --eval --print")) return interpret(call);
  if (task === undefined) return reportRun(call, ["--list"]);
  if (call.name.length === 1 && OWN_COMMANDS.test(task.text)) return reportRun(call, leadingWords(call).slice(0, 2));
  const rest = call.words.filter((word) => word !== task);
  if (call.name[0] !== "npm" && NODE_TOOLS.has(task.text))
    return runInner(call, call.words.slice(call.words.indexOf(task)));
  return call.name[0] === "bun" && /\.[cm]?[jt]sx?$/.test(task.text)
    ? runScriptFile(call, task, rest)
    : runTask(call, task, rest);
}

/** `yarn build` is a script, `yarn tsc` a tool, and `yarn why` a command of yarn's own. */
function runShorthand(call: Call): Exit | undefined {
  return call.operands.length === 0 && !has(call, "-e -p --eval --print")
    ? reportRun(call, ["install"])
    : runScript(call);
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
