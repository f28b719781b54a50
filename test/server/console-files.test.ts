import { afterAll, beforeAll, expect, test } from "vitest";
import { startTestServer } from "../support/server.ts";

let server: Awaited<ReturnType<typeof startTestServer>>;

beforeAll(async () => {
  server = await startTestServer();
});
afterAll(() => server?.stop());

test("the app is served at its pages under a strict policy, and names only its own files", async () => {
  const page = await fetch(`${server.origin}/approvals/apr_1?x=1`);
  const html = await page.text();
  expect([page.status, page.headers.get("cache-control")]).toEqual([200, "no-store"]);
  expect(page.headers.get("content-security-policy")).toMatch(/^default-src 'none'; .*frame-ancestors 'none'/);
  expect(page.headers.get("content-security-policy")).not.toMatch(/unsafe|https?:|data:|\*/);

  const addresses = [...html.matchAll(/(?:src|href)="([^"]+)"/g)].map(([, address]) => address);
  const files = await Promise.all(addresses.map((address) => fetch(`${server.origin}${address}`)));
  expect(files.map(({ headers }) => headers.get("content-type").split(";")[0]).sort()).toEqual([
    "image/svg+xml",
    "text/css",
    "text/javascript",
  ]);
});

test("any other address is not found: a browser gets the app, and a program an error", async () => {
  for (const path of ["/nothing", "/assets/missing.js", "/assets/..%2f..%2fpackage.json"]) {
    const response = await fetch(`${server.origin}${path}`);
    expect([response.status, (await response.json()).errors[0].extensions.code]).toEqual([404, "NOT_FOUND"]);
  }
  const inBrowser = await fetch(`${server.origin}/nothing`, { headers: { accept: "text/html" } });
  expect([inBrowser.status, await inBrowser.text()]).toEqual([404, expect.stringContaining('id="root"')]);
  expect((await fetch(server.origin, { method: "POST" })).status).toBe(404);
});
