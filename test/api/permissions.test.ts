import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { PERMISSIONS } from "../../src/model/principal.ts";
import { ACCOUNT_A, newProject, PUSH } from "../support/project.ts";
import { startTestServer } from "../support/server.ts";

let server: Awaited<ReturnType<typeof startTestServer>>;
beforeAll(async () => {
  server = await startTestServer();
});
afterAll(() => server?.stop());

const codeOf = (call) =>
  call.then(
    () => "OK",
    ({ code }) => code,
  );

/** A project with one record of every kind. */
async function history(agentKeyInput?) {
  const project = await newProject(server, agentKeyInput);
  const { session, approvalId } = await project.approved({ account: ACCOUNT_A }, PUSH, { uses: 2 });
  const decision = await session.authorize();
  const invocation = await session.record({ receiptId: decision.receipt.id });
  const grant = await server.gql(
    project.approverKey,
    `mutation { createStandingGrant(input: { sessionId: "${session.id}", action: "x", targets: ["y"], validForSeconds: 600 }) { id } }`,
  );
  const ids = { session: session.id, approval: approvalId, decision: decision.id, invocation: invocation.id };
  return { ...project, session, grant, ids, receiptId: decision.receipt.id };
}

const OWNER = 'project: "p", agent: "a", role: "r", task: "t", thread: "t"';
const ASK = '{ sessionId: "s", operation: { action: "a" } }';

// Each call, and the permissions that let it past its first check.
const CALLS = {
  [`mutation { openSession(input: { ${OWNER} }) { id } }`]: "ACT",
  'mutation { closeSession(id: "s") { id } }': "ACT",
  [`mutation { authorize(input: ${ASK}) { id } }`]: "ACT",
  [`mutation { authorizeMany(inputs: [${ASK}]) { id } }`]: "ACT",
  [`{ preview(input: ${ASK}) { outcome } }`]: "ACT",
  'mutation { recordInvocation(input: { project: "p", agent: "a", name: "n" }) { id } }': "ACT",
  'mutation { approve(input: { id: "a" }) { id } }': "APPROVE",
  'mutation { reject(id: "a") { id } }': "APPROVE",
  'mutation { revokeApproval(id: "a") { id } }': "APPROVE",
  'mutation { reworkTask(project: "p", task: "t", reason: "r") { id } }': "APPROVE",
  'mutation { createStandingGrant(input: { sessionId: "s", action: "a", targets: ["t"], validForSeconds: 1 }) { id } }':
    "APPROVE",
  'mutation { revokeStandingGrant(id: "g") { id } }': "APPROVE ADMIN",
  'mutation { createApiKey(input: { subject: "s", permissions: [ACT] }) { secret } }': "ADMIN",
  'mutation { revokeApiKey(id: "k") { id } }': "ADMIN",
  'mutation { freeze(input: { project: "nobody", reason: "r" }) { id } }': "ADMIN",
  'mutation { liftFreeze(id: "f") { id } }': "ADMIN",
  "{ apiKeys { nodes { id } } }": "ADMIN",
  'mutation { clearMark(id: "m") { id } }': "APPROVE",
  "{ marks { nodes { id } } }": "ACT APPROVE AUDIT ADMIN",
  "{ freezes { nodes { id } } }": "APPROVE AUDIT ADMIN",
  "{ standingGrants { nodes { id } } }": "ACT APPROVE AUDIT ADMIN",
  '{ approval(id: "a") { id } }': "ACT APPROVE AUDIT",
  "{ approvals { nodes { id } } }": "ACT APPROVE AUDIT",
  '{ session(id: "s") { id } }': "ACT APPROVE AUDIT",
  "{ sessions { nodes { id } } }": "ACT AUDIT",
  '{ decision(id: "d") { id } }': "ACT AUDIT",
  "{ decisions { nodes { id } } }": "ACT AUDIT",
  '{ invocation(id: "i") { id } }': "ACT AUDIT",
  "{ invocations { nodes { id } } }": "ACT AUDIT",
  '{ ledger { entries(from: "0", first: 1) { body } } }': "AUDIT",
  "{ holdings { nodes { caller } } }": "AUDIT",
  "{ checkedStretches { nodes { entries } } }": "AUDIT",
  "{ ledger { checkpoint } }": PERMISSIONS.join(" "),
  "{ viewer { caller } }": PERMISSIONS.join(" "),
};

