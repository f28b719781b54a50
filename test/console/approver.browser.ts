import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { createClient } from "../../src/client/index.ts";
import { expectAccessible, PHONE, press, region, shows, useBrowser } from "../support/browser.ts";
import { ACCOUNT_A, ACCOUNT_B, newProject, PUSH } from "../support/project.ts";
import { startTestServer } from "../support/server.ts";

const visit = useBrowser();
let server: Awaited<ReturnType<typeof startTestServer>>;

beforeAll(async () => {
  const deploys = { actions: ["deploy.run"], approvers: 2, groups: ["release"], comment: true };
  server = await startTestServer({ settings: { approvals: { terms: { deploys } } } });
});
afterAll(() => server?.stop());

/** A pending request, open in its approver's browser. */
async function opened({ operation = PUSH, account, ...options } = {}) {
  const project = await newProject(server);
  const session = await project.open({ account });
  const { id } = (await session.authorize({ operation })).approval;
  const page = await visit(`${server.origin}/approvals/${id}`, { key: project.approverKey, ...options });
  await page.getByRole("button", { name: "Reject" }).waitFor();
  return { project, session, id, page };
}

test("an agent waiting in guard appears in the inbox, and proceeds on a click", async () => {
  const project = await newProject(server);
  const page = await visit(server.origin, { key: project.approverKey });
  await shows(page.getByRole("main"), "Nothing is waiting");

  const client = createClient({ url: server.url, key: project.agentKey, account: ACCOUNT_A });
  const session = await client.openSession({ ...project.owner, contract: { workspace: "/srv/shop" } });
  let runs = 0;
  const command = { action: "shell.exec", params: { command: "npm test && npm publish", cwd: "/srv/shop" } };
  const guarded = session.guard(command, () => ++runs, { justification: "The release is ready." });

  await page.getByRole("link", { name: "npm publish" }).click();
  await shows(region(page, "Operation"), "npm test && npm publish", "/srv/shop");
  await shows(region(page, "The rule that asked"), "Needs approval", "npm publish");
  await shows(region(page, "The agent's own words"), "The release is ready.", "Not checked");
  await shows(region(page, "Who and where"), "account-a", "Attested", "/srv/shop");
  await shows(region(page, "Decision"), "23 h 59 min left", "0 of 1 approval");
  expect(runs).toBe(0);

  await press(page, "Approve");
  expect(await guarded).toBe(1);
  await shows(region(page, "Decision"), "the agent has used it", "1 of 1 time");
});

test("a request under another account leads with the change, and can be granted on wider terms", async () => {
  const project = await newProject(server);
  const { session } = await project.approved({ account: ACCOUNT_A });
  const { approval } = await (await project.open({ account: ACCOUNT_B, resumes: session.id })).authorize();
  const page = await visit(`${server.origin}/approvals/${approval.id}`, { key: project.approverKey });
  await shows(region(page, "What changed"), "Same conversation, same operation, account account-a → account-b");

  await page.getByText("Terms: 1 use").click();
  await page.getByLabel("Uses").fill("3");
  await page.getByLabel("Valid for").selectOption("15 min");
  await page.getByLabel("Also for the earlier account").check();
  await page.getByLabel("Other accounts that may use it").fill("account-c");
  await press(page, "Approve");
  await shows(page.getByRole("alert"), "as provider:id");
  await page.getByLabel("Other accounts that may use it").fill("anthropic: account-c");
  await press(page, "Approve");
  await shows(region(page, "Decision"), "0 of 3 times");
  const granted = await project.read(approval.id, "usesGranted grantedAt expiresAt accounts { id }");
  expect(granted.accounts.map(({ id }) => id).sort()).toEqual(["account-a", "account-c"]);
  expect(Date.parse(granted.expiresAt) - Date.parse(granted.grantedAt)).toBe(900_000);

  await press(page, "Revoke");
  await press(page.getByRole("dialog"), "Revoke");
  await shows(region(page, "Decision"), "It was withdrawn");
});

