// Follows docs/company.md, with the configuration and the commands that it prints.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { parse } from "yaml";
import { packagePath } from "../../src/model/package-root.ts";
import { firstWords } from "../../src/shell/syntax/first-words.ts";
import { expectAccessible, press, region, shows, useBrowser } from "../support/browser.ts";
import { cliFor } from "../support/cli.ts";
import { hasPostgres } from "../support/database.ts";
import { linkOf } from "../support/enrol.ts";
import { git } from "../support/git.ts";
import { makeHome, payload, start, throughline, verdictOf } from "../support/hooks.ts";
import { startOidcProvider } from "../support/oidc.ts";
import { startTestServer } from "../support/server.ts";

const PAGE = readFileSync(packagePath("docs/company.md"), "utf8");
const visit = useBrowser();

test.skipIf(!hasPostgres)(
  "a company goes from nothing to a feature push and a deploy",
  async () => {
    const person = (name, ...groups) => [name, { email: `${name}@example.com`, email_verified: true, groups }];
    const people = [
      person("dana", "developers", "on-call"),
      person("omar", "on-call"),
      person("pia", "on-call"),
      person("root", "platform"),
    ];
    const provider = await startOidcProvider({
      accounts: Object.fromEntries(people),
      scopes: { openid: ["sub"], email: ["email", "email_verified"], groups: ["groups"] },
      clientSecret: "made-up-secret",
      redirectPaths: ["/sign-in/callback"],
    });
    onTestFinished(provider.stop);
    // The server's own address on loopback stands in for publicUrl.
    const { publicUrl, ...config } = parse(
      /```yaml\n(.*?)```/s.exec(PAGE)[1].replace("https://login.example.com", provider.issuer),
    );
    const server = await startTestServer({ config, env: { OIDC_CLIENT_SECRET: "made-up-secret" } });
    onTestFinished(server.stop);
    const printed = (name) =>
      firstWords(new RegExp(`^throughline ${name}.*`, "m").exec(PAGE)[0].replace(publicUrl, server.origin)).slice(1);

    async function throughIssuer(url, account, button = "Continue with Company SSO", before?) {
      const page = await visit(url, { alsoOrigins: [provider.issuer] });
      await before?.(page);
      await press(page, button);
      await page.getByLabel("Account").fill(account);
      await press(page, "Sign in");
      return page;
    }

    const { home, repository, env } = makeHome();
    git(repository, "remote", "set-url", "origin", "git@git.example.com:acme/shop.git");
    for (const branch of ["feature/cart", "production"]) git(repository, "branch", branch);
    const onLaptop = (name) => throughline(printed(name), { cwd: repository, env });
    const refused = onLaptop("login");
    const cancelling = await visit(await linkOf(refused), { alsoOrigins: [provider.issuer] });
    await press(cancelling, "Enrol with Company SSO");
    await cancelling.getByLabel("Account").waitFor();
    await cancelling.goto(`${server.origin}/sign-in/callback?error=access_denied`);
    expect(await refused).toMatchObject({ code: 3, stderr: expect.stringContaining("issuer did not sign you in") });

    const login = onLaptop("login");
    let code = "";
    const enrolling = await throughIssuer(await linkOf(login), "dana", "Enrol with Company SSO", async (page) => {
      code = await page.getByText(/^[0-9A-F]{4}-[0-9A-F]{4}$/).innerText();
      await expectAccessible(page);
    });
    await shows(enrolling.getByRole("main"), "It is enrolled", "dana@example.com");
    expect(await enrolling.evaluate("localStorage.length")).toBe(0);
    expect(await login).toMatchObject({ code: 0, stderr: expect.stringContaining(code) });
    expect((await onLaptop("install")).code).toBe(0);
    expect((await onLaptop("whoami")).stdout).toMatch(
      /person +dana@example.com.*enrolment.*renews.*permissions +ACT\n/s,
    );

    const { hooks } = JSON.parse(readFileSync(join(home, ".claude/settings.json"), "utf8"));
    async function agentRuns(opening) {
      const [, command] = new RegExp(`The agent runs \`(${opening}.*?)\``).exec(PAGE);
      const input = JSON.stringify(payload(repository, "Bash", { command }));
      const verdict = verdictOf(
        await start(["sh", "-c", hooks.PreToolUse[0].hooks[0].command], { cwd: repository, env, input }),
      );
      return { ...verdict, url: `${server.origin}/approvals/${verdict.approvalId}` };
    }

    const feature = await agentRuns("git push origin feature");
    expect(feature.blocked).toBe(true);
    const omar = await throughIssuer(feature.url, "omar");
    await shows(region(omar, "Decision"), "Only dana@example.com");
    await press(omar, "Approve");
    await shows(omar.getByRole("alert"), "for dana@example.com to approve");
    const dana = await throughIssuer(server.origin, "dana");
    await dana.getByRole("link", { name: "Mine" }).click();
    await dana.getByRole("link", { name: "feature/cart" }).click();
    await shows(dana.getByRole("main"), "acme/shop");
    await press(dana, "Approve");
    await shows(region(dana, "Decision"), "The agent may go ahead");
    expect((await agentRuns("git push origin feature")).blocked).toBe(false);

    const deploy = await agentRuns("git push origin production");
    await dana.goto(deploy.url);
    await press(dana, "Approve");
    await shows(dana.getByRole("alert"), "nobody may approve their own request");
    await omar.goto(deploy.url);
    await press(omar, "Approve");
    await shows(region(omar, "Decision"), "1 of 2", "omar@example.com");
    expect((await agentRuns("git push origin production")).blocked).toBe(true);
    const pia = await throughIssuer(deploy.url, "pia");
    await press(pia, "Approve");
    await shows(region(pia, "Decision"), "The agent may go ahead");
    expect((await agentRuns("git push origin production")).blocked).toBe(false);

    const admin = cliFor(server);
    expect((await admin(...printed("fleet"))).stdout).toMatch(/dana@example.com .* claude-code .* 60.0% of 5/);
    expect((await admin("audit", "history", "--approver", "Pia@example.com")).stdout).toContain(
      "omar@example.com, pia@example.com",
    );
    const fleet = await throughIssuer(`${server.origin}/fleet`, "root");
    await shows(fleet.getByRole("table"), "dana@example.com", "claude-code", "60.0% of 5");
    await expectAccessible(fleet);

    expect((await admin(...printed("people remove"))).code).toBe(0);
    expect((await agentRuns("git push origin feature")).reason).toContain("revoked");
    await shows(dana.getByRole("main"), "dana@example.com has been removed");
  },
  180_000,
);
