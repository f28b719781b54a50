import { exportJWK, generateKeyPair, SignJWT } from "jose";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { credentialsOf, rememberPerson } from "../../src/gate/access/people.ts";
import { codes, newProject, PUSH } from "../support/project.ts";
import { startTestServer } from "../support/server.ts";

const ISSUER = "https://login.example";
const DEPLOY = { action: "deploy", targets: ["production"] };
const shell = (command) => ({ action: "shell.exec", params: { command } });
const FEATURE = shell("cd app && git push origin feature/x");

let server: Awaited<ReturnType<typeof startTestServer>>;
let signingKey: CryptoKey;
beforeAll(async () => {
  const { privateKey, publicKey } = await generateKeyPair("ES256");
  signingKey = privateKey;
  const callers = [{ when: {}, permissions: ["APPROVE", "AUDIT", "EDIT_POLICY"] }];
  const jwks = { keys: [await exportJWK(publicKey)] };
  server = await startTestServer({
    config: {
      secondPersonActivates: true,
      issuers: [{ issuer: ISSUER, audience: "gate", jwks, personClaim: "email", callers }],
    },
    settings: {
      approvals: {
        terms: {
          deploys: { actions: ["deploy"], approvers: 2 },
          features: { actions: ["git.push"], targets: ["origin/feature/**"], ownPerson: true },
        },
      },
    },
  });
});
afterAll(() => server?.stop());

const token = (sub, email, claims = {}) =>
  new SignJWT({ sub, email, iss: ISSUER, aud: "gate", ...claims })
    .setProtectedHeader({ alg: "ES256" })
    .setExpirationTime("30d")
    .sign(signingKey);
const keyOf = (subject, person?, more?) => server.createKey({ subject, person, permissions: ["APPROVE"], ...more });
const admin = (query, variables?) => server.gql(server.adminKey, query, variables);
const refusal = (call) =>
  call.then(
    () => "accepted",
    ({ code, message }) => `${code} ${message}`,
  );
const grant = (key, session) =>
  server.gql(
    key,
    `mutation { createStandingGrant(input: { sessionId: "${session.id}", action: "git.push", targets: ["origin/release"], validForSeconds: 600 }) { id grantedByName } }`,
  );

async function asking(person, operation = PUSH) {
  const project = await newProject(server, { person });
  const session = await project.open();
  const { id } = (await session.authorize({ operation })).approval;
  return { ...project, session, id, vote: (key) => project.approve(id, {}, key) };
}

describe("a token's person", () => {
  test.each([
    [" Ana@Example.com", {}, "ana@example.com"],
    ["ana@example.com", { email_verified: true }, "ana@example.com"],
    ["ana@example.com", { email_verified: "true" }, "ana@example.com"],
    ["ana@example.com", { email_verified: false }, null],
    ["ana@example.com", { email_verified: "false" }, null],
    ["ana@example.com", { xms_edov: false }, null],
    ["KEY:admin", {}, null],
    [["a@example.com", "b@example.com"], {}, null],
    [undefined, {}, null],
  ])("%j with %j is %j", async (email, claims, person) => {
    const caller = `oidc:${ISSUER}#1`;
    const viewer = await server.gql(await token("1", email, claims), "{ viewer { caller person name } }");
    expect(viewer).toEqual({ caller, person, name: person ?? caller });
  });
});

test("nobody approves their own agent, or gives it a standing grant, under any credential", async () => {
  const { vote, session, approverKey } = await asking("Bo@example.com");
  for (const own of [await token("bo", "BO@example.com"), await keyOf("bo", "bo@EXAMPLE.com")]) {
    expect(await refusal(vote(own))).toMatch(/^FORBIDDEN .*their own request/);
    expect(await refusal(grant(own, session))).toMatch(/^FORBIDDEN .*their own request/);
  }
  expect((await vote(approverKey)).status).toBe("APPROVED");
});

