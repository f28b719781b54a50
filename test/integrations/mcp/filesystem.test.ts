import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, onTestFinished, test, vi } from "vitest";
import { packagePath } from "../../../src/model/package-root.ts";
import { eventually, useAgentGate } from "../../support/agent-gate.ts";
import { temporaryDirectory } from "../../support/git.ts";
import { connectThroughProxy, newClient, textOf } from "./connect.ts";

const newGate = useAgentGate();

const SERVER = packagePath("node_modules/@modelcontextprotocol/server-filesystem/dist/index.js");

async function setUp(flags: string[] = [], client = newClient()) {
  const gate = await newGate();
  const directory = temporaryDirectory();
  const args = ["--name", "files", ...flags, "--", process.execPath, SERVER, directory];
  const log = await connectThroughProxy(client, args, gate.env);
  const path = join(directory, "note.txt");
  const write = (content: string, options = {}) =>
    client.callTool({ name: "write_file", arguments: { path, content } }, options);
  return { ...gate, client, log, directory, path, write };
}

test("shows the server as it is, without asking the gate", async () => {
  const { client, directory, proxy } = await setUp();
  const direct = newClient();
  onTestFinished(() => direct.close());
  await direct.connect(
    new StdioClientTransport({ command: process.execPath, args: [SERVER, directory], stderr: "ignore" }),
  );
  expect(await client.listTools()).toEqual(await direct.listTools());
  expect(client.getServerVersion()).toEqual(direct.getServerVersion());
  expect(client.getServerCapabilities()).toEqual(direct.getServerCapabilities());
  expect(proxy.inputs("openSession")).toEqual([]);
});

test("holds a call, with progress, until it is approved; then it runs and is recorded", async () => {
  const { client, write, path, pending, approve, proxy, log } = await setUp();
  const content = " é😀\r\n\u200b ";
  const onprogress = vi.fn();
  const writing = write(content, { onprogress });
  const { approval, operation } = await pending();
  expect(operation).toMatchObject({
    action: "mcp.call",
    targets: ["files/write_file"],
    params: { arguments: { path, content } },
    snapshot: { server: expect.stringContaining("server-filesystem") },
  });
  await eventually(() => expect(onprogress.mock.calls[0][0].message).toContain(approval.url));
  await eventually(() => expect(log()).toContain(approval.url));
  await client.ping();
  expect(existsSync(path)).toBe(false);
  await approve(approval.id);
  expect((await writing).isError).toBeFalsy();
  expect(readFileSync(path, "utf8")).toBe(content);
  await eventually(() => expect(proxy.inputs("recordInvocation")).toMatchObject([{ result: "SUCCEEDED" }]));
});

test("an approval covers those arguments once, and no others", async () => {
  const { write, path, pending, approve } = await setUp(["--wait", "0"]);
  const held = await write("one");
  const { approval } = await pending();
  expect(held).toMatchObject({ isError: true, _meta: { "throughline/outcome": { code: "PENDING" } } });
  expect(textOf(held)).toContain(approval.url);
  await approve(approval.id);
  expect(textOf(await write("two"))).toContain("FINGERPRINT_CHANGED");
  expect(existsSync(path)).toBe(false);
  await write("one");
  expect(readFileSync(path, "utf8")).toBe("one");
  expect(textOf(await write("one"))).toContain("APPROVAL_ALREADY_CONSUMED");
});

test("the model is told of a rejection", async () => {
  const { write, path, pending, reject } = await setUp();
  const writing = write("one");
  await reject((await pending()).approval.id, "Wrong file");
  expect(textOf(await writing)).toMatch(/A person rejected[\s\S]*Wrong file/);
  expect(existsSync(path)).toBe(false);
});

test("a cancelled call is not run by a later approval", async () => {
  const { client, write, path, pending, approve, status, proxy } = await setUp();
  const controller = new AbortController();
  const writing = write("one", { signal: controller.signal });
  await eventually(() => expect(proxy.inputs("approvalChanged")).toHaveLength(1));
  controller.abort();
  await expect(writing).rejects.toThrow();
  await client.ping();
  const { approval } = await pending();
  await approve(approval.id);
  await client.ping();
  await client.close();
  expect([await status(approval.id), existsSync(path)]).toEqual(["APPROVED", false]);
});

test("a failing gate runs nothing, and the proxy recovers with it", async () => {
  const { write, path, proxy } = await setUp(["--wait", "0"]);
  const outcome = async () => ((await write("one"))._meta as any)["throughline/outcome"].code;
  proxy.spoil("openSession", "cut");
  expect(await outcome()).toBe("GATE_FAILED");
  proxy.mend();
  proxy.spoil("authorize", { status: 200, body: "ALLOW" });
  expect(await outcome()).toBe("GATE_FAILED");
  proxy.mend();
  expect(await outcome()).toBe("PENDING");
  expect(existsSync(path)).toBe(false);
});

test("the server's own requests reach the client, and a tool's failure is recorded", async () => {
  const root = temporaryDirectory();
  const client = newClient({ capabilities: { roots: {} } });
  client.setRequestHandler("roots/list", () => ({ roots: [{ uri: pathToFileURL(root).href }] }));
  const { write, log, pending, approve, proxy } = await setUp([], client);
  await eventually(() => expect(log()).toContain("Updated allowed directories"));
  const writing = write("outside the root");
  await approve((await pending()).approval.id);
  expect(textOf(await writing)).toContain(root);
  await eventually(() => expect(proxy.inputs("recordInvocation")).toMatchObject([{ result: "FAILED" }]));
});
