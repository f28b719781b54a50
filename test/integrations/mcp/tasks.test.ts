// Tasks on revision 2025-11-25 are in the first major version of the official SDK.
import { fileURLToPath } from "node:url";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { expect, onTestFinished, test } from "vitest";
import { CLI, useAgentGate } from "../../support/agent-gate.ts";
import { textOf } from "./connect.ts";

const newGate = useAgentGate();

test("a blocked call that asked for a task gives the link, and once approved is the server's own task", async () => {
  const { env, pending, approve } = await newGate();
  const server = fileURLToPath(new URL("task-server.mjs", import.meta.url));
  const client = new Client({ name: "test", version: "1.0.0" });
  onTestFinished(() => client.close());
  const args = [CLI, "mcp", "--wait", "0", "--", process.execPath, server];
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args, env, cwd: env.HOME, stderr: "ignore" }),
  );
  await client.listTools();
  const { tasks } = client.experimental;
  const call = async () => {
    const messages: any[] = [];
    for await (const message of tasks.callToolStream({ name: "report", arguments: {} })) messages.push(message);
    return messages;
  };

  const blocked = await call();
  const { approval } = await pending();
  expect(blocked.map(({ type }) => type)).toEqual(["taskCreated", "taskStatus", "result"]);
  const [{ task }, , { result }] = blocked;
  expect(task.statusMessage).toContain(approval.url);
  expect(textOf(result)).toContain(approval.url);
  expect(result).toMatchObject({
    isError: true,
    _meta: {
      "throughline/outcome": { code: "PENDING" },
      "io.modelcontextprotocol/related-task": { taskId: task.taskId },
    },
  });
  await expect(tasks.cancelTask(task.taskId)).rejects.toThrow("already ended");

  await approve(approval.id);
  expect(textOf((await call()).at(-1).result)).toBe("Reported");
});
