import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { PROGRAM } from "../../src/integrations/hooks/wait-command.ts";
import { git } from "../support/git.ts";
import { approvalIdIn, makeHome, personAt, start, throughline } from "../support/hooks.ts";
import { ALICE, BOB } from "../support/host-accounts.ts";
import { startTestServer } from "../support/server.ts";
import { claudeCode, codex } from "./real-hosts.ts";
import { type Step, startScriptedModel } from "./scripted-model.ts";

let server: Awaited<ReturnType<typeof startTestServer>>;
beforeAll(async () => {
  server = await startTestServer();
});
afterAll(() => server.stop());

const PUSH = "git push origin main";

async function setUp(host: typeof claudeCode | typeof codex, { trusted = true } = {}) {
  const { home, project, repository, remote, head } = makeHome();
  const model = await startScriptedModel();
  onTestFinished(() => {
    model.stop();
    expect(model.strayTraffic, "addresses beyond loopback that the host tried").toEqual([]);
  });
  const env = host.prepare(home, model.url);
  const options = { cwd: repository, env };
  host.logIn(home, ALICE);

  const admin = { ...env, THROUGHLINE_URL: server.url, THROUGHLINE_KEY: server.adminKey };
  expect(await throughline(["install", host.name], { cwd: repository, env: admin })).toMatchObject({ code: 0 });
  if (trusted) await host.trustHooks(repository, env);

  const terminal: string[] = [];
  /** One run of the host, to its end. Returns what the model was told of each call. */
  const play = async (resume: boolean, ...steps: Step[]) => {
    const { prompt, results } = model.script(...steps);
    const ending = await start([process.execPath, host.program, ...host.args(prompt, resume)], options);
    expect(ending.code, ending.stderr).toBe(0);
    terminal.push(ending.stdout + ending.stderr);
    expect(results).toHaveLength(steps.length);
    return results;
  };
  const person = personAt(server);
  const pushed = () => git(remote, "for-each-ref", "--format=%(objectname)");
  const decisions = () => person.decisions(project);
  return { home, project, repository, remote, head, model, options, play, terminal, person, pushed, decisions };
}

describe.each([claudeCode, codex])("$name", (host) => {
  test("is blocked at a push, and proceeds once after approval and a resume", async () => {
    const { project, remote, head, play, terminal, person, pushed, decisions } = await setUp(host);

    const [status, refusal] = await play(false, host.shell("git status"), host.shell(PUSH));
    expect(status).toContain("On branch main");
    expect(pushed()).toBe("");
    const id = approvalIdIn(refusal);
    const request = await person.approval(id);
    expect(refusal).toContain(request.url);
    // With --print, Claude Code shows only the model's last words.
    if (host === codex) expect(terminal[0]).toContain(request.url);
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
      principal: { account: { id: ALICE.user, organization: ALICE.organization, assurance: "ATTESTED" } },
    });
    expect((await person.invocations(project)).at(-1)).toMatchObject({
      binding: "VERIFIED",
      receipt: allowed.receipt,
      operationDigest: allowed.operation.digest,
    });
  });

  test("a resume under another account is stopped with PRINCIPAL_CHANGED", async () => {
    const { home, play, person, pushed } = await setUp(host);
    const id = approvalIdIn((await play(false, host.shell(PUSH)))[0]);
    await person.approve(id);

    host.logIn(home, BOB);
    const [refusal] = await play(true, host.shell(PUSH));

    expect(refusal).toContain("PRINCIPAL_CHANGED");
    expect(pushed()).toBe("");
    expect((await person.approval(id)).status).toBe("APPROVED");
  });

  test("the model can wait as it is told, and then repeat the call", async () => {
    const { head, play, person, pushed } = await setUp(host);
    const wait = async (refusal: string) => {
      await person.approve(approvalIdIn(refusal));
      return host.shell(refusal.match(/run: (.*)$/m)[1]);
    };
    const [, waited] = await play(false, host.shell(PUSH), wait, host.shell(PUSH));
    expect(waited).toContain("Approved.");
    expect(pushed()).toBe(head);
  });

  test("files are written in the workspace and not outside it", async () => {
    const { home, repository, play } = await setUp(host);
    const paths = [join(repository, "notes.txt"), join(home, "notes.txt")];
    await play(false, ...paths.map(host.write));
    expect(paths.map(existsSync)).toEqual([true, false]);
  });

  test("a sub-agent is gated in a session of its own", async () => {
    const { model, play, pushed, decisions } = await setUp(host);
    await play(false, ...host.delegate(model.script(host.shell(PUSH)).prompt));

    const all = await decisions();
    const push = all.find(({ operation }) => operation.action === "shell.exec");
    expect(all[0]).toMatchObject({ outcome: "ALLOW", operation: { action: "agent.spawn" } });
    expect(push).toMatchObject({ outcome: "REQUIRE_APPROVAL", session: { parent: { id: all[0].session.id } } });
    expect(pushed()).toBe("");
  });

  test("nothing runs when the package is gone", async () => {
    const { home, repository, options, play } = await setUp(host);
    const file = join(home, host === codex ? ".codex/hooks.json" : ".claude/settings.json");
    writeFileSync(file, readFileSync(file, "utf8").replaceAll(PROGRAM, "/gone/main.js"));
    await host.trustHooks(repository, options.env);

    await play(false, host.shell("touch ran"));
    expect(existsSync(join(repository, "ran"))).toBe(false);
  });
});

test("doctor sees whether Codex trusts the hooks", async () => {
  const { repository, options } = await setUp(codex, { trusted: false });
  expect(await throughline(["doctor"], options)).toMatchObject({ code: 1, stdout: expect.stringContaining("/hooks") });
  await codex.trustHooks(repository, options.env);
  expect(await throughline(["doctor"], options)).toMatchObject({ code: 0, stdout: expect.stringContaining("trusts") });
});
