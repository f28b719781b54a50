import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { makeHome, start, throughline } from "../support/hooks.ts";
import { ALICE } from "../support/host-accounts.ts";
import { startTestServer } from "../support/server.ts";
import { claudeCode, codex } from "./real-hosts.ts";
import { startScriptedModel } from "./scripted-model.ts";

const server = await startTestServer({
  settings: {
    marks: { ticket: { actions: ["fs.read"], targets: ["ticket.txt"] } },
    operations: { rules: { careful: { effect: "ask", actions: ["fs.write"], after: ["ticket"] } } },
  },
});
afterAll(() => server.stop());

test.for([claudeCode, codex])("a mark follows a fork of $name, and reaches no new conversation", async (host) => {
  const { home, project, repository: cwd } = makeHome();
  const model = await startScriptedModel();
  onTestFinished(() => model.stop());
  const env = host.prepare(home, model.url);
  host.logIn(home, ALICE);
  const admin = { ...env, THROUGHLINE_URL: server.url, THROUGHLINE_KEY: server.adminKey };
  expect(await throughline(["install", host.name], { cwd, env: admin })).toMatchObject({ code: 0 });
  await host.trustHooks(cwd, env);
  writeFileSync(join(cwd, "ticket.txt"), "Where is my order?\n");
  const run = async (command, argsFor = (prompt) => host.args(prompt, false)) => {
    const { prompt, results } = model.script(host.shell(command));
    const ending = await start([process.execPath, host.program, ...argsFor(prompt)], { cwd, env });
    expect(ending.code, ending.stderr).toBe(0);
    return results[0];
  };

  expect(await run("cat ticket.txt")).toContain("Where is my order?");
  const marks = "query ($project: String) { marks(filter: { project: $project }) { nodes { conversation } } }";
  const [{ conversation }] = (await server.gql(server.adminKey, marks, { project })).nodes;
  const fork = (prompt) =>
    host === codex ? ["exec", "fork", conversation, prompt] : [...host.args(prompt, true), "--fork-session"];
  expect(await run("touch a.txt", fork)).toContain("since this work is marked ticket");
  expect(await run("touch a.txt")).not.toContain("marked");
  expect((await server.gql(server.adminKey, marks, { project })).nodes).toHaveLength(2);
});
