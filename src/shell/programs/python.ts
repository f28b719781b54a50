import { has, reportRun, runInner, valuesOf } from "../calls/call.ts";
import { runTask } from "../calls/scripts.ts";
import type { Call, Usage, UsageTable } from "../calls/usage.ts";
import type { Exit } from "../syntax/scope.ts";
import { literal } from "../syntax/word.ts";
import { INTERPRETER, interpret } from "./interpreters.ts";
import { FORMATTER, TESTER } from "./toolchains.ts";

const IN_ENVIRONMENT: Usage = {
  leading: true,
  flag: "-q --frozen --locked --no-sync --all-extras --all-groups --all-packages --dev --no-dev --active --offline --quiet",
  text: "-p --extra --group --package --python",
  package: "--with",
  directory: "--directory --project",
  handle: runInside,
};
const PIP_INSTALL: Usage = {
  operands: "package",
  package: "-e --editable",
  packageList: "-r -c --requirement --constraint",
  unsafe:
    "-i -f -t --index-url --extra-index-url --find-links --target --user --system --prefix --root --break-system-packages",
};

/** Python, its package managers and tools, and the managers of Ruby and PHP, which take the same arguments. */
export const PYTHON: UsageTable = {
  python: { ...INTERPRETER, flag: "-u -B -O -q -I -s -b", text: "-W -X", value: "-c", mode: "-m", handle: python },
  "pip, poetry, pipenv, pdm, hatch, bundle, composer": { subcommands: "own", flag: "-q -v --quiet" },
  uv: { subcommands: "own", flag: "-q -v --quiet", directory: "--directory --project" },
  "uv pip": { subcommands: "own" },
  "pip install, uv pip install, uv add, poetry add, pipenv install, bundle add, composer require": PIP_INSTALL,
  "uv sync, uv lock": {
    text: "--extra --group",
    unsafe: "-i -f --index --index-url --default-index --extra-index-url",
  },
  "uv run, poetry run, pipenv run, pdm run, hatch run, bundle exec": IN_ENVIRONMENT,
  pytest: { ...TESTER, unsafe: "--pastebin --basetemp" },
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
};

const PYTHON_TOOLS =
  /^(?:pip|pytest|unittest|mypy|ruff|black|flake8|pylint|isort|coverage|tox|venv|py_compile|compileall|json\.tool|build)$/;

/** Modules that are also programs of the tables, where a project's own is unlikely to have the name. */
const INSTALLED =
  /^(?:twine|uv|poetry|pdm|pipx|pipenv|hatch|nox|alembic|celery|ansible|dvc|wandb|modal|uvicorn|gunicorn|flask|streamlit|jupyter|mkdocs|pyright|bandit|doctest)$/;

/** Modules that are not the project's, and that serve, send, run other code or open any file. */
const LIBRARY =
  /^(?:http|xmlrpc|pydoc|smtp\w+|aiosmtpd|\w+lib|pdb|timeit|c?[pP]rofile|trace|runpy|code|asyncio|webbrowser|ensurepip|urllib|base64|zipfile|tarfile|gzip|sqlite3|pickle\w*|tokenize|fileinput|uu|quopri|awscli|azure|httpie|httpx|keyring|dotenv|django|playwright|spacy|nltk|huggingface_hub|IPython|pyftpdlib|uploadserver)$/;

function python(call: Call): Exit | undefined {
  const [module, ...rest] = call.operands;
  if (!has(call, "-m") || has(call, "-c") || module === undefined) return interpret(call);
  if (PYTHON_TOOLS.test(module.text))
    return runInner(call, [literal(module.text.replace(/^build$/, "pyproject-build")), ...rest]);
  const [top = ""] = module.text.split(".");
  if (INSTALLED.test(top)) return runInner(call, [literal(top), ...rest]);
  // The standard library's servers have harmless-sounding names.
  return LIBRARY.test(top)
    ? reportRun(call, ["-m", module.text])
    : runTask({ ...call, name: [...call.name, "-m"] }, module, rest);
}

function runInside(call: Call): Exit | undefined {
  const isScript = call.operands[0]?.text.endsWith(".py") === true;
  return runInner(call, isScript ? [literal("python"), ...call.operands] : call.operands);
}

function underCoverage(call: Call): Exit {
  return runInner(call, [literal("python"), ...(has(call, "-m") ? [literal("-m")] : []), ...call.operands]);
}