test("an operation that was allowed before carries a warning", async () => {
  const project = await newProject(server);
  const { session } = await project.approved();
  const { receipt } = await session.authorize();
  const { approval } = await session.authorize();
  const page = await visit(`${server.origin}/approvals/${approval.id}`, { key: project.approverKey });
  await shows(page.getByRole("main"), "allowed before, and its result is unknown");
  await session.record({ receiptId: receipt.id, result: "SUCCEEDED" });
  await page.reload();
  await shows(page.getByRole("main"), "already ran once", "Succeeded");

  const next = await session.authorize({ operation: { ...PUSH, snapshot: { head: "9be07d3" } } });
  await page.goto(`${server.origin}/approvals/${next.approval.id}`);
  await shows(region(page, "What changed"), "different snapshot, same caller", "4f2a9c1", "9be07d3");
  expect(await page.getByRole("main").innerText()).not.toContain("already ran");
});

test("a long snapshot that changed is a diff, and only a freeze that stops the request is shown on it", async () => {
  const project = await newProject(server);
  const session = await project.open({ account: ACCOUNT_A });
  const planning = (verb) => ({ ...PUSH, snapshot: { plan: `${"keep\n".repeat(30)}${verb} database\n` } });
  await project.approve((await session.authorize({ operation: planning("resize") })).approval.id);
  const { approval } = await session.authorize({ operation: planning("destroy") });
  const freeze = ({ provider, id }) =>
    server.gql(server.adminKey, "mutation ($input: FreezeInput!) { freeze(input: $input) { id } }", {
      input: { project: project.owner.project, account: { provider, id }, reason: "In doubt." },
    });
  await freeze(ACCOUNT_A);
  await freeze(ACCOUNT_B);
  const page = await visit(`${server.origin}/approvals/${approval.id}`, { key: project.approverKey });
  await shows(
    page.getByRole("main"),
    "account account-a at anthropic, even one that is approved",
    "28 unchanged lines",
  );
  expect(await page.getByRole("main").innerText()).not.toContain("account-b");
  const changed = region(page, "What changed").locator(".removed, .added");
  expect(await changed.allInnerTexts()).toEqual(["resize database", "destroy database"]);
});

test("the keyboard alone rejects one request with a comment and approves the next", async () => {
  const project = await newProject(server);
  const session = await project.open();
  const older = (await session.authorize({ operation: { ...PUSH, targets: ["origin/older"] } })).approval;
  const newer = (await session.authorize()).approval;
  const page = await visit(server.origin, { key: project.approverKey });
  const type = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await shows(page.getByRole("main"), "origin/older");
  await type("j", "Enter");
  await page.getByLabel("Comment").waitFor();
  await type("C");
  await page.keyboard.type("not a Friday job");
  await type("Escape", "r", "Enter");
  await shows(page.locator(":focus"), "Next request");
  await type("Enter");
  await shows(region(page, "Operation"), "origin/older");
  await type("a");
  expect(await project.statusOf(older.id)).toBe("PENDING");
  await type("Enter");
  await shows(region(page, "Decision"), "The agent may go ahead");
  expect(await project.read(newer.id, "status votes { comment }")).toEqual({
    status: "REJECTED",
    votes: [{ comment: "not a Friday job" }],
  });
  await shows(page.locator(":focus"), "Back to the inbox");
  await type("n");
  await shows(page.getByRole("main"), "Nothing is waiting");
});

test("a file edit is a diff, and on a phone it comes before the buttons", async () => {
  const edits = [{ old: "a = 1\nb = 2\n", new: "a = 1\nb = 3\n", all: true }];
  const operation = { action: "fs.write", targets: ["/etc/app.conf"], params: { edits, mode: "0777" } };
  const { project, id, page } = await opened({ operation, ...PHONE });
  expect(await page.locator(".line.removed").allInnerTexts()).toEqual(["b = 2"]);
  expect(await page.locator(".line.added").allInnerTexts()).toEqual(["b = 3"]);
  await shows(region(page, "Operation"), "Everywhere that the old text occurs", "mode", "0777");
  const topOf = async (name) => (await region(page, name).boundingBox()).y;
  expect(await topOf("Decision")).toBeGreaterThan(await topOf("Who and where"));
  expect(await topOf("Decision")).toBeLessThan(await topOf("Session"));
  await shows(page.getByRole("button", { name: "Menu" }), "1");
  await page.getByRole("button", { name: "Approve" }).tap();
  await expect.poll(() => project.statusOf(id)).toBe("APPROVED");
});

