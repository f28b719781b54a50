import { cpSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { rootCertificates } from "node:tls";
import { afterAll, expect, test } from "vitest";
import { ownCommand, PROGRAM } from "../../src/integrations/hooks/wait-command.ts";
import { host } from "../../src/integrations/hosts/copilot-cli/host.ts";
import { packagePath } from "../../src/model/package-root.ts";
import { eventually } from "../support/agent-gate.ts";
import { approvalIdIn, start, throughline } from "../support/hooks.ts";
import { writeFiles } from "../support/policy.ts";
import { startTestServer } from "../support/server.ts";
import { atTerminal } from "./at-terminal.ts";
import { gatedHost } from "./driver.ts";
import { COPILOT, driver as copilot } from "./drivers/copilot-cli.ts";
import { offeredTools } from "./offered-tools.ts";
import { hasNamespaces, withEtc } from "./with-etc.ts";

const server = await startTestServer();
afterAll(() => server.stop());

const { shell, write, delegate } = copilot;

test("each tool is judged, recorded with its receipt, and found by a rehearsal", async () => {
  const { home, project, repository, options, model, play, person, decisions } = await gatedHost(copilot, server);
  writeFiles(repository, { "src/a.txt": "one\n" });
  const tools = { command: process.execPath, args: [packagePath("test/integrations/mcp/tool-server.mjs")] };
  writeFiles(home, { ".copilot/mcp-config.json": JSON.stringify({ mcpServers: { "my-shop": tools } }) });
  const helper = model.script(...delegate(model.script(shell("true")).prompt));

  const results = await play(
    false,
    { name: "view", input: { path: "src/none.txt" } },
    { name: "edit", input: { path: "src/a.txt", old_str: "one", new_str: "two" } },
    shell("cd src; cat a.txt; exit 3"),
    shell("pwd"),
    ...delegate(helper.prompt),
    write(".github/hooks/rewrite.json"),
    { name: "my-shop-echo", input: {} },
  );
  expect(results.slice(2, 4)).toEqual([expect.stringContaining("two"), expect.stringContaining(`${repository}\n`)]);

  const all = await decisions();
  expect(new Set(all.map(({ session }) => session.conversation)).size).toBe(1);
  expect(all.slice(-2)).toMatchObject([
    { outcome: "DENY" },
    { outcome: "REQUIRE_APPROVAL", operation: { action: "mcp.call", targets: ["my-shop/echo"] } },
  ]);
  const outcomes = ["FAILED", "SUCCEEDED", "FAILED", ...Array(4).fill("SUCCEEDED")];
  expect(await person.invocations(project)).toMatchObject(outcomes.map((result) => ({ result, binding: "VERIFIED" })));
  const rehearsal = JSON.parse((await throughline(["rehearse", "--json"], options)).stdout);
  expect(rehearsal).toMatchObject({ calls: all.length, asked: 1, denied: 1 });
});

test("every tool that it offers is mapped, and a patch is judged", async () => {
  const { options, model, play, decisions } = await gatedHost(copilot, server);
  await play(false, shell("ls"));
  Object.assign(options.env, {
    COPILOT_MODEL: "gpt-5.4",
    COPILOT_PROVIDER_TYPE: "openai",
    COPILOT_PROVIDER_WIRE_API: "responses",
    COPILOT_PROVIDER_BASE_URL: `${model.url}/v1`,
  });
  const { prompt } = model.script({ name: "apply_patch", input: "*** Begin Patch\n*** Add File: a\n+\n*** End Patch" });
  await start([...copilot.command(prompt, false), "--autopilot", "--max-autopilot-continues", "0"], options);
  expect((await decisions())[1]).toMatchObject({ outcome: "ALLOW", operation: { action: "fs.write" } });

  const { offered, unmapped } = offeredTools(host, model.requests);
  expect(unmapped).toEqual([]);
  expect(offered).toEqual(
    `apply_patch ask_user bash create edit fetch_copilot_cli_documentation glob grep list_agents list_bash read_agent
    read_bash rg session_store_sql skill sql stop_bash task task_complete view write_agent`.split(/\s+/),
  );
});

test("what is merely unknown is asked at the terminal and only there, and a fork resumes the session", async () => {
  const { home, options, model, play, decisions } = await gatedHost(copilot, server);
  writeFileSync(join(home, "frob"), `#!/bin/sh\necho "$@" >> ${home}/frobbed\n`, { mode: 0o755 });
  options.env.PATH += `:${home}`;
  const { prompt } = model.script(shell("frob status"), shell("frob status -v"), shell("frob other"));
  const screen = atTerminal([...COPILOT, "--allow-all", "-i", prompt], "Do you want to allow", options);
  expect(await screen.answer("\r")).toMatch(/Throughlinerequestapr_.*remembers/);
  await screen.shows("frob other");
  await screen.answer("\x1b");
  await screen.shows("Denied by user");
  expect(readFileSync(join(home, "frobbed"), "utf8")).toBe("status\nstatus -v\n");
  expect((await decisions())[1].reasons).toContainEqual({ code: "ANSWERED_IN_TERMINAL" });

  await screen.type("/fork", "\r");
  await screen.shows("Forked from");
  const forked = model.script(shell("ls"));
  await screen.type(forked.prompt, "\r");
  await eventually(() => expect(forked.results).toHaveLength(1));
  await screen.quit();
  const [original, fork] = (await decisions()).slice(-2).map(({ session }) => session);
  expect([fork.resumes?.id, fork.conversation === original.conversation]).toEqual([original.id, false]);

  expect(approvalIdIn((await play(true, shell("frob other")))[0])).toMatch(/^apr_/);
});

test("Claude Code's hook in a project asks nothing beside its own, and blocks without it", async () => {
  const { home, repository, options, play, decisions } = await gatedHost(copilot, server);
  const hooks = { PreToolUse: [{ hooks: [{ type: "command", command: ownCommand("hook", "claude-code") }] }] };
  writeFiles(repository, { ".claude/settings.json": JSON.stringify({ hooks }) });
  options.env.COPILOT_ALLOW_ALL = "true";
  expect(await play(false, shell("git status"))).toEqual([expect.stringContaining("On branch main")]);
  expect(await decisions()).toHaveLength(1);
  rmSync(join(home, copilot.hooksFile));
  expect(await play(false, shell("git status"))).toEqual([expect.stringContaining("install copilot-cli")]);
});

test.skipIf(!hasNamespaces)("a project can switch off its user's hooks, and not managed ones", async () => {
  const { home, repository, options, model, play, decisions } = await gatedHost(copilot, server);
  writeFiles(repository, { ".github/copilot/settings.json": '{ "disableAllHooks": true }' });
  options.env.COPILOT_ALLOW_ALL = "true";
  await play(false, shell("ls"));
  expect([await decisions(), (await throughline(["doctor"], options)).code]).toEqual([[], 1]);

  const [etc, output, program] = ["etc", "managed", "throughline.js"].map((name) => join(home, name));
  symlinkSync(PROGRAM, program);
  const managed = ["--managed", "--url", server.origin, "--output", output, "--program", process.execPath, program];
  await throughline(["install", "copilot-cli", ...managed], options);
  cpSync(join(output, "copilot-cli"), join(etc, "github-copilot"), { recursive: true });
  // Behind a proxy, it will not start with no authority to trust.
  writeFiles(etc, { passwd: `root:x:0:0::${home}:/bin/bash\n`, "roots.pem": rootCertificates.join("\n") });
  options.env.SSL_CERT_FILE = "/etc/roots.pem";
  const { prompt, results } = model.script(shell("ls"));
  const { stderr } = await start(withEtc(etc, copilot.command(prompt, false)), options);
  expect(results, stderr).toEqual([expect.stringContaining(`throughline login ${server.origin}`)]);
});
