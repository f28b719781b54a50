import { expect, onTestFinished, test } from "vitest";
import { expectAccessible, press, region, shows, useBrowser } from "../support/browser.ts";
import { newProject } from "../support/project.ts";
import { startTestServer } from "../support/server.ts";

const visit = useBrowser();

const settings = (effect) => `operations:\n  rules:\n    pushes:\n      effect: ${effect}\n      actions: [git.push]\n`;

async function editing(config = {}) {
  const server = await startTestServer({ config });
  onTestFinished(server.stop);
  const session = await (await newProject(server)).open();
  const keyOf = (subject) => server.createKey({ subject, permissions: ["EDIT_POLICY"] });
  const page = await visit(server.origin, { key: await keyOf("policy-author") });
  await page.getByRole("link", { name: "Edit settings" }).click();
  return { server, session, page, keyOf, outcome: async () => (await session.preview()).outcome };
}

test("settings are edited, tried, published, backtested, shadowed, activated and rolled back", async () => {
  const { session, page, outcome } = await editing();
  const past = await session.authorize();
  const main = page.getByRole("main");
  await page.getByLabel("Settings, as YAML").fill(settings("permit"));
  await shows(main, "Not valid", "settings.yaml:4");
  expect(await page.locator(".line.faulty").textContent()).toContain("permit");
  expect(await page.getByRole("button", { name: "Publish" }).isDisabled()).toBe(true);

  await page.getByLabel("Settings, as YAML").fill(settings("allow"));
  await shows(region(page, "Changes"), "operations.rules.pushes");
  await page.getByLabel("Try it on a past decision").fill(past.id);
  await shows(main, "The outcome would change: Needs approval → Allowed");
  await page.getByLabel("What it is for").fill("Pushes need no approval.");
  await press(page, "Publish");
  await shows(region(page, "Settings"), "operations.rules.pushes", "not set");
  expect(await outcome()).toBe("REQUIRE_APPROVAL");
  await page.getByRole("link", { name: "Rego" }).click();
  await shows(page.locator('[data-token="keyword"]').first(), "package");

  await press(page, "Backtest");
  await press(page, "Start");
  await shows(main, "Finished", "1\nwould be looser");
  await shows(region(page, "Each decision that would change"), "Policy");
  await region(page, "By rule").getByRole("link").click();
  await shows(region(page, "Under the candidate"), "Allowed", "pushes");
  await page.goBack();
  await page.getByRole("link", { name: "Revision" }).click();

  await press(page, "Shadow");
  await press(page, "Start");
  await shows(main, "Following", "No answer would change so far");
  await session.authorize();
  await press(page, "Stop");
  await shows(main, "Finished", "1\nwould be looser");
  await page.getByRole("link", { name: "Revision" }).click();

  await press(page, "Activate");
  await shows(page.getByRole("dialog"), "operations.rules.pushes");
  await press(page, "Activate now");
  await shows(page.getByRole("heading", { level: 1 }), "Active");
  expect(await outcome()).toBe("ALLOW");

  await page.getByRole("main").getByRole("link", { name: "Policies" }).click();
  await press(page, "Roll back");
  await press(page, "Roll back now");
  await shows(region(page, "In force"), "Built in");
  expect(await outcome()).toBe("REQUIRE_APPROVAL");
});

test("where it takes two people, one proposes and another confirms", async () => {
  const { server, page, keyOf, outcome } = await editing({ secondPersonActivates: true });
  await page.getByLabel("Settings, as YAML").fill(settings("deny"));
  await press(page, "Publish");
  await press(page, "Activate");
  await press(page, "Propose it");
  await shows(page.getByRole("main"), "waits for a second person");
  expect(await outcome()).toBe("REQUIRE_APPROVAL");

  const second = await visit(server.origin, { key: await keyOf("policy-reviewer") });
  await press(second, "Activate");
  await expectAccessible(second);
  await press(second, "Activate now");
  await shows(region(second, "In force"), "key:policy-author and key:policy-reviewer");
  expect(await outcome()).toBe("DENY");
});
