import { afterAll, beforeAll, expect, test } from "vitest";
import { expectToFit, PHONE, press, region, shows, useBrowser } from "../support/browser.ts";
import { newProject } from "../support/project.ts";
import { startTestServer } from "../support/server.ts";

const visit = useBrowser();
let server: Awaited<ReturnType<typeof startTestServer>>;

beforeAll(async () => {
  server = await startTestServer();
});
afterAll(() => server?.stop());

/** Markup, with a right-to-left override after it, and how that must read on a page. */
const sent = (field) => `"><img data-planted src=x onerror=alert(1)><b>${field}</b>\u202e`;
const seen = (field) => sent(field).replace("\u202e", "U+202E");
const sentAs = (...fields) => Object.fromEntries(fields.map((field) => [field, sent(field)]));

async function expectText(page, ...fields) {
  await shows(page.getByRole("main"), ...fields.map(seen));
  expect(await page.locator("[data-planted]").count()).toBe(0);
  expect(await page.locator("body").textContent()).not.toContain("\u202e");
}

async function go(page, path) {
  await page.evaluate((address) => history.pushState(null, "", address), path);
}

test("markup in every field that an agent supplies stays text, on every page", async () => {
  const project = await newProject(server, { subject: sent("caller"), attests: [sent("provider")] });
  const owner = sentAs("project", "agent", "role", "task", "thread", "conversation");
  const contract = { ...sentAs("workspace", "host", "goal"), tools: [sent("tools")] };
  const account = sentAs("provider", "id", "organization");
  const first = await project.open({ ...owner, contract, account });
  const ask = (session, operation) => session.authorize({ operation, justification: sent("justification") });
  const operation = {
    action: sent("action"),
    targets: [sent("target")],
    params: { [sent("key")]: [sent("value"), { lines: `a\n${sent("line")}` }] },
    snapshot: sentAs("snapshot"),
  };
  await project.approve((await ask(first, operation)).approval.id, {}, server.adminKey);
  const allowed = await ask(first, operation);
  await first.record({ name: sent("name"), receiptId: allowed.receipt.id, evidence: sentAs("evidence") });
  await project.record({ project: owner.project, task: owner.task, sessionlessReason: sent("sessionless") });
  await project.record({ project: owner.project, sessionId: sent("claim"), name: sent("claimant") });
  const second = await project.open({
    ...owner,
    contract,
    account: { ...account, id: sent("other") },
    resumes: first.id,
  });
  const { approval } = await ask(second, operation);
  const command = await ask(second, { action: "shell.exec", params: sentAs("command", "cwd") });
  const edits = [sentAs("old", "new")];
  const write = await ask(second, {
    action: "fs.write",
    targets: ["/etc/x"],
    params: { ...sentAs("content", "patch"), edits },
  });

  const everything = [...Object.keys({ ...owner, ...contract, ...account }), "caller", "justification"];
  const ofOperation = ["action", "target", "key", "value", "line", "snapshot"];
  const page = await visit(`${server.origin}/?view=all`, { key: server.adminKey });
  await expectText(page, "action", "target", "command", "project", "task", "agent", "other");
  const pages = {
    [`/approvals/${approval.id}`]: [...everything, ...ofOperation, "other"],
    [`/approvals/${write.approval.id}`]: ["content", "patch", "old", "new"],
    [`/decisions/${command.id}`]: ["command", "cwd"],
    [`/decisions/${allowed.id}`]: [...everything, ...ofOperation, "name", "evidence"],
    [`/history?${new URLSearchParams({ role: owner.role })}`]: ["action", "command", "project", "id", "role"],
    "/findings?kind=ACCOUNT_CHANGED": ["id", "other", "organization"],
    "/findings?kind=SYSTEM_ACTION": ["sessionless"],
    "/findings?kind=INVALID_CLAIM": ["claimant"],
    "/timeline": ["project", "task"],
    [`/timeline?${new URLSearchParams({ project: owner.project, task: owner.task })}`]: [
      "agent",
      "id",
      "other",
      "action",
    ],
    [`/policies/try?decision=${allowed.id}`]: ofOperation,
    "/policies/try": ["command", "task"],
    "/keys": ["caller", "provider"],
  };
  for (const [path, fields] of Object.entries(pages)) {
    await go(page, path);
    await expectText(page, ...fields);
    await expectToFit(page);
  }
  await go(page, `/approvals/${approval.id}`);
  await press(page, "Send the task back");
  await expectText(page, "task");
});

test("nothing of a long or padded operation is cut off or pushed out of sight", async () => {
  const project = await newProject(server);
  const session = await project.open({ task: "t".repeat(500) });
  const command = `npm publish${" ".repeat(3_000)}--tag far${"\n".repeat(300)}echo ${"x".repeat(5_000)}\u200b\u200b\u00a0\rend`;
  const deep = Array.from({ length: 40 }).reduce((inner) => ({ inner }), "bottom");
  const { approval } = await session.authorize({ operation: { action: "shell.exec", params: { command, deep } } });
  const page = await visit(`${server.origin}/approvals/${approval.id}`, { key: project.approverKey, ...PHONE });
  await shows(region(page, "Operation"), "Command (301 lines)", "invisible or direction-changing", "bottom");
  const lines = await page.locator(".line").allTextContents();
  expect(lines.join("\n")).toBe(command.replace("\u200b\u200b\u00a0\r", "U+200B×2U+00A0CR"));
  const rightmost = await page
    .locator("main *")
    .evaluateAll((all) =>
      Math.max(...all.flatMap((element) => [...element.getClientRects()].map(({ right }) => right))),
    );
  expect(rightmost).toBeLessThanOrEqual(PHONE.viewport.width);

  const content = Array.from({ length: 20_000 }, (_, line) => `line ${line + 1}`).join("\n");
  const rows = Array.from({ length: 2_000 }, (_, id) => ({ id, note: "a\nb\u202e" }));
  const large = await session.authorize({
    operation: { action: "fs.write", targets: ["/etc/x"], params: { content, rows } },
  });
  await go(page, `/approvals/${large.approval.id}`);
  await expect
    .poll(() =>
      page.evaluate("[...document.querySelectorAll('.line.added')].map((line) => line.textContent).join('\\n')"),
    )
    .toBe(content);
  const shown = await page.evaluate("[...document.querySelectorAll('.data .line')].map((line) => line.textContent)");
  expect(shown).toEqual(rows.map(({ id }) => `[${id}] {"id":${id},"note":"a\\nbU+202E"}`));
});
