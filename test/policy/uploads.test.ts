import { execFileSync } from "node:child_process";
import { afterAll, afterEach, describe, expect, test, vi } from "vitest";
import { runOpa, withFiles } from "../../src/policy/authoring/opa.ts";
import { builtInSources } from "../../src/policy/runtime/built-in.ts";
import { ENTRY_POINTS } from "../../src/policy/runtime/entry-points.ts";
import { compiledRules, opa, policyOf, rule, withoutOpa } from "../support/policy.ts";
import { codes, newProject, READ } from "../support/project.ts";
import { startTestServer } from "../support/server.ts";

const server = await startTestServer({ config: { limits: { policyMilliseconds: 1_500, policyMegabytes: 16 } } });
const policy = policyOf(server);
afterAll(() => server.stop());
afterEach(() => vi.unstubAllEnvs());

const hideOpa = () => vi.stubEnv("OPA_BIN", "/nonexistent/opa");
const stored = async () => (await server.gate.db.selectFrom("policy_blobs").select("digest").execute()).length;

/** A refused draft stores nothing and leaves the active revision serving. */
async function refused(settings, draft, message) {
  const [before, active] = [await stored(), await policy.active()];
  await expect(policy.publish(settings, draft)).rejects.toMatchObject({
    code: "BAD_USER_INPUT",
    message: expect.stringMatching(message),
  });
  expect([await stored(), await policy.active()]).toEqual([before, active]);
}

test("a revision is named by its content, whatever the layout of its settings, and its first author stands", async () => {
  hideOpa();
  const id = await policy.publish("# first\nteam: { a: 1, b: 2 }");
  const other = policyOf(server, await server.createKey({ subject: "other", permissions: ["EDIT_POLICY"] }));
  expect(await other.publish('\ufeff{"team": {"b": 2, "a": 1}}\r\n')).toBe(id);
  expect(await policy.revision(id, "author settingsFile provenance active")).toEqual({
    author: "key:admin",
    settingsFile: "# first\nteam: { a: 1, b: 2 }",
    provenance: "SHIPPED",
    active: false,
  });
  expect(
    await policy.gql(
      `{ policyDiff(from: "active", to: "${id}") { moduleChanged settings { setting before after } files { path } } }`,
    ),
  ).toEqual({
    moduleChanged: false,
    settings: [
      // Settings that name no profile are strict, as a project made by 0.1.0 must stay.
      { setting: "operations.profile", before: "balanced", after: null },
      { setting: "team.a", before: null, after: 1 },
      { setting: "team.b", before: null, after: 2 },
    ],
    files: [],
  });
});

test("bad settings are refused with their line", async () => {
  await refused(
    "approvals:\n  defaults:\n    aprovers: 2\n",
    {},
    /^settings\.yaml:3: there is no setting approvals\.defaults\.aprovers\.$/,
  );
  await refused("team: {}\nteam: {}\n", {}, /^settings\.yaml:2: Map keys must be unique/);
  await refused('team: { a: "\\ud800" }', {}, /surrogate/);
  await refused("team: { id: 12345678901234567890 }", {}, /quotes/);
  await refused("team: &a { b: *a }", {}, /settings\.yaml/);
  await refused(`team: { a: ${"[".repeat(5_000)}${"]".repeat(5_000)} }`, {}, /settings\.yaml/);
  await refused(`team: { a: "${"x".repeat(600_000)}" }`, {}, /the limit is/);
  const check = (settings) =>
    policy.gql(
      "query ($settings: String!) { checkPolicy(draft: { settings: $settings }) { problem line changes { setting } } }",
      { settings },
    );
  expect(await check("\ncounters: { a: { windowSeconds: 1h } }")).toMatchObject({
    line: 2,
    problem: expect.stringContaining("counters.a.windowSeconds"),
  });
  expect(await check("approvals: { sameConversation: true }\noperations: { profile: balanced }")).toEqual({
    problem: null,
    line: null,
    changes: [{ setting: "approvals.sameConversation" }],
  });
});

