import { afterAll, beforeAll, expect, test } from "vitest";
import { expectAccessible, press, region, shows, useBrowser } from "../support/browser.ts";
import { codes, newProject } from "../support/project.ts";
import { startTestServer } from "../support/server.ts";

const visit = useBrowser();
let server: Awaited<ReturnType<typeof startTestServer>>;

beforeAll(async () => {
  server = await startTestServer({ settings: { approvals: { defaults: { terminal: true } } } });
});
afterAll(() => server?.stop());

const run = (command) => ({ operation: { action: "shell.exec", params: { command } } });

test("Always shows its pattern first, and an answer in the terminal is shown as no vote", async () => {
  const project = await newProject(server);
  const session = await project.open();
  const asked = async (command) => (await session.authorize(run(command))).approval.id;
  const page = await visit(`${server.origin}/approvals/${await asked("frob status -v")}`, { key: project.approverKey });
  await shows(region(page, "Decision"), "running frob status", "every agent and task");
  await expectAccessible(page);
  await press(page, "Always");
  await shows(region(page, "Decision"), "The agent may go ahead");
  expect(codes(await session.authorize(run("frob status")))).toEqual(["STANDING_GRANT"]);

  const approvalId = await asked("nitz");
  await session.authorize({ ...run("nitz"), approvalId, answeredInTerminal: true });
  await page.goto(`${server.origin}/approvals/${approvalId}`);
  await shows(region(page, "Decision"), "answered in the terminal", "no approver voted");

  await page.goto(`${server.origin}/grants`);
  await shows(page.getByRole("row", { name: /frob status/ }), "every task", "1 time", "Until revoked");
  await shows(page.getByRole("row", { name: /nitz/ }), "the terminal of");
});
