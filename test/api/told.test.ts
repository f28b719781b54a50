// What the API tells an approver, an admin and a policy's editor, where a plainer answer would mislead them.
import { afterAll, beforeAll, expect, test } from "vitest";
import { cliFor } from "../support/cli.ts";
import { ACCOUNT_A, ACCOUNT_B, codes, newProject, PUSH, READ } from "../support/project.ts";
import { startTestServer } from "../support/server.ts";

let server: Awaited<ReturnType<typeof startTestServer>>;

const admin = (query, variables?) => server.gql(server.adminKey, query, variables);
const shell = (command) => ({ action: "shell.exec", params: { command } });
const token = (letter) => `ghp_${`${letter}1B2c3`.repeat(6)}`;

beforeAll(async () => {
  const terms = { two: { actions: ["deploy.run"], approvers: 2 }, dbas: { actions: ["db.drop"], groups: ["dba"] } };
  server = await startTestServer({ settings: { approvals: { terms } } });
});
afterAll(() => server.stop());

test("a change that a marker hides is told, whether or not the request replaces another", async () => {
  const project = await newProject(server);
  const session = await project.open();
  const ask = async (operation) => {
    const { id } = (await session.authorize({ operation })).approval;
    return { id, ...(await project.read(id, "changes { field hidden } secretChangedFrom { id }")) };
  };
  const push = (letter, head) => ({ ...PUSH, snapshot: { head, env: `A=1\nTOKEN=${token(letter)}\n` } });
  await ask(push("a", "1"));
  expect((await ask(push("b", "1"))).changes).toEqual([{ field: "snapshot", hidden: "CHANGED" }]);
  expect(await ask(push("c", "2"))).toMatchObject({
    changes: [
      { field: "snapshot.head", hidden: null },
      { field: "snapshot.env", hidden: "MAY_HAVE_CHANGED" },
    ],
    secretChangedFrom: null,
  });
  const first = await ask({ ...PUSH, params: { note: token("a") } });
  expect((await ask({ ...PUSH, params: { note: token("b") } })).secretChangedFrom).toEqual({ id: first.id });
});

test("a request names the switch of account though its operation differs, and the command leads with it", async () => {
  const project = await newProject(server);
  const first = await project.open({ account: ACCOUNT_A });
  const before = (await first.authorize()).approval;
  const second = await project.open({ account: ACCOUNT_B, conversation: "new" });
  const { id, replaces } = (await second.authorize({ operation: { ...PUSH, params: { force: true } } })).approval;
  expect(replaces).toBeNull();
  expect(await project.read(before.id, "accountChangedFrom { id }")).toEqual({ accountChangedFrom: null });
  expect(await project.read(id, "accountChangedFrom { id }")).toEqual({ accountChangedFrom: { id: first.id } });

  await project.approve(id, { uses: 2, validForSeconds: 300, accounts: [ACCOUNT_A] });
  const { stdout } = await cliFor(server)("approvals", "show", id);
  expect(stdout).toMatch(
    /was anthropic:account-a.*now anthropic:account-b.*Operation.*offered 2 uses within 5m, also for anthropic:account-a/s,
  );
});

test("a rejection says when it ended", async () => {
  const project = await newProject(server);
  const { id } = (await (await project.open()).authorize()).approval;
  await project.reject(id);
  expect(await project.read(id, "rejectionEndedAt")).toEqual({ rejectionEndedAt: null });
  await project.rework();
  expect(await project.read(id, "status rejectionEndedAt")).toEqual({
    status: "REJECTED",
    rejectionEndedAt: expect.any(String),
  });
});

test("repeats are offered exactly where the grant then covers the request", async () => {
  const cases = [
    [PUSH, true],
    [shell("git push origin main"), true],
    [shell("git push origin main && rm -rf /srv/other"), false],
    [shell('git push origin main; eval "$NEXT"'), false],
    [{ action: "git.push", targets: ["origin/a/../b"] }, false],
    [{ action: "deploy.run", targets: ["production"] }, false],
    [{ action: "db.drop", targets: ["orders"] }, false],
  ];
  const project = await newProject(server);
  for (const [position, [operation, isOffered]] of cases.entries()) {
    const session = await project.open({ task: `task-${position}` });
    const { id } = (await session.authorize({ operation })).approval;
    const { repeats } = await project.read(id, "repeats { action targets }");
    expect(repeats !== null, JSON.stringify(operation)).toBe(isOffered);
    if (!repeats) continue;
    const input = { sessionId: session.id, ...repeats, validForSeconds: 60 };
    await server.gql(
      project.approverKey,
      "mutation ($input: CreateStandingGrantInput!) { createStandingGrant(input: $input) { id } }",
      { input },
    );
    expect(codes(await session.preview({ operation }))).toEqual(["STANDING_GRANT"]);
  }
});

