import { readFileSync } from "node:fs";
import { afterAll, beforeAll, expect, test } from "vitest";
import { behindTheGuards, DEPLOY } from "../audit/support.ts";
import { expectAccessible, press, region, shows, useBrowser } from "../support/browser.ts";
import { ACCOUNT_A, ACCOUNT_B, newProject, PUSH, READ } from "../support/project.ts";
import { startTestServer } from "../support/server.ts";

const visit = useBrowser();
let server: Awaited<ReturnType<typeof startTestServer>>;

const admin = (query, variables?) => server.gql(server.adminKey, query, variables);
const token = (letter) => `ghp_${`${letter}1B2c3`.repeat(6)}`;

beforeAll(async () => {
  server = await startTestServer({
    settings: { approvals: { terms: { two: { actions: ["db.drop"], approvers: 2 } } } },
  });
});
afterAll(() => server?.stop());

/** One page, which `go` takes to another address without loading the app again. */
async function signedIn() {
  const page = await visit(`${server.origin}/grants`, { key: server.adminKey });
  const go = (path) => page.evaluate((to) => history.pushState(null, "", to), path);
  return { page, go, main: page.getByRole("main"), dialog: page.getByRole("dialog") };
}

test("an auditor is told what really ran, under whose grant, and what was done to the database", async () => {
  const project = await newProject(server);
  const { session } = await project.approved({ account: ACCOUNT_A });
  const spent = await session.authorize();
  const read = await session.authorize({ operation: READ });
  await session.record({
    name: "swap",
    receiptId: read.receipt.id,
    operationDigest: spent.operation.digest,
    result: "SUCCEEDED",
  });
  await session.record({ name: "unhooked", evidence: { command: "make release" } });
  const ann = await server.createKey({ subject: "ann", person: "ann@x.example", permissions: ["APPROVE"] });
  await server.gql(ann, "mutation ($input: CreateStandingGrantInput!) { createStandingGrant(input: $input) { id } }", {
    input: { sessionId: session.id, ...DEPLOY, validForSeconds: 600 },
  });
  await session.authorize({ operation: DEPLOY });
  await project.rework();
  await project.open({ account: ACCOUNT_B, conversation: "new", resumes: session.id });

  const { page, go, main } = await signedIn();
  const row = (name) => page.getByRole("row", { name });
  await go(`/timeline?project=${project.owner.project}&task=task-1`);
  await shows(row("Ran something else"), "swap", "Its receipt allowed only");
  await shows(row("Used a standing grant"), "Under deploy.run production, given by ann@x.example");
  await shows(main, "The grant has since ended");
  await row("Ran with no receipt").getByRole("link").click();
  await shows(main, "It ran with no receipt", "make release");
  await expectAccessible(page);
  await go("/findings?kind=ACCOUNT_CHANGED");
  await shows(page.getByRole("table"), "account-a at anthropic → account-b");

  const since = (await admin(`{ decision(id: "${read.id}") { at } }`)).at;
  await go(`/history?since=${since}`);
  await shows(main, "Checked against the signed ledger");
  const bar = new URL(await page.locator(".strip.good .bars a").first().getAttribute("href"), server.origin)
    .searchParams;
  expect([bar.get("since"), bar.get("outcome")]).toEqual([since, "ALLOW"]);
  await page.getByLabel("Action", { exact: true }).fill("deploy.run");
  await press(page, "Export");
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Download")]);
  expect(
    readFileSync(await download.path(), "utf8")
      .trim()
      .split("\n")
      .slice(1),
  ).toEqual([expect.stringContaining("deploy.run")]);

  await behindTheGuards(server, `update votes set person = 'scapegoat'; delete from decisions where id = '${read.id}'`);
  await go(`/decisions/${spent.id}`);
  await shows(page.getByRole("alert"), "not as it was signed", 'person is "scapegoat"');
  await shows(region(page, "Proof"), "This record is not as it was signed");
  await go("/history");
  await shows(page.getByRole("alert"), "differs from the signed ledger in 2 entries", `lacks the row ${read.id}`);
  await shows(page.getByRole("table"), "Not as signed");
  await expectAccessible(page);
});

