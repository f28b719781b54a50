import { describe, expect, onTestFinished, test } from "vitest";
import { buildProject } from "../../src/policy/authoring/build.ts";
import { readProject } from "../../src/policy/authoring/read.ts";
import { requireSupport } from "../../src/policy/authoring/support.ts";
import { inputOf } from "../../src/policy/example.ts";
import { builtInSources } from "../../src/policy/runtime/built-in.ts";
import { resolveSettings } from "../../src/policy/settings.ts";
import { judging } from "../support/examples.ts";
import { compiledRules, policyOf, rule, scratchWith, withoutOpa } from "../support/policy.ts";
import { codes, newProject } from "../support/project.ts";
import { startTestServer } from "../support/server.ts";

const withRule = (given) => ({ operations: { rules: { it: given } } });
const refund = (params) => ({ action: "refund.create", params });

describe("where", () => {
  const small = {
    effect: "allow",
    actions: ["refund.create", "mcp.call"],
    where: { "/params/amount": { atMost: 50 } },
  };
  const huge = { effect: "deny", actions: ["refund.create", "mcp.call"], where: { "/params/amount": { above: 1e4 } } };
  const judge = judging({ operations: { rules: { small, huge } } });

  test.for([
    [50, "allow"],
    [50.01, "ask"],
    [10_000, "ask"],
    [10_000.01, "deny"],
    ...["5", null, true, [5], { value: 5 }, undefined].map((amount) => [amount, "deny"]),
  ])("an amount of %j gives %s, in a tool's arguments too", async ([amount, effect]) => {
    const params = amount === undefined ? {} : { amount };
    expect((await judge(refund(params))).effect).toBe(effect);
    const tool = { action: "mcp.call", targets: ["shop/refund"], params: { amount: 1, arguments: params } };
    expect((await judge(tool)).effect).toBe(effect);
  });

  test.for([
    [{ equals: "prod" }, { a: [{ "b/c": "prod" }] }, "yes"],
    [{ equals: "prod" }, { a: [{ "b/c": "dev" }] }, "no"],
    [{ equals: "prod" }, { a: [] }, "no"],
    [{ equals: "prod" }, { a: [{ "b/c": ["prod"] }] }, "maybe"],
    [{ equals: "prod" }, { a: '[{"b/c":"prod"}]' }, "maybe"],
    [{ equals: false }, { a: [{ "b/c": false }] }, "yes"],
    [{ equals: true }, { a: [{ "b/c": "true" }] }, "maybe"],
    [{ oneOf: [1, 2] }, { a: [{ "b/c": 2 }] }, "yes"],
    [{ oneOf: [1, 2] }, { a: [{ "b/c": 3 }] }, "no"],
    [{ matches: ["*@acme.test"] }, { a: [{ "b/c": "ann@acme.test" }] }, "yes"],
    [{ matches: ["*@acme.test"] }, { a: [{ "b/c": "ann@other.test" }] }, "no"],
    [{ atLeast: 1, below: 2 }, { a: [{ "b/c": 1 }] }, "yes"],
    [{ atLeast: 1, below: 2 }, { a: [{ "b/c": 2 }] }, "no"],
    [{ above: 1, present: true }, {}, "no"],
    [{ present: false }, {}, "yes"],
  ])("%j of %j is a %s", async ([condition, params, answer]) => {
    const selector = { actions: ["refund.create"], where: { "/params/a/0/b~1c": condition } };
    const rules = { lenient: { effect: "allow", ...selector }, strict: { effect: "deny", ...selector } };
    const { rulings } = await judging({ operations: { rules } })(refund(params));
    const expected = { yes: ["lenient", "strict"], maybe: ["strict"], no: ["default"] }[answer];
    expect(rulings.map(({ rule }) => rule).sort()).toEqual(expected);
  });

  test("doubt takes the stricter of each term", async () => {
    const large = { where: { "/params/amount": { above: 1000 } }, groups: ["finance"], selfApproval: true };
    const judge = judging({ approvals: { terms: { large } } });
    expect((await judge(refund({ amount: 5 }))).terms).toMatchObject({ groups: [], selfApproval: false });
    expect((await judge(refund({ amount: 1001 }))).terms).toMatchObject({ groups: [["finance"]], selfApproval: true });
    expect((await judge(refund({ amount: "5" }))).terms).toMatchObject({ groups: [["finance"]], selfApproval: false });
  });
});

