import { once } from "node:events";
import { createServer } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { exportJWK, generateKeyPair, SignJWT, UnsecuredJWT } from "jose";
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { CLIENT_ID, logInAt, startOidcProvider } from "../support/oidc.ts";
import { codes, newProject } from "../support/project.ts";
import { startTestServer, storedText } from "../support/server.ts";

const { privateKey, publicKey } = await generateKeyPair("ES256");
const jwks = { keys: [{ ...(await exportJWK(publicKey)), kid: "one" }] };
const ACCOUNTS = "https://accounts.example";
const OTHER_ACCOUNTS = "https://other-accounts.example";
const CI = "https://ci.example";

function mint(claims, { key = privateKey, header = { alg: "ES256", kid: "one" } } = {}) {
  const exp = Math.floor(Date.now() / 1000) + 600;
  return new SignJWT({ iss: ACCOUNTS, aud: "gate", sub: "account-a", exp, ...claims })
    .setProtectedHeader(header)
    .sign(key);
}

/** A loopback server that answers each path from `routes`, and notes what was asked of it. */
async function startStub(routes) {
  const seen = [];
  const http = createServer((request, response) => {
    seen.push(request.url);
    const answer = routes(origin)[request.url];
    if (typeof answer === "function") answer(response);
    else response.writeHead(answer ? 200 : 404).end(JSON.stringify(answer));
  });
  await once(http.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${http.address().port}`;
  const stop = () => http.close().closeAllConnections();
  onTestFinished(stop);
  return { origin, seen, stop };
}

async function serverTrusting(issuers) {
  const started = await startTestServer({ config: { issuers } });
  onTestFinished(started.stop);
  return started;
}

const DISCOVERY = "/.well-known/openid-configuration";
const VIEWER = "{ viewer { caller permissions groups projects agents roles attests } }";

const server = await startTestServer({
  config: {
    issuers: [
      { issuer: ACCOUNTS, audience: "gate", jwks, provider: "anthropic", organizationClaim: "org" },
      { issuer: OTHER_ACCOUNTS, audience: "gate", jwks, provider: "anthropic" },
      {
        issuer: CI,
        audience: ["gate", "gate-2"],
        jwks,
        callers: [
          {
            when: { groups: ["sre", "security"], verified: true },
            permissions: ["APPROVE"],
            groups: { claim: "groups" },
          },
          { when: { sub: "repo:acme/*" }, permissions: ["ACT"], projects: { claim: "repository" }, agents: ["ci"] },
          { when: { "/kubernetes.io/namespace": "agents" }, permissions: ["ACT"], attests: ["anthropic"] },
        ],
      },
    ],
  },
});
afterAll(server.stop);

describe("an account's token", () => {
  test("gives a VERIFIED account", async () => {
    const project = await newProject(server, { attests: [] });
    const session = await project.open({ account: { token: await mint({ org: "acme" }) } });
    const account = {
      provider: "anthropic",
      id: "account-a",
      organization: "acme",
      assurance: "VERIFIED",
      issuer: ACCOUNTS,
    };
    expect(session.principal.account).toEqual(account);
  });

  const stranger = () => generateKeyPair("ES256").then((pair) => pair.privateKey);
  test.for([
    ["expired", () => mint({ exp: Math.floor(Date.now() / 1000) - 1 }), /expired/],
    ["without an expiry", () => mint({ exp: undefined }), /exp claim/],
    ["not yet valid", () => mint({ nbf: Math.floor(Date.now() / 1000) + 300 }), /not valid yet/],
    [
      "unsigned",
      () => new UnsecuredJWT({ iss: ACCOUNTS, aud: "gate", sub: "a" }).setExpirationTime("1h").encode(),
      /unsigned/,
    ],
    ["signed with a shared secret", () => mint({}, { key: new Uint8Array(32), header: { alg: "HS256" } }), /algorithm/],
    ["wrongly signed", async () => mint({}, { key: await stranger() }), /signature is wrong/],
    ["signed by an unknown key", () => mint({}, { header: { alg: "ES256", kid: "two" } }), /does not publish/],
    ["for another audience", () => mint({ aud: "mail" }), /audience/],
    ["from an unknown issuer", () => mint({ iss: "https://stranger.example" }), /issuer is not one/],
    ["from an issuer of callers", () => mint({ iss: CI }), /not trusted to vouch/],
    ["with NUL in its subject", () => mint({ sub: "a\0" }), /sub claim/],
    ["with two organizations", () => mint({ org: ["one", "two"] }), /org claim/],
    ["not a token", () => "account-a", /not a JWT/],
  ])("that is %s is UNAUTHENTICATED, with the cause", async ([, make, cause]) => {
    const opening = (await newProject(server)).open({ account: { token: await make() } });
    await expect(opening).rejects.toMatchObject({ code: "UNAUTHENTICATED", message: expect.stringMatching(cause) });
  });

  test("may not be contradicted by the fields beside it", async () => {
    const opening = (await newProject(server)).open({ account: { token: await mint({}), id: "account-b" } });
    await expect(opening).rejects.toMatchObject({ code: "BAD_USER_INPUT" });
  });

  test.for([
    ["another token for the same account", async () => ({ token: await mint({ jti: "2" }) }), "ALLOW"],
    [
      "the same subject at another issuer",
      async () => ({ token: await mint({ iss: OTHER_ACCOUNTS }) }),
      "REQUIRE_APPROVAL",
    ],
    ["the same subject in an organization", async () => ({ token: await mint({ org: "acme" }) }), "REQUIRE_APPROVAL"],
    ["the same account, only attested", async () => ({ provider: "anthropic", id: "account-a" }), "REQUIRE_APPROVAL"],
  ])("after a resume with %s: %s", async ([, accountOf, outcome]) => {
    const project = await newProject(server);
    const { session } = await project.approved({ account: { token: await mint({}) } });
    const decision = await (await project.open({ resumes: session.id, account: await accountOf() })).authorize();
    expect([decision.outcome, ...codes(decision)]).toEqual([
      outcome,
      outcome === "ALLOW" ? "APPROVAL_GRANTED" : "PRINCIPAL_CHANGED",
    ]);
  });

  test("carries the approval of the same account when that was only attested", async () => {
    const project = await newProject(server);
    await project.approved({ account: { provider: "anthropic", id: "account-a" } });
    const decision = await (await project.open({ account: { token: await mint({}) } })).authorize();
    expect(decision.receipt.principal.account.assurance).toBe("VERIFIED");
  });

  test("is neither stored nor logged", async () => {
    const token = await mint({ jti: "kept-nowhere" });
    const project = await newProject(server);
    const { session } = await project.approved({ account: { token } });
    await session.record({ receiptId: (await session.authorize()).receipt.id });
    await expect(project.open({ account: { token: `${token}x` } })).rejects.toThrow();
    expect(JSON.stringify([await storedText(server), server.logged])).not.toContain(token.split(".")[2]);
  });

  test("stops working when it expires, though it has been checked before", async () => {
    const own = await serverTrusting([{ issuer: ACCOUNTS, audience: "gate", jwks, provider: "anthropic" }]);
    const session = await (await newProject(own)).open({ account: { token: await mint({}) } });
    own.advance(601);
    await expect(session.authorize()).rejects.toMatchObject({ code: "UNAUTHENTICATED" });
  });
});

describe("a caller's token", () => {
  const none = { groups: [], projects: null, agents: null, roles: null, attests: [] };
  test.for([
    [
      "a person",
      { sub: "u1", groups: ["web", "sre"], verified: true },
      { permissions: ["APPROVE"], groups: ["web", "sre"] },
    ],
    [
      "a CI job",
      { sub: "repo:acme/shop", repository: "shop" },
      { permissions: ["ACT"], projects: ["shop"], agents: ["ci"] },
    ],
    [
      "a job without its project claim",
      { sub: "repo:acme/shop" },
      { permissions: ["ACT"], projects: [], agents: ["ci"] },
    ],
    [
      "a service account",
      { sub: "sa", aud: ["gate-2"], "kubernetes.io": { namespace: "agents" } },
      { permissions: ["ACT"], attests: ["anthropic"] },
    ],
  ])("of %s gets the first rule that matches", async ([, claims, scope]) => {
    const viewer = await server.gql(await mint({ iss: CI, ...claims }), VIEWER);
    expect(viewer).toEqual({ ...none, caller: `oidc:${CI}#${claims.sub}`, ...scope });
  });

  test("that matches no rule may do nothing", async () => {
    const token = await mint({ iss: CI, sub: "repo:acme-evil/shop", groups: ["sre"], verified: "true" });
    await expect(server.gql(token, VIEWER)).rejects.toMatchObject({ code: "FORBIDDEN" });
  });

  test("is not what an issuer of accounts gives", async () => {
    await expect(server.gql(await mint({}), VIEWER)).rejects.toMatchObject({ code: "UNAUTHENTICATED" });
  });

  test("approves, but not what the same person's verified account asked for", async () => {
    const callers = [{ when: {}, permissions: ["APPROVE"] }];
    const own = await serverTrusting([{ issuer: ACCOUNTS, audience: "gate", jwks, provider: "anthropic", callers }]);
    const project = await newProject(own);
    const token = await mint({});
    const { approval } = await (await project.open({ account: { token } })).authorize();
    await expect(project.approve(approval.id, {}, token)).rejects.toThrow(/their own request/);
    expect((await project.approve(approval.id, {}, await mint({ sub: "account-b" }))).status).toBe("APPROVED");
  });
});