test("an approver is told what changed, what has ended and what the first approver offered", async () => {
  const project = await newProject(server);
  const first = await project.open({ account: ACCOUNT_A });
  const ask = async (session, operation) => (await session.authorize({ operation })).approval.id;
  const push = (letter) => ({ ...PUSH, snapshot: { env: `A=1\nTOKEN=${token(letter)}\n` } });
  await ask(first, push("a"));
  const resecreted = await ask(first, push("b"));
  const second = await project.open({ account: ACCOUNT_B, conversation: "new" });
  const edits = [{ old: `KEY=${token("a")}\n`, new: `KEY=${token("b")}\n` }];
  const edit = await ask(second, { action: "fs.write", targets: ["/etc/app.conf"], params: { edits } });
  const compound = await ask(second, {
    action: "shell.exec",
    params: { command: "git push origin main && rm -rf /srv/other" },
  });
  const drop = await ask(second, { action: "db.drop", targets: ["orders"] });
  await project.approve(drop, { uses: 2, validForSeconds: 300, accounts: [ACCOUNT_A] });

  const { page, go, main } = await signedIn();
  await go(`/approvals/${edit}`);
  await shows(main.locator(".notice").first(), "The account has changed", "account-a", "account-b");
  await shows(region(page, "Operation"), "The secret in this line may have changed");
  await go(`/approvals/${drop}`);
  await shows(region(page, "Decision"), "Offered 2 uses within 5 min, also for account-a");
  await page.getByText("Terms:").click();
  await page.getByLabel("Other accounts that may use it").fill("anthropic:account-c anthropic : account-a");
  await press(page, "Approve");
  await shows(region(page, "Decision"), "The agent may go ahead");
  expect((await project.read(drop, "votes { offer { accounts { id } } }")).votes[1].offer.accounts).toEqual([
    { id: "account-c" },
    { id: "account-a" },
  ]);
  await go(`/approvals/${compound}`);
  await shows(region(page, "Operation"), "rm -rf");
  await page.getByRole("button", { name: "Send the task back" }).waitFor();
  expect(await page.getByRole("button", { name: "Allow repeats" }).count()).toBe(0);

  await go(`/approvals/${resecreted}`);
  await shows(region(page, "What changed"), "It changed, in a secret");
  await press(page, "Allow repeats");
  await press(page, "Give the grant");
  await shows(region(page, "Decision"), "is in force");
  await press(page, "Reject");
  await shows(region(page, "Decision"), "The agent is told no");
  await project.rework();
  await shows(region(page, "Decision"), "Rejection ended", "the agent can ask again", "standing grant has ended");
});

test("an admin is told what a freeze and a key really do", async () => {
  await (await newProject(server)).open();
  const { page, go, dialog } = await signedIn();
  await go("/freezes");
  await press(page, "New freeze");
  await page.getByLabel("Agent", { exact: true }).fill("Dev-1");
  await page.getByLabel("Reason").fill("A drill.");
  await press(page, "Freeze now");
  await shows(page.getByRole("table"), "It matches nobody known", 'there is "dev-1"');

  await go("/keys");
  await press(page, "New key");
  await page.getByLabel("Holder").fill("editor");
  await page.getByRole("checkbox", { name: /^EDIT_POLICY/ }).check();
  for (const [projects, refusal] of [
    ["shop billing", "Put commas between"],
    ["shop", "EDIT_POLICY does nothing"],
  ]) {
    await page.getByRole("textbox", { name: "Projects" }).fill(projects);
    await press(page, "Make the key");
    await shows(dialog.getByRole("alert"), refusal);
  }
  await press(page, "Cancel");
  await press(page.getByRole("row", { name: /^admin/ }), "Revoke");
  await shows(dialog, "This is the last key that has ADMIN");
});

test("an editor keeps a draft, and is told what an activation, a backtest and a try really give", async () => {
  const session = await (await newProject(server)).open();
  for (const _ of [1, 2]) await session.authorize({ operation: READ });
  const { page, go, main, dialog } = await signedIn();
  const settings = "counters: { reads: { actions: [fs.read], windowSeconds: 600, maxPerTask: 1 } }";
  await go("/policies/edit");
  await page.getByLabel("Settings, as YAML").fill(settings);
  const { revision: other } = await admin(
    'mutation { publishPolicy(draft: { settings: "approvals: { sameConversation: true }" }) { revision { id } } }',
  );
  await go("/policies");
  await page.getByRole("link", { name: "an unpublished draft" }).click();
  expect(await page.getByLabel("Settings, as YAML").inputValue()).toBe(settings);
  await press(page, "Publish");
  await press(page, "Activate");
  await admin(`mutation { activatePolicy(revision: "${other.id}") { result } }`);
  await press(page, "Activate now");
  await shows(dialog.getByRole("alert"), "Nothing was changed");
  await press(page, "Cancel");

  const revision = new URL(page.url()).pathname.split("/").at(-1);
  await press(page, "Backtest");
  await press(page, "Start");
  await shows(region(page, "Each decision that would change"), "LIMIT_REACHED");
  await region(page, "By rule").getByRole("row", { name: "LIMIT_REACHED" }).getByRole("link").click();
  await shows(main, "The outcome would change: Allowed → Denied");
  await page.getByLabel("Shell command").fill("git push origin main");
  await press(page, "Try the operation");
  await shows(region(page, "A new operation"), "Needs approval", "git.push");
  await expectAccessible(page);
  const { id } = await admin(`mutation { startPolicyTrial(kind: BACKTEST, revision: "${revision}") { id } }`);
  const { total } = await admin(`mutation { stopPolicyTrial(id: "${id}") { total } }`);
  await go(`/policies/trials/${id}`);
  await shows(main, `Stopped after 0 of ${total}`, "That says nothing of the rest");

  await go("/policies/built-in");
  await press(page, "Activate");
  await shows(dialog, "Follow upgrades");
  await press(page, "Activate now");
  await shows(page.getByRole("heading", { level: 1 }), "Active");
  expect((await admin("{ policyStatus { activation { pinned } } }")).activation.pinned).toBe(false);
});
