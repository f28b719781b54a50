import { afterAll, beforeAll, expect, test } from "vitest";
import { expectAccessible, region, shows, useBrowser } from "../support/browser.ts";
import { newProject, PUSH } from "../support/project.ts";
import { startTestServer } from "../support/server.ts";

const visit = useBrowser();
let server: Awaited<ReturnType<typeof startTestServer>>;

beforeAll(async () => {
  server = await startTestServer();
});
afterAll(() => server?.stop());

test("an approver sees what was said of the request before, and what the agent changed", async () => {
  const project = await newProject(server);
  const session = await project.open();
  const ask = async (head) =>
    (await session.authorize({ operation: { ...PUSH, targets: ["origin/fix"], snapshot: { head } } })).approval.id;
  await project.reject((await session.authorize()).approval.id, "Use a <b>branch</b>");
  const second = await ask("1");

  const page = await visit(`${server.origin}/approvals/${second}`, { key: server.adminKey });
  const go = (path) => page.evaluate((to) => history.pushState(null, "", to), path);
  await shows(region(page, "What was corrected"), "rejected it", "Use a <b>branch</b>", "origin/release", "origin/fix");
  await expectAccessible(page);
  await project.rework();
  await shows(page.getByRole("main"), "sent back the task");

  await go(`/approvals/${await ask("2")}`);
  await shows(region(page, "What changed"), "sent back the task", "again", "snapshot.head");
  expect(await region(page, "What was corrected").count()).toBe(0);

  await go(`/timeline?project=${project.owner.project}&task=task-1`);
  await shows(page.getByRole("table"), "rejected it. Changed: targets, snapshot.", "the task. Changed: snapshot.");
});
