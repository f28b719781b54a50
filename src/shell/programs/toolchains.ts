import { access, leadsIntoWorkspace, looksLikePath, reportRun, valuesOf } from "../calls/call.ts";
import { followUsage } from "../calls/operands.ts";
import { runTask } from "../calls/scripts.ts";
import type { Call, Usage, UsageTable } from "../calls/usage.ts";
import { type Exit, unchanged } from "../syntax/scope.ts";
import { act, READ } from "../syntax/shell.ts";
import { literal, NAME } from "../syntax/word.ts";

export const TESTER: Usage = { text: "-t -k -m -g -e --grep --testNamePattern --test-name-pattern --filter" };
export const FORMATTER: Usage = { operands: "edit", inspects: "--check --diff" };
const COMPILER: Usage = { longOptions: true, write: "-o", unsafe: "-wrapper -fplugin -specs -B -Xclang -J" };

/** Compilers, test runners, linters and formatters. Most need no more than the default reading of paths. */
export const TOOLCHAINS: UsageTable = {
  "unittest, rspec, phpunit": TESTER,
  ctest: { ...TESTER, unsafe: "-D -T -S --dashboard --test-action --script" },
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
  "go build, go test, go vet, go list": {
    text: "-run -skip -bench -tags -count -timeout",
    value: "-ldflags",
    write: "-o",
    unsafe: "-exec -toolexec -vettool",
    check: linkerFlags,
    handle: (call) =>
      followUsage(call) ??
      unchanged(call.scope, call.name[1] === "list" && call.options.length === 0 ? { lines: [NAME] } : undefined),
  },
  "go env": { unsafe: "-w -u", handle: goEnv },
  "go get, go install": { operands: "package" },
  "go run": { leading: true, flag: "-race -v -trimpath -cover", text: "-tags -mod", handle: goRun },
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
  "cargo clean": { empties: "--target-dir" },
  "dotnet, swift, deno, mix, flutter, dart, bazel, zig": { subcommands: "own" },
  "dotnet build, dotnet test, zig build": { check: installTarget },
};

function installTarget({ words }: Call): string | undefined {
  return words.some(({ text }) =>
    /^(?:--target=|[-/]t(?:arget)?:)?(?:install|deploy|publish|upload)$|DeployOnBuild|PublishProfile/i.test(text),
  )
    ? "it installs or deploys what it builds"
    : undefined;
}

/** Setting a variable or leaving out symbols is usual. Other flags can name the linker to run. */
function linkerFlags(call: Call): string | undefined {
  const namesProgram = valuesOf(call, "-ldflags").some(({ text }) => /(?:^|[\s'"=])(?:--?(?![swX]\b)|@)/.test(text));
  return namesProgram ? "its -ldflags can run another program" : undefined;
}

const GO_PLACES = new Map([
  ["GOMODCACHE", "~/go/pkg/mod"],
  ["GOPATH", "~/go"],
  ["GOROOT", "/usr/local/go"],
]);

/** These are taken to be where Go puts them, so that reading a dependency's source is understood. */
function goEnv(call: Call): Exit {
  followUsage(call);
  const place = GO_PLACES.get(call.words.map(({ text }) => text).join(" "));
  return unchanged(call.scope, place === undefined ? undefined : { lines: [literal(place)] });
}

function goRun(call: Call): undefined {
  const [target = literal("."), ...rest] = call.operands;
  if (/@|^\w[\w-]*\.[\w.]+\//.test(target.text)) act(call.shell, "package.install", target.text);
  if (looksLikePath(target)) access(call, READ, target);
  if (!leadsIntoWorkspace(call, target)) return reportRun(call, [target.text]);
  runTask(call, target, rest, target.text === "." ? "main" : target.text);
}
