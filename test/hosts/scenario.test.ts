import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { HOOK_PROGRAM } from "../../src/integrations/hooks/wait-command.ts";
import { approvalIdIn, throughline } from "../support/hooks.ts";
import { ALICE, BOB } from "../support/host-accounts.ts";
import { startTestServer } from "../support/server.ts";
import { type Driver, gatedHost } from "./driver.ts";
import { driver as codex } from "./drivers/codex.ts";

let server: Awaited<ReturnType<typeof startTestServer>>;
beforeAll(async () => {
  server = await startTestServer();
});
afterAll(() => server.stop());

const PUSH = "git push origin main";

const DRIVERS = Object.values(import.meta.glob<Driver>("./drivers/*.ts", { eager: true, import: "driver" }));

describe.each(DRIVERS)("$name", (host) => {
  test("is blocked at a push, and proceeds once after approval and a resume", async () => {
    const { project, remote, head, play, terminal, person, pushed, decisions } = await gatedHost(host, server);

    const [status, refusal] = await play(false, host.shell("git status"), host.shell(PUSH));
    expect(status).toContain("On branch main");
    expect(pushed()).toBe("");
    const id = approvalIdIn(refusal);
    const request = await person.approval(id);
    expect(refusal).toContain(request.url);
    if (host.showsLink) expect(terminal[0]).toContain(request.url);
    expect(request.operation.snapshot.pushes).toMatchObject([{ commit: head, address: remote }]);

    await person.approve(id);
    const [first, second] = await play(true, host.shell(PUSH), host.shell(PUSH));
    expect(first).toContain("main -> main");
    expect(pushed()).toBe(head);
    expect(second).toContain("APPROVAL_ALREADY_CONSUMED");

    const [, asked, allowed, askedAgain] = await decisions();
    expect([asked, allowed, askedAgain].map(({ outcome }) => outcome)).toEqual([
      "REQUIRE_APPROVAL",
      "ALLOW",
      "REQUIRE_APPROVAL",
    ]);
    expect(allowed.session).toMatchObject({
      resumes: { id: asked.session.id },
      conversation: asked.session.conversation,
      principal: { account: { ...host.account(ALICE), assurance: "ATTESTED" } },
    });
    expect((await person.invocations(project)).at(-1)).toMatchObject({
      binding: "VERIFIED",
      receipt: allowed.receipt,
      operationDigest: allowed.operation.digest,
    });
  });

  test("a resume under another account is stopped with PRINCIPAL_CHANGED", async () => {
    const { home, options, play, person, pushed } = await gatedHost(host, server);
    const id = approvalIdIn((await play(false, host.shell(PUSH)))[0]);
    await person.approve(id);

    host.logIn(home, BOB, options.env);
    const [refusal] = await play(true, host.shell(PUSH));

    expect(refusal).toContain("PRINCIPAL_CHANGED");
    expect(pushed()).toBe("");
    expect((await person.approval(id)).status).toBe("APPROVED");
  });

  test("the model can wait as it is told, and then repeat the call", async () => {
    const { head, play, person, pushed } = await gatedHost(host, server);
    const wait = async (refusal: string) => {
      await person.approve(approvalIdIn(refusal));
      return host.shell(refusal.match(/run: (.*)$/m)[1]);
    };
    const [, waited] = await play(false, host.shell(PUSH), wait, host.shell(PUSH));
    expect(waited).toContain("Approved.");
    expect(pushed()).toBe(head);
  });

  test("files are written in the workspace and not outside it", async () => {
    const { home, repository, play } = await gatedHost(host, server);
    const paths = [join(repository, "notes.txt"), join(home, "notes.txt")];
    await play(false, ...paths.map(host.write));
    expect(paths.map(existsSync)).toEqual([true, false]);
  });

  test.runIf(host.delegate)("a sub-agent is gated in a session of its own", async () => {
    const { model, play, pushed, decisions } = await gatedHost(host, server);
    await play(false, ...host.delegate(model.script(host.shell(PUSH)).prompt));

    const all = await decisions();
    const push = all.find(({ operation }) => operation.action === "shell.exec");
    expect(all[0]).toMatchObject({ outcome: "ALLOW", operation: { action: "agent.spawn" } });
    expect(push).toMatchObject({ outcome: "REQUIRE_APPROVAL", session: { parent: { id: all[0].session.id } } });
    expect(pushed()).toBe("");
  });

  test("nothing runs while the gate is down", async () => {
    const gate = await startTestServer();
    onTestFinished(() => gate.stop());
    const { repository, play } = await gatedHost(host, gate);
    await gate.halt();

    const results = await play(false, host.shell("touch ran"), host.write(join(repository, "ran")));
    expect(results).toEqual([
      expect.stringContaining("Throughline blocked"),
      expect.stringContaining("Throughline blocked"),
    ]);
    expect(existsSync(join(repository, "ran"))).toBe(false);
  });

  test("nothing runs when the package is gone", async () => {
    const { home, repository, options, play } = await gatedHost(host, server);
    const file = join(home, host.hooksFile);
    writeFileSync(file, readFileSync(file, "utf8").replaceAll(HOOK_PROGRAM, "/gone/main.js"));
    await host.trustHooks?.(repository, options.env);

    await play(false, host.shell("touch ran"));
    expect(existsSync(join(repository, "ran"))).toBe(false);
  });
});

test("doctor sees whether Codex trusts the hooks", async () => {
  const { repository, options } = await gatedHost(codex, server, { trusted: false });
  expect(await throughline(["doctor"], options)).toMatchObject({ code: 1, stdout: expect.stringContaining("/hooks") });
  await codex.trustHooks(repository, options.env);
  expect(await throughline(["doctor"], options)).toMatchObject({ code: 0, stdout: expect.stringContaining("trusts") });
});
