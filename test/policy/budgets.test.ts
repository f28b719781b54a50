import { afterAll, expect, onTestFinished, test } from "vitest";
import { verifyLive } from "../audit/support.ts";
import { cliFor } from "../support/cli.ts";
import { hasPostgres } from "../support/database.ts";
import { policyOf } from "../support/policy.ts";
import { ACCOUNT_A, ACCOUNT_B, codes, newProject } from "../support/project.ts";
import { startTestServer } from "../support/server.ts";

const daily = { sum: "/params/amount", windowSeconds: 86_400 };
const settings = {
  operations: { actions: { "pay.out": "allow", "refund.create": "allow", "mcp.call": "allow" } },
  counters: {
    payouts: { ...daily, actions: ["pay.out", "mcp.call"], maxPerTask: 0.3, maxPerProject: 0.5 },
    refunds: {
      ...daily,
      actions: ["refund.create"],
      maxPerPrincipal: 500,
      per: "/params/to",
      maxPerValue: 300,
      onLimit: "ask",
    },
  },
};
const server = await startTestServer({ settings });
afterAll(() => server.stop());

const pay = (amount) => ({ operation: { action: "pay.out", params: { amount } } });
const refund = (amount, to) => ({ operation: { action: "refund.create", params: { amount, to } } });
const outcomes = async (session, calls) => {
  const found = [];
  for (const call of calls) found.push((await session.authorize(call)).outcome);
  return found;
};
const BUDGETS = "budgets { name scope limit used amount left }";

test("amounts add up in decimals, for a task with its sub-agents and tools, and for a project", async () => {
  const project = await newProject(server);
  const session = await project.open();
  const child = await project.open({ parent: session.id, task: "its own" });
  const tool = { operation: { action: "mcp.call", targets: ["bank/pay"], params: { arguments: { amount: 0.2 } } } };
  expect(await outcomes(session, [pay(0.1), pay(0.21)])).toEqual(["ALLOW", "DENY"]);
  expect(await outcomes(child, [tool, pay(1e-30), pay(0)])).toEqual(["ALLOW", "DENY", "ALLOW"]);
  expect(await outcomes(await project.open({ task: "another" }), [pay(0.21), pay(0.2)])).toEqual(["DENY", "ALLOW"]);
});

test("an amount that is missing, negative or not a number is never allowed", async () => {
  const session = await (await newProject(server)).open();
  for (const amount of [undefined, null, -1, "0.1", true, [0.1]]) {
    expect(codes(await session.authorize(pay(amount)))).toContain("LIMIT_UNREADABLE");
    expect((await session.authorize(refund(amount, "ann"))).outcome).toBe("REQUIRE_APPROVAL");
  }
  expect((await session.authorize(refund(1))).outcome).toBe("REQUIRE_APPROVAL");
  expect((await session.authorize(pay(0.3))).outcome).toBe("ALLOW");
});

test("one customer's total spans accounts and spellings", async () => {
  const project = await newProject(server);
  const [a, b] = [await project.open({ account: ACCOUNT_A }), await project.open({ account: ACCOUNT_B })];
  expect(await outcomes(a, [refund(200, 42)])).toEqual(["ALLOW"]);
  expect(await outcomes(b, [refund(101, " 42"), refund(101, 43)])).toEqual(["REQUIRE_APPROVAL", "ALLOW"]);
});

test("past a budget that asks, both see what is left, no standing grant helps, and an approval does", async () => {
  const project = await newProject(server);
  const session = await project.open();
  const input = { sessionId: session.id, action: "refund.create", targets: ["**"], validForSeconds: 60 };
  const grant = "mutation ($input: CreateStandingGrantInput!) { createStandingGrant(input: $input) { id } }";
  await server.gql(project.approverKey, grant, { input });
  const first = await session.authorize(refund(299.5, "bo"));
  expect(first.reasons.map(({ message }) => message)).toContain(
    "The limit refunds has 200.5 of 500 left for this principal in 86400 seconds.",
  );
  const { outcome, approval } = await session.authorize(refund(250, "cy"));
  expect(outcome).toBe("REQUIRE_APPROVAL");
  expect((await cliFor(server)("approvals", "show", approval.id)).stdout.match(/would pass the limit/g)).toHaveLength(
    1,
  );
  expect((await project.read(approval.id, BUDGETS)).budgets).toEqual([
    { name: "refunds", scope: "PRINCIPAL", limit: 500, used: 299.5, amount: 250, left: 200.5 },
    { name: "refunds", scope: "VALUE", limit: 300, used: 0, amount: 250, left: 300 },
  ]);
  await project.approve(approval.id);
  const keyed = { ...refund(250, "cy"), idempotencyKey: "k" };
  expect(await outcomes(session, [keyed, keyed, refund(1, "di")])).toEqual(["ALLOW", "ALLOW", "REQUIRE_APPROVAL"]);
});

test.skipIf(!hasPostgres)("a budget holds under a race on two servers", async () => {
  const other = await startTestServer({ settings, beside: server });
  onTestFinished(() => other.stop());
  const session = await (await newProject(server)).open();
  const calls = Array.from({ length: 24 }, (_, n) => session.authorize(pay(0.03), n % 2 ? server : other));
  expect((await Promise.all(calls)).filter(({ outcome }) => outcome === "ALLOW")).toHaveLength(10);
});

test("a backtest adds up what the candidate would have allowed, and the ledger replays", async () => {
  const project = await newProject(server);
  const session = await project.open();
  const ids = [];
  for (const amount of [0.2, 0.1, 0.1, 0.05]) ids.push((await session.authorize(pay(amount))).id);
  const policy = policyOf(server);
  const lower = { ...settings, counters: { payouts: { ...settings.counters.payouts, maxPerTask: 0.15 } } };
  const { differences } = await policy.backtest(await policy.publish(lower), { project: project.owner.project });
  expect(Object.fromEntries(differences.nodes.map(({ decision, after }) => [ids.indexOf(decision.id), after]))).toEqual(
    {
      0: "DENY",
      3: "ALLOW",
    },
  );
  expect((await policy.backtest("active")).differences.nodes).toEqual([]);
  expect(await verifyLive(server, { replay: true })).toMatchObject({
    problems: [],
    replayed: { different: 0, failed: 0 },
  });
});
