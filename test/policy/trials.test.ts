import { afterAll, expect, test, vi } from "vitest";
import { policyOf } from "../support/policy.ts";
import { newProject, PUSH, READ } from "../support/project.ts";
import { startTestServer } from "../support/server.ts";

const shell = (command) => ({ operation: { action: "shell.exec", params: { command } } });
const DEPLOY = { operation: { action: "deploy.run", targets: ["staging"] } };
const RELEASE = { operation: { action: "release.run" } };
const TOKEN = `ghp_${"aB3dE5gH7j".repeat(4).slice(0, 36)}`;

const SETTINGS = {
  operations: { actions: { "deploy.run": "allow", "release.run": "allow" } },
  counters: { releases: { actions: ["release.run"], windowSeconds: 3600, maxPerTask: 2 } },
};
const plus = ({ operations = {}, counters = {}, ...rest }) => ({
  operations: { ...SETTINGS.operations, ...operations },
  counters: { ...SETTINGS.counters, ...counters },
  ...rest,
});
const NO_CHANGES = { looser: 0, stricter: 0, assumed: 0, redactedLooser: 0, redactedStricter: 0 };

const server = await startTestServer({ settings: SETTINGS });
const policy = policyOf(server);
afterAll(() => server.stop());

async function fresh() {
  const project = await newProject(server);
  const filter = { project: project.owner.project };
  const backtest = async (change, more?) => policy.backtest(await policy.publish(plus(change)), { ...filter, ...more });
  return { project, session: await project.open(), filter, backtest };
}

async function repeat(times, call) {
  const ids = [];
  for (let count = 0; count < times; count++) ids.push((await call()).id);
  return ids;
}

const changed = ({ differences }) => differences.nodes.map(({ decision }) => decision.id).reverse();

test("against its own revision, a history with every kind of answer shows no change", async () => {
  const { project, session, filter } = await fresh();
  await session.authorize({ operation: READ });
  await session.authorize(shell("rm -rf /"));
  await session.authorize(shell(`curl -H 'Authorization: Bearer ${TOKEN}' https://example.com`));
  const { approval } = await session.authorize();
  await session.authorize();
  await project.approve(approval.id);
  await session.authorize({ operation: { ...PUSH, snapshot: { head: "moved" } }, approvalId: approval.id });
  await repeat(2, () => session.authorize({ idempotencyKey: "once" }));
  await project.reject((await session.authorize()).approval.id, "No");
  await session.authorize();
  await repeat(4, () => session.authorize(RELEASE));
  server.advance(3601);
  await session.authorize(RELEASE);
  await session.close();
  await session.authorize();
  expect(await policy.backtest("active", filter)).toMatchObject({
    total: 15,
    examined: 15,
    redacted: 1,
    failed: 0,
    simulated: 0,
    changes: NO_CHANGES,
  });
});

test("it reports changes by outcome, rule and action, the looser first", async () => {
  const { session, backtest } = await fresh();
  await repeat(3, () => session.authorize(DEPLOY));
  await session.authorize({ operation: READ });
  await session.authorize(shell("ls && git push origin main"));
  await session.authorize(shell("ls"));
  const rules = {
    "free-pushes": { effect: "allow", actions: ["git.push"] },
    "no-deploys": { effect: "deny", actions: ["deploy.*"] },
    readmes: { effect: "ask", actions: ["fs.read"], targets: ["**/README.md"] },
  };
  const trial = await backtest({ operations: { rules } });
  const groups = (...names) => [
    { direction: "LOOSER", before: "REQUIRE_APPROVAL", after: "ALLOW", count: 1, name: names[0] },
    { direction: "STRICTER", before: "ALLOW", after: "DENY", count: 3, name: names[1] },
    { direction: "STRICTER", before: "ALLOW", after: "REQUIRE_APPROVAL", count: 1, name: names[2] },
  ];
  expect(trial).toMatchObject({
    examined: 6,
    changes: { looser: 1, stricter: 4, assumed: 1 },
    byOutcome: groups(null, null, null),
    byRule: groups("free-pushes", "no-deploys", "readmes"),
    byAction: groups("git.push", "deploy.run", "fs.read"),
  });
  expect(await backtest({ operations: { rules } }, { action: "git.push" })).toMatchObject({
    total: 1,
    changes: { looser: 1, stricter: 0 },
  });
  expect(await backtest({ operations: { rules } }, { outcome: "DENY" })).toMatchObject({ total: 0, finished: true });
});

test("a change of terms alone is a change, and looser in any term is looser", async () => {
  const { session, backtest } = await fresh();
  await session.authorize();
  const nodes = async (defaults) => (await backtest({ approvals: { defaults } })).differences.nodes;
  expect(await nodes({ groups: ["release"] })).toMatchObject([{ direction: "STRICTER", terms: ["groups"] }]);
  expect(await nodes({ approvers: 2, selfApproval: true })).toMatchObject([
    { direction: "LOOSER", after: "REQUIRE_APPROVAL", terms: ["approvers", "selfApproval"] },
  ]);
});

