import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { buildProject } from "../../src/policy/authoring/build.ts";
import { standardCases } from "../../src/policy/authoring/cases.ts";
import { initProject, replaceBuiltIn } from "../../src/policy/authoring/init.ts";
import { readProject } from "../../src/policy/authoring/read.ts";
import { BUILT_IN_ACTIONS } from "../../src/policy/authoring/warnings.ts";
import { readInput } from "../../src/policy/example.ts";
import { cliFor } from "../support/cli.ts";
import { rule, scratchWith, withoutOpa, writeFiles } from "../support/policy.ts";
import { newProject } from "../support/project.ts";
import { startTestServer } from "../support/server.ts";

const NO_OPA = { OPA_BIN: "/nonexistent/opa" };

const server = await startTestServer();
afterAll(() => server.stop());

/** The lines that a build of these files fails with, from the project's directory on. */
async function problemsOf(files) {
  const directory = scratchWith({ "settings.yaml": "", ...files });
  try {
    await buildProject(readProject(directory));
    return [];
  } catch (error) {
    return (error.problems ?? [error.message]).map((line) => line.replaceAll(`${directory}/`, ""));
  }
}

const denying = (condition) => ({
  "rules/a.rego": rule(
    "a",
    `rulings contains {"effect": "deny", "rule": "a", "part": 0, "message": "No."} if {\n\t${condition}\n}`,
  ),
});

test("the built-in policy passes the standard continuity cases", async () => {
  const cases = standardCases();
  expect(cases.length).toBeGreaterThan(30);
  await buildProject({ ...readProject(scratchWith({ "settings.yaml": "" })), cases });
});

test("settings go from a build to a backtest with no opa, and the exit code tells CI of a loosening", async () => {
  const project = await newProject(server);
  await (await project.open()).authorize({ operation: { action: "git.push", targets: ["origin/\u001b[2Jmain"] } });
  const cwd = scratchWith({ "settings.yaml": "operations: { actions: { git.push: allow } }" });
  const cli = cliFor(server, { cwd, env: NO_OPA });
  const { revision } = await cli.json("policy", "build");
  const backtest = (...args) => cli("policy", "backtest", "--project", project.owner.project, ...args);

  const looser = await backtest(".", "--fail-on", "looser", "--since", "1h");
  expect(looser).toMatchObject({ code: 1, stdout: expect.stringContaining("1 more permissive, 0 stricter") });
  expect(looser.stdout).toContain("git.push origin/\\u{1b}[2Jmain");
  const report = JSON.parse((await backtest(revision, "--json")).stdout);
  expect(report).toMatchObject({ revision: { id: revision }, changes: { looser: 1 }, examples: [{ after: "ALLOW" }] });
  expect((await cli.json("policy", "backtest", "--resume", report.id)).changes).toEqual(report.changes);
  expect((await backtest("active", "--fail-on", "change")).code).toBe(0);
  expect(await backtest("active", "--fail-on", "looser", "--agent", "misspelt")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("no decision to evaluate"),
  });

  const tried = await cli.json("policy", "eval", ".", "--decision", report.examples[0].decision.id);
  expect(tried).toMatchObject({ revision, verdict: { outcome: "ALLOW" }, decision: { outcome: "REQUIRE_APPROVAL" } });
  expect((await cli.json("policy", "diff", ".")).settings).toMatchObject([
    { setting: "operations.actions.git.push", after: "allow" },
    { setting: "operations.profile", before: "balanced", after: null },
  ]);
  expect((await cli("policy", "activate", "abcdef012345")).code).toBe(4);
});