describe("an issuer on the network", () => {
  test("keeps its accounts' approvals through a refresh and a change of key", async () => {
    const provider = await startOidcProvider({ accounts: { "account-a": {} } });
    onTestFinished(provider.stop);
    const own = await serverTrusting([{ issuer: provider.issuer, audience: CLIENT_ID, provider: "anthropic" }]);
    const project = await newProject(own);
    const tokens = await provider.signIn("account-a");
    const { session } = await project.approved({ account: { token: tokens.id_token } }, undefined, { uses: 2 });

    const refreshed = await provider.refresh(tokens);
    expect((await session.authorize({ account: { token: refreshed.id_token } })).outcome).toBe("ALLOW");
    provider.rotateKey();
    const rotated = await provider.signIn("account-a");
    expect((await session.authorize({ account: { token: rotated.id_token } })).outcome).toBe("ALLOW");
  });

  test("signs a person in by the code flow, for the attempt that began it alone", async () => {
    const provider = await startOidcProvider({ accounts: { lead: { groups: ["sre"] } }, redirectPaths: ["/back"] });
    onTestFinished(provider.stop);
    const callers = [{ when: { groups: "sre" }, permissions: ["APPROVE"] }];
    const own = await serverTrusting([
      { issuer: provider.issuer, audience: "api", callers, signIn: { clientId: CLIENT_ID } },
    ]);
    const [signIn] = own.gate.issuers.signIn;
    const attempt = { state: "s", nonce: "n", verifier: "v".repeat(43), redirectUri: `${own.origin}/back` };
    const code = async () =>
      Object.fromEntries(new URL(await logInAt(await signIn.start(attempt), "lead")).searchParams);

    expect((await signIn.finish(attempt, await code())).credential).toMatchObject({
      caller: `oidc:${provider.issuer}#lead`,
    });
    await expect(signIn.finish({ ...attempt, nonce: "other" }, await code())).rejects.toThrow(/another sign-in/);
    await expect(signIn.finish({ ...attempt, verifier: "w".repeat(43) }, await code())).rejects.toThrow(
      /did not accept/,
    );
  });

  test("that is down works until its cached keys run out, then fails closed", async () => {
    const stub = await startStub((origin) => ({
      [DISCOVERY]: { issuer: origin, jwks_uri: `${origin}/keys` },
      "/keys": jwks,
    }));
    const own = await serverTrusting([
      { issuer: stub.origin, audience: "gate", provider: "anthropic", keyCacheSeconds: 3 },
    ]);
    const project = await newProject(own);
    const [first, second] = await Promise.all(["1", "2"].map((jti) => mint({ iss: stub.origin, jti })));
    const session = await project.open({ account: { token: first } });
    stub.stop();
    expect((await session.preview({ account: { token: second } })).outcome).toBe("REQUIRE_APPROVAL");
    await sleep(3_100);
    await expect(session.authorize()).rejects.toMatchObject({ code: "UNAVAILABLE" });
  });

  test("that hangs holds up no other caller", async () => {
    let release: (response: unknown) => void;
    const asked = new Promise((resolve) => {
      release = resolve;
    });
    const stub = await startStub(() => ({ [DISCOVERY]: release }));
    const own = await serverTrusting([{ issuer: stub.origin, audience: "gate", provider: "anthropic" }]);
    const project = await newProject(own);
    const waiting = project.open({ account: { token: await mint({ iss: stub.origin }) } }).catch((error) => error);
    const held = await asked;
    expect((await (await project.open()).authorize()).outcome).toBe("REQUIRE_APPROVAL");
    held.destroy();
    expect(await waiting).toMatchObject({ code: "UNAVAILABLE" });
  });

  test("cannot send the server to another address, and neither can a token", async () => {
    const elsewhere = await startStub(() => ({ "/keys": jwks }));
    const pointing = await startStub((origin) => ({
      [DISCOVERY]: { issuer: origin, jwks_uri: `${elsewhere.origin}/keys` },
    }));
    const redirecting = await startStub(() => ({
      [DISCOVERY]: (response) => response.writeHead(302, { location: `${elsewhere.origin}/keys` }).end(),
    }));
    const own = await serverTrusting(
      [pointing, redirecting].map(({ origin }) => ({ issuer: origin, audience: "gate", provider: "p" })),
    );
    const project = await newProject(own);
    const header = { alg: "ES256", kid: "one", jku: `${elsewhere.origin}/keys` };
    for (const { origin } of [pointing, redirecting, elsewhere]) {
      await expect(project.open({ account: { token: await mint({ iss: origin }, { header }) } })).rejects.toThrow(
        /issuer/,
      );
    }
    expect(elsewhere.seen).toEqual([]);
  });
});