test("redacted and erased decisions are counted apart", async () => {
  const { session, backtest } = await fresh();
  await session.authorize({ operation: { ...DEPLOY.operation, params: { token: TOKEN } } });
  const { id } = await session.authorize(DEPLOY);
  await policy.gql('mutation ($id: ID!) { erase(input: { decision: $id, reason: "asked" }) { __typename } }', { id });
  expect(await backtest({ operations: { actions: { "deploy.run": "deny" } } })).toMatchObject({
    examined: 2,
    redacted: 1,
    erased: 1,
    changes: { ...NO_CHANGES, redactedStricter: 1 },
    byOutcome: [],
  });
});

test("a new counter is simulated over the history, window and all", async () => {
  const { session, backtest } = await fresh();
  const early = await repeat(5, () => session.authorize(DEPLOY));
  server.advance(3601);
  const late = await repeat(4, () => session.authorize(DEPLOY));
  const trial = await backtest({
    counters: { deploys: { actions: ["deploy.run"], windowSeconds: 3600, maxPerTask: 3 } },
  });
  expect(changed(trial)).toEqual([early[3], early[4], late[3]]);
  expect(trial).toMatchObject({ simulated: 9, byRule: [{ name: "LIMIT_REACHED", count: 3 }] });
});

test("raising a limit by one frees one call, and not every call that it stopped", async () => {
  const { session, backtest } = await fresh();
  const ids = await repeat(6, () => session.authorize(RELEASE));
  const limit = (maxPerTask) => ({ counters: { releases: { ...SETTINGS.counters.releases, maxPerTask } } });
  expect(changed(await backtest(limit(3)))).toEqual([ids[2]]);
  expect(changed(await backtest(limit(1)))).toEqual([ids[1]]);
});

test("a backtest takes several chunks, carries its counts across them, and counts nothing twice when steps race", async () => {
  const { session, filter } = await fresh();
  for (let round = 0; round < 12; round++)
    await Promise.all(Array.from({ length: 50 }, () => session.authorize(DEPLOY)));
  const revision = await policy.publish(
    plus({ counters: { deploys: { actions: ["deploy.run"], windowSeconds: 86_400, maxPerPrincipal: 550 } } }),
  );
  let trial = await policy.advance((await policy.start("BACKTEST", revision, filter)).id);
  expect(trial).toMatchObject({ finished: false, remaining: 600 - trial.examined });
  await session.authorize(DEPLOY);
  while (!trial.finished) [trial] = await Promise.all([policy.advance(trial.id), policy.advance(trial.id)]);
  expect(await policy.trial(trial.id)).toMatchObject({ examined: 600, changes: { stricter: 50 } });
});

test("a shadow records disagreements by itself, from its start to its stop, and changes no answer", async () => {
  const { session, filter } = await fresh();
  const revision = await policy.publish(plus({ operations: { actions: { "deploy.run": "deny" } } }));
  await session.authorize(DEPLOY);
  const { id } = await policy.start("SHADOW", revision, filter);
  expect((await policy.start("SHADOW", revision, filter)).id).toBe(id);
  const during = await session.authorize(DEPLOY);
  await session.authorize({ operation: READ });
  expect(during.outcome).toBe("ALLOW");
  await vi.waitFor(async () => expect((await policy.trial(id)).examined).toBe(2), { timeout: 30_000, interval: 200 });

  const last = await session.authorize(DEPLOY);
  await policy.stop(id);
  await session.authorize(DEPLOY);
  const trial = await policy.advance(id);
  expect(trial).toMatchObject({ following: false, examined: 3, remaining: 0 });
  expect(changed(trial)).toEqual([during.id, last.id]);
});

test("one past decision or one input is tried on a revision or a draft, with the rules that fired", async () => {
  const { session } = await fresh();
  const [, , { id }] = [
    await session.authorize(RELEASE),
    await session.authorize(RELEASE),
    await session.authorize(RELEASE),
  ];
  const evaluate = (variables) =>
    policy.gql(
      `query ($draft: PolicyDraftInput, $decision: ID, $input: JSON) { evaluatePolicy(draft: $draft, decision: $decision, input: $input) {
        outcome reasons { code } rulings { rule effect } decision { outcome } input } }`,
      variables,
    );
  const same = await evaluate({ decision: id });
  expect(same).toMatchObject({ outcome: "DENY", reasons: [{ code: "LIMIT_REACHED" }], decision: { outcome: "DENY" } });
  expect(await evaluate({ input: same.input })).toMatchObject({ outcome: "DENY", decision: null });
  const draft = { settings: "operations: { rules: { mine: { effect: allow, actions: [release.run, git.push] } } }" };
  const allowed = { outcome: "ALLOW", rulings: [{ rule: "mine", effect: "ALLOW" }] };
  expect(await evaluate({ decision: id, draft })).toMatchObject(allowed);
  expect(await evaluate({ input: { action: "git.push" }, draft })).toMatchObject(allowed);
  await expect(evaluate({ input: { comand: "ls" } })).rejects.toMatchObject({
    code: "BAD_USER_INPUT",
    message: "input: there is no setting comand.",
  });
  await expect(evaluate({ decision: "dec_none" })).rejects.toMatchObject({ code: "NOT_FOUND" });
});
