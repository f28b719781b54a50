import { expect, onTestFinished, test } from "vitest";
import { expectAccessible, region, shows, useBrowser } from "../support/browser.ts";
import { newProject } from "../support/project.ts";
import { startTestServer } from "../support/server.ts";

const visit = useBrowser();

test("an approver sees a script, its changed lines and the other files that are bound", async () => {
  const server = await startTestServer();
  onTestFinished(server.stop);
  const session = await (await newProject(server)).open({ contract: { workspace: "/w" } });
  const ask = (bucket: string) => {
    const text = `set -e\nnpm run build\naws s3 sync dist s3://${bucket}\necho '<b data-planted>done</b>'\n`;
    const files = { "/w/deploy.sh": { digest: `sha256:${bucket}`, text }, "/w/.env": { digest: "hmac-sha256:4f2a" } };
    const params = { command: "bash deploy.sh" };
    return session.authorize({ operation: { action: "shell.exec", params, snapshot: { files } } });
  };
  await ask("staging");
  const { approval } = await ask("production");

  const page = await visit(`${server.origin}/approvals/${approval.id}`, { key: server.adminKey });
  await shows(
    region(page, "Operation"),
    "/w/deploy.sh",
    "npm run build",
    "<b data-planted>",
    "/w/.env",
    "hmac-sha256:4f2a",
  );
  const changes = region(page, "What changed");
  expect(await changes.locator(".line.removed").allInnerTexts()).toEqual(["aws s3 sync dist s3://staging"]);
  expect(await changes.locator(".line.added").allInnerTexts()).toEqual(["aws s3 sync dist s3://production"]);
  expect(await page.locator("[data-planted]").count()).toBe(0);
  await expectAccessible(page);
});
