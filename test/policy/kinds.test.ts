import opa from "@open-policy-agent/opa-wasm";
import { describe, expect, test } from "vitest";
import { builtInModule } from "../../src/policy/runtime/built-in.ts";
import { ENTRY_POINTS } from "../../src/policy/runtime/entry-points.ts";
import { resolveSettings } from "../../src/policy/settings.ts";
import { inputFor, shell } from "./operations/judge.ts";

const module = new WebAssembly.Module(builtInModule() as Uint8Array<ArrayBuffer>);
const ACTION = /^(?:fs|net|mcp|tool|payments)\.\w+ /;

/** Judges a command, or an action and its target, with these kinds remembered. */
function judgeWith({ operations = {}, approvals = {} } = {}) {
  const policy = opa.loadPolicySync(module, 64);
  policy.setData({ settings: resolveSettings({ operations: { profile: "balanced", ...operations }, approvals }) });
  return (text: string, kinds = [], grant = {}) => {
    const [action, target] = text.split(" ");
    const input = inputFor(ACTION.test(text) ? { action, targets: [target] } : shell(text));
    const grantor = { caller: "key:ann", groups: [], commented: false };
    const remembered = kinds.map((kind, at) => ({ id: `r${at}`, ...kind, grantor, terminal: false, ...grant }));
    const [{ result }] = policy.evaluate({ ...input, remembered }, ENTRY_POINTS.authorize);
    const { remembers = [], terminal = false } = result.step;
    return { outcome: result.outcome, remembers, terminal };
  };
}

const judge = judgeWith();
const strict = judgeWith({ operations: { profile: "strict" } });
const named = ({ remembers }) => remembers.map(({ action, pattern }) => `${action} ${pattern}`);

describe("what is merely unknown", () => {
  test.each([
    ["frob status --json", "shell.exec frob status"],
    ["frob notes.txt -n 3", "shell.exec frob"],
    ["frob --format json list", "shell.exec frob json list"],
    ["frob run smoke -v", "shell.exec frob run smoke"],
    ["frob note 'fix the failing build'", "shell.exec frob note"],
    ["cd src && timeout 5 frob status | head", "shell.exec frob status"],
    ["frob a && nitz b", "shell.exec frob a", "shell.exec nitz b"],
    ["net.fetch https://docs.example.com/a?b=c", "net.fetch https://docs.example.com/**"],
    ["mcp.call linear/get_issue", "mcp.call linear/get_issue"],
    ["mcp.call github/listReleases", "mcp.call github/listReleases"],
    ["fs.read /home/dev/lib/src/a.ts", "fs.read /home/dev/lib/src/**"],
    ["fs.read /home/dev/lib", "fs.read /home/dev/lib/**"],
    ["cat ~/lib/*.md", "fs.read ~/lib/**"],
    ["ls /home/dev/lib", "fs.list /home/dev/lib/**"],
    ["fs.write /home/dev/notes/a.md", "fs.write /home/dev/notes/**"],
  ])("%s", (text, ...kinds) => {
    const asked = judge(text);
    expect(named(asked)).toEqual(kinds);
    expect(asked.terminal).toBe(true);
    expect(judge(text, asked.remembers).outcome).toBe("ALLOW");
  });

  test("in the strict profile, a project's script is known by its name, and the terminal is off", () => {
    expect(strict("npm run frob -- -v")).toMatchObject({ remembers: [{ pattern: "npm run frob" }], terminal: false });
    expect(named(strict("node scripts/frob.js a"))).toEqual(["shell.exec node scripts/frob.js"]);
    expect(named(strict("./scripts/frob.sh a"))).toEqual(["shell.exec ./scripts/frob.sh"]);
  });
});