describe.skipIf(withoutOpa("uploads of compiled rules, and runaway policies"))("compiled rules", async () => {
  const RUNAWAY = `
rulings contains {"effect": "deny", "rule": "loop", "part": 0, "message": "x"} if {
  input.operation.action == "test.loop"
  items := numbers.range(1, data.settings.team.size)
  some a in items; some b in items; some c in items; some d in items
  a == b; b == c; c == d; d == input.now
}
rulings contains {"effect": "deny", "rule": "memory", "part": 0, "message": "x"} if {
  input.operation.action == "test.memory"
  count(numbers.range(1, 1000000000)) == 0
}
rulings contains {"effect": "allow", "rule": "shape", "part": 0, "message": 7} if input.operation.action == "test.shape"
conflict := 1 if input.operation.action == "test.throw"
conflict := 2 if input.operation.action == "test.throw"
rulings contains {"effect": "allow", "rule": "throw", "part": 0, "message": "x"} if conflict`;
  const SETTINGS = { team: { size: 2_000 } };
  const rules = opa && (await compiledRules({ "rules/runaway.rego": rule("runaway", RUNAWAY) }));

  /** As someone who runs opa by hand would build it. */
  const handBuilt = (files, entryPoints = Object.values(ENTRY_POINTS)) =>
    withFiles(files, async (cwd) => {
      await runOpa(opa, cwd, [
        "build",
        "-t",
        "wasm",
        ...entryPoints.flatMap((name) => ["-e", name]),
        ...Object.keys(files),
      ]);
      const module = execFileSync("tar", ["-xzOPf", "bundle.tar.gz", "/policy.wasm"], { cwd }).toString("base64");
      return { rules: { ...rules, files: [], module } };
    });

  test("sources count as verified only when the server has compiled them to the same module", async () => {
    const provenance = async (id) => (await policy.revision(id, "provenance")).provenance;
    const verified = await policy.publish(SETTINGS, { rules });
    expect(await provenance(verified)).toBe("RECOMPILED");
    const others = { ...rules, files: [] };
    await refused({ team: { size: 1 } }, { rules: others }, /compiles these sources to another module/);
    expect(
      await provenance(await policy.publish({ team: { size: 2 } }, { rules: { ...others, compiler: "1.12.0" } })),
    ).toBe("UNVERIFIED");
    hideOpa();
    expect(await provenance(await policy.publish({ team: { size: 3 } }, { rules }))).toBe("UNVERIFIED");
    const retuned = await policy.publish({ team: { size: 4 } }, { rulesFrom: verified });
    expect(await policy.revision(retuned, "provenance module")).toEqual(
      await policy.revision(verified, "provenance module"),
    );
    await refused(
      { team: { sise: 4 } },
      { rulesFrom: verified },
      /^rules\/runaway\.rego:6: it reads data\.settings\.team\.size/,
    );
  });

  test("a server with no opa still checks the module itself", async () => {
    const clock = rule(
      "clock",
      'rulings contains {"effect": "deny", "rule": "c", "part": 0, "message": sprintf("%v", [time.now_ns()])} if input.operation.action == "rare"',
    );
    const always = 'package throughline.authorize\nverdict := {"outcome": "ALLOW"}';
    const [withClock, partial, misshapen] = [
      await handBuilt({ ...builtInSources(), "clock.rego": clock }),
      await handBuilt({ "a.rego": always }, [ENTRY_POINTS.authorize]),
      await handBuilt({ ...builtInSources(), "authorize/authorize.rego": always }),
    ];
    hideOpa();
    await refused({}, withClock, /it calls sprintf, time\.now_ns, which a policy cannot use/);
    await refused({}, partial, /lacks the entry point throughline\/approvals\/vote\/verdict/);
    await refused({}, misshapen, /wrong shape/);
    await refused(SETTINGS, { rules: { ...rules, module: rules.module.slice(0, 1_000) } }, /not a WebAssembly module/);
    await refused(SETTINGS, { rules: { ...rules, module: "AGFzbQEAAAA=" } }, /not made by `opa build/);
    await refused(SETTINGS, { rules: { ...rules, module: "A".repeat(3_000_000) } }, /the limit is 2097152/);
    await refused(SETTINGS, { rules: { ...rules, base: "sha256:0" } }, /built on other built-in rules/);
    for (const path of ["rules/../../x.rego", "/rules/x.rego", "built-in/lib/match.rego", "rules/a:b.rego"]) {
      await refused(SETTINGS, { rules: { ...rules, files: [{ path, text: "" }] } }, /Rego goes under rules\//);
    }
  });

  test("a policy that loops, eats memory, throws or misshapes its answer fails that call alone", async () => {
    const session = await (await newProject(server)).open();
    const revision = await policy.publish(SETTINGS, { rules });
    const failing = ["test.loop", "test.memory", "test.throw", "test.shape"];
    for (const action of failing) await session.authorize({ operation: { action } });
    expect(await policy.backtest(revision)).toMatchObject({ failed: 4, byRule: [{ name: "POLICY_ERROR", count: 4 }] });

    await policy.activate(revision);
    const answers = await Promise.all(
      failing.flatMap((action) => [
        session.authorize({ operation: READ }),
        session.authorize({ operation: { action } }),
      ]),
    );
    expect(answers.map((answer) => [answer.outcome, ...codes(answer)].join(" "))).toEqual(
      failing.flatMap(() => ["ALLOW OPERATION_ALLOWED", "DENY POLICY_ERROR"]),
    );
    expect(answers[1].reasons[0].message).toContain("it ran for more than 1500 ms");
    expect(answers[3].reasons[0].message).toContain("it needed more than 16 MB");

    // Hundreds of aborted evaluations would break an instance that was kept.
    for (let round = 0; round < 6; round++) {
      await Promise.all(Array.from({ length: 100 }, () => session.preview({ operation: { action: "test.throw" } })));
    }
    expect((await session.authorize({ operation: READ })).outcome).toBe("ALLOW");
    expect(await policy.rollback()).toBe("ACTIVATED");
  });
});