test("two approvers of the right group each give a comment", async () => {
  const { project, id, page: outsider } = await opened({ operation: { action: "deploy.run", targets: ["prod"] } });
  await shows(region(outsider, "Decision"), "Only the group release may approve");
  expect(await outsider.getByRole("button", { name: "Approve" }).isDisabled()).toBe(true);

  const keyOf = (subject) => server.createKey({ subject, permissions: ["APPROVE"], groups: ["release"] });
  await project.approve(id, { comment: "Checked the plan." }, await keyOf("release-lead"));
  await shows(region(outsider, "Decision"), "1 of 2 approvals", "key:release-lead approved", "Checked the plan.");

  const page = await visit(outsider.url(), { key: await keyOf("on-call") });
  await press(page, "Approve");
  await page.locator("textarea:invalid:focus").fill("Watching it.");
  await press(page, "Approve");
  await shows(region(page, "Decision"), "The agent may go ahead");
});

test("a request that someone else decides closes on the page", async () => {
  const { project, id, page } = await opened();
  await project.reject(id, "No.", server.adminKey);
  await shows(region(page, "Decision"), "key:admin rejected it while you had it open");
  expect(await page.getByRole("button", { name: /Approve|Allow repeats/ }).count()).toBe(0);
});

test("a vote made with no connection fails, and is not sent later", async () => {
  const { project, id, page } = await opened();
  await page.context().setOffline(true);
  await shows(page.getByRole("main"), "The connection is lost");
  await press(page, "Approve");
  await shows(region(page, "Decision"), "The server did not answer");
  await expectAccessible(page);
  await page.context().setOffline(false);
  await page.getByText("The connection is lost").waitFor({ state: "detached" });
  expect(await project.statusOf(id)).toBe("PENDING");
});

test("the inbox catches up after the server has restarted", async () => {
  const first = await startTestServer();
  onTestFinished(first.stop);
  const page = await visit(first.origin, { key: first.adminKey });
  await shows(page.getByRole("main"), "Nothing is waiting");
  await first.halt();
  await shows(page.getByRole("main"), "The connection is lost");
  const second = await startTestServer({ beside: first, env: { PORT: new URL(first.url).port } });
  onTestFinished(second.stop);
  await (await (await newProject(second)).open()).authorize();
  await shows(page.getByRole("main"), "origin/release");
});

test("a standing grant is given from a request and revoked from its list, and a task is sent back", async () => {
  const { project, session, id, page } = await opened();
  await press(page, "Allow repeats");
  await shows(page.getByRole("dialog"), "Any arguments, content or commit will be allowed");
  await page.getByLabel("Targets").fill("origin/feature/*");
  await press(page, "Give the grant");
  await page.getByRole("link", { name: "standing grant", exact: true }).click();
  const operation = { ...PUSH, targets: ["origin/feature/cart"] };
  expect((await session.preview({ operation })).outcome).toBe("ALLOW");
  await press(page, "Revoke");
  await press(page, "Revoke the grant");
  await shows(page.getByRole("main"), "No standing grant is in force");
  expect((await session.preview({ operation })).outcome).toBe("REQUIRE_APPROVAL");

  await page.goBack();
  await press(page, "Send the task back");
  await page.getByLabel("Reason").fill("The plan changed.");
  await press(page, "Send back");
  await shows(region(page, "Decision"), "Stale");
  expect(await project.statusOf(id)).toBe("STALE");
});

test("an approver sees no other project, and no page beyond their permission", async () => {
  const elsewhere = await newProject(server);
  const { approval } = await (await elsewhere.open()).authorize();
  const { approverKey } = await newProject(server);
  const page = await visit(`${server.origin}/approvals/${approval.id}`, { key: approverKey });
  await shows(page.getByRole("main"), "There is no such request in your projects");
  const sections = page.getByRole("navigation", { name: "Sections" }).getByRole("link");
  expect((await sections.allInnerTexts()).map((name) => name.trim())).toEqual([
    "Inbox",
    "Standing grants",
    "Marks",
    "Freezes",
  ]);
  await page.goto(`${server.origin}/keys`);
  await shows(page.getByRole("main"), "You may not see this page", "ADMIN");
});
