import { afterAll, expect, onTestFinished, test } from "vitest";
import { hasPostgres } from "../support/database.ts";
import { compiledRules, policyOf, rule, withoutOpa } from "../support/policy.ts";
import { ACCOUNT_A, ACCOUNT_B, codes, newProject, READ } from "../support/project.ts";
import { startTestServer } from "../support/server.ts";

const DEPLOY = { operation: { action: "deploy.run" } };
const RELEASE = { operation: { action: "release.run" } };

const settings = {
  operations: { actions: { "deploy.run": "allow", "release.run": "allow" } },
  counters: {
    deploys: { actions: ["deploy.run"], windowSeconds: 3600, maxPerTask: 3 },
    releases: { actions: ["release.run", "git.push"], windowSeconds: 3600, maxPerPrincipal: 1 },
  },
};
const server = await startTestServer({ settings });
afterAll(() => server.stop());

const allowed = (decisions) => decisions.filter(({ outcome }) => outcome === "ALLOW").length;

test("of 30 concurrent deploys in several sessions of a task, three are allowed until the window has passed", async () => {
  const project = await newProject(server);
  const sessions = [await project.open(), await project.open({ thread: "other" })];
  const burst = () => Promise.all(Array.from({ length: 30 }, (_, n) => sessions[n % 2].authorize(DEPLOY)));
  const first = await burst();
  expect(allowed(first)).toBe(3);
  expect(new Set(first.flatMap(codes))).toEqual(new Set(["OPERATION_ALLOWED", "LIMIT_REACHED"]));
  expect((await sessions[0].authorize({ operation: READ })).outcome).toBe("ALLOW");
  expect((await (await project.open({ task: "another" })).authorize(DEPLOY)).outcome).toBe("ALLOW");
  server.advance(1800);
  expect(allowed(await burst())).toBe(0);
  server.advance(1801);
  expect(allowed(await burst())).toBe(3);
});

test.skipIf(!hasPostgres)("the limit holds across two servers", async () => {
  const one = await startTestServer({ settings });
  onTestFinished(() => one.stop());
  const other = await startTestServer({ settings, beside: one });
  onTestFinished(() => other.stop());
  const session = await (await newProject(one)).open();
  const calls = Array.from({ length: 40 }, (_, n) => session.authorize(DEPLOY, n % 2 ? one : other));
  expect(allowed(await Promise.all(calls))).toBe(3);
});

test("a principal's count spans its tasks, is its account's own, and a preview adds nothing", async () => {
  const project = await newProject(server);
  const session = await project.open({ account: ACCOUNT_A });
  await session.preview(RELEASE);
  expect((await session.authorize(RELEASE)).outcome).toBe("ALLOW");
  expect(codes(await session.preview(RELEASE))).toEqual(["LIMIT_REACHED"]);
  expect((await (await project.open({ account: ACCOUNT_A, task: "another" })).authorize(RELEASE)).outcome).toBe("DENY");
  expect((await (await project.open({ account: ACCOUNT_B })).authorize(RELEASE)).outcome).toBe("ALLOW");
});

test("a limit beats an approval and leaves it unspent, but does not stop the retry of a counted call", async () => {
  const project = await newProject(server);
  const { session, approvalId } = await project.approved({}, undefined, { uses: 2 });
  expect((await session.authorize({ idempotencyKey: "k" })).outcome).toBe("ALLOW");
  expect(await session.authorize({ idempotencyKey: "k" })).toMatchObject({ outcome: "ALLOW", replayed: true });
  expect(codes(await session.authorize())).toEqual(["LIMIT_REACHED"]);
  expect(await project.read(approvalId, "usesSpent")).toEqual({ usesSpent: 1 });
});

test.skipIf(withoutOpa("a team's rule on history"))(
  "a team's rule sees the counts, which outlast a change of revision",
  async () => {
    const policy = policyOf(server);
    const session = await (await newProject(server)).open();
    await session.authorize(DEPLOY);
    const body = `rulings contains {"effect": "ask", "rule": "again", "part": 0, "message": "Again?"} if {
    input.history.deploys.task.allowed >= data.settings.team.free
  }`;
    const rules = await compiledRules({ "rules/again.rego": rule("again", body) });
    await policy.activate(await policy.publish({ ...settings, team: { free: 2 } }, { rules }));
    onTestFinished(async () => void (await policy.rollback()));
    expect(allowed(await Promise.all(Array.from({ length: 10 }, () => session.authorize(DEPLOY))))).toBe(1);
    expect((await policy.backtest("active", { decidedBy: "active" })).differences.nodes).toEqual([]);
  },
);
