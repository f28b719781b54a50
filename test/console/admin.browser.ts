import { afterAll, beforeAll, expect, test } from "vitest";
import { expectAccessible, press, shows, useBrowser } from "../support/browser.ts";
import { codes, newProject, READ } from "../support/project.ts";
import { startTestServer } from "../support/server.ts";

const visit = useBrowser();
let server: Awaited<ReturnType<typeof startTestServer>>;
let key: string;

beforeAll(async () => {
  server = await startTestServer();
  key = await server.createKey({ subject: "operator", permissions: ["ADMIN"] });
});
afterAll(() => server?.stop());

test("an admin makes a key, sees its secret once, and revokes it", async () => {
  const page = await visit(server.origin, { key });
  await page.getByRole("link", { name: "Keys" }).click();
  await press(page, "New key");
  await page.getByLabel("Holder").fill("ci-runner");
  await page.getByRole("checkbox", { name: /^ACT/ }).check();
  await page.getByRole("checkbox", { name: /^APPROVE/ }).check();
  await page.getByRole("textbox", { name: "Projects" }).fill(" shop , billing,");
  await press(page, "Make the key");
  await shows(page.getByRole("alert"), "an agent could approve itself");
  await expectAccessible(page);
  await page.getByRole("checkbox", { name: /^APPROVE/ }).uncheck();
  await press(page, "Make the key");

  const secret = await page.locator(".secret").innerText();
  const viewer = () => server.gql(secret, "{ viewer { caller permissions projects agents } }");
  expect(await viewer()).toEqual({
    caller: "key:ci-runner",
    permissions: ["ACT"],
    projects: ["billing", "shop"],
    agents: null,
  });
  await press(page, "Done");
  expect(await page.content()).not.toContain(secret);

  const row = page.getByRole("row", { name: "ci-runner" });
  await press(row, "Revoke");
  await press(page, "Revoke the key");
  await row.waitFor({ state: "detached" });
  await expect(viewer()).rejects.toMatchObject({ code: "UNAUTHENTICATED" });
});

test("an admin freezes a project and lifts the freeze", async () => {
  const project = await newProject(server);
  const session = await project.open();
  const page = await visit(`${server.origin}/freezes`, { key });
  await press(page, "New freeze");
  await page.getByLabel("Project").fill(project.owner.project);
  await page.getByLabel("Reason").fill("A token leaked.");
  await press(page, "Freeze now");
  await shows(page.getByRole("table"), project.owner.project, "A token leaked.");
  expect(codes(await session.authorize({ operation: READ }))).toContain("FROZEN");

  await press(page, "Lift");
  await press(page, "Lift the freeze");
  await shows(page.getByRole("main"), "Nothing is frozen");
  expect((await session.authorize({ operation: READ })).outcome).toBe("ALLOW");
});
