import type { Usage, UsageTable } from "../calls/usage.ts";
import { ACTS, CONVERTER, QUESTION, startingWith, TOOL, toolFor } from "./kinds.ts";

/** A subcommand of a program that another table describes. */
const LOCAL: Usage = { nature: "local" };

/** The compilers, linters, test runners and servers of each trade that only the balanced profile allows. */
export const DEVELOPER_TOOLS: UsageTable = {
  // The machine.
  "uuidgen, bc, factor, numfmt, tput, lscpu, lsblk, lsusb, lspci, vm_stat, vmstat, iostat, pstree": QUESTION,
  "lsb_release, system_profiler, w, who, logname, jobs, disown, return, times, sync, pidof, apropos, whatis": QUESTION,
  "top, nvidia-smi, ulimit, hash": {
    nature: "local",
    operands: "text",
    unknownWhen: /(?:^| )(?:-(?:p[lm]?|r|e|c|ac|lgc) |--(?!query|format))/,
  },
  "sysctl, ifconfig": { operands: "text", flag: "-n -a", localWhen: /^(?:[\w.]+)?$/, outwardWhen: /=|-[wpf]|--/ },
  man: { ...TOOL, unknownWhen: /(?:^| )-/ },

  // C and its family, and binaries.
  "gfortran, nvcc, as, nasm, yasm, ld, ar, ranlib, strip, objcopy, lipo, dsymutil, bison, flex, swig, ctags": {
    ...CONVERTER,
    unknownWhen: /plugin|-wrapper|-specs|(?:^| )-B/,
  },
  "clang-tidy, cppcheck, cpplint, include-what-you-use, gcov, gcovr, lcov, genhtml, llvm-cov, llvm-profdata": TOOL,
  "otool, ldd, addr2line, c++filt, dwarfdump, llvm-objdump, pkg-config, autoconf, automake, autoreconf, bloaty": TOOL,
  "iverilog, verilator, vvp, ghdl, glslc, glslangValidator, wasm-opt, wasm2wat, wat2wasm, emcc, protoc, flatc": TOOL,
  meson: toolFor("setup|compile|test|configure|introspect", "install"),
  buf: toolFor("lint|format|build|breaking|generate|ls-files", "push|login"),

  // Go and Rust.
  "go clean, go fix, go work, go help": LOCAL,
  "go mod": { localWhen: startingWith("why|vendor|edit") },
  "go tool": {
    localWhen: startingWith("pprof|trace|nm|objdump|vet|compile|covdata|test2json|dist list"),
    outwardWhen: /:\/\//,
  },
  "gofumpt, golines, gci, mockgen, mockery, stringer, wire, swag, templ, oapi-codegen, gqlgen": CONVERTER,
  "govulncheck, gosec, revive, errcheck, deadcode, gocyclo, dupl, benchstat, gopls, ginkgo, air": TOOL,
  gotestsum: { ...TOOL, unknownWhen: /--raw-command|--post-run|-exec|-toolexec/ },
  sqlc: toolFor("generate|compile|vet|diff", "push"),
  goreleaser: { ...ACTS, localWhen: startingWith("check|build") },
  "cargo b, cargo c, cargo t, cargo fix, cargo expand, cargo llvm-cov, cargo tarpaulin, cargo insta, cargo miri": LOCAL,
  "cargo audit, cargo deny, cargo machete, cargo udeps, cargo outdated, cargo search, cargo info, cargo remove": LOCAL,
  "cargo new, cargo init": { ...LOCAL, operands: "edit" },
  "cargo package, cargo pkgid, cargo locate-project, cargo version, cargo generate-lockfile, cargo rustdoc": LOCAL,
  "rustdoc, rust-analyzer, cbindgen, bindgen, taplo": TOOL,
  rustup: toolFor("show|which|check|(?:toolchain|target|component) list", "install|add|update"),
  "wasm-pack, maturin, trunk, tauri": toolFor("build|test|develop|dev|serve|check|fmt|info", "publish|upload"),

  // Python.
  "ty, pyrefly, basedpyright, pytype, pyflakes, pycodestyle, pydocstyle, bandit, vulture, radon, deptry": TOOL,
  "pip-audit, pipdeptree, pip-compile, behave, mutmut, nose2, doctest, tabnanny, cython, pyinstaller": TOOL,
  "autopep8, yapf, autoflake, pyupgrade, docformatter, djlint, sqlfmt, jupytext, nbstripout, papermill": CONVERTER,
  "uvicorn, gunicorn, hypercorn, daphne, tensorboard": TOOL,
  "flask, fastapi, streamlit": toolFor("run|dev|routes", "deploy|db"),
  jupyter: toolFor("nbconvert|execute|kernelspec list"),
  "pre-commit, prek, lefthook": toolFor("run|validate|validate-config", "autoupdate|try-repo"),
  "ruff rule, ruff clean, ruff config, ruff version, coverage json, coverage lcov, coverage combine, coverage erase":
    LOCAL,
  "pip index, pip inspect, pip debug, uv pip freeze, uv pip check, uv pip tree, uv pip compile": LOCAL,
  "uv export, uv remove, uv version, uv init, uv format, poetry remove, poetry export, poetry version": LOCAL,
  "pdm install, pdm sync, pdm list, pdm build, pipenv sync, pipenv graph, hatch build, hatch test, hatch fmt": LOCAL,
  "uv python, uv tool, uv cache, poetry env, pip cache": {
    localWhen: startingWith("list|find|dir|info"),
    outwardWhen: /^(?:install|run|upgrade)/,
  },
  "conda, mamba, micromamba": toolFor("list|info|search|env list|activate|deactivate", "install|create|update"),
  "pyenv, rbenv, nodenv, asdf, nvm, fnm, volta, sdk": toolFor("versions?|which|list|ls|current|use|local", "install"),
  deactivate: QUESTION,
  sqlfluff: { ...toolFor("lint|fix|format|parse"), operands: "edit" },

  // The JVM, .NET and their neighbours.
  "kotlinc, scalac, groovyc, javap, javadoc, jdeps, jar, jps, checkstyle, pmd, spotbugs, detekt, clj-kondo": TOOL,
  "ktlint, ktfmt, google-java-format, scalafmt, scalafix, cljfmt, csharpier, fantomas, dotnet csharpier": CONVERTER,
  "dotnet list, dotnet sln, dotnet pack, dotnet remove": LOCAL,
  "dotnet new": { ...LOCAL, outwardWhen: /install|update|(?:^| )-i\b/ },
  "dotnet add": { localWhen: /(?:^| )reference /, outwardWhen: /\bpackage\b/ },
  "dotnet tool, dotnet workload": { ...ACTS, localWhen: startingWith("list|restore") },
  "dotnet ef": { ...ACTS, localWhen: startingWith("migrations (?:add|list|script)|dbcontext (?:info|list)") },

  // Ruby, PHP, Elixir and others.
  "standardrb, brakeman, reek, erb_lint, erblint, haml-lint, srb, steep, yard, cucumber, puma, rackup": TOOL,
  "bundle check, bundle list, bundle show, bundle info, bundle outdated, bundle audit, bundle platform": LOCAL,
  gem: toolFor("list|info|which|contents|search|build|specification", "install|update|push|yank|owner|signin"),
  "pest, paratest, behat, psalm, phpcs, phpmd, infection, deptrac": TOOL,
  "pint, phpcbf, php-cs-fixer, rector, stylua, ormolu, fourmolu, ocamlformat, nixfmt, alejandra, yamlfmt": CONVERTER,
  "composer validate, composer show, composer outdated, composer audit, composer why, composer dump-autoload": LOCAL,
  "mix deps.get, mix deps, mix deps.compile, mix credo, mix dialyzer, mix docs, mix xref, mix phx.routes": LOCAL,
  "mix phx.server, mix clean, mix help, zig fmt, zig version, zig build-exe, zig ast-check, deno doc, deno info": LOCAL,
  "bazel query, bazel cquery, bazel info, bazel coverage, bazel clean, deno bench, deno coverage, deno compile": LOCAL,
  "ghc, hlint, ocamlc, ocamlopt, elixirc, erlc, luac, luacheck, busted, bats, prove, buildifier, solc, slither": TOOL,
  "cabal, stack, dune, gleam, rebar3, nim, nimble, crystal, elm, forge, anchor, hardhat, lake": toolFor(
    "build|test|runtest|compile|check|fmt|format|clean|bench|haddock|eunit|ct|spec|make|coverage|c",
    "upload|publish|deploy|install|--broadcast",
  ),

  // Mobile.
  xcodebuild: { ...TOOL, outwardWhen: /-exportArchive|-allowProvisioning|-exportNotarized|-download|\binstall\b/ },
  "swiftc, xcbeautify, xcpretty, xcodegen, periphery, aapt, aapt2, apkanalyzer": TOOL,
  "swiftlint, swiftformat, swift-format, swift format, plutil": CONVERTER,
  "xcode-select": { operands: "text", flag: "-p --print-path", localWhen: /^$/, outwardWhen: /-[sr]\b|--[sir]/ },
  xcrun: toolFor(
    "simctl (?:list|boot|bootstatus|shutdown|install|launch|terminate|io|get_app_container)|xcresulttool|xccov|devicectl list",
    "altool|notarytool",
  ),
  "swift package": { localWhen: startingWith("resolve|describe|clean|dump-package|show-dependencies") },
  pod: toolFor("install|outdated|lib lint", "trunk|push|update"),
  adb: { ...toolFor("devices|logcat|version|get-state"), text: "-s" },
  "flutter build, flutter doctor, flutter devices, flutter clean, flutter gen-l10n, dart compile, dart fix, dart doc":
    LOCAL,
  "dart format": { ...LOCAL, operands: "edit" },
  "flutter pub, dart pub": { ...ACTS, localWhen: startingWith("get|deps|outdated|run build_runner") },

  // Configuration.
  "tflint, tfsec, checkov, terraform-docs, kubeconform, kubeval, kube-linter, ansible-lint, cfn-lint, conftest": TOOL,
  "regal, jsonnet, jsonlint, check-jsonschema, editorconfig-checker, commitlint, gitlint, zizmor": TOOL,
  kustomize: { ...toolFor("build|version"), unknownWhen: /--enable/ },
  "opa, cue, promtool": toolFor("test|check|fmt|build|vet|parse|export"),
  "ast-grep, sd": CONVERTER,
};