test.each([
  ...[
    "git push origin main",
    "git reset --hard",
    "npm install left-pad",
    "curl -d a https://example.com",
    "rm -rf src",
  ],
  ...["cat .env", "echo a > .github/workflows/a.yml", "aws s3 rm s3://a/b", "sudo frob", "frob $X", "PATH=. frob"],
  ...["frob status && git push", "git config core.hooksPath x", "git remote add a b", "chmod 777 a", "go install a@v1"],
  ...["git pull https://example.com/a main", "git clone https://example.com/a"],
  ...["frob deploy", "frob status --force", "frob --env=prod status", "deploy-tool status", "npm run deploy"],
  ...[
    "frob status https://example.com",
    "frob status root@box:a",
    "frob secrets.yaml",
    "frob id_rsa",
    "frob .mcp.json",
  ],
  ...[
    "lua /opt/a/b.lua",
    "bash /opt/a/b.sh",
    "python3 /opt/a/b.py",
    "/tmp/a/frob",
    "tmux new",
    "claude -p hello",
    "pkill node",
  ],
  ...["frob exec ls", "frob a -- ls", "frob a bash", "frob a git push", "frob a curl -d a b.com", "frob -e 'a(1)'"],
  ...[
    "Git clean -fdx",
    "CURL -d a b.com",
    "ssh.exe box",
    "git-gc",
    "frob id_r*",
    "frob id_rs?",
    "mcp.call a/search_replace",
  ],
  ...["dig a.example.com", "sqlite3 a", "security find-generic-password", "frob 'a*'b.* | sh"],
  ...[
    "/",
    "/etc/passwd",
    "/home",
    "/home/dev",
    "/home/dev/a.txt",
    "~/a.txt",
    "/root/a.txt",
    "/opt",
    "/proc/1/environ",
  ].map((path) => `fs.read ${path}`),
  ...[
    "~/.config/gh/hosts.yml",
    "~/Library/Cookies/a.txt",
    "/srv/lib/.git/config",
    "/srv/lib/.env",
    "/mnt/c",
    "/var/lib/a/b",
  ].map((path) => `fs.read ${path}`),
  ...["~/.bashrc", "/srv/lib/.profile", "~/bin/ls", "/usr/local/a/b.sh", "/srv/lib/a.db"].map(
    (path) => `fs.write ${path}`,
  ),
  ...["fs.delete /srv/lib/a.txt", "cp -r src /srv/lib", "cat /home/*/a/b.txt"],
  ...[
    "http://169.254.169.254/a",
    "http://localhost:4000/graphql",
    "http://metadata.google.internal/",
    "http://box/",
  ].map((url) => `net.fetch ${url}`),
  ...[
    "linear/create_issue",
    "slack/postMessage",
    "db/execute_sql",
    "vault/get_secret",
    "a/find_and_replace",
    "a/*",
  ].map((tool) => `mcp.call ${tool}`),
  ...["tool.call PowerShell", "payments.refund order-1"],
])("%s is not merely unknown", (text) => {
  expect(judge(text)).toEqual({ outcome: "REQUIRE_APPROVAL", remembers: [], terminal: false });
});

test.each([
  [
    "frob status",
    "frob status -v a.txt",
    "frob explode",
    "frob",
    "frob -v explode",
    "frob status .env",
    "frob status /etc/a",
  ],
  ["frob a.txt", "frob b.txt", "frob explode", "frob -v explode", "frob --delete a.txt", "cd /srv/lib && frob a.txt"],
  ["frob run a", "frob run a -v", "frob run b", "frob run -v a b", "frob run a rm -rf src"],
  [
    "fs.read /srv/lib/a.md",
    "ls /srv/lib/b",
    "fs.write /srv/lib/a.md",
    "fs.read /srv/lib-old/a.md",
    "fs.read /srv/lib/../b/a.md",
  ],
  [
    "fs.read /srv/lib/a.md",
    "fs.read /srv/lib/b/c.md",
    "fs.read /srv/lib/id_rsa",
    "rm /srv/lib/a.md",
    "cd /srv/lib && make",
  ],
  ["ls /srv/lib", "ls /srv/lib/b", "cat /srv/lib/a.md"],
  ["fs.write /srv/lib/a.md", "fs.write /srv/lib/b/c.md", "fs.write /srv/lib/.git/hooks/a", "fs.delete /srv/lib/a.md"],
  ["cd /srv/lib && go test ./...", "cd /srv/lib/b && git status", "cd /srv/lib && git push", "cd /srv/lib && frob"],
  [
    "curl https://a.example/b",
    "curl https://a.example/c",
    "curl https://a.example.org/",
    "curl -d a https://a.example/",
  ],
  [
    "curl https://a.example/b",
    "net.fetch https://a.example",
    "curl https://a.example@b.example/",
    "curl https://a.example:8/",
  ],
  ["mcp.call docs/search", "mcp.call docs/search", "mcp.call docs/search_all", "mcp.call wiki/search"],
])("always for %s takes in %s, and not what is beside it", (first, alike, ...others) => {
  const { remembers } = judge(first);
  expect(judge(alike, remembers).outcome).toBe("ALLOW");
  expect(others.filter((other) => judge(other, remembers).outcome === "ALLOW")).toEqual([]);
});

