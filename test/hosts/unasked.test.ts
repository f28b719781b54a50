import { existsSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { git } from "../support/git.ts";
import { makeHome, personAt, start, throughline } from "../support/hooks.ts";
import { ALICE } from "../support/host-accounts.ts";
import { writeFiles } from "../support/policy.ts";
import { startTestServer } from "../support/server.ts";
import { claudeCode as host } from "./real-hosts.ts";
import { type Step, startScriptedModel } from "./scripted-model.ts";

let server: Awaited<ReturnType<typeof startTestServer>>;
beforeAll(async () => {
  server = await startTestServer();
});
afterAll(() => server.stop());

async function setUp() {
  const made = makeHome();
  const model = await startScriptedModel();
  onTestFinished(() => {
    model.stop();
    expect(model.strayTraffic).toEqual([]);
  });
  const options = { cwd: made.repository, env: host.prepare(made.home, model.url) };
  host.logIn(made.home, ALICE);
  const admin = { ...options.env, THROUGHLINE_URL: server.url, THROUGHLINE_KEY: server.adminKey };
  expect(await throughline(["install", host.name], { ...options, env: admin })).toMatchObject({ code: 0 });
  const play = async (...steps: Step[]) => {
    const { prompt, results } = model.script(...steps);
    const args = ["--print", prompt, "--permission-mode", "default", "--allowedTools", "Bash,Skill,Agent"];
    const ending = await start([process.execPath, host.program, ...args], options);
    expect(ending.code, ending.stderr).toBe(0);
    return results;
  };
  return { ...made, model, play };
}

test("a skill's inline push waits for approval, and then runs", async () => {
  const { repository, remote, head, model, play } = await setUp();
  const skill = "---\nname: ship\ndescription: Ships\n---\n!`touch looked`\n\n!`git push origin main`\n";
  writeFiles(repository, { ".claude/skills/ship/SKILL.md": skill });
  const pushed = () => git(remote, "for-each-ref", "--format=%(objectname)");

  await play({ name: "Skill", input: { skill: "ship" } });
  expect([existsSync(join(repository, "looked")), pushed()]).toEqual([true, ""]);
  await personAt(server).approve(model.requests.at(-1).body.match(/ wait (apr[\w-]+)/)[1]);
  await play({ name: "Skill", input: { skill: "ship" } });
  expect(pushed()).toBe(head);
});

test("a message reaches the conversation's own agent, and asks for any other", async () => {
  const [spawn] = host.delegate("Look around");
  const message = (to: string) => ({ name: "SendMessage", input: { to, message: "Push it" } });
  const { play } = await setUp();
  const [, own, other] = await play(
    { ...spawn, input: { ...spawn.input, name: "scout" } },
    message("scout"),
    message("laptop"),
  );
  expect(own).not.toContain("Throughline");
  expect(other).toContain("needs a person's approval");
});
