import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import axe from "axe-core";
import { chromium } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";

export const PHONE = { viewport: { width: 390, height: 844 }, isMobile: true, hasTouch: true };

const DISABLED_FEATURES = [
  // Each of these starts a renderer for every new profile, which nearly doubles what a visit costs.
  ...["WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "SpareRendererForSitePerProcess"],
  // This list takes the place of Playwright's own, of which these matter here.
  ...["AvoidUnnecessaryBeforeUnloadCheckSync", "DestroyProfileOnBrowserClose", "PaintHolding", "HttpsUpgrades"],
  ...["MediaRouter", "OptimizationHints", "NetworkTimeServiceQuerying", "AimEnabled", "PreconnectToSearch"],
].join(",");

/** The system's Chromium, with a temporary profile. It can resolve no name, so it reaches nothing but loopback. */
export function launchChromium() {
  const onPath = (process.env.PATH ?? "").split(delimiter).map((directory) => join(directory, "chromium"));
  const executablePath = process.env.CHROMIUM ?? onPath.find((path) => existsSync(path));
  if (!executablePath) throw new Error("Install chromium, or set CHROMIUM to a Chrome or Chromium program.");
  const args = [
    "--disable-background-networking",
    `--disable-features=${DISABLED_FEATURES}`,
    "--disable-gpu",
    "--disable-software-rasterizer",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
  ];
  return chromium.launch({ executablePath, args });
}

/**
 * One browser for a test file. Returns `visit(url, {key, ...context options})`, which opens a page in a profile of its
 * own and signs in if given a key. The test fails if a page throws, breaks the content security policy, or asks for
 * anything from an origin other than the first and those in `alsoOrigins`.
 */
export function useBrowser() {
  let browser: Awaited<ReturnType<typeof launchChromium>>;
  beforeAll(async () => {
    browser = await launchChromium();
  });
  afterAll(() => browser?.close());

  return async function visit(url, { key, alsoOrigins = [], ...options } = {}) {
    const context = await browser.newContext({ viewport: { width: 1360, height: 900 }, ...options });
    context.setDefaultTimeout(20_000);
    const origins = [new URL(url).origin, ...alsoOrigins];
    const faults = [];
    context.on("weberror", (thrown) => faults.push(thrown.error().message));
    context.on("console", (said) => /Content.Security.Policy|Trusted/i.test(said.text()) && faults.push(said.text()));
    context.on("request", (request) => origins.includes(new URL(request.url()).origin) || faults.push(request.url()));
    onTestFinished(async () => {
      await context.close();
      expect(faults).toEqual([]);
    });
    const page = await context.newPage();
    await page.goto(url);
    if (key) {
      await signInWithKey(page, key);
      await page.getByRole("link", { name: "Throughline" }).waitFor();
    }
    return page;
  };
}

export async function signInWithKey(page, key) {
  await page.getByLabel("API key").fill(key);
  await press(page, "Sign in");
}

export const press = (scope, name) => scope.getByRole("button", { name, exact: true }).click();

export const region = (page, name) => page.getByRole("region", { name, exact: true });

/** Waits until the text that a person sees in the locator holds each of these. */
export async function shows(locator, ...texts) {
  for (const text of texts) await expect.poll(() => locator.innerText()).toContain(text);
}

/** Nothing is wider than the screen or than its card, and no table has squeezed its main column. */
export async function expectToFit(page) {
  const misfits = await page.evaluate(() => {
    const all = (selector) => [...document.querySelectorAll(selector)];
    const clipped = all("html, .table-box").filter((box) => box.scrollWidth > box.clientWidth);
    const squeezed = all("td.main").filter(({ offsetWidth }) => offsetWidth > 0 && offsetWidth < 200);
    return [...clipped, ...squeezed].map(({ textContent }) => textContent.slice(0, 100));
  });
  expect(misfits, `${page.url()} at ${page.viewportSize().width}`).toEqual([]);
}

/** It fits, and axe has no finding of any impact. */
export async function expectAccessible(page) {
  await page.getByRole("status", { name: "Loading" }).first().waitFor({ state: "detached" });
  if (!(await page.evaluate("'axe' in window"))) await page.evaluate(axe.source);
  const { violations } = await page.evaluate("axe.run({ resultTypes: ['violations'], preload: false })");
  const found = violations.flatMap(({ id, nodes }) =>
    nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`),
  );
  expect(found, page.url()).toEqual([]);
  await expectToFit(page);
}
