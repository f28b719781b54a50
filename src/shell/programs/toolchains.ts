import { access, looksLikePath, valuesOf } from "../calls/call.ts";
import { runTask } from "../calls/scripts.ts";
import type { Call, Usage, UsageTable } from "../calls/usage.ts";
import { act, READ } from "../syntax/shell.ts";
import { literal } from "../syntax/word.ts";

export const TESTER: Usage = { text: "-t -k -m -g -e --grep --testNamePattern --test-name-pattern --filter" };
export const FORMATTER: Usage = { operands: "edit", inspects: "--check --diff" };
const COMPILER: Usage = { longOptions: true, write: "-o", unsafe: "-wrapper -fplugin -specs -B -Xclang -J" };

/** Compilers, test runners, linters and formatters. Most need no more than the default reading of paths. */
export const TOOLCHAINS: UsageTable = {
  "unittest, rspec, phpunit, ctest": TESTER,
  "mypy, flake8, pylint, shellcheck, yamllint, hadolint, actionlint, golangci-lint, staticcheck, phpstan": {
    unsafe: "--init-hook",
  },
  "black, isort, rustfmt": FORMATTER,
  "gofmt, goimports, shfmt": { edits: "-w", longOptions: true },
  "clang-format": { edits: "-i", longOptions: true },
  rubocop: { edits: "-a -A --autocorrect" },
  "gcc, g++, cc, c++, clang, clang++, rustc, javac": COMPILER,
  cmake: { longOptions: true, write: "-B --build", list: "-S", unsafe: "-E -P --install", check: installTarget },

  go: { subcommands: "own", longOptions: true, directory: "-C" },
  "go build, go test, go vet, go list": { text: "-run -bench -tags", unsafe: "-exec -toolexec -vettool -ldflags" },
  "go env": { unsafe: "-w -u" },
  "go get, go install": { operands: "package" },
  "go run": { leading: true, flag: "-race", handle: goRun },
  cargo: {
    subcommands: "shared",
    flag: "-q -v --quiet --locked --offline",
    list: "--manifest-path",
    unsafe: "--config -Z",
  },
  "cargo add, cargo install": { text: "-F --features", operands: "package" },
  "cargo run": {
    handle: (call) => runTask(call, valuesOf(call, "--bin")[0] ?? literal("main"), call.words),
    value: "--bin",
  },
  "dotnet, swift, deno, mix, flutter, dart, bazel, zig": { subcommands: "own" },
};

function installTarget({ words }: Call): string | undefined {
  return words.some(({ text }) => /^(?:--target=)?install$/.test(text))
    ? "it installs outside the build directory"
    : undefined;
}

function goRun(call: Call): undefined {
  const [target = literal("."), ...rest] = call.operands;
  if (/@|^\w[\w-]*\.[\w.]+\//.test(target.text)) act(call.shell, "package.install", target.text);
  if (looksLikePath(target)) access(call, READ, target);
  runTask(call, target, rest, target.text === "." ? "main" : target.text);
}