test.for([
  [{ issuer: "http://login.example", audience: "gate", provider: "p" }, /issuers.0.issuer: must be an https URL/],
  [{ issuer: CI, audience: "gate" }, /give it a provider, or callers/],
  [{ issuer: CI, audience: "gate", callers: [{ when: {}, permissions: ["ACT", "APPROVE"] }] }, /may ACT has no other/],
  [{ issuer: CI, provider: "p" }, /issuers.0.audience: Invalid input: expected string or array/],
  [{ issuer: CI, audience: ["gate", 1], provider: "p" }, /issuers.0.audience.1: Invalid input: expected string/],
  [
    { issuer: CI, audience: "gate", callers: [{ when: { sub: null }, permissions: ["ACT"] }] },
    /when.sub: Invalid input: expected string or number or boolean or array/,
  ],
  [
    { issuer: CI, audience: "gate", callers: [{ when: {}, permissions: ["ACT"], projects: { claims: "repo" } }] },
    /no setting issuers.0.callers.0.projects.claims/,
  ],
  [{ issuer: CI, audiance: "gate", provider: "p" }, /no setting issuers.0.audiance/],
])("a bad issuer stops the start: %j", async ([issuer, message]) => {
  await expect(startTestServer({ config: { issuers: [issuer] } })).rejects.toThrow(message);
});