test("a build warns of an action that looks built in and is not", async () => {
  const settings =
    "counters:\n  a:\n    windowSeconds: 1\n    actions: [git.psuh, git.push, git.*, deploy, FS.Write, gti.push, shel.*, db.read]";
  const { code, stderr } = await cliFor(undefined, { cwd: scratchWith({ "settings.yaml": settings }) })(
    "policy",
    "build",
  );
  expect(code).toBe(0);
  expect(stderr.trim().split("\n")).toEqual([
    "settings.yaml:4: warning: only your own code could send git.psuh. The nearest known action is git.push.",
    expect.stringContaining("could send FS.Write. The nearest known action is fs.write."),
    expect.stringContaining("could send gti.push. The nearest known action is git.push."),
    expect.stringContaining("could send shel.*. The nearest known action is shell.exec."),
  ]);
  const page = readFileSync(new URL("../../docs/default-policy.md", import.meta.url), "utf8");
  const documented = page.match(/^\| `[a-z]+\.[a-z]+`[^|]*/gm).flatMap((cell) => cell.match(/[a-z]+\.[a-z]+/g));
  expect(documented.filter((name) => !/^(balanced|files|variables)\./.test(name)).sort()).toEqual(
    BUILT_IN_ACTIONS.toSorted(),
  );
});

test("a case's time may be written as other programs print it, but not without an offset", () => {
  const times = [
    "2026-01-09 17:00:00Z",
    "2026-01-09T18:00:00+0100",
    "2026-01-09 22:30:00 +0530",
    "2026-01-09 12:00:00-05",
  ];
  expect(times.map((at) => readInput({ command: "ls", at }, "a").now)).toEqual(
    times.map(() => Date.UTC(2026, 0, 9, 17)),
  );
  expect(() => readInput({ command: "ls", at: "2026-01-09 17:00:00" }, "a")).toThrow("with its offset");
});

test("Rego with no opa says how to get it, and init overwrites nothing", async () => {
  const cwd = scratchWith({ ".gitignore": "mine\n" });
  const cli = cliFor(undefined, { cwd, env: NO_OPA });
  await cli("policy", "init", ".");
  writeFileSync(join(cwd, "rules/production.rego"), rule("mine", "rulings := set()"));
  expect((await cli.json("policy", "init", ".")).written.filter((path) => !path.startsWith("schemas/"))).toEqual([]);
  expect(readFileSync(join(cwd, ".gitignore"), "utf8")).toBe("mine\n");
  expect(await cli("policy", "build")).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/OPA_BIN is \/nonexistent\/opa.*Install it/),
  });
});

test.each([
  [{ "settings.yaml": "operations:\r\n  rule: {}\r\n" }, "settings.yaml:2: there is no setting operations.rule."],
  [
    { "cases/a.yaml": "cases:\n  - name: a\n    command: ls\n    expect: { outcome: ALLOW, rule: [x] }" },
    "cases/a.yaml:4: there is no setting cases.0.expect.rule.",
  ],
  [
    { "cases/a.yml": "cases:\n  - { name: a, command: ls, expect: { outcome: DENY } }" },
    'cases/a.yml:2: "a": the outcome is ALLOW (OPERATION_ALLOWED), not DENY',
  ],
  [
    { "rules/a.rego": "# mine\npackage throughline.operation.rules.a" },
    "rules/a.rego:2: a package under rules/ must be named",
  ],
  [
    { "rules/a.rego": rule("workspace", "rulings := set()") },
    "rules/a.rego:1: throughline.operations.rules.workspace is a built-in package",
  ],
  [{ "rules/a.rego": rule("a", "deny contains 1") }, "rules/a.rego:1: this package defines no `rulings`"],
  [{ "case/a.yaml": "cases:\n  - { name: a, command: ls, expect: {} }" }, "case/a.yaml: case files go under cases/."],
  [{ "settings.yml": "team: {}" }, "settings.yml: only settings.yaml is read."],
  [{ "settings.yaml": "```yaml\nteam: {}\n```\n" }, "Remove the ``` lines"],
  [{ "settings.yaml": "team:\n  a:\u00a01\n  b: 2\n" }, "That line has a no-break space."],
  [
    { "settings.yaml": "operations:\n  commands:\n    ls: deny\n    git push: deny\n" },
    "settings.yaml:4: operations.commands.git push: this would never match, since it is judged as git.push.",
  ],
  [{ "a.rego": rule("a", "rulings := set()") }, "a.rego: Rego goes under rules/"],
  [{ "replace/continuity/x.rego": "package x" }, "replace/continuity/x.rego: there is no built-in file"],
])("a build says: %#", async (files, problem) => {
  expect(await problemsOf(files)).toEqual([expect.stringContaining(problem)]);
});

