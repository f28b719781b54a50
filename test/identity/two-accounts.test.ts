// The chain from identity source to receipt, with a real issuer, two accounts, and a process for each run of the agent.
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { afterAll, expect, test } from "vitest";
import { verifyReceipt } from "../../src/client/index.ts";
import { CLIENT_ID, startOidcProvider } from "../support/oidc.ts";
import { newProject, PUSH } from "../support/project.ts";
import { startTestServer } from "../support/server.ts";

const provider = await startOidcProvider({ accounts: { "account-a": { org: "acme" }, "account-b": { org: "acme" } } });
const server = await startTestServer({
  config: { issuers: [{ issuer: provider.issuer, audience: CLIENT_ID, provider: "models", organizationClaim: "org" }] },
});
afterAll(() => Promise.all([server.stop(), provider.stop()]));

/** Account A asks and is interrupted. A person then approves. */
async function interrupted(vote?) {
  const project = await newProject(server, { attests: [] });
  async function run(account, { resumes, operation = PUSH, env } = {}) {
    const { id_token: token } = await provider.signIn(account);
    const job = JSON.stringify({ token, resumes, operation, owner: { ...project.owner, conversation: "chat-7" } });
    const { stdout } = await promisify(execFile)(
      process.execPath,
      [new URL("agent-process.mjs", import.meta.url).pathname, job],
      {
        env: { THROUGHLINE_URL: server.url, THROUGHLINE_KEY: project.agentKey, ...env },
      },
    );
    return JSON.parse(stdout);
  }
  const first = await run("account-a");
  expect(first).toMatchObject({ ran: false, codes: ["APPROVAL_REQUIRED"] });
  await project.approve(first.approvalId, vote);

  return {
    project,
    first,
    resume: (account, options?) => run(account, { resumes: first.sessionId, ...options }),
    /** The run's signed receipt and the project's one invocation both name its session and this account. */
    async expectProof({ ran, sessionId, receipt }, id) {
      expect(ran).toBe(true);
      const account = { provider: "models", id, organization: "acme", assurance: "VERIFIED", issuer: provider.issuer };
      const jwks = await (await fetch(`${server.origin}/.well-known/jwks.json`)).json();
      expect(await verifyReceipt(receipt.token, { jwks, operation: PUSH })).toMatchObject({
        sessionId,
        account,
      });
      const { nodes } = await server.gql(
        server.adminKey,
        `query ($project: String) { invocations(filter: { project: $project }) { nodes {
          binding session { id } principal { account { provider id organization assurance issuer } } receipt { id reasons { code } } } } }`,
        { project: project.owner.project },
      );
      expect(nodes).toMatchObject([
        { binding: "VERIFIED", session: { id: sessionId }, principal: { account }, receipt: { id: receipt.id } },
      ]);
      return nodes[0].receipt.reasons.map(({ code }) => code).sort();
    },
  };
}

test("recovery on the same account proceeds, once", async () => {
  const { resume, expectProof } = await interrupted();
  await expectProof(await resume("account-a"), "account-a");
  expect(await resume("account-a")).toMatchObject({ ran: false, codes: ["APPROVAL_ALREADY_CONSUMED"] });
});

test("the same conversation on the other account does not proceed until it is approved again", async () => {
  const { project, first, resume, expectProof } = await interrupted();
  const switched = await resume("account-b");
  const [holds, broken] = [{ status: "HOLDS" }, { status: "BROKEN" }];
  expect(switched).toMatchObject({
    ran: false,
    codes: ["PRINCIPAL_CHANGED"],
    continuity: { conversation: holds, authority: holds, principal: broken, attribution: holds },
  });
  await project.approve(switched.approvalId);
  await expectProof(await resume("account-b"), "account-b");
  expect(await project.statusOf(first.approvalId)).toBe("STALE");
});

test("the other account proceeds when the grant names it", async () => {
  const { resume, expectProof } = await interrupted({ accounts: [{ provider: "models", id: "account-b" }] });
  expect(await expectProof(await resume("account-b"), "account-b")).toEqual(["ACCOUNT_COVERED", "APPROVAL_GRANTED"]);
});

test("a reworked task does not proceed", async () => {
  const { project, resume } = await interrupted();
  await project.rework();
  expect(await resume("account-a")).toMatchObject({ ran: false, codes: ["APPROVAL_STALE"] });
});

test("a changed target does not proceed", async () => {
  const { resume } = await interrupted();
  const moved = await resume("account-a", { operation: { ...PUSH, targets: ["upstream/release"] } });
  expect(moved).toMatchObject({ ran: false, codes: expect.arrayContaining(["TARGET_CHANGED"]) });
});

test("an account id in the environment changes nothing", async () => {
  const { resume, expectProof } = await interrupted();
  const naming = (id) => ({ env: { THROUGHLINE_ACCOUNT: id, THROUGHLINE_ACCOUNT_ID: id, ACCOUNT_ID: id } });
  expect(await resume("account-b", naming("account-a"))).toMatchObject({ ran: false, codes: ["PRINCIPAL_CHANGED"] });
  await expectProof(await resume("account-a", naming("account-b")), "account-a");
});
