// What holds whatever a policy says. The real policy runs, and its verdict is then replaced by a wrong one.
import { afterAll, afterEach, beforeAll, expect, test, vi } from "vitest";
import { codes, newProject, PUSH } from "../support/project.ts";
import { startTestServer } from "../support/server.ts";

let server: Awaited<ReturnType<typeof startTestServer>>;
beforeAll(async () => {
  server = await startTestServer();
});
afterEach(() => vi.restoreAllMocks());
afterAll(() => server?.stop());

async function override(question, change) {
  const policy = await server.gate.views.current().policy();
  const real = policy[question];
  vi.spyOn(policy, question).mockImplementation(async (input) => ({ ...(await real(input)), ...change }));
}

async function expectRefused(step, session, call?) {
  await override("authorize", { outcome: "ALLOW", step });
  const decision = await session.authorize(call);
  vi.restoreAllMocks();
  expect([decision.outcome, codes(decision), decision.receipt]).toEqual(["DENY", ["POLICY_ERROR"], null]);
}

test("an approval is spent only while it is granted", async () => {
  const endings = {
    PENDING: () => {},
    REJECTED: (project, id) => project.reject(id),
    REVOKED: (project, id) => project.approve(id).then(() => project.revoke(id)),
    STALE: (project, id) => project.approve(id).then(() => project.rework()),
    EXPIRED: (project, id) => project.approve(id, { validForSeconds: 60 }).then(() => server.advance(60)),
    CONSUMED: (project, id, session) => project.approve(id).then(() => session.authorize()),
  };
  for (const [status, end] of Object.entries(endings)) {
    const project = await newProject(server);
    const session = await project.open();
    const { id } = (await session.authorize()).approval;
    await end(project, id, session);
    await expectRefused({ kind: "spend", approval: id }, session, { approvalId: id });
    expect(await project.statusOf(id)).toBe(status);
  }
});

test("nothing is allowed without an open session of the caller's own", async () => {
  const [project, stranger] = [await newProject(server), await newProject(server)];
  const [session, theirs] = [await project.open(), await stranger.open()];
  for (const sessionId of ["", "made-up", theirs.id]) await expectRefused({ kind: "allow" }, session, { sessionId });
  await session.close();
  await expectRefused({ kind: "allow" }, session);
});

test("no standing grant and no earlier answer can be made up", async () => {
  const { session, approvalId } = await (await newProject(server)).approved();
  await expectRefused({ kind: "stand", grants: ["grt_made-up"] }, session);
  await expectRefused({ kind: "replay", approval: approvalId }, session, { idempotencyKey: "new" });
});

test("one idempotency key never spends twice", async () => {
  const { session, approvalId } = await (await newProject(server)).approved({}, PUSH, { uses: 2 });
  await session.authorize({ idempotencyKey: "k" });
  await expectRefused({ kind: "spend", approval: approvalId }, session, { idempotencyKey: "k" });
});

test("a grant is no wider than its approver offered", async () => {
  const project = await newProject(server);
  const { id } = (await (await project.open()).authorize()).approval;
  const accounts = [{ provider: "anthropic", id: "never-named", organization: null }];
  await override("vote", { grant: { uses: 99, validSeconds: 999_999, accounts } });
  await project.approve(id, { validForSeconds: 60 });
  const grant = await project.read(id, "usesGranted grantedAt expiresAt accounts { id }");
  expect(grant).toMatchObject({ usesGranted: 1, accounts: [] });
  expect(Date.parse(grant.expiresAt) - Date.parse(grant.grantedAt)).toBe(60_000);
});