test("a freeze that matches nobody known says why, and names nobody outside its reader's scope", async () => {
  const project = await newProject(server);
  await project.open({ agent: "Builder", account: ACCOUNT_A });
  await server.createKey({ subject: "ann", person: "ann@x.example", permissions: ["APPROVE"] });
  const warningOf = async (target, key = server.adminKey) => {
    const input = { ...target, reason: "a drill" };
    const { id, warning } = await server.gql(
      key,
      "mutation ($input: FreezeInput!) { freeze(input: $input) { id warning } }",
      { input },
    );
    await admin(`mutation { liftFreeze(id: "${id}") { id } }`);
    return warning;
  };
  expect(await warningOf({ agent: "Builder", account: ACCOUNT_A })).toBeNull();
  expect(await warningOf({ person: "Ann@x.example" })).toBeNull();
  for (const agent of ["*", "a,b"])
    expect(await warningOf({ agent })).toMatch(/matches nobody known.*no list or pattern/);
  expect(await warningOf({ agent: "builder" })).toMatch(/Case matters, and there is "Builder"/);
  expect(await warningOf({ agent: "Builder", account: ACCOUNT_B })).toMatch(/all of these together/);
  const limited = await server.createKey({ subject: "limited", permissions: ["ADMIN"], projects: ["elsewhere"] });
  expect(await warningOf({ project: "elsewhere", agent: "builder" }, limited)).not.toContain("Builder");
  const { stdout } = await cliFor(server)("freezes", "set", "--agent", "*", "--reason", "a drill");
  expect(stdout).toContain("It matches nobody known");
});

test("a key says what it cannot do, and whether it is the last admin", async () => {
  const create = async (input) =>
    (
      await admin(
        "mutation ($input: CreateApiKeyInput!) { createApiKey(input: $input) { key { id warnings lastAdmin } } }",
        { input: { subject: "k", ...input } },
      )
    ).key;
  const lastAdmins = async () =>
    (await admin("{ apiKeys { nodes { subject lastAdmin } } }")).nodes.filter((key) => key.lastAdmin);
  expect((await create({ permissions: ["EDIT_POLICY"], projects: ["shop"] })).warnings).toEqual([
    expect.stringContaining("EDIT_POLICY does nothing"),
  ]);
  expect((await create({ permissions: ["AUDIT"], projects: [], agents: ["*"] })).warnings).toHaveLength(2);
  expect(await lastAdmins()).toEqual([{ subject: "admin", lastAdmin: true }]);
  expect(await create({ permissions: ["ADMIN"] })).toMatchObject({ warnings: [], lastAdmin: false });
  expect(await lastAdmins()).toEqual([]);
});

test("a call that is tried on a revision with a new counter gets the answer that the revision really gives", async () => {
  const settings = "counters: { reads: { actions: [fs.read], windowSeconds: 600, maxPerTask: 2 } }";
  const { revision } = await admin(
    "mutation ($settings: String!) { publishPolicy(draft: { settings: $settings }) { revision { id } } }",
    { settings },
  );
  const read = async () => {
    const session = await (await newProject(server)).open();
    const decisions = [];
    for (let count = 0; count < 4; count++) decisions.push(await session.authorize({ operation: READ }));
    return decisions;
  };
  const past = await read();
  const start = async () =>
    (await admin(`mutation { startPolicyTrial(kind: BACKTEST, revision: "${revision.id}") { id } }`)).id;
  const [stopped, whole] = [await start(), await start()];
  expect(await admin(`mutation { stopPolicyTrial(id: "${stopped}") { finished stopped examined } }`)).toEqual({
    finished: true,
    stopped: true,
    examined: 0,
  });
  while (!(await admin(`mutation { advancePolicyTrial(id: "${whole}") { finished } }`)).finished);
  expect(await admin(`mutation { stopPolicyTrial(id: "${whole}") { stopped } }`)).toEqual({ stopped: false });

  const tried = (decision, trial) =>
    admin(
      "query ($decision: ID, $revision: String, $trial: ID) { evaluatePolicy(decision: $decision, revision: $revision, trial: $trial) { outcome partial } }",
      { decision, trial, revision: revision.id },
    );
  await expect(tried(past[3].id, stopped)).rejects.toThrow("has not tried this revision as far as");
  await admin(`mutation { activatePolicy(revision: "${revision.id}") { result } }`);
  const real = (await read()).map(({ outcome }) => ({ outcome, partial: false }));
  expect(real.map(({ outcome }) => outcome)).toEqual(["ALLOW", "ALLOW", "DENY", "DENY"]);
  for (const trial of [null, whole]) expect(await Promise.all(past.map(({ id }) => tried(id, trial)))).toEqual(real);
});

test("so does a call that is tried on a revision with a new mark", async () => {
  const session = await (await newProject(server)).open();
  const [first, second] = [await session.authorize({ operation: READ }), await session.authorize({ operation: READ })];
  const once = { effect: "deny", actions: ["fs.read"], after: ["read"] };
  const settings = JSON.stringify({ marks: { read: { actions: ["fs.read"] } }, operations: { rules: { once } } });
  const query =
    "query ($id: ID, $settings: String!) { evaluatePolicy(decision: $id, draft: { settings: $settings }) { outcome } }";
  expect(await admin(query, { id: first.id, settings })).toEqual({ outcome: "ALLOW" });
  expect(await admin(query, { id: second.id, settings })).toEqual({ outcome: "DENY" });
});

test("the built-in revision, activated by its id, is said to be pinned", async () => {
  const { id } = await admin('{ policyRevision(id: "built-in") { id } }');
  const noticesAfter = async (name) =>
    (await admin(`mutation { activatePolicy(revision: "${name}") { status { notices } } }`)).status.notices.join();
  expect(await noticesAfter(id)).toContain("so it is pinned");
  expect(await noticesAfter("built-in")).not.toContain("pinned");
});
