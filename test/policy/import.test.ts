import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { carryEntry } from "../../src/cli/policy/import/entries.ts";
import { cliFor } from "../support/cli.ts";
import { judging } from "../support/examples.ts";
import { scratchWith } from "../support/policy.ts";

const on = (action, target) => ({ action, targets: [target] });

test.for([
  [
    "allow",
    "Bash(shopctl seed:*)",
    ["shopctl seed", "shopctl seed a/b"],
    ["shopctl seeds", "shopctl seed && shopctl x"],
  ],
  ["allow", "Bash(shopctl seed)", ["shopctl  seed"], ["shopctl seed --all"]],
  ["allow", "Bash(shopctl * --dry-run)", ["shopctl a b --dry-run"], ["shopctl a"]],
  ["allow", "Bash(git push:*)", ["git push origin a"], ["git push -f origin a"]],
  ["allow", "Bash(git push origin fix/*)", ["git push origin fix/a"], ["git push origin main"]],
  ["deny", "Bash(git push --force*)", ["git push origin a -f"], ["git push origin a", "git reset --hard"]],
  ["deny", "Bash(git push origin main:*)", ["git push -u origin main"], ["git push origin a"]],
  ["deny", "Bash(rm -rf *)", ["cd src && rm -rf a"], ["rm a.txt"]],
  ["deny", "Bash(curl:*)", ["curl https://a.test", "ls && curl https://a.test"], ["echo curl it"]],
  ["deny", "Bash(sudo *)", ["sudo ls"], [{ ...on("mcp.call", "a/b"), params: { arguments: { command: [1] } } }]],
  ["deny", "Bash", ["ls", "git push"], [on("fs.read", "a.ts")]],
  ["deny", "Read(*.csv)", ["cat a.csv", "cat data/a.csv"], ["cat a.tsv"]],
  ["deny", "Read(./private)", ["cat private/a"], ["cat src/private/a"]],
  ["deny", "Edit(/docs/**)", ["touch docs/a.md", "rm docs/a.md"], ["cat docs/a.md", "touch src/docs/a"]],
  ["allow", "Read(//data/**)", ["cat /data/a"], ["touch /data/a"]],
  ["allow", "Edit(~/notes/*.md)", [on("fs.write", "/home/ann/notes/a.md")], [on("fs.write", "/home/ann/a.md")]],
  [
    "allow",
    "WebFetch(domain:*.acme.test)",
    [on("net.fetch", "https://docs.acme.test")],
    ["https://evil.test/.acme.test/", "https://a.acme.test.evil.test", "https://a.acme.test:1@evil.test"].map((url) =>
      on("net.fetch", url),
    ),
  ],
  ["allow", "mcp__github", [on("mcp.call", "github/get_issue")], [on("mcp.call", "github2/get_issue")]],
  ["deny", "mcp__github__merge", [on("mcp.call", "github/merge")], [on("mcp.call", "github/get_issue")]],
  ["ask", "Agent(Explore)", [on("agent.spawn", "Explore")], [on("agent.spawn", "Plan")]],
])("%s %s", async ([effect, entry, selected, others]) => {
  const { selector } = carryEntry(effect, entry, "");
  const judge = judging({ operations: { rules: { it: { effect, ...selector } } } });
  for (const call of selected) expect((await judge(call)).effect, JSON.stringify(call)).toBe(effect);
  for (const call of others) expect((await judge(call)).effect, JSON.stringify(call)).not.toBe(effect);
});

test.for([
  ["allow", "Bash(*)", "every program"],
  ["allow", "Bash(* --version)", "the program's name"],
  ["allow", "Bash(curl https://a.test/*)", "judged as net.fetch"],
  ["allow", "Bash(timeout:*)", "goes on to run"],
  ["allow", "Bash(cd a && make)", "judged by itself"],
  ["allow", "Bash(git push --force:*)", "git.discard"],
  ["allow", "Read(**/*.md)", "open already"],
  ["allow", "Write(//data/**)", "allowed nothing"],
  ["allow", "mcp__*", "must name"],
  ["deny", "Read(key?.pem)", "only * and **"],
  ["deny", "Skill(deploy)", "specifier of Skill"],
  ["deny", "// Git", "not of the form"],
])("%s %s is left, with the reason", ([effect, entry, reason]) => {
  expect(carryEntry(effect, entry, "").reason).toContain(reason);
});

test("the command adds to a project, keeps its comments, and names what it left without its secrets", async () => {
  const token = `ghp_${"a1B2".repeat(9)}`;
  const permissions = {
    allow: ["Bash(shopctl:*)", `Bash(GH_TOKEN=${token} gh pr list)`],
    additionalDirectories: ["/data/shared", "~"],
    defaultMode: "plan",
  };
  const cwd = scratchWith({
    ".claude/settings.json": `\uFEFF${JSON.stringify({ permissions }, null, "\t")}`,
    "policy/settings.yaml": "# Ours.\noperations:\n",
  });
  const { code, stderr } = await cliFor(undefined, { cwd })("policy", "import", "--into", "policy");
  expect(code).toBe(0);
  expect(stderr).not.toContain(token);
  expect(stderr).toMatch(/holds a secret.*\n.*additionalDirectories ~.*\n.*defaultMode.*\nImported 2 permissions/);
  const text = readFileSync(join(cwd, "policy/settings.yaml"), "utf8");
  expect(text).toContain("# Ours.");
  expect(parse(text).operations).toEqual({
    rules: {
      "allow Bash(shopctl:*)": { effect: "allow", actions: ["shell.exec"], targets: ["shopctl", "shopctl **"] },
    },
    files: { outside: { "/data/shared/**": "write" } },
  });
});