describe("except", () => {
  const except = { targets: ["src/docs/**", "src/*.md"], except: { targets: ["src/docs/legal/**"] } };
  const source = judging(withRule({ effect: "deny", actions: ["fs.write", "fs.delete"], targets: ["src/**"], except }));
  const core = { targets: ["lib/core/**"] };
  const library = judging(withRule({ effect: "allow", actions: ["fs.delete"], targets: ["lib/**"], except: [core] }));

  test.for([
    ["touch src/docs/a.md src/README.md", "allow"],
    ["touch src/a.ts", "deny"],
    ["touch src/docs/a.md src/a.ts", "deny"],
    ["touch src/docs/../a.ts", "deny"],
    ["touch src/docs/legal/a.md", "deny"],
    ["rm -r src/docs", "deny"],
    ["rm -r src/a.md", "deny"],
    ["rm -r src", "deny"],
  ])("nothing under src but the docs: %s", async ([command, effect]) => {
    expect((await source(command)).effect).toBe(effect);
  });

  test("what could reach an exception is not allowed", async () => {
    const answers = await Promise.all(
      ["lib/old", "lib/core/a", "lib", "lib/*"].map((path) => library(`rm -r ${path}`)),
    );
    expect(answers.map(({ effect }) => effect)).toEqual(["allow", "ask", "ask", "ask"]);
  });

  test("a sub-agent's own name takes it out of nothing that holds for its parent", async () => {
    const selector = { actions: ["git.push"], except: { roles: ["release"] } };
    const judge = judging({ approvals: { terms: { two: { ...selector, approvers: 2 } } } });
    const push = async (session) => (await judge({ command: "git push origin a", session })).terms.approvers;
    expect(await push({ role: "release" })).toBe(1);
    expect(await push({ role: "release", parents: [{ agent: "dev", role: "developer" }] })).toBe(2);
  });
});

describe("directories", () => {
  const judge = judging({ approvals: { terms: { prod: { directories: ["./infra/prod/"], approvers: 2 } } } });

  test.for([
    ["cd infra/prod && terraform apply", 2],
    ["cd infra && terraform -chdir=prod/network apply", 2],
    ["cd infra/prod; terraform apply", 2],
    ["(cd infra/prod && sh -c 'terraform apply')", 2],
    ["env -C infra/prod terraform apply", 2],
    ["git -C infra/prod push origin a", 2],
    ["pulumi -C infra/prod up", 2],
    ["terragrunt apply --working-dir=infra/prod", 2],
    ['terraform -chdir="$STACK" apply', 2],
    ["cd infra/PROD && terraform apply", 2],
    ["cd /srv/other/infra/prod && terraform apply", 2],
    ["rm -r infra/prod/network", 2],
    ["rm -r infra", 2],
    [{ command: "terraform apply", params: { cwd: "infra/prod" } }, 2],
    [{ command: "terraform apply", session: { workspace: "/srv/shop/infra/prod" } }, 2],
    [{ command: "terraform apply", session: { workspace: null } }, 2],
    [{ action: "deploy.run", params: { cwd: "infra/prod" } }, 2],
    ["terraform apply", 1],
    ["cd infra/production && terraform apply", 1],
    ["cd infra/prod/../dev && terraform apply", 1],
    ["rm -r infra/dev", 1],
    [{ action: "refund.create" }, 1],
    [{ action: "refund.create", session: { workspace: null } }, 1],
  ])("%j takes %i", async ([call, approvers]) => {
    expect((await judge(call)).terms.approvers).toBe(approvers);
  });

  test("a part in the workspace itself says nothing of it, so that a stored decision stays small", () => {
    const directoriesOf = (command) => inputOf({ command }).parts.findLast((part) => part.command).directories;
    expect(["ls", "cd src && ls", "cd src; ls"].map(directoriesOf)).toEqual([undefined, ["src"], ["src", "."]]);
  });
});

