import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { makeHome, personAt, start, throughline } from "../support/hooks.ts";
import { ALICE } from "../support/host-accounts.ts";
import { startTestServer } from "../support/server.ts";
import { claudeCode, codex } from "./real-hosts.ts";
import { startScriptedModel } from "./scripted-model.ts";

async function setUp(host: typeof claudeCode | typeof codex) {
  const { home, project, repository } = makeHome();
  const [model, server] = await Promise.all([startScriptedModel(), startTestServer()]);
  onTestFinished(async () => {
    model.stop();
    await server.stop();
    expect(model.strayTraffic).toEqual([]);
  });
  const env = host.prepare(home, model.url);
  const options = { cwd: repository, env };
  host.logIn(home, ALICE);
  const admin = { ...env, THROUGHLINE_URL: server.url, THROUGHLINE_KEY: server.adminKey };
  await throughline(["install", host.name], { cwd: repository, env: admin });
  await host.trustHooks(repository, env);
  const play = async (steps, ...args: string[]) => {
    const { prompt, results } = model.script(...steps);
    const ending = await start([process.execPath, host.program, ...host.args(prompt, false), ...args], options);
    expect(ending.code, ending.stderr).toBe(0);
    return { results, terminal: ending.stdout + ending.stderr };
  };
  const rehearsal = async () => JSON.parse((await throughline(["rehearse", "--json"], options)).stdout);
  return { home, repository, model, server, play, rehearsal, decisions: () => personAt(server).decisions(project) };
}

test.for([claudeCode, codex])("a rehearsal of $name's transcript agrees with what its hook was told", async (host) => {
  const { repository, model, play, rehearsal, decisions } = await setUp(host);
  const helper = model.script(host.shell("echo helping"));
  const stopped = [host.shell("git push origin main"), host.shell("frobnicate")];
  await play([host.shell("ls"), host.write(join(repository, "a.txt")), ...host.delegate(helper.prompt), ...stopped]);
  const real = await decisions();
  expect(real.filter(({ outcome }) => outcome !== "ALLOW")).toHaveLength(2);
  expect(await rehearsal()).toMatchObject({ calls: real.length, consequences: { stops: 1 }, others: { stops: 1 } });
});

test("a rehearsal finds the calls that a script of Codex's default model made", async () => {
  const { home, play, rehearsal, decisions } = await setUp(codex);
  const config = join(home, ".codex/config.toml");
  writeFileSync(config, readFileSync(config, "utf8").replace(/^model = .*\n/, ""));
  const patch = JSON.stringify(codex.write("a.txt").input);
  await play([{ name: "exec", input: `await tools.exec_command({ cmd: "ls" }); await tools.apply_patch(${patch});` }]);
  expect([(await decisions()).length, (await rehearsal()).calls]).toEqual([2, 2]);
});

test("with the gate down, Claude Code is given the notice, and only a tool that talks runs", async () => {
  const { server, play } = await setUp(claudeCode);
  await server.halt();
  const steps = [{ name: "ToolSearch", input: { query: "select:Read" } }, claudeCode.shell("ls")];
  const { results, terminal } = await play(steps, "--output-format", "stream-json", "--verbose");
  expect(terminal).toMatch(/SessionStart.*service install/);
  expect(results.map((result) => /Throughline blocked/.test(result))).toEqual([false, true]);
});
