import { afterAll, beforeAll, expect, test } from "vitest";
import { expectAccessible, press, region, shows, signInWithKey, useBrowser } from "../support/browser.ts";
import { CLIENT_ID, startOidcProvider } from "../support/oidc.ts";
import { newProject } from "../support/project.ts";
import { startTestServer } from "../support/server.ts";

const visit = useBrowser();
let provider: Awaited<ReturnType<typeof startOidcProvider>>;
let server: Awaited<ReturnType<typeof startTestServer>>;

beforeAll(async () => {
  const accounts = { reviewer: { groups: ["approvers"] }, visitor: { groups: [] }, bot: { groups: ["agents"] } };
  provider = await startOidcProvider({ accounts, redirectPaths: ["/sign-in/callback"] });
  const callers = [
    { when: { groups: "approvers" }, permissions: ["APPROVE"] },
    { when: { groups: "agents" }, permissions: ["ACT"] },
  ];
  const signIn = { clientId: CLIENT_ID, label: "Company SSO" };
  server = await startTestServer({
    config: { issuers: [{ issuer: provider.issuer, audience: "api", callers, signIn }] },
  });
});
afterAll(() => Promise.all([server?.stop(), provider?.stop()]));

async function throughIssuer(url, account) {
  const page = await visit(url, { alsoOrigins: [provider.issuer] });
  await press(page, "Continue with Company SSO");
  await page.getByLabel("Account").fill(account);
  await press(page, "Sign in");
  return page;
}

test("a request's link leads through the issuer and back to the request", async () => {
  const project = await newProject(server);
  const { approval } = await (await project.open()).authorize();
  const { url } = await project.read(approval.id, "url");
  const page = await throughIssuer(url, "reviewer");
  await press(page, "Approve");
  await shows(region(page, "Decision"), "The agent may go ahead");
  expect(page.url()).toBe(url);
  expect(await project.read(approval.id, "votes { caller }")).toEqual({
    votes: [{ caller: `oidc:${provider.issuer}#reviewer` }],
  });
  expect(provider.requests.find((path) => path.startsWith("/auth?"))).toContain("code_challenge_method=S256");
  expect(await page.evaluate("JSON.stringify([localStorage, sessionStorage])")).not.toMatch(/eyJ|verifier/);
});

test.each([
  ["visitor", "no rule under this issuer's callers matches"],
  ["bot", "an agent cannot sign in"],
])("the issuer's account %s is refused with the cause", async (account, cause) => {
  await shows((await throughIssuer(server.origin, account)).getByRole("alert"), cause);
});

test("an issuer's answer that this tab did not ask for signs nobody in", async () => {
  const page = await visit(`${server.origin}/sign-in/callback?code=made-up&state=made-up`);
  await shows(page.getByRole("alert"), "did not start that sign-in");
});

test("a key signs in, an agent's does not, and revoking the key signs out", async () => {
  const project = await newProject(server);
  const page = await visit(server.origin);
  await signInWithKey(page, project.agentKey);
  await shows(page.getByRole("alert"), "an agent cannot sign in");
  await expectAccessible(page);

  await signInWithKey(page, ` ${project.approverKey} `);
  await shows(page.getByRole("main"), "Nothing is waiting", "throughline install");
  expect(await page.evaluate("document.cookie")).toBe("");
  expect(await page.evaluate("JSON.stringify([localStorage, sessionStorage])")).not.toContain(project.approverKey);

  const { keyId } = await server.gql(project.approverKey, "{ viewer { keyId } }");
  await server.gql(server.adminKey, "mutation ($id: ID!) { revokeApiKey(id: $id) { id } }", { id: keyId });
  await shows(page.getByRole("main"), "Sign in", "has been revoked");
});

test("a link signs in once and leaves no secret in the address, and all tabs sign out together", async () => {
  const headers = { authorization: `Bearer ${server.adminKey}`, "content-type": "application/json" };
  const { url } = await (await fetch(`${server.origin}/auth/link`, { method: "POST", headers, body: "{}" })).json();
  const page = await visit(url);
  await shows(page.getByRole("banner"), "key:admin");
  expect(page.url()).toBe(`${server.origin}/`);
  await shows((await visit(url)).getByRole("alert"), "has been used");

  const other = await page.context().newPage();
  await other.goto(`${server.origin}/keys`);
  await press(other, "Sign out");
  await page.getByLabel("API key").waitFor();
});