describe.skipIf(withoutOpa("building Rego"))("with opa", () => {
  test.each([
    ["time.now_ns() > 0", "rules/a.rego:4: time.now_ns is not available to a policy. Use input.now"],
    ['sprintf("%v", [1]) == "1"', "rules/a.rego:4: sprintf is not available to a policy. Use interpolation"],
    ['input.session.projcet == "a"', "rules/a.rego:4: undefined ref: input.session.projcet"],
    ['input.principal.account.provder == "a"', "rules/a.rego:4: undefined ref: input.principal.account.provder"],
    ["unused := 1", "rules/a.rego:4: assigned var unused unused"],
    ["input.now >", "rules/a.rego:5: unexpected"],
  ])("%s is an error with its line", async (condition, problem) => {
    expect((await problemsOf(denying(condition)))[0]).toContain(problem);
  });

  test.each([
    ['{\n"effect": "block", "rule": "a", "part": 0, "message": ""}', "an effect is allow, ask or deny, not block."],
    ['{"effect": "deny", "rule": "a", "message": ""}', "this ruling lacks its part."],
    ['{"effect": "deny", "rule": "a", "part": "0", "message": ""}', "a ruling's part is a number."],
    ['{"effect": "deny", "rule": "a", "part": 0, "msg": ""}', "a ruling has no field msg."],
    ['{"effect": "deny", "rule": "a", "part": 0, "message": "", "code": "no"}', "a code is in capitals"],
    ['"No."', "a ruling is an object"],
  ])("the ruling %s is an error, though no case makes it fire", async (ruling, problem) => {
    const files = { "rules/a.rego": rule("a", `rulings contains ${ruling} if input.now == 1`) };
    expect(await problemsOf(files)).toEqual([expect.stringContaining(`rules/a.rego:3: ${problem}`)]);
  });

  test("a failing Rego test is named, and a comparison with null and a shared package are no errors", async () => {
    const files = {
      ...denying("input.principal.account == null; data.team.util.yes"),
      "lib/util.rego": "package team.util\n\nyes := true",
      "rules/a_test.rego": rule("a_test", "test_no if time.now_ns() < 0"),
    };
    expect(await problemsOf(files)).toEqual(["rules/a_test.rego:3: test_no failed."]);
  });

  test("a replaced continuity rule shows which standard cases change", async () => {
    const directory = scratchWith({ "settings.yaml": "" });
    const copy = replaceBuiltIn(directory, "continuity/authority/authority.rego");
    writeFileSync(copy, readFileSync(copy, "utf8").replace(', "host": "HOST_CHANGED"', ""));
    const { changedStandardCases } = await cliFor().json("policy", "build", directory);
    expect(changedStandardCases.map(({ name }) => name)).toEqual(["another host needs a new approval"]);
  });

  test("once Rego is built or published, its settings change with no opa", async () => {
    const cwd = scratchWith();
    initProject(cwd);
    const first = (await cliFor(server, { cwd }).json("policy", "publish")).revision.id;
    const cli = cliFor(server, { cwd, env: NO_OPA });
    writeFiles(cwd, { "settings.yaml": "team: { productionHosts: [db.prod.example.com, other.example.com] }" });
    const second = (await cli.json("policy", "build")).revision;
    expect(second).not.toBe(first);

    rmSync(join(cwd, "build"), { recursive: true });
    expect((await cli.json("policy", "publish", "--rules-from", first)).revision).toMatchObject({
      id: second,
      provenance: "RECOMPILED",
    });
    expect((await cli.json("policy", "eval", second, "-c", "ssh other.example.com")).verdict.outcome).toBe("DENY");
    expect((await cli("policy", "publish", "--rules-from", "built-in")).code).toBe(5);
    writeFiles(cwd, { "settings.yaml": "team: { productionHosts: [] }" });
    expect((await cli("policy", "publish", "--rules-from", first)).stderr).toContain(
      '"a production host is out of reach"',
    );
  });
});