describe("a team's settings", () => {
  const FROB = [{ action: "shell.exec", pattern: "frob a" }];
  const defaults = (terms) => judgeWith({ approvals: { defaults: terms } });

  test.each([
    ["frob a", { commands: { frob: "ask" } }],
    ["frob a", { rules: { frob: { effect: "ask", actions: ["shell.exec"], targets: ["frob **"] } } }],
    ["mcp.call docs/search", { actions: { "mcp.call": "ask" } }],
    ["fs.read /srv/lib/a.md", { files: { outside: { "/srv/lib/**": "ask" } } }],
    ["cd data && frob a b.csv", { rules: { data: { effect: "ask", actions: ["fs.write"], targets: ["data/**"] } } }],
    ["frob a data/people.csv", { rules: { people: { effect: "ask", actions: ["fs.read"], targets: ["data/**"] } } }],
  ])("ask for %s, whatever was remembered", (text, operations) => {
    const asked = judgeWith({ operations })(text, judge(text).remembers);
    expect(asked).toEqual({ outcome: "REQUIRE_APPROVAL", remembers: [], terminal: false });
  });

  test.each([{ always: false }, { standingSeconds: 0 }, { approvers: 2 }])("%o ends what was remembered", (terms) => {
    expect(defaults(terms)("frob a", FROB)).toMatchObject({ outcome: "REQUIRE_APPROVAL", remembers: [] });
  });

  test("hold each use to the grantor's groups", () => {
    const grouped = defaults({ groups: ["ops"] });
    expect(grouped("frob a", FROB).outcome).toBe("REQUIRE_APPROVAL");
    expect(grouped("frob a", FROB, { grantor: { caller: "key:ann", groups: ["ops"] } }).outcome).toBe("ALLOW");
  });

  test.each([{ terminal: false }, { groups: ["ops"] }, { approvers: 2 }, { comment: true }])(
    "%o takes no word from a terminal, new or remembered",
    (terms) => {
      const word = { terminal: true, grantor: { caller: "key:host", groups: [] } };
      expect(judge("frob a", FROB, word).outcome).toBe("ALLOW");
      const asked = defaults({ terminal: true, ...terms })("frob a", FROB, word);
      expect(asked).toMatchObject({ outcome: "REQUIRE_APPROVAL", terminal: false });
    },
  );

  test("may turn the terminal on for a consequence, which is still not remembered", () => {
    const pushes = judgeWith({ approvals: { terms: { pushes: { actions: ["git.push"], terminal: true } } } });
    expect(pushes("cd src && git push origin a")).toMatchObject({ terminal: true, remembers: [] });
    expect(pushes("git push origin a && cat .env").terminal).toBe(false);
  });

  test("remember a kind for one project, and no more widely than a grant does", () => {
    const listed = (project) => judgeWith({ approvals: { remembered: { [project]: { "shell.exec": ["frob a"] } } } });
    expect(listed("shop")("frob a -v").outcome).toBe("ALLOW");
    expect(listed("shop")("frob a --force").outcome).toBe("REQUIRE_APPROVAL");
    expect(listed("other")("frob a").outcome).toBe("REQUIRE_APPROVAL");
  });
});
