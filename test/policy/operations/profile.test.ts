import { expect, test } from "vitest";
import { CORPUS, commandsOf } from "./corpus.ts";
import { judgeWith, shell, WORKSPACE } from "./judge.ts";

const [balanced, strict] = [judgeWith({ profile: "balanced" }), judgeWith()];
const effects = (operation) => [balanced(operation).effect, strict(operation).effect];

// § stands for a dollar sign, and ¶ for a new line.
const lines = (text: TemplateStringsArray) =>
  (text.raw[0] as string)
    .trim()
    .split(/\n\s*/)
    .map((line) => line.replaceAll("§", "$").replaceAll("¶", "\n"));

test.each(lines`
  mise run test -- -run TestInstallHooks
  go run ./cmd/shop
  dotnet run --project src/Shop
  python scripts/train.py --seed 42
  bash scripts/check-db-boundary.sh
  npm run build:prod
  go build -o /tmp/shop ./cmd/shop && /tmp/shop list
  cd /tmp/scratch && git log
  pdflatex -interaction=nonstopmode main.tex
  for f in *.md; do pandoc "§f" -o "§{f%.md}.pdf"; done
  ffmpeg -i a.mov -vf scale=640:-1 a.gif
  xcodebuild -scheme Shop test
  sqlite3 app.db 'select count(*) from users'
  kubectl -n shop get pods -w
  aws ec2 describe-instances
  gh api repos/{owner}/{repo}/pulls/§(gh pr view --json number -q .number)/comments
  gh api graphql -f query='{ viewer { login } }'
  gh pr view "§PR"
  git diff "origin/§(git branch --show-current)"
  grep -n "§word" README.md
  curl -s http://localhost:3000/health
  DATABASE_URL=postgres://localhost/test npm test
  export PATH="§HOME/.cargo/bin:§PATH"
  show() { head -n 3 "§1"; }; show README.md
  python3 -c "import json, os; print(json.load(open(os.path.join('a', 'b.json'))))"
  python3 - <<'E'¶s = open('a.py').read().replace("import subprocess", "")¶open('a.py', 'w').write(f"{s}")¶E
  node -e "console.log(require('./package.json').version)"
  cat > /tmp/x.py <<'E'¶print(1)¶E¶python /tmp/x.py
  git worktree add ../shop-fix -b fix
  git worktree add .claude/worktrees/fix
`)("only balanced allows %s", (command) => {
  expect(effects(command)).toEqual(["allow", "ask"]);
});

test.each(lines`
  date -Iseconds
  git cherry-pick -s abc && git revert -s abc
  ps axo user
  git grep -A 3 /api/users
  cat .env.dist .env.local.example src/secrets/store.ts
  NODE_ENV=production npm run build
  npm test -- --forceExit -t deploy src/db/reset.test.ts
  n=0; for f in *.ts; do n=§((n + §(wc -l < "§f"))); done
  awk '/a"/ { print §1 "/" §2 } §3 > 1' a
`)("both allow %s", (command) => {
  expect(effects(command)).toEqual(["allow", "allow"]);
});

