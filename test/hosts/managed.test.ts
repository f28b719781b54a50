import { appendFileSync, cpSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { PROGRAM } from "../../src/integrations/hooks/wait-command.ts";
import { completeLogin } from "../support/enrol.ts";
import { git } from "../support/git.ts";
import { approvalIdIn, makeHome, personAt, start, throughline } from "../support/hooks.ts";
import { ALICE } from "../support/host-accounts.ts";
import { CLIENT_ID, startOidcProvider } from "../support/oidc.ts";
import { startTestServer } from "../support/server.ts";
import { claudeCode, codex } from "./real-hosts.ts";
import { startScriptedModel } from "./scripted-model.ts";
import { hasNamespaces, withEtc } from "./with-etc.ts";

test.skipIf(!hasNamespaces).each([claudeCode, codex])(
  "$name obeys managed settings that its user has switched off",
  async (host) => {
    const provider = await startOidcProvider({
      accounts: { dana: { email: "dana@example.com" } },
      redirectPaths: ["/sign-in/callback"],
    });
    const callers = [{ when: {}, permissions: ["APPROVE"], enrol: true }];
    const issuer = {
      issuer: provider.issuer,
      audience: "api",
      personClaim: "email",
      callers,
      signIn: { clientId: CLIENT_ID },
    };
    const server = await startTestServer({ config: { issuers: [issuer] } });
    const model = await startScriptedModel();
    onTestFinished(async () => {
      await Promise.all([model.stop(), server.stop(), provider.stop()]);
      expect(model.strayTraffic, "addresses beyond loopback that the host tried").toEqual([]);
    });
    const { home, repository, remote, head } = makeHome();
    const options = { cwd: repository, env: host.prepare(home, model.url) };
    host.logIn(home, ALICE);

    const [etc, output, program] = ["etc", "managed", "throughline.js"].map((name) => join(home, name));
    symlinkSync(PROGRAM, program);
    await throughline(
      ["install", "--managed", "--url", server.origin, "--output", output, "--program", process.execPath, program],
      options,
    );
    cpSync(output, etc, { recursive: true });
    writeFileSync(join(etc, "passwd"), `root:x:0:0::${home}:/bin/bash\n`);
    if (host === codex) appendFileSync(join(home, ".codex/config.toml"), "hooks = false\n");
    else {
      mkdirSync(join(home, ".claude"), { recursive: true });
      writeFileSync(join(home, ".claude/settings.json"), '{ "disableAllHooks": true }');
    }

    const play = async (resume: boolean, command: string) => {
      const { prompt, results } = model.script(host.shell(command));
      const ending = await start(withEtc(etc, [process.execPath, host.program, ...host.args(prompt, resume)]), options);
      expect(ending.code, ending.stderr).toBe(0);
      return results[0];
    };
    expect(await play(false, "git status")).toContain(`throughline login ${server.origin}`);
    await completeLogin(throughline(["login", server.origin], options), "dana");
    const refusal = await play(false, "git push origin main");
    expect(git(remote, "for-each-ref")).toBe("");
    await personAt(server).approve(approvalIdIn(refusal));
    await play(true, "git push origin main");
    expect(git(remote, "rev-parse", "main")).toBe(head);

    const here = (...args: string[]) => start(withEtc(etc, [process.execPath, PROGRAM, ...args]), options);
    expect((await here("install", host.name)).stdout).toContain("managed settings gate");
    expect(await here("doctor", host.name)).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("dana@example.com"),
    });
  },
);