test("one person is one vote, with a key and two tokens", async () => {
  const { vote, session, id, read } = await asking(undefined, DEPLOY);
  const cy = [
    await keyOf("cy", "cy@x.example"),
    await token("app-1", "Cy@x.example"),
    await token("app-2", "cy@x.example"),
  ];
  for (const credential of cy) expect((await vote(credential)).status).toBe("PENDING");
  expect((await vote(await token("di", "di@x.example"))).status).toBe("APPROVED");
  const decision = await session.authorize({ operation: DEPLOY });
  expect(decision.outcome).toBe("ALLOW");
  expect((await read(id, "votes { name }")).votes.at(-1)).toEqual({ name: "di@x.example" });
  const found = await admin('{ decisions(filter: { approver: "DI@x.example" }) { nodes { id } } }');
  expect(found.nodes).toEqual([{ id: decision.id }]);
  expect((await admin('{ approvals(filter: { approver: "DI@x.example" }) { nodes { id } } }')).nodes).toEqual([{ id }]);
});

describe("ownPerson", () => {
  test("sends a feature push to the agent's person, and to nobody else", async () => {
    const { vote, session, approverKey, id } = await asking("eve@x.example", FEATURE);
    expect(await refusal(vote(approverKey))).toMatch(/^FORBIDDEN .*for eve@x.example to approve/);
    const eve = await token("eve", "eve@x.example");
    const mine = await server.gql(
      eve,
      '{ approvals(filter: { person: "Eve@x.example" }) { nodes { id terms { ownPerson } } } }',
    );
    expect(mine.nodes).toEqual([{ id, terms: { ownPerson: true } }]);
    expect((await vote(eve)).status).toBe("APPROVED");
    expect((await session.authorize({ operation: FEATURE })).outcome).toBe("ALLOW");
  });

  test("does not carry another part that asks", async () => {
    const { vote, approverKey } = await asking(
      "eve@x.example",
      shell("git push origin feature/x && git push origin main"),
    );
    expect(await refusal(vote(await token("eve", "eve@x.example")))).toMatch(/^FORBIDDEN .*their own request/);
    expect((await vote(approverKey)).status).toBe("APPROVED");
  });

  test("leaves an agent with no person to any approver", async () => {
    const { vote, approverKey } = await asking(undefined, FEATURE);
    expect((await vote(approverKey)).status).toBe("APPROVED");
  });
});

test("a freeze of a person stops each of their agents and their votes, and nobody else", async () => {
  const [first, second, other] = [
    await asking("fay@x.example"),
    await asking("fay@x.example"),
    await asking("gus@x.example"),
  ];
  const { id } = await admin('mutation { freeze(input: { person: "Fay@x.example", reason: "lost laptop" }) { id } }');
  for (const { session } of [first, second]) expect(codes(await session.authorize())).toEqual(["FROZEN"]);
  expect((await other.session.authorize()).outcome).toBe("REQUIRE_APPROVAL");
  const fay = await token("fay", "fay@x.example");
  expect(await refusal(other.vote(fay))).toMatch(/^FORBIDDEN Freeze/);
  await admin(`mutation { liftFreeze(id: "${id}") { id } }`);
  expect((await other.vote(fay)).status).toBe("APPROVED");
});

describe("a new key", () => {
  const create = (key, input) =>
    refusal(
      server.gql(key, "mutation ($input: CreateApiKeyInput!) { createApiKey(input: $input) { secret } }", { input }),
    );

  test("from an admin of one project bears no name of someone with wider rights", async () => {
    const limited = await keyOf("shop-admin", undefined, { permissions: ["ADMIN"], projects: ["shop"] });
    await keyOf("hal", "hal@x.example");
    await keyOf("everywhere", "hal@x.example", { permissions: ["ACT"] });
    await keyOf("ci", undefined, { permissions: ["ACT"], projects: ["blog"] });
    const made = (subject, permission, person?) =>
      create(limited, { subject, person, permissions: [permission], projects: ["shop"] });
    expect(await made("hal", "APPROVE")).toMatch(/^FORBIDDEN/);
    expect(await made("hal", "ACT")).toMatch(/^FORBIDDEN/);
    expect(await made("everywhere", "ACT")).toMatch(/^FORBIDDEN/);
    expect(await made("other", "APPROVE", "HAL@x.example")).toMatch(/^FORBIDDEN/);
    expect(await made("other", "APPROVE", "only-at-the-issuer@x.example")).toMatch(/^FORBIDDEN/);
    expect(await made("hals-agent", "ACT", "hal@x.example")).toBe("accepted");
    expect(await made("ci", "ACT")).toBe("accepted");
    expect(await made("other", "APPROVE")).toBe("accepted");
  });

  test("keeps its subject's person, and cannot give the subject another", async () => {
    await keyOf("ida", "ida@x.example");
    expect(await server.gql(await keyOf("ida"), "{ viewer { person } }")).toEqual({ person: "ida@x.example" });
    expect(await refusal(keyOf("ida", "jo@x.example"))).toMatch(/^CONFLICT/);
    expect(await refusal(keyOf("jo", "key:ida"))).toMatch(/^BAD_USER_INPUT/);
  });

  test("works until it expires", async () => {
    const after = (seconds) => ({ expiresAt: new Date(server.gate.now() + seconds * 1000).toISOString() });
    expect(await refusal(keyOf("brief", undefined, after(-1)))).toMatch(/^BAD_USER_INPUT/);
    const key = await keyOf("brief", undefined, after(60));
    expect(await refusal(server.gql(key, "{ viewer { caller } }"))).toBe("accepted");
    server.advance(60);
    expect(await refusal(server.gql(key, "{ viewer { caller } }"))).toMatch(/^UNAUTHENTICATED .*expired/);
  });
});