describe("schedule", () => {
  const within = (schedule) => {
    const judge = judging(withRule({ effect: "deny", schedule: { timeZone: "Europe/Berlin", ...schedule } }));
    return (...times) => Promise.all(times.map(async (at) => (await judge({ command: "ls", at })).effect === "deny"));
  };

  test("a weekend keeps to the clock on the wall, also when that changes within it", async () => {
    const weekend = within({ from: "friday 16:00", until: "Mon 8:00" });
    const edges = [false, true, true, false];
    expect(
      await weekend("2026-03-27T14:59:59Z", "2026-03-27T15:00:00Z", "2026-03-30T05:59:59Z", "2026-03-30T06:00:00Z"),
    ).toEqual(edges);
    expect(
      await weekend("2026-10-23T13:59:59Z", "2026-10-23T14:00:00Z", "2026-10-26T06:59:59Z", "2026-10-26T07:00:00Z"),
    ).toEqual(edges);
  });

  test("a night belongs to the day on which it begins", async () => {
    const night = within({ days: ["Sun"], from: "22:00", until: "06:00" });
    expect(await night("2026-01-04T01:00:00Z", "2026-01-04T21:00:00Z", "2026-01-05T04:59:00Z")).toEqual([
      false,
      true,
      true,
    ]);
  });

  test("whole days, and dates", async () => {
    expect(await within({ days: ["Sat"] })("2026-01-09T22:59:00Z", "2026-01-09T23:00:00Z")).toEqual([false, true]);
    const holidays = within({ from: "2026-12-23 00:00", until: "2027-01-01 24:00" });
    expect(await holidays("2026-12-22T22:00:00Z", "2027-01-01T22:59:00Z", "2027-01-01T23:00:00Z")).toEqual([
      false,
      true,
      false,
    ]);
  });
});

test("`secrets` selects what the built-in rules take for a credential", async () => {
  const judge = judging(withRule({ effect: "deny", secrets: true }));
  const answers = await Promise.all(["cat .env", "echo $GITHUB_TOKEN", "cat README.md"].map(judge));
  expect(answers.map(({ effect }) => effect)).toEqual(["deny", "deny", "allow"]);
});

test.for([
  [{ where: { amount: { above: 1 } } }, "write a JSON Pointer"],
  [{ where: { "/params/amount": { above: "1,000" } } }, "expected number"],
  [{ where: { "/params/amount": { over: 1 } } }, "there is no setting"],
  [{ except: {} }, "would take in every call"],
  [{ except: { except: { except: { roles: ["a"] } } } }, "there is no setting"],
  [{ schedule: { timeZone: "CET", days: ["Mon"] } }, "write an IANA time zone"],
  [{ schedule: { timeZone: "UTC", from: "Fri 4pm", until: "Mon 08:00" } }, "write a time as"],
  [{ schedule: { timeZone: "UTC", from: "Fri 16:00", until: "08:00" } }, "in the same form"],
  [{ schedule: { timeZone: "UTC", from: "16:00" } }, "give `from` and `until`"],
])("%j is refused", ([selector, message]) => {
  expect(() => resolveSettings(withRule({ effect: "deny", ...selector }))).toThrow(message);
});

test("a field that older Rego would pass over is refused", () => {
  const path = "operations/rules/team.rego";
  const old = "package throughline.operations.rules.team\nimport data.throughline.lib.match\n";
  const settings = resolveSettings(withRule({ effect: "allow", actions: ["git.push"], except: { roles: ["intern"] } }));
  const replaced = { builtIn: builtInSources(), team: { [`replace/${path}`]: old } };
  expect(() => requireSupport(replaced, settings)).toThrow("operations.rules.it.except would be ignored by replace/");
  expect(() => requireSupport({ builtIn: { [path]: old }, team: {} }, settings)).toThrow("Build the project again");
  expect(() => requireSupport(replaced, resolveSettings(withRule({ effect: "deny" })))).not.toThrow();
});

describe.skipIf(withoutOpa("terms from a team's Rego"))("terms from a team's Rego", () => {
  test("hold for the request, its votes and its spending", async () => {
    const server = await startTestServer();
    onTestFinished(server.stop);
    const body = `approval_terms contains {"part": index, "approvers": count(input.operation.params.regions)} if {
      some index, part in input.parts
      part.action == "deploy.run"
    }`;
    const policy = policyOf(server);
    await policy.activate(
      await policy.publish({}, { rules: await compiledRules({ "rules/a.rego": rule("a", body) }) }),
    );
    const project = await newProject(server);
    const session = await project.open();
    const operation = { action: "deploy.run", params: { regions: ["eu", "us"] } };
    const { approval } = await session.authorize({ operation });
    await project.approve(approval.id);
    expect(codes(await session.authorize({ operation }))).toEqual(["APPROVAL_PENDING"]);
    await project.approve(approval.id, {}, await server.createKey({ subject: "second", permissions: ["APPROVE"] }));
    expect((await session.authorize({ operation })).outcome).toBe("ALLOW");
  });

  test("are checked at build", async () => {
    const files = { "settings.yaml": "", "rules/a.rego": rule("a", 'approval_terms contains {"aprovers": 2}') };
    await expect(buildProject(readProject(scratchWith(files)))).rejects.toThrow("a.rego:3: there is no term aprovers");
  });
});