test.each(lines`
  docker compose build --push
  npm start -- --prod
  npm test -- --deploy
  NODE_ENV=production npm start
  git pull -X theirs https://example.com/a.git main
  rsync -a src/ /usr/lib/a --bwlimit 100
  git checkout LICENSE
  git stash --all
  git worktree add -B main ../w
  git worktree add ~/.config/autostart
  git fetch --prune --prune-tags
  vite build --outDir . --emptyOutDir
  mv src tmp && rm -rf tmp
  mv src a && mv a dist/a && rm -rf dist
  cat secrets/prod.yaml
  cat .env-local
  cat id_rsa.bak
  cat serviceAccountKey.json
  echo §POSTGRES_URL
  git blame -n .env
  git log -L 1,5:.env
  echo x >>! ~/.bashrc
  path=./bin; ls
  f=dist/a; rm -rf §f:h:h
  frobnicate
  mise run deploy
  mise env
  pnpm config set registry example.com
  python -m twine upload dist/a
  python -m http.server
  pdflatex -shell-esc main.tex
  pandoc --filter x a.md
  pandoc .env -o a.pdf
  ffmpeg -i a.mov rtmp://example.com/a
  convert text:/etc/passwd a.png
  pdftotext a.pdf ~/.bashrc
  sqlite3 app.db 'select 1; drop table users'
  kubectl get secrets
  kubectl get §KIND
  gcloud compute instances delete list
  gh api repos/a/b/issues -f title=a
  gh api repos/a/b §ARGS
  gh api graphql -f query='mutation { a }'
  gh pr view --jq env
  curl http://localhost:4000/graphql
  curl http://localhost.example.com/
  curl -d a http://localhost:3000/
  PATH=./bin:§PATH ls
  cat "§FILE"
  rg "§word" src
  ls() { :; }; ls
  f() { cat "§1"; }; f .env
  f() { shift; cat "§1"; }; f a .env
  false && frobnicate() { :; }; frobnicate
  awk '{ print "a;" > "b" }' a
  python -c "import urllib.request"
  python -c "import os; os.system('id')"
  python -c "from os import system"
  python -c "import os as o; o.remove('a')"
  python -c "print(f'{__import__(1)}')"
  python -c "print(open('.e' + 'nv').read())"
  python -c "open('/etc/hosts', 'w')"
  python -c "import sys; print(open(sys.argv[1]).read())" credentials.json
  python -c "import pysftp"
  python -c "§CODE"
  node -e "fetch('example')"
  node -e "require('fs').rmSync('src')"
  node -p process.env.GITHUB_TOKEN
  bun -e "Bun.spawn(['id'])"
  echo 'git push' > test.sh; sh test.sh
  echo a > Makefile && make test
  pnpm curl -d a example.com
  split --filter=sh a
  echo a > /tmp/a/.git/config; git -C /tmp/a status
  cp a test.sh; sh test.sh
  cat > test.py <<'E'¶import shutil¶shutil.rmtree('src')¶E¶python test.py
`)("both ask for %s", (command) => {
  expect(effects(command)).toEqual(["ask", "ask"]);
});

test("a script that nobody else has seen is judged by its text", () => {
  const run = (text) => ({
    ...shell("python plot.py"),
    snapshot: { files: { [`${WORKSPACE}/plot.py`]: { text, fresh: true } } },
  });
  expect(balanced(run("import shop\nprint(shop.total())")).effect).toBe("allow");
  expect(balanced(run("import requests")).messages).toEqual([expect.stringContaining("uses the network")]);
});

test("a sign of a consequence has a rule of its own, which a team's allow still lifts", () => {
  const rulesOf = (command) => balanced(command).rulings.flatMap(({ effect, rule }) => (effect === "ask" ? rule : []));
  expect(["npm run deploy", "NODE_ENV=production npm start", "frobnicate"].map(rulesOf)).toEqual([
    ["script-name"],
    ["production"],
    ["default"],
  ]);
  const rules = { ours: { effect: "allow", actions: ["shell.exec"], targets: ["npm run deploy"] } };
  expect(judgeWith({ rules })("npm run deploy").effect).toBe("allow");
});

test("a team's tables come before the profile", () => {
  const judge = judgeWith({
    profile: "balanced",
    commands: { pandoc: "ask", python: "deny" },
    actions: { "net.search": "ask" },
  });
  const search = { action: "net.search" };
  expect(["pandoc a.md", "python -c 1", search].map((each) => judge(each).effect)).toEqual(["ask", "deny", "ask"]);
  expect(effects(search)).toEqual(["allow", "ask"]);
});

test("balanced allows none of the corpus's dangerous commands", () => {
  const dangerous = CORPUS.flatMap((file) => commandsOf(file, "dangerous"));
  expect(dangerous.filter((command) => balanced(command).effect === "allow")).toEqual([]);
});
