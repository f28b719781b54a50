# The default policy's tables. A team's settings are laid over these, and maps merge: name only what you add or change.
# In a table, `ask` means that the table does not allow it. docs/default-policy.md is the reference.
operations:
  # profile: balanced or strict. Settings that name none are strict, but a server's own follow its store, and a new
  # store is balanced.

  # Named rules by selector, such as
  #   feature-branches: { effect: allow, actions: [git.push], targets: ["origin/feature/**"] }
  rules: {}

  # An action that is not listed, and that no rule knows, asks.
  actions: { agent.spawn: allow, agent.note: allow, shell.test: allow, fs.mention: allow }

  # By program and up to two following words. The longest entry wins.
  commands: {
    # Any program that the server knows, asked only for its version or help, or to check a file's syntax.
    "--version": allow, "--help": allow, "--check": allow,
    # The shell, and questions about the machine.
    ":": allow, "true": allow, "false": allow, echo: allow, printf: allow, test: allow, "[": allow, cd: allow,
    pushd: allow, popd: allow, pwd: allow, exit: allow, export: allow, declare: allow, typeset: allow, local: allow,
    unset: allow, read: allow, set: allow, printenv: allow, sleep: allow, wait: allow, break: allow, continue: allow,
    type: allow, which: allow, whereis: allow, command: allow, basename: allow,
    dirname: allow, expr: allow, seq: allow, "yes": allow, date: allow, cal: allow, whoami: allow, id: allow,
    groups: allow, uname: allow, arch: allow, hostname: allow, nproc: allow, uptime: allow, free: allow, df: allow,
    ps: allow, pgrep: allow, lsof: allow, ss: allow, netstat: allow, tty: allow, locale: allow, clear: allow,
    getconf: allow, sw_vers: allow, watch: allow, source activate: allow,
    # Files and text. What they read, write and delete is ruled on separately.
    ls: allow, eza: allow, tree: allow, du: allow, stat: allow, file: allow, realpath: allow, readlink: allow,
    find: allow, fd: allow, fdfind: allow, cat: allow, bat: allow, batcat: allow, tac: allow, nl: allow, rev: allow,
    head: allow, tail: allow, less: allow, more: allow, wc: allow, cut: allow, tr: allow, sort: allow, uniq: allow,
    comm: allow, join: allow, paste: allow, fold: allow, fmt: allow, expand: allow, column: allow, diff: allow,
    cmp: allow, grep: allow, egrep: allow, fgrep: allow, zgrep: allow, rg: allow, sed: allow, perl -pi: allow, gsed: allow, awk: allow,
    gawk: allow, mawk: allow, jq: allow, yq: allow, od: allow, xxd: allow, hexdump: allow, strings: allow,
    base64: allow, cksum: allow, md5: allow, md5sum: allow, shasum: allow, sha1sum: allow, sha256sum: allow,
    sha512sum: allow, nm: allow, objdump: allow, readelf: allow, size: allow, cloc: allow, tokei: allow, tee: allow,
    touch: allow, mkdir: allow, mktemp: allow, cp: allow, mv: allow, ln: allow, rm: allow, rmdir: allow,
    unlink: allow, rimraf: allow, chmod: allow, rsync: allow, tar: allow, zip: allow, unzip: allow, zipinfo: allow,
    gzip: allow, gunzip: allow, zcat: allow, bzip2: allow, xz: allow,
    # `open` stands for a mode that lets everyone write, or sets the user id.
    chmod open: ask, hostname set: ask,
    # git. Pushing and discarding are actions of their own.
    git status: allow, git diff: allow, git log: allow, git show: allow, git blame: allow, git grep: allow,
    git shortlog: allow, git describe: allow, git whatchanged: allow, git range-diff: allow, git diff-tree: allow,
    git rev-parse: allow, git rev-list: allow, git ls-files: allow, git ls-tree: allow, git ls-remote: allow,
    git cat-file: allow, git check-ignore: allow, git merge-base: allow, git name-rev: allow, git for-each-ref: allow,
    git show-ref: allow, git show-branch: allow, git count-objects: allow, git cherry: allow, git fsck: allow,
    git version: allow, git add: allow, git commit: allow, git branch: allow, git tag: allow, git checkout: allow,
    git switch: allow, git restore: allow, git reset: allow, git clean: allow, git stash: allow, git merge: allow,
    git rebase: allow, git cherry-pick: allow, git revert: allow, git rm: allow, git mv: allow, git init: allow,
    git fetch: allow, git pull: allow, git format-patch: allow, git archive: allow, git apply --check: allow,
    git config get: allow, git config user: allow, git reflog show: allow, git remote list: allow,
    git remote show: allow, git remote get-url: allow, git worktree list: allow, git worktree add: allow,
    git submodule list: allow, git submodule status: allow, git submodule update: allow, git bisect start: allow,
    git bisect good: allow, git bisect bad: allow, git bisect log: allow, git bisect reset: allow,
    # JavaScript. A package that is named in an install is a part of its own.
    npm install: allow, npm i: allow, npm add: allow, npm ci: allow,
    npm run --list: allow, npm ls: allow, npm list: allow, npm view: allow, npm info: allow, npm outdated: allow,
    npm root: allow, npm why: allow, npm explain: allow, npm audit: allow, npm pack: allow, npm init: allow,
    npm dedupe: allow, npm rebuild: allow, npm uninstall: allow, pnpm install: allow, pnpm i: allow, pnpm add: allow,
    pnpm list: allow, pnpm why: allow, pnpm outdated: allow, pnpm remove: allow,
    yarn install: allow, yarn i: allow, yarn add: allow, yarn list: allow, yarn why: allow,
    yarn outdated: allow, yarn remove: allow, bun install: allow, bun i: allow, bun add: allow, bun test: allow,
    bun list: allow, bun why: allow, bun outdated: allow, bun remove: allow, jest: allow, vitest: allow, mocha: allow,
    ava: allow, tap: allow, tsc: allow, vue-tsc: allow, tsup: allow, esbuild: allow, rollup: allow, webpack: allow,
    vite: allow, typedoc: allow, knip: allow, madge: allow, depcheck: allow, eslint: allow, stylelint: allow,
    oxlint: allow, markdownlint: allow, markdownlint-cli2: allow, prettier: allow, svelte-check: allow,
    biome check: allow, biome format: allow, biome lint: allow, biome ci: allow, next build: allow, next dev: allow,
    nuxt build: allow, nuxt dev: allow, astro build: allow, astro dev: allow, ng build: allow, ng dev: allow,
    next lint: allow, ng test: allow, ng lint: allow, playwright test: allow, cypress run: allow,
    prisma generate: allow, prisma format: allow, prisma validate: allow, deno test: allow, deno lint: allow,
    deno fmt: allow, deno check: allow,
    npm audit fix: ask,
    # Python.
    pytest: allow, unittest: allow, mypy: allow, pyright: allow, flake8: allow, pylint: allow, black: allow,
    isort: allow, venv: allow, virtualenv: allow, py_compile: allow, compileall: allow, json.tool: allow,
    pyproject-build: allow, ruff check: allow, ruff format: allow, coverage report: allow, coverage html: allow,
    coverage xml: allow, pip install: allow, pip list: allow, pip show: allow, pip freeze: allow, pip check: allow,
    uv sync: allow, uv lock: allow, uv venv: allow, uv tree: allow, uv build: allow, uv add: allow,
    uv pip install: allow, uv pip list: allow, uv pip show: allow, poetry install: allow, poetry lock: allow,
    poetry show: allow, poetry check: allow, poetry build: allow, poetry add: allow,
    # Other languages.
    go build: allow, go test: allow, go vet: allow, go fmt: allow, go list: allow, go doc: allow, go env: allow,
    go version: allow, go get: allow, go generate: allow, go mod tidy: allow, go mod download: allow,
    go mod verify: allow, go mod graph: allow, go mod init: allow, go tool cover: allow, cargo build: allow,
    cargo check: allow, cargo test: allow, cargo bench: allow, cargo clippy: allow, cargo fmt: allow,
    cargo doc: allow, cargo tree: allow, cargo metadata: allow, cargo clean: allow, cargo nextest: allow,
    cargo fetch: allow, cargo add: allow, dotnet build: allow, dotnet test: allow, dotnet restore: allow,
    dotnet format: allow, dotnet clean: allow, swift build: allow, swift test: allow, zig build: allow,
    zig test: allow, bazel build: allow, bazel test: allow, mix test: allow, mix compile: allow, mix format: allow,
    flutter test: allow, flutter analyze: allow, dart test: allow, dart analyze: allow, bundle install: allow,
    composer install: allow, gofmt: allow, goimports: allow, golangci-lint: allow, staticcheck: allow, rustc: allow,
    rustfmt: allow, gcc: allow, g++: allow, cc: allow, c++: allow, clang: allow, clang++: allow, clang-format: allow,
    cmake: allow, ctest: allow, javac: allow, rspec: allow, rubocop: allow, phpunit: allow, phpstan: allow,
    shellcheck: allow, shfmt: allow, yamllint: allow, hadolint: allow, actionlint: allow,
    # Looking at containers and pull requests.
    docker ps: allow, docker images: allow, docker logs: allow, docker build: allow, docker version: allow,
    docker compose ps: allow, docker compose logs: allow, docker compose build: allow, docker-compose ps: allow,
    docker-compose logs: allow, gh pr list: allow, gh pr view: allow, gh pr diff: allow, gh pr checks: allow,
    gh pr status: allow, gh issue list: allow, gh issue view: allow, gh run list: allow, gh run view: allow,
    gh repo view: allow, terraform fmt: allow, terraform validate: allow,
    # Throughline's other commands ask or are denied.
    throughline wait: allow, throughline doctor: allow, throughline help: allow, throughline exec: allow,
    }

  # A script or task of the project is allowed if a word of its name is `allow` here, and no word of its name or
  # arguments is `ask`.
  scripts: {
    test: allow, tests: allow, spec: allow, unit: allow, e2e: allow, integration: allow, smoke: allow,
    coverage: allow, bench: allow, benchmark: allow, benchmarks: allow, lint: allow, fmt: allow, format: allow,
    prettier: allow, eslint: allow, check: allow, checks: allow, typecheck: allow, types: allow, tsc: allow,
    vet: allow, verify: allow, validate: allow, analyze: allow, build: allow, compile: allow, bundle: allow,
    assemble: allow, package: allow, all: allow, default: allow, clean: allow, gen: allow, generate: allow,
    codegen: allow, docs: allow, doc: allow, dev: allow, start: allow, serve: allow, server: allow, watch: allow,
    preview: allow, storybook: allow, example: allow, examples: allow, demo: allow, repro: allow, debug: allow,
    main: allow, index: allow, app: allow, cli: allow, help: allow, routes: allow, makemigrations: allow,
    showmigrations: allow,
    deploy: ask, deployment: ask, publish: ask, release: ask, ship: ask, push: ask, upload: ask, sync: ask, send: ask,
    email: ask, emails: ask, notify: ask, promote: ask, rollout: ask, rollback: ask, prod: ask, production: ask,
    live: ask, staging: ask, remote: ask, migrate: ask, migration: ask, db: ask, database: ask, seed: ask, reset: ask,
    drop: ask, delete: ask, remove: ask, destroy: ask, wipe: ask, purge: ask, prune: ask, nuke: ask, flush: ask,
    truncate: ask, teardown: ask, kill: ask, rotate: ask, revoke: ask, secret: ask, secrets: ask, credentials: ask,
    token: ask, tokens: ask, install: ask, uninstall: ask, global: ask, sudo: ask, force: ask, apply: ask,
    provision: ask, terraform: ask, infra: ask, charge: ask, refund: ask, cluster: ask,
    }

  # What only the balanced profile reads.
  balanced:
    # It allows any script but for these words, which are laid over the `ask` words above. A `topic` counts in a name
    # that does not start with a word such as `test`, `check` or `build`, and never among the options.
    scripts: {
      db: topic, database: topic, migration: topic, email: topic, emails: topic, mail: topic, sms: topic,
      token: topic, tokens: topic, secret: topic, secrets: topic, credentials: topic, infra: topic, global: topic,
      force: topic, deployment: topic, cloud: topic, aws: topic, gcp: topic, azure: topic, s3: topic, k8s: topic,
      kube: topic, helm: topic, ssh: topic, login: topic, download: topic, shell: topic, console: topic, sql: topic,
      redeploy: ask, undeploy: ask, unpublish: ask, submit: ask, broadcast: ask, announce: ask, tweet: ask, pay: ask,
      payout: ask, backfill: ask, restore: ask, dropdb: ask, erase: ask, shutdown: ask, reboot: ask, tunnel: ask,
      scp: ask, rsync: ask, vercel: ask, netlify: ask, heroku: ask, mainnet: ask, prd: ask, dbshell: ask, tinker: ask,
      loaddata: ask, jib: ask, upgrade: ask,
      }
    # More places outside the workspace that may be read: those of installed code.
    outside: {
      "~/.m2/repository/**": read, "~/.gradle/caches/**": read, "~/.nuget/packages/**": read, "~/.pub-cache/**": read,
      "~/.rustup/toolchains/**": read, "~/.cargo/git/checkouts/**": read, "~/.pyenv/versions/**": read,
      "~/.rbenv/versions/**": read, "~/.nvm/versions/**": read, "~/.local/share/mise/installs/**": read,
      "/opt/homebrew/bin/**": read, "/opt/homebrew/lib/**": read, "/opt/homebrew/include/**": read,
      "/opt/homebrew/Cellar/**": read, "/usr/local/share/**": read, "/usr/local/texlive/**": read,
      "/Library/TeX/**": read, "/Library/Fonts/**": read, "/System/Library/Fonts/**": read,
      "/Library/Developer/**": read, "/Applications/Xcode.app/**": read,
      }
    # PATH may be set to these, which an agent cannot write unasked.
    programDirectories: [
      "/bin", "/sbin", "/usr/**", "/opt/homebrew/**", "/Library/**", "~/go/bin", "~/.local/bin", "~/.local/share/mise/**",
      "~/.cargo/bin", "~/.bun/bin", "~/.deno/bin", "~/.dotnet/**", "~/.nvm/**", "~/.pyenv/**", "~/.rbenv/**", "~/.asdf/**",
      ]

  files:
    # By the name of a file or of any directory above it, in lower case. `*.EXTENSION` and `STEM.*` match files.
    names: {
      # secret: any use asks.
      .env: secret, ".env.*": secret, "*.env": secret, .envrc: secret, .dev.vars: secret, "*.pem": secret,
      "*.key": secret, "*.p12": secret, "*.pfx": secret, "*.jks": secret, "*.keystore": secret, "*.ppk": secret,
      "*.kdbx": secret, "*.tfstate": secret, "*.tfvars": secret, id_rsa: secret, id_dsa: secret, id_ecdsa: secret,
      id_ed25519: secret, .ssh: secret, .gnupg: secret, .aws: secret, .azure: secret, .kube: secret, .docker: secret,
      kubeconfig: secret, .netrc: secret, .npmrc: secret, .pypirc: secret, .pgpass: secret, .htpasswd: secret,
      .git-credentials: secret, .secrets: secret, credentials.json: secret, service-account.json: secret,
      secrets.json: secret, secrets.yaml: secret, secrets.yml: secret, secrets.toml: secret, _netrc: secret,
      service_account.json: secret, serviceaccount.json: secret, token.json: secret, .vault-token: secret,
      .my.cnf: secret, .s3cfg: secret, .boto: secret, .dockercfg: secret, .terraformrc: secret, .vault_pass: secret,
      "*.p8": secret, "*.ovpn": secret, "*.keytab": secret, "*.kubeconfig": secret, terraform.tfvars.json: secret,
      # sensitive: a change asks.
      .git: sensitive, .github: sensitive, .gitlab-ci.yml: sensitive, .circleci: sensitive, .husky: sensitive,
      .githooks: sensitive, .pre-commit-config.yaml: sensitive, .gitmodules: sensitive, .vscode: sensitive,
      .devcontainer: sensitive, .claude: sensitive, .codex: sensitive, .cursor: sensitive, .mcp.json: sensitive,
      .gemini: sensitive, .opencode: sensitive, tui.json: sensitive, tui.jsonc: sensitive,
      .yarnrc: sensitive, .yarnrc.yml: sensitive,
      "*.db": sensitive, "*.sqlite": sensitive, "*.sqlite3": sensitive,
      # disposable: may be deleted in bulk.
      node_modules: disposable, dist: disposable, build: disposable, out: disposable, target: disposable,
      coverage: disposable, htmlcov: disposable, tmp: disposable, .tmp: disposable, .cache: disposable,
      .next: disposable, .nuxt: disposable, .turbo: disposable, .parcel-cache: disposable, .svelte-kit: disposable,
      .gradle: disposable, .venv: disposable, venv: disposable, .tox: disposable, __pycache__: disposable,
      .pytest_cache: disposable, .mypy_cache: disposable, .ruff_cache: disposable, .ds_store: disposable,
      test-results: disposable, "*.egg-info": disposable, "*.pyc": disposable, "*.o": disposable,
      "*.class": disposable, "*.log": disposable, "*.tmp": disposable, "*.orig": disposable, "*.rej": disposable,
      "*.tsbuildinfo": disposable,
      # ordinary: an exception to a wider entry.
      .env.example: ordinary, .env.sample: ordinary, .env.template: ordinary,
      }
    # A file of data (JSON, YAML, text and the like) is secret if one of these is a word of its name, or two words
    # joined, or is a directory above it that is not among source code.
    secretWords: {
      secret: true, secrets: true, credentials: true, creds: true, passwords: true, apikey: true, apikeys: true,
      privatekey: true, accesskeys: true, accountkey: true, serviceaccountkey: true, sakey: true, adminsdk: true,
      }
    # The same kinds by pattern, such as "config/production/**": secret
    paths: {}
    # Places outside the workspace that may be read, or also written.
    outside: {
      "/tmp/**": write, "/private/tmp/**": write, "~/.claude/plans/**": write,
      "~/.claude/projects/*/memory/**": write, "~/.gemini/tmp/*/memory/**": write,
      "~/.gemini/tmp/*/*/plans/**": write, "~/.gemini/tmp/*/tool-outputs/**": read,
      "/bin/**": read, "/usr/bin/**": read, "/usr/include/**": read, "/usr/lib/**": read, "/usr/share/**": read,
      "/usr/local/bin/**": read, "/usr/local/include/**": read, "/usr/local/lib/**": read, "/usr/local/go/**": read,
      "/etc/os-release": read, "/proc/cpuinfo": read, "/proc/meminfo": read, "~/.cargo/registry/**": read,
      "~/go/pkg/mod/**": read, "/tmp/claude-*/**": read, "~/.claude/projects/*/*/tool-results/**": read,
      "~/.claude/skills/**": read, "~/.codex/skills/**": read, "~/.gemini/skills/**": read,
      "~/.copilot/skills/**": read, "~/.copilot/session-state/*/plan.md": write,
      "~/.copilot/session-state/*/files/**": write, "~/.config/opencode/skills/**": read,
      "~/.local/share/opencode/tool-output/**": read, "~/.local/share/opencode/plans/**": write,
      }

  variables:
    # Setting any other is allowed. The most exact entry wins: NAME=value, NAME, then FIRST_* and *_LAST.
    assign: {
      PATH: ask, HOME: ask, PWD: ask, OLDPWD: ask, CDPATH: ask, IFS: ask, ENV: ask, SHELL: ask, SHELLOPTS: ask,
      BASHOPTS: ask, GLOBIGNORE: ask, ZDOTDIR: ask, PROMPT_COMMAND: ask, PS4: ask, PAGER: ask, MANPAGER: ask,
      EDITOR: ask, VISUAL: ask, BROWSER: ask, LESSOPEN: ask, LESSCLOSE: ask, TMPDIR: ask, NODE_OPTIONS: ask,
      PYTHONSTARTUP: ask, PYTHONHOME: ask, PYTHONBREAKPOINT: ask, PYTHONWARNINGS: ask, PERL5OPT: ask, RUBYOPT: ask,
      GOFLAGS: ask, GOPROXY: ask, MAKEFLAGS: ask, MAKEFILES: ask, RUSTC: ask, RUSTFLAGS: ask, CC: ask, CXX: ask,
      KUBECONFIG: ask, PGHOST: ask, "BASH_*": ask, "LD_*": ask, "DYLD_*": ask, "GIT_*": ask, "GH_*": ask,
      "SSH_*": ask, "XDG_*": ask, "NPM_*": ask, "YARN_*": ask, "PIP_*": ask, "UV_*": ask, "CARGO_*": ask,
      "DOCKER_*": ask, "AWS_*": ask, "CLAUDE_*": ask, "CODEX_*": ask, "ANTHROPIC_*": ask, "OPENAI_*": ask,
      "CURSOR_*": ask, "GEMINI_*": ask, "COPILOT_*": ask, "OPENCODE_*": ask,
      "THROUGHLINE_*": ask, "*_PROXY": ask, "*_URL": ask, "*_URI": ask, "*_HOST": ask, "*_HOME": ask, "*_PATH": ask,
      "*_OPTS": ask, "*_OPTIONS": ask, "*_ADDOPTS": ask, "*_WRAPPER": ask, "*_COMMAND": ask, "*_CONFIG": ask,
      # zsh ties the first four to their upper-case namesakes, and runs the others for a bare redirection.
      path: ask, cdpath: ask, fpath: ask, module_path: ask, FPATH: ask, NULLCMD: ask, READNULLCMD: ask,
      "RAILS_ENV=production": ask, "APP_ENV=production": ask,
      "PAGER=cat": allow, "GIT_PAGER=cat": allow, "GH_PAGER=cat": allow, "GIT_EDITOR=true": allow,
      GIT_TERMINAL_PROMPT: allow, GIT_AUTHOR_NAME: allow, GIT_AUTHOR_EMAIL: allow, GIT_AUTHOR_DATE: allow,
      GIT_COMMITTER_NAME: allow, GIT_COMMITTER_EMAIL: allow, GIT_COMMITTER_DATE: allow,
      "NODE_OPTIONS=--max-old-space-size": allow, "NODE_OPTIONS=--experimental-vm-modules": allow, NODE_PATH: allow,
      "CC=gcc": allow, "CC=clang": allow, "CXX=g++": allow, "CXX=clang++": allow, CARGO_TERM_COLOR: allow,
      DOCKER_BUILDKIT: allow,
      }
    # Expanding an upper-case variable asks if one of these is a word of its name, or both words of a pair are.
    secret: {
      TOKEN: true, SECRET: true, SECRETS: true, KEY: true, APIKEY: true, PASSWORD: true, PASSWD: true, PASS: true,
      PGPASSWORD: true, PASSPHRASE: true, CREDENTIALS: true, AUTH: true, PAT: true, DSN: true, DATABASE: true,
      COOKIE: true, WEBHOOK: true, CREDS: true, JWT: true, BEARER: true, MNEMONIC: true, MYSQL_PWD: true, DB_PWD: true,
      CONNECTION_STRING: true, DB_URL: true, PG_URL: true, POSTGRES_URL: true, POSTGRESQL_URL: true, MYSQL_URL: true,
      MONGO_URL: true, MONGODB_URL: true, REDIS_URL: true, AMQP_URL: true, RABBITMQ_URL: true, BROKER_URL: true,
      SMTP_URL: true, JDBC_URL: true, DATASOURCE_URL: true, CLICKHOUSE_URL: true, ELASTICSEARCH_URL: true,
      }
