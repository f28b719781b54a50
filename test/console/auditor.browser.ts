import { readFileSync } from "node:fs";
import { afterAll, beforeAll, expect, test } from "vitest";
import { openCheckpoint, parseVerifierKey } from "../../src/ledger/note.ts";
import { press, region, shows, useBrowser } from "../support/browser.ts";
import { ACCOUNT_A, ACCOUNT_B, newProject, READ } from "../support/project.ts";
import { startTestServer } from "../support/server.ts";

const visit = useBrowser();
let server: Awaited<ReturnType<typeof startTestServer>>;
let project: Awaited<ReturnType<typeof newProject>>;
let key: string;
let spent: { id: string; receipt: { id: string } };

/** Account A reads twice, and after a resume spends an approval. Account B then resumes, and asks again. */
beforeAll(async () => {
  server = await startTestServer();
  await (await (await newProject(server)).open()).authorize({ operation: { action: "secret.thing" } });
  project = await newProject(server);
  key = await server.createKey({ subject: "auditor", permissions: ["AUDIT"], projects: [project.owner.project] });
  const { session } = await project.approved({ account: ACCOUNT_A });
  await session.authorize({ operation: READ });
  await session.authorize({ operation: READ });
  await session.close();
  const resumed = await project.open({ account: ACCOUNT_A, resumes: session.id });
  spent = await resumed.authorize();
  await resumed.record({ receiptId: spent.receipt.id, result: "SUCCEEDED", evidence: { exitCode: 0 } });
  await (await project.open({ account: ACCOUNT_B, resumes: resumed.id })).authorize();
  await project.record({ sessionId: "ses_made_up", name: "deploy-skill" });
});
afterAll(() => server?.stop());

const rowsOf = (page) => page.getByRole("table", { name: "Decisions" }).locator("tbody tr");

test("filters are kept in the address, and drive the list and the chart", async () => {
  const page = await visit(`${server.origin}/history`, { key, timezoneId: "Asia/Kathmandu" });
  await expect.poll(() => rowsOf(page).count()).toBe(5);
  const totals = async () => (await page.locator(".total b").allInnerTexts()).map(Number);
  await expect.poll(totals).toEqual([3, 2, 0]);

  const suggested = () =>
    page.getByLabel("Account").evaluate(({ list }) => [...list.options].map(({ value }) => value));
  await expect.poll(suggested).toEqual(["account-a", "account-b"]);
  await page.getByLabel("Account").fill(" account-b ");
  await page.keyboard.press("Enter");
  await expect.poll(totals).toEqual([0, 1, 0]);
  expect(new URL(page.url()).search).toBe("?account=account-b");
  await page.reload();
  await expect.poll(() => rowsOf(page).count()).toBe(1);

  await page.getByRole("link", { name: ": 1 needs approval" }).click();
  await shows(region(page, "Outcomes over time"), "By hour");
  await page.getByRole("link", { name: ": 1 needs approval" }).waitFor();
  await page.getByRole("button", { name: "Remove the filter Account" }).click();
  await page.getByRole("button", { name: "Remove the filter Outcome" }).click();
  await page.getByLabel("Period").selectOption("All time");
  await expect.poll(totals).toEqual([3, 2, 0]);

  await page.goto(`${server.origin}/history?since=yesterday`);
  await shows(page.getByRole("alert").first(), "RFC 3339");
});

test("an export holds the decisions that match", async () => {
  const page = await visit(`${server.origin}/history?action=git.push&outcome=ALLOW`, { key });
  await press(page, "Export");
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Download")]);
  const [, ...rows] = readFileSync(await download.path(), "utf8")
    .trim()
    .split("\n");
  expect(download.suggestedFilename()).toMatch(/\.csv$/);
  expect(rows).toEqual([expect.stringContaining(spent.id)]);
});

test("a decision shows the four continuities side by side, its receipt and its proof", async () => {
  const page = await visit(`${server.origin}/history?code=APPROVAL_GRANTED`, { key });
  await rowsOf(page).getByRole("link").click();
  await shows(region(page, "Reasons"), "APPROVAL_GRANTED");
  await shows(region(page, "Receipt"), spent.receipt.id, "key:approver-", "Succeeded", "exitCode");
  await shows(region(page, "Proof"), "as it was signed");
  const cards = await region(page, "The four continuities").locator(".card").all();
  expect(await Promise.all(cards.map((card) => card.getAttribute("data-status")))).toEqual(Array(4).fill("HOLDS"));
  expect(new Set(await Promise.all(cards.map(async (card) => (await card.boundingBox()).y))).size).toBe(1);

  const lines = await region(page, "Proof").locator(".listing").first().locator(".line").allTextContents();
  const verifier = parseVerifierKey(server.gate.ledger.signer.verifierKey);
  expect(openCheckpoint(`${lines.join("\n")}\n`, verifier).size).toBe(server.gate.ledger.head.size);

  await page.getByRole("main").getByRole("link", { name: "History" }).click();
  await expect.poll(() => new URL(page.url()).search).toBe("?code=APPROVAL_GRANTED");
});

test("a decision whose row was altered in the database says so", async () => {
  const { id } = await (await (await newProject(server)).open()).authorize();
  await server.gate.db.updateTable("decisions").set({ outcome: "ALLOW" }).where("id", "=", id).execute();
  const page = await visit(`${server.origin}/decisions/${id}`, { key: server.adminKey });
  await shows(page.getByRole("alert"), "not as it was signed", "outcome");
});

test("a finding leads to a timeline with a lane for each session, marked by account", async () => {
  const page = await visit(`${server.origin}/findings`, { key });
  await page.getByRole("link", { name: "1 False claim" }).click();
  await shows(page.getByRole("table"), "deploy-skill");
  await page.getByRole("link", { name: "1 Account changed" }).click();
  await shows(page.getByRole("table"), "account-a at anthropic → account-b at anthropic");
  await page.getByRole("link", { name: "Timeline", exact: true }).click();

  const lanes = region(page, "Lanes");
  await expect.poll(() => lanes.locator(".account-mark").allInnerTexts()).toEqual(["A", "A", "B"]);
  const colours = await lanes
    .locator(".life")
    .evaluateAll((all) => all.map((bar) => getComputedStyle(bar).borderColor));
  expect([colours[1] === colours[0], colours[2] === colours[0]]).toEqual([true, false]);
  expect(await lanes.locator(".marker").evaluateAll((all) => all.map(({ ariaLabel }) => ariaLabel))).toEqual([
    ...["Opened", "Asked a person", "Approved", "2 calls allowed", "Closed"],
    ...["Resumed", "Used an approval", "Ran", "Account changed", "Asked a person", "False claim"],
  ]);

  await shows(region(page, "Events").getByRole("row", { name: /^Approved/ }), "origin/release");

  await lanes.getByRole("link", { name: "Asked a person" }).last().click();
  await shows(region(page, "Decision"), "you need the permission APPROVE");
  expect(await page.getByRole("link", { name: "Policies" }).count()).toBe(0);
  await page.getByRole("link", { name: "Its decisions" }).click();
  await shows(page.getByRole("table", { name: "Decisions" }), "PRINCIPAL_CHANGED");
  expect(await rowsOf(page).count()).toBe(1);
});