test.each(PERMISSIONS)("%s opens its own calls and no others", async (permission) => {
  const key = await server.createKey({ subject: `only-${permission}`, permissions: [permission] });
  for (const [call, permitted] of Object.entries(CALLS)) {
    const expected = permitted.includes(permission) ? /^(OK|NOT_FOUND)$/ : /^FORBIDDEN$/;
    expect(await codeOf(server.gql(key, call)), call).toMatch(expected);
  }
});

test("no call works without a key, or with a revoked one", async () => {
  const key = await server.createKey({ subject: "gone", permissions: PERMISSIONS.filter((each) => each !== "ACT") });
  const { keyId } = await server.gql(key, "{ viewer { keyId } }");
  await server.gql(server.adminKey, `mutation { revokeApiKey(id: "${keyId}") { id } }`);
  for (const call of [...Object.keys(CALLS), "{ __typename viewer { caller } }", "{ ... { viewer { caller } } }"]) {
    expect(await codeOf(server.gql(undefined, call)), call).toBe("UNAUTHENTICATED");
    expect(await codeOf(server.gql(key, call)), call).toBe("UNAUTHENTICATED");
  }
});

describe("what lies outside a credential", () => {
  let theirs: Awaited<ReturnType<typeof history>>;
  beforeAll(async () => {
    theirs = await history();
  });

  const person = (limit) => () => ({ subject: "person", permissions: ["APPROVE", "AUDIT"], ...limit });
  const sameAgent = (limit) => () => ({ subject: theirs.caller.replace("key:", ""), permissions: ["ACT"], ...limit });

  async function visible(key) {
    const seen = [];
    for (const [field, id] of Object.entries(theirs.ids)) {
      if (await server.gql(key, `{ ${field}(id: "${id}") { id } }`)) seen.push(field);
    }
    for (const list of ["sessions", "approvals", "decisions", "invocations", "standingGrants"]) {
      const { nodes } = await server.gql(
        key,
        `{ ${list}(filter: { project: "${theirs.owner.project}" }) { nodes { id } } }`,
      );
      if (nodes.length > 0) seen.push(list);
    }
    return seen;
  }

  test("its own agent and an auditor of the project read all of it", async () => {
    const auditor = await server.createKey(person({ projects: [theirs.owner.project], roles: ["developer"] })());
    expect(await visible(auditor)).toHaveLength(9);
    expect(await visible(theirs.agentKey)).toHaveLength(9);
  });

  test.each([
    ["a person of another project", person({ projects: ["other"] })],
    ["a person of no project", person({ projects: [] })],
    ["a person of another agent", person({ agents: ["other"] })],
    ["a person of another role", person({ roles: ["other"] })],
    ["another agent's key", () => ({ subject: "stranger", permissions: ["ACT"] })],
    ["the same caller's key for another project", sameAgent({ projects: ["other"] })],
    ["the same caller's key for another agent", sameAgent({ agents: ["other"] })],
    ["the same caller's key for another role", sameAgent({ roles: ["other"] })],
  ])("%s reads none of it", async (_, input) => {
    expect(await visible(await server.createKey(input()))).toEqual([]);
  });

  test.each(["projects", "agents", "roles"])("an approver of other %s changes none of it", async (field) => {
    const key = await server.createKey(person({ [field]: ["other"] })());
    const { approval, session } = theirs.ids;
    for (const call of [
      `approve(input: { id: "${approval}" })`,
      `reject(id: "${approval}")`,
      `revokeApproval(id: "${approval}")`,
      `revokeStandingGrant(id: "${theirs.grant.id}")`,
      `createStandingGrant(input: { sessionId: "${session}", action: "a", targets: ["t"], validForSeconds: 1 })`,
    ]) {
      expect(await codeOf(server.gql(key, `mutation { ${call} { id } }`)), call).toBe("NOT_FOUND");
    }
    const rework = `mutation { reworkTask(project: "${theirs.owner.project}", task: "task-1", reason: "r") { id } }`;
    expect(await codeOf(server.gql(key, rework))).toBe("FORBIDDEN");
    expect(await codeOf(server.gql(key, '{ ledger { entries(from: "0", first: 1) { body } } }'))).toBe("FORBIDDEN");
    expect(await theirs.statusOf(approval)).toBe("APPROVED");
  });

  test.each([
    ["projects", "NOT_FOUND"],
    ["agents", "FORBIDDEN"],
    ["roles", "FORBIDDEN"],
  ])("an agent's key for other %s cannot act there", async (field, onClose) => {
    const key = await server.createKey({ ...sameAgent({ [field]: ["other"] })(), attests: ["anthropic"] });
    const input = { sessionId: theirs.ids.session, account: ACCOUNT_A, operation: PUSH };
    const asked = await server
      .gql(key, "mutation ($input: AuthorizeInput!) { authorize(input: $input) { outcome } }", { input })
      .catch(({ code }) => ({ outcome: code }));
    expect(asked.outcome).toBe(field === "projects" ? "DENY" : "FORBIDDEN");
    expect(await codeOf(theirs.open({}, key))).toBe("FORBIDDEN");
    expect(await codeOf(theirs.record({ sessionId: theirs.ids.session }, key))).toBe("FORBIDDEN");
    expect(await codeOf(server.gql(key, `mutation { closeSession(id: "${theirs.ids.session}") { id } }`))).toBe(
      onClose,
    );
  });

  test("no nested field leads an agent to another caller's records", async () => {
    const key = await server.createKey({ subject: "stranger", permissions: ["ACT"], attests: ["anthropic"] });
    const session = await theirs.open({ resumes: theirs.ids.session, account: ACCOUNT_A }, key);
    expect(session).toMatchObject({ resumes: null, root: { id: session.id } });
    expect(await session.authorize({ approvalId: theirs.ids.approval })).toMatchObject({
      outcome: "DENY",
      approval: null,
      continuity: { reference: null },
    });
    expect(await session.authorize({ sessionId: theirs.ids.session })).toMatchObject({ session: null });
    const { approval } = await session.authorize();
    const fields = "replaces { id } changes { field } earlierRuns { receiptId } continuity { reference { id } }";
    expect(await server.gql(key, `{ approval(id: "${approval.id}") { ${fields} } }`)).toEqual({
      replaces: null,
      changes: [],
      earlierRuns: [],
      continuity: { reference: null },
    });
    expect(await theirs.read(approval.id, fields)).toMatchObject({ earlierRuns: [{ receiptId: theirs.receiptId }] });
    expect(await session.record({ receiptId: theirs.receiptId })).toMatchObject({ receipt: null });
  });

  test("no nested field leads a person to another project", async () => {
    const moved = await theirs.open({ project: "annex", resumes: theirs.ids.session, account: ACCOUNT_A });
    const { id } = await moved.authorize({ approvalId: theirs.ids.approval });
    const key = await server.createKey(person({ projects: ["annex"] })());
    const fields = "approval { id } continuity { reference { id } } session { id resumes { id } }";
    expect(await server.gql(key, `{ decision(id: "${id}") { ${fields} } }`)).toEqual({
      approval: null,
      continuity: { reference: null },
      session: { id: moved.id, resumes: null },
    });
  });
});

