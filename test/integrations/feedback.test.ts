// A person's words come out of everything that an agent talks to.
import { expect, test } from "vitest";
import { createClient } from "../../src/client/index.ts";
import { packagePath } from "../../src/model/package-root.ts";
import { useAgentGate } from "../support/agent-gate.ts";
import { makeHome, payload, throughline, verdictOf } from "../support/hooks.ts";
import { connectThroughProxy, newClient, textOf } from "./mcp/connect.ts";

const newGate = useAgentGate();

async function setUp() {
  const gate = await newGate();
  const { admin, project } = gate;
  const end = (mutation) => (id, comment) =>
    admin(`mutation ($id: ID!, $comment: String) { ${mutation} { id } }`, { id, comment });
  return {
    ...gate,
    approve: end("approve(input: { id: $id, comment: $comment })"),
    revoke: end("revokeApproval(id: $id, comment: $comment)"),
    rework: (task, reason) =>
      admin(`mutation { reworkTask(project: "${project}", task: "${task}", reason: "${reason}") { id } }`),
  };
}

test("wait and the hook", async () => {
  const { env, revoke, rework } = await setUp();
  const { repository: cwd } = makeHome();
  const input = JSON.stringify(payload(cwd, "Bash", { command: "git push origin main" }));
  const hook = async () => verdictOf(await throughline(["hook", "claude-code"], { cwd, env, input }));
  const first = await hook();
  await revoke(first.approvalId, "not\nyet\u001b[2J");
  const words = `revoked ${first.approvalId}, saying "not\\nyet\\u{1b}[2J".`;
  expect(await throughline(["wait", first.approvalId], { cwd, env })).toMatchObject({
    code: 77,
    stdout: expect.stringContaining(words),
  });
  const second = await hook();
  expect(second.reason).toContain(words);
  await rework("main", "split the commit");
  expect((await throughline(["wait", second.approvalId], { cwd, env })).stdout).toContain('saying "split the commit"');
});

test("the SDK's wait", async () => {
  const { server, key, owner, rework } = await setUp();
  const client = createClient({ url: server.url, key });
  const { id } = await (await client.openSession(owner)).requestApproval({ action: "deploy.run" });
  const heard = [];
  const waiting = client.waitForApproval(id, { onFeedback: (feedback) => heard.push(feedback) });
  await rework(owner.task, "staging first");
  expect(await waiting).toBe("STALE");
  expect(heard).toMatchObject([{ kind: "REWORK", name: "key:admin", comment: "staging first" }]);
});

test("exec, once for each", async () => {
  const { env, pending, approve, revoke } = await setUp();
  for (const [answer, code] of [
    [revoke, 77],
    [approve, 0],
  ]) {
    const running = throughline(["exec", "--", process.execPath, "-e", "process.exit()"], { cwd: env.HOME, env });
    await answer((await pending()).approval.id, `words for ${code}`);
    const ended = await running;
    expect([ended.code, ended.stderr.split(`words for ${code}`).length - 1]).toEqual([code, 1]);
  }
});

test("the MCP proxy", async () => {
  const { env, pending, rework } = await setUp();
  const client = newClient();
  const server = packagePath("node_modules/@modelcontextprotocol/server-filesystem/dist/index.js");
  await connectThroughProxy(client, ["--name", "files", "--", process.execPath, server, env.HOME], env);
  const writing = client.callTool({ name: "write_file", arguments: { path: `${env.HOME}/note`, content: "" } });
  await rework((await pending()).session.task, "write it elsewhere");
  expect(textOf(await writing)).toContain('sent back the task, saying "write it elsewhere"');
});
