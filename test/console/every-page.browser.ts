import { existsSync } from "node:fs";
import { createInterface } from "node:readline";
import { expect, test } from "vitest";
import { expectAccessible, expectToFit, PHONE, useBrowser } from "../support/browser.ts";
import { scratchWith } from "../support/policy.ts";
import { launch } from "../support/serve.ts";

const visit = useBrowser();

/** Each step is the name of a link on the page before it, and a text that shows that the new page has loaded. */
const TOURS = {
  Inbox: [["origin/release", "work-a → personal-b"]],
  "Standing grants": [],
  History: [["gateway.conf", "as it was signed"]],
  Observed: [],
  Findings: [],
  Timelines: [["checkout-retry", "Show routine work"]],
  Permissions: [],
  Policies: [
    [/^[0-9a-f]{12}$/, "The compiled rules"],
    ["Rego", "Came with Throughline"],
    ["Edit a copy", "Valid."],
    ["Policies", "In force"],
    ["Try a decision", "The latest calls that asked a person"],
    ["Policies", "In force"],
    ["Backtests and shadows", "Following"],
    ["Backtest of", "Each decision that would change"],
    ["retry-webhooks", "Under the candidate"],
  ],
  Marks: [],
  Freezes: [],
  Keys: [],
};

test("demo --serve fills every page, and axe finds nothing on any: wide and light, then on a phone and dark", async () => {
  const demo = launch(["demo", "--serve"], { THROUGHLINE_DATA_DIR: scratchWith() });
  let printed = "";
  for await (const line of createInterface(demo.child.stdout)) {
    printed += `${line}\n`;
    if (line.includes("Ctrl-C")) break;
  }
  demo.child.stdout.resume();
  const page = await visit(/http\S+#link=\S+/.exec(printed)[0]);
  const wide = page.viewportSize();
  const main = page.getByRole("main");

  async function check() {
    await expectAccessible(page);
    // The least room that a table has: beside the sidebar, and just before its rows are stacked.
    for (const width of [861, 1160]) {
      await page.setViewportSize({ ...wide, width });
      await expectToFit(page);
    }
    await page.setViewportSize(PHONE.viewport);
    await page.emulateMedia({ colorScheme: "dark" });
    await expectAccessible(page);
    await page.setViewportSize(wide);
    await page.emulateMedia({ colorScheme: "light" });
  }

  for (const [section, steps] of Object.entries(TOURS)) {
    await page.getByRole("navigation", { name: "Sections" }).getByRole("link", { name: section }).click();
    await main.getByRole("heading", { name: section, level: 1 }).waitFor();
    await main.getByRole("table").waitFor();
    await check();
    for (const [name, text] of steps) {
      await main.getByRole("link", { name }).first().click();
      await main.getByText(text).first().waitFor();
      await check();
    }
  }

  expect(await demo.stop("SIGINT")).toEqual({ code: 0, stderr: "" });
  expect(existsSync(/THROUGHLINE_DATA_DIR=(\S+)/.exec(printed)[1])).toBe(false);
}, 240_000);