describe("keys", () => {
  const create = (key, input) =>
    server.gql(key, "mutation ($input: CreateApiKeyInput!) { createApiKey(input: $input) { key { id } } }", {
      input: { subject: "made", permissions: ["ACT"], ...input },
    });

  test("an admin of one project makes, sees and revokes no wider key", async () => {
    const local = await server.createKey({ subject: "local", permissions: ["ADMIN"], projects: ["east"] });
    expect(await codeOf(create(local, {}))).toBe("FORBIDDEN");
    expect(await codeOf(create(local, { projects: ["east", "west"] }))).toBe("FORBIDDEN");
    const wider = (await create(server.adminKey, { projects: ["east", "west"] })).key.id;
    const narrow = (await create(local, { projects: ["east"] })).key.id;
    const listed = await server.gql(local, '{ apiKeys(filter: { subject: "made" }) { nodes { id } } }');
    expect(listed.nodes).toEqual([{ id: narrow }]);
    expect(await codeOf(server.gql(local, `mutation { revokeApiKey(id: "${wider}") { id } }`))).toBe("NOT_FOUND");
    expect(await codeOf(server.gql(local, `mutation { revokeApiKey(id: "${narrow}") { id } }`))).toBe("OK");
  });

  test("a key that may ACT can be given nothing else", async () => {
    expect(await codeOf(create(server.adminKey, { permissions: ["ACT", "APPROVE"] }))).toBe("BAD_USER_INPUT");
  });

  test("an account that a caller may not attest is refused, and the attempt is in the ledger", async () => {
    const project = await newProject(server, { attests: ["openai"] });
    expect(await codeOf(project.open({ account: ACCOUNT_A }))).toBe("FORBIDDEN");
    const { size } = await server.gql(server.adminKey, "{ ledger { size } }");
    const { entries } = await server.gql(
      server.adminKey,
      `{ ledger { entries(from: "${size - 1}", first: 1) { body } } }`,
    );
    expect(JSON.parse(entries[0].body)).toMatchObject({ type: "account.refused", actor: project.caller });
  });
});
