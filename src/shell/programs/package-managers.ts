import { type Call, doubtCall, reportRun, valuesOf } from "../calls/call.ts";
import { runScriptFile, runTask } from "../calls/scripts.ts";
import type { Usage, UsageTable } from "../calls/usage.ts";
import type { Outcome } from "../syntax/scope.ts";
import { act } from "../syntax/shell.ts";
import { isExact, literal } from "../syntax/word.ts";
import { install } from "./install.ts";
import { NODE_TOOLS } from "./toolchains.ts";
import { runInner } from "./wrappers.ts";

const NODE_MANAGER: Usage = {
  subcommands: "shared",
  flag: "-s -q -r -y --silent --quiet --recursive --workspaces --if-present --parallel --yes --no-install --save --offline",
  text: "--workspace --filter -F --loglevel",
  directory: "--prefix -C --dir --cwd",
  unsafe: "-g --global --location --registry --script-shell --userconfig --globalconfig --node-options --call",
};
const INSTALL: Usage = { text: "--omit --include", handle: install };
const RUN: Usage = { handle: runScript };
const NPX: Usage = { leading: true, flag: "-y -q --yes --no --no-install --quiet", value: "-p --package", handle: npx };
const IN_ENVIRONMENT: Usage = {
  leading: true,
  flag: "-q --frozen --locked --no-sync --all-extras",
  text: "--extra --group",
  handle: runInside,
};
const PIP_INSTALL: Usage = {
  value: "-e --editable",
  read: "-r -c --requirement --constraint",
  unsafe:
    "-i -f -t --index-url --extra-index-url --find-links --target --user --system --prefix --root --break-system-packages",
  handle: install,
};

export const PACKAGE_MANAGERS: UsageTable = {
  npm: { ...NODE_MANAGER, text: `${NODE_MANAGER.text} -w` },
  "pnpm, yarn, bun": { ...NODE_MANAGER, handle: runShorthand },
  "npm install, npm i, npm add, npm ci, npm update, pnpm install, pnpm i, pnpm add, yarn install, yarn add": INSTALL,
  "npm init, npm pack, bun install, bun i, bun add": INSTALL,
  "npm run, npm run-script, pnpm run, yarn run, bun run": RUN,
  "npm test, npm t, pnpm test, yarn test, bun test": { text: "-t -g --grep" },
  "npm ls, npm list, npm view, npm info, npm outdated, npm root": { flag: "-g --global", operands: "text" },
  "npx, bunx, pnpx, npm exec, npm x, pnpm dlx, yarn dlx, bun x, uvx": NPX,
  "pnpm exec, yarn exec": { leading: true, handle: (call) => runInner(call, call.operands) },
  "yarn workspace": { leading: true, handle: (call) => runInner(call, [literal("yarn"), ...call.operands.slice(1)]) },

  "pip, poetry, pipenv, pdm, hatch, bundle, composer": { subcommands: "own", flag: "-q -v --quiet" },
  uv: { subcommands: "own", flag: "-q -v --quiet", directory: "--directory --project" },
  "uv pip": { subcommands: "own" },
  "pip install, uv pip install, uv add, poetry add, pipenv install, bundle add, composer require": PIP_INSTALL,
  "uv sync, uv lock": {
    text: "--extra --group",
    unsafe: "-i -f --index --index-url --default-index --extra-index-url",
  },
  "uv run, poetry run, pipenv run, pdm run, hatch run, bundle exec": IN_ENVIRONMENT,
};

function runScript(call: Call): Outcome | undefined {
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
function runShorthand(call: Call): Outcome | undefined {
  return call.operands.length === 0 ? reportRun(call, ["install"]) : runScript(call);
}

function npx(call: Call): Outcome | undefined {
  const [first, ...rest] = call.operands;
  if (!isExact(first)) return doubtCall(call, "the package that it runs is not known");
  const name = first.text.replace(/(?<=.)@(?:[\d.^~]+|latest)$/, "");
  for (const { text } of valuesOf(call, "-p --package")) act(call.shell, "package.install", text);
  // Any other name is fetched from the registry, whatever a program of that name would do on this machine.
  const isTool = call.name[0] === "uvx" ? /^(?:ruff|black|mypy|pytest)$/.test(name) : NODE_TOOLS.has(name);
  if (!isTool) act(call.shell, "package.install", first.text);
  return runInner(call, [literal(name === "@biomejs/biome" ? "biome" : name), ...rest]);
}

function runInside(call: Call): Outcome | undefined {
  const isScript = call.operands[0]?.text.endsWith(".py") === true;
  return runInner(call, isScript ? [literal("python"), ...call.operands] : call.operands);
}