test("a person who is removed takes their keys, their agents' keys and their grants with them", async () => {
  const earlier = await keyOf("kim");
  const [key, signedIn] = [await keyOf("kim", "kim@x.example"), await token("kim", "kim@x.example")];
  const [own, approved, granted] = [await asking("kim@x.example"), await asking(), await asking()];
  await approved.vote(signedIn);
  const grants = [await grant(earlier, granted.session), await grant(signedIn, granted.session)];
  expect(grants.map(({ grantedByName }) => grantedByName)).toEqual(["key:kim", "kim@x.example"]);
  expect((await granted.session.authorize()).outcome).toBe("ALLOW");
  await rememberPerson(server.gate, await server.gate.issuers.callerOf(signedIn));
  const callers = async () => (await credentialsOf(server.gate, "Kim@x.example")).map(({ caller }) => caller);
  expect(await callers()).toEqual([`oidc:${ISSUER}#kim`, "key:kim"]);

  const removal = await admin(
    'mutation { removePerson(person: "KIM@x.example") { known keys standingGrants approvals } }',
  );
  expect(removal.keys).toHaveLength(3);
  expect(removal.standingGrants.sort()).toEqual(grants.map(({ id }) => id).sort());
  expect(removal.approvals.sort()).toEqual([own.id, approved.id].sort());
  for (const credential of [earlier, key, signedIn, own.agentKey]) {
    expect(await refusal(server.gql(credential, "{ viewer { caller } }"))).toMatch(/^UNAUTHENTICATED/);
  }
  for (const { session } of [approved, granted]) expect((await session.authorize()).outcome).toBe("REQUIRE_APPROVAL");
  expect(await callers()).toEqual([]);
  expect(await refusal(keyOf("kim-again", "kim@x.example"))).toMatch(/^CONFLICT/);

  await admin('mutation { restorePerson(person: "kim@x.example") }');
  expect(await refusal(server.gql(signedIn, "{ viewer { caller } }"))).toBe("accepted");
  expect(await refusal(server.gql(key, "{ viewer { caller } }"))).toMatch(/^UNAUTHENTICATED/);
  expect((await admin('mutation { removePerson(person: "kmi@x.example") { known } }')).known).toBe(false);
});

test("the two people who activate a policy are two persons", async () => {
  const [lee, leeAgain] = [await token("lee-1", "lee@x.example"), await token("lee-2", "Lee@x.example")];
  const { revision } = await server.gql(
    lee,
    'mutation { publishPolicy(draft: { settings: "approvals: { defaults: { maxUses: 3 } }" }) { revision { id authorName } } }',
  );
  expect(revision.authorName).toBe("lee@x.example");
  const activate = async (key) =>
    (await server.gql(key, `mutation { activatePolicy(revision: "${revision.id}") { result } }`)).result;
  expect([await activate(lee), await activate(leeAgain)]).toEqual(["PROPOSED", "PROPOSED"]);
  expect(await activate(await token("mo", "mo@x.example"))).toBe("ACTIVATED");
  const { activation } = await admin("{ policyStatus { activation { activatedByName proposedByName } } }");
  expect(activation).toEqual({ activatedByName: "mo@x.example", proposedByName: "lee@x.example" });
});
