import { readFileSync } from "node:fs";
import { afterAll, beforeAll, expect, test } from "vitest";
import { busyQuarter } from "../audit/quarter.ts";
import { expectAccessible, press, region, shows, useBrowser } from "../support/browser.ts";

const visit = useBrowser();
let { server, auditor }: any = {};
beforeAll(async () => {
  ({ server, auditor } = await busyQuarter());
});
afterAll(() => server?.stop());

test("last quarter's report is shown, downloaded and opened to print, in the reader's time zone", async () => {
  const page = await visit(`${server.origin}/report`, { key: auditor, timezoneId: "Europe/Paris" });
  await press(page, "Make the report");
  await shows(
    page.getByRole("main"),
    "Complete. Rows: 20.",
    "2025-Q3: from 2025-07-01 00:00:00 +02:00",
    "Self-approval: 1",
  );
  await shows(region(page, "Operations").locator("tbody tr").first(), "Receipt reused");
  await expectAccessible(page);

  const [file] = await Promise.all([page.waitForEvent("download"), press(page, "Download CSV")]);
  expect(file.suggestedFilename()).toBe("throughline-report-2025-Q3.csv");
  expect(readFileSync(await file.path(), "utf8")).toContain('"SELF_APPROVAL"');

  const [sheet] = await Promise.all([page.waitForEvent("popup"), press(page, "Page to print")]);
  await sheet.getByText("End of the report.").waitFor();
  await shows(sheet.locator("body"), "<img src=x onerror=alert(1)> \\u{202e}", "Ran with no receipt");
  expect([await sheet.locator("tbody tr").count(), await sheet.locator("img").count()]).toEqual([20, 0]);
  const warning = sheet.getByText("This report is cut off");
  expect(await warning.isVisible()).toBe(false);
  await sheet.locator("footer").evaluate((footer) => footer.remove());
  expect(await warning.isVisible()).toBe(true);
});

test("an auditor counts by target, sees who could approve, and finds a revoked key in use", async () => {
  const key = await server.createKey({ subject: "left", person: "cy@x.example", permissions: ["APPROVE"] });
  const { keyId } = await server.gql(key, "{ viewer { keyId } }");
  await server.gql(server.adminKey, `mutation { revokeApiKey(id: "${keyId}") { id } }`);
  await expect(server.gql(key, "{ viewer { keyId } }")).rejects.toThrow("revoked");

  const page = await visit(`${server.origin}/history?days=all`, { key: auditor });
  await page.getByRole("navigation", { name: "Count by" }).getByRole("link", { name: "target" }).click();
  await region(page, "Decisions by target").getByRole("link", { name: "origin/main" }).click();
  await expect.poll(() => page.getByRole("table", { name: "Decisions" }).locator("tbody tr").count()).toBe(2);

  await page.goto(`${server.origin}/permissions?permission=APPROVE&days=all`);
  await shows(page.locator("tbody tr").first(), "cy@x.example", "given by key:admin", "APPROVE", "Revoked");
  await page.goto(`${server.origin}/findings?kind=KEY_REFUSED&days=all`);
  await shows(page.getByRole("table", { name: "Ended key used" }), "key:left was revoked");
});
