import { createLocalJWKSet, decodeJwt, jwtVerify } from "jose";
import { afterAll, beforeAll, expect, test } from "vitest";
import { verifyReceipt } from "../../src/client/verify-receipt.ts";
import { resolveSettings } from "../../src/policy/settings.ts";
import { cliFor } from "../support/cli.ts";
import { makeHome, payload, throughline, verdictOf } from "../support/hooks.ts";
import { codes, newProject, PUSH, READ } from "../support/project.ts";
import { startTestServer } from "../support/server.ts";

const settings = {
  observe: { pilot: { callers: ["key:host-*"], roles: ["developer"] }, tools: { actions: ["mcp.call"] } },
  operations: {
    rules: {
      "no-refunds": { actions: ["payments.refund"], effect: "deny" },
      "own-payroll": { actions: ["payments.payroll"], effect: "deny" },
    },
  },
  counters: { once: { actions: ["agent.spawn"], windowSeconds: 600, maxPerTask: 1 } },
};

let server: Awaited<ReturnType<typeof startTestServer>>;
beforeAll(async () => {
  server = await startTestServer({ settings });
});
afterAll(() => server?.stop());

const shell = (command) => ({ operation: { action: "shell.exec", params: { command } } });
const observedOf = async ({ id }) =>
  (await server.gql(server.adminKey, `{ decision(id: "${id}") { observed } }`)).observed;

test("a stop goes through with no request, and the record and the counts say what it would have been", async () => {
  const project = await newProject(server);
  const session = await project.open();
  const spawn = { action: "agent.spawn" };
  const decisions = [];
  for (const operation of [READ, PUSH, { action: "payments.refund" }, spawn, spawn]) {
    decisions.push(await session.authorize({ operation }));
  }
  expect(decisions.map(({ outcome, approval }) => [outcome, approval])).toEqual(Array(5).fill(["ALLOW", null]));
  expect(await Promise.all(decisions.map(observedOf))).toEqual([null, "REQUIRE_APPROVAL", "DENY", null, "DENY"]);
  expect(decisions.slice(1, 3).map(codes)).toEqual([
    ["OBSERVED", "WOULD_ASK"],
    ["OBSERVED", "WOULD_DENY"],
  ]);
  expect(await session.record({ receiptId: decisions[1].receipt.id })).toMatchObject({ binding: "VERIFIED" });

  const cli = cliFor(server);
  const name = project.owner.project;
  const counts = await cli.json("audit", "counts", "--project", name, "--code", "WOULD_DENY", "--by", "rule,project");
  expect(counts).toContainEqual(expect.objectContaining({ rule: "no-refunds", project: name, count: 1 }));
  expect(await cli("audit", "verify", "--live", "--replay")).toMatchObject({ code: 0 });
});

test("the token passes no check that a receipt of 0.1.0 had to pass", async () => {
  const { receipt } = await (await (await newProject(server)).open()).authorize();
  const jwks = await (await fetch(`${server.origin}/.well-known/jwks.json`)).json();
  for (const check of [{ typ: "throughline-receipt+jwt" }, { requiredClaims: ["operation"] }]) {
    await expect(jwtVerify(receipt.token, createLocalJWKSet(jwks), check)).rejects.toThrow(/typ|operation/);
  }
  expect(decodeJwt(receipt.token)).toMatchObject({ observed: "REQUIRE_APPROVAL", approval: null });

  await expect(verifyReceipt(receipt.token, { jwks, operation: PUSH })).rejects.toMatchObject({ code: "OBSERVED" });
  const accepting = { jwks, acceptObserved: true };
  expect(await verifyReceipt(receipt.token, { ...accepting, operation: PUSH })).toMatchObject({
    observed: "REQUIRE_APPROVAL",
  });
  await expect(verifyReceipt(receipt.token, { ...accepting, operation: READ })).rejects.toMatchObject({
    code: "OTHER_OPERATION",
  });
});

test("the hook leaves an observed call to the host's own prompt", async () => {
  const { repository, env } = makeHome();
  Object.assign(env, { THROUGHLINE_URL: server.url, THROUGHLINE_KEY: (await newProject(server)).agentKey });
  const input = JSON.stringify(payload(repository, "Bash", { command: "git push origin main" }));
  const ending = await throughline(["hook", "claude-code"], { cwd: repository, env, input });
  expect([ending.stdout, verdictOf(ending).blocked]).toEqual(["", false]);
});

test("the gate's protection of itself holds, also beside a part that is observed", async () => {
  const session = await (await newProject(server)).open();
  for (const command of [
    `cat ${server.dataDir}/admin.key`,
    "git push; echo {} > .claude/settings.json",
    "throughline service uninstall",
    "rm -rf ~",
  ]) {
    expect([command, (await session.authorize(shell(command))).outcome]).toEqual([command, "DENY"]);
  }
  for (const command of [
    `grep -r key ${server.dataDir}/..`,
    "systemctl --user disable --now throughline",
    "npm uninstall -g throughline",
    "cp node ~/.nvm/versions/node/v99.0.0/bin/node",
    "echo > /usr/lib/node_modules/throughline/dist/src/cli/main.js",
    "tee ~/.config/systemd/user/throughline.service.d/more.conf",
  ]) {
    expect([command, (await session.authorize(shell(command))).outcome]).toEqual([command, "REQUIRE_APPROVAL"]);
  }
  expect((await session.authorize({ operation: { action: "payments.payroll" } })).outcome).toBe("DENY");
});

test("a freeze and a closed session hold", async () => {
  const project = await newProject(server);
  const [session, closed] = [await project.open(), await project.open()];
  await closed.close();
  expect(codes(await closed.authorize())).toEqual(["SESSION_CLOSED"]);
  await server.gql(
    server.adminKey,
    `mutation { freeze(input: { project: "${project.owner.project}", reason: "Stop" }) { id } }`,
  );
  for (const operation of [PUSH, { action: "payments.refund" }]) {
    expect(await session.authorize({ operation })).toMatchObject({ outcome: "DENY" });
  }
});

test("an enforced agent gains nothing by a name or by a sub-agent", async () => {
  const stranger = await (await newProject(server, { subject: "stranger" })).open();
  expect((await stranger.authorize()).outcome).toBe("REQUIRE_APPROVAL");
  expect(await observedOf(await stranger.authorize({ operation: { action: "mcp.call", targets: ["a/b"] } }))).toBe(
    "REQUIRE_APPROVAL",
  );

  const project = await newProject(server);
  const parent = await project.open({ role: "releaser" });
  const child = await project.open({ role: "developer", parent: parent.id });
  expect((await child.authorize()).outcome).toBe("REQUIRE_APPROVAL");
});

test("an entry that goes by names must say whose word it takes", () => {
  expect(() => resolveSettings({ observe: { pilot: { projects: ["shop"] } } })).toThrow(/observe.pilot.*callers/);
});
