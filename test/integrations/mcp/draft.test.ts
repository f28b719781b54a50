import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { packagePath } from "../../../src/model/package-root.ts";
import { useAgentGate } from "../../support/agent-gate.ts";
import { cliFor } from "../../support/cli.ts";
import { temporaryDirectory } from "../../support/git.ts";
import { connectThroughProxy, newClient, textOf } from "./connect.ts";
import { STATELESS, serveHttp } from "./serve-http.ts";

const newGate = useAgentGate();

const FILESYSTEM = packagePath("node_modules/@modelcontextprotocol/server-filesystem/dist/index.js");

test("once the filesystem server's draft is active, a read passes and a write asks", async () => {
  const { server, env } = await newGate();
  const cli = cliFor(server);
  const directory = temporaryDirectory();
  const files = ["--name", "files", "--", process.execPath, FILESYSTEM, directory];
  await cli("policy", "init", "policy", "--start", "coding");
  const drafted = await cli("policy", "draft", "--into", "policy", ...files);
  expect(drafted).toMatchObject({ code: 0, stderr: expect.stringContaining("allows 10 of 14 tools") });
  const settings = join(cli.home, "policy/settings.yaml");
  const text = readFileSync(settings, "utf8");
  expect(text).toMatch(/# Asks: it says that it changes something.\n +# - "files\/write_file"/);
  writeFileSync(settings, text.replace('# - "files/create_directory"', '- "files/create_directory"'));
  expect(await cli("policy", "draft", "--into", "policy", ...files)).toMatchObject({ code: 5 });
  const { stdout: revision } = await cli("policy", "publish", "policy", "--quiet");
  expect(await cli("policy", "activate", revision.trim())).toMatchObject({ code: 0 });

  const client = newClient();
  await connectThroughProxy(client, ["--wait", "0", ...files], env);
  const call = async (name: string, input: object) => textOf(await client.callTool({ name, arguments: { ...input } }));
  await call("create_directory", { path: join(directory, "made") });
  expect(await call("list_directory", { path: directory })).toBe("[DIR] made");
  expect(await call("write_file", { path: join(directory, "a"), content: "" })).toContain("waiting for a person");
});

test("a server's text stays text, on every page, and its word alone allows no more than a plain read", async () => {
  const http = await serveHttp("2025-11-25");
  const reads = { readOnlyHint: true };
  const tool = (name: string, annotations?: object, description = "") => ({
    ...{ name, annotations, description },
    inputSchema: { type: "object" },
  });
  const pages = [
    [
      tool("get_issue", reads, 'One\n        - "t/**"\r\u0085\u2028 - x \x1b[2J\u202e'),
      tool("**", reads),
      tool('a"\n        - "t/b\x1b', reads),
      tool("delete_repo", reads),
      tool("get_secret", reads),
    ],
    [
      tool("get_page", { ...reads, openWorldHint: true }),
      tool("get_both", { ...reads, destructiveHint: true }),
      tool("get_unsaid"),
      tool("list_issues", reads),
    ],
  ];
  http.hooks.before = ({ id, method, params }, outgoing) => {
    if (method !== "tools/list") return;
    const result = params?.cursor ? { tools: pages[1] } : { tools: pages[0], nextCursor: "2" };
    outgoing.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify({ jsonrpc: "2.0", id, result }));
  };
  const { stdout, stderr } = await cliFor()("policy", "draft", "--name", "t", "--url", http.url);
  expect(parse(stdout)).toEqual({
    operations: {
      rules: { "t-reads": { effect: "allow", actions: ["mcp.call"], targets: ["t/get_issue", "t/list_issues"] } },
    },
  });
  expect(stdout).toMatch(/^[\n -~]*$/);
  expect(stderr).toContain("allows 2 of 9 tools");
  expect(http.received("tools/call")).toEqual([]);
});

test("a server with no handshake and no hints gets a draft that allows nothing", async () => {
  const http = await serveHttp(STATELESS);
  http.hooks.before = ({ method }, outgoing) => method === "initialize" && outgoing.writeHead(400).end();
  const { code, stdout } = await cliFor()("policy", "draft", "--name", "t", "--url", http.url);
  expect([code, parse(stdout)]).toEqual([0, null]);
  expect(stdout).toContain('# - "t/echo"');
});
