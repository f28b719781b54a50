import { expect, test } from "vitest";
import { toOperation } from "../../src/model/operation.ts";
import { partsOf } from "../../src/shell/parts.ts";

const parts = (command: unknown) =>
  partsOf(toOperation({ action: "shell.exec", params: { command: command as string } }), { workspace: "/w" });

/** `?` marks a part that is not understood. */
const summary = (command: string) =>
  parts(command).map(({ action, targets, understood }) => [understood ? action : `${action}?`, ...targets].join(" "));

test("gives the whole of each part", () => {
  expect(parts("cd src && grep -r a ../lib/*.d > ~/out")).toEqual([
    { action: "shell.exec", targets: ["cd src"], understood: true, command: ["cd"] },
    { action: "fs.write", targets: ["~/out"], understood: true, file: { home: "~/out" } },
    {
      action: "fs.read",
      targets: ["/w/lib/*.d"],
      understood: true,
      file: { relative: "lib/*.d", glob: "lib/*.d", tree: true },
    },
    {
      action: "shell.exec",
      targets: ["grep -r a ../lib/*.d"],
      understood: true,
      command: ["grep"],
      directories: ["src"],
    },
  ]);
});

test.each([
  "true; X",
  "true && X",
  "true || X",
  "true | X",
  "X &",
  "true\nX",
  "(X)",
  "{ X; }",
  "! X",
  "time X",
  "echo $(X)",
  "echo `X`",
  'echo "a $(X)"',
  "cat <(X)",
  "echo > >(X)",
  "a=$(X)",
  "echo ${a:-$(X)}",
  "echo ${a/b/$(X)}",
  "echo $(( $(X) ))",
  "echo {a,$(X)}",
  "echo [$(X)]",
  "cat <<E\n$(X)\nE",
  "echo > $(X)",
  "for a in $(X); do :; done",
  "if X; then :; fi",
  "if :; then :; elif :; then :; else X; fi",
  "while :; do X; done",
  "until X; do :; done",
  "case a in b) X;; esac",
  "for ((;;)); do X; done",
  "for (( i=$(X);; )); do :; done",
  "select a in $(X); do :; done",
  "coproc X",
  "f() { X; }",
  "trap 'X' EXIT",
  "sh -c 'X'",
  "bash -euo pipefail -c 'X'",
  "bash <<E\nX\nE",
  "sh <<< 'X'",
  "eval 'X'",
  "su -c 'X'",
  "watch X",
  "env A=1 X",
  "sudo -u me X",
  "timeout -s KILL 5 X",
  "nice -n 1 nohup X",
  "command X",
  "exec X",
  "/usr/bin/env X",
  "xargs -I{} X",
  "find . -exec X \\;",
  "npx X",
  "uv run X",
  "throughline exec -- X",
])("finds the push in %j", (form) => {
  expect(summary(form.replace("X", "git push origin main").replace("Egit", "EX"))).toContain("git.push origin/main");
});

test.each([
  ["cd a; cat b", ["shell.exec cd a", "shell.exec cat b", "fs.read /w/a/b", "fs.read /w/b"]],
  [
    "cp a.txt b.txt c/",
    [
      "shell.exec cp a.txt b.txt c/",
      "fs.read /w/a.txt",
      "fs.read /w/b.txt",
      "fs.write /w/c/a.txt",
      "fs.write /w/c/b.txt",
    ],
  ],
  ["curl -o a https://u:p@X.example/b/../c", ["fs.write /w/a", "net.fetch https://x.example/c"]],
  ["git push -f origin a:b", ["git.push origin/b", "git.discard origin/b"]],
  ["npm i left-pad", ["shell.exec npm i left-pad", "package.install left-pad"]],
  ["A=1 ls 2>&1 >/dev/null", ["shell.assign A=1", "fs.read /w", "shell.exec ls"]],
  ["cat <<'E'\n$(git push)\nE", ["shell.exec cat"]],
  ["rm $A", ["shell.expand A", "shell.exec? rm $A", "shell.exec rm $A", "fs.delete? $A"]],
])("%j", (command, expected) => {
  expect(summary(command)).toEqual(expected);
});

test.each([undefined, 5, ["ls"], "", " # nothing"])("a command of %j is not understood", (command) => {
  expect(parts(command)).toMatchObject([{ action: "shell.exec", understood: false }]);
});

test("names that objects inherit are programs like any other", () => {
  expect(summary("constructor; git __proto__")).toEqual(["shell.exec constructor", "shell.exec git __proto__"]);
});

test.each([
  ["length", `echo ${"a".repeat(300_000)}`],
  ["substitutions", "$(".repeat(100_000)],
  ["here-documents", "cat <<E ".repeat(30_000)],
  ["nesting", `${"eval ".repeat(100)}ls`],
  ["braces", `echo ${"{a,b}".repeat(40)}`],
  ["loops", `${"for a in b c d; do ".repeat(15)}ls${"; done".repeat(15)}`],
  ["placeholders", `find ${"a ".repeat(900)} -exec ls ${"{} ".repeat(900)} +`],
  ["a doubling variable", `a=aaaaaaaa; ${"a=$a$a; ".repeat(60)}`],
  ["links", `ln -s ${Array.from({ length: 5000 }, (_, index) => `a${index}`).join(" ")} b/`],
])("stops at the limit on %s", (_, command) => {
  expect(parts(command)).toMatchObject([{ understood: false, overflow: true }]);
});
