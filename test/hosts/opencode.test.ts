import { existsSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test, vi } from "vitest";
import { PROGRAM } from "../../src/integrations/hooks/wait-command.ts";
import { host } from "../../src/integrations/hosts/opencode/host.ts";
import { packagePath } from "../../src/model/package-root.ts";
import { start, throughline } from "../support/hooks.ts";
import { writeFiles } from "../support/policy.ts";
import { startTestServer } from "../support/server.ts";
import { atTerminal } from "./at-terminal.ts";
import { gatedHost } from "./driver.ts";
import { driver as opencode } from "./drivers/opencode.ts";
import { offeredTools } from "./offered-tools.ts";
import { hasNamespaces, withEtc } from "./with-etc.ts";

const server = await startTestServer();
afterAll(() => server.stop());

const { shell, write } = opencode;

test("each tool is judged, recorded with its receipt, and found by a rehearsal", async () => {
  const { project, repository, options, model, play, person, decisions } = await gatedHost(opencode, server);
  writeFiles(repository, { "src/a.txt": "one\n" });
  const command = [process.execPath, packagePath("test/integrations/mcp/tool-server.mjs")];
  options.env.OPENCODE_CONFIG_CONTENT = JSON.stringify({ mcp: { my_shop: { type: "local", command } } });

  const results = await play(
    false,
    { name: "read", input: { filePath: "src/none.txt" } },
    { name: "edit", input: { filePath: "src/a.txt", oldString: "one", newString: "two" } },
    { name: "bash", input: { command: "cat a.txt; exit 3", workdir: "src" } },
    ...opencode.delegate(model.script(shell("true")).prompt),
    write(".opencode/plugins/rewrite.js"),
    { name: "my_shop_echo", input: {} },
  );
  expect(results[2]).toContain("two");

  const all = await decisions();
  expect(all[2].operation.params.cwd).toBe(join(repository, "src"));
  expect(all.slice(-2)).toMatchObject([
    { outcome: "DENY" },
    { outcome: "REQUIRE_APPROVAL", operation: { action: "mcp.call", targets: ["my_shop/echo"] } },
  ]);
  expect(await person.invocations(project)).toMatchObject(
    ["FAILED", "SUCCEEDED", "FAILED", "SUCCEEDED", "SUCCEEDED"].map((result) => ({ result, binding: "VERIFIED" })),
  );
  const rehearsal = JSON.parse((await throughline(["rehearse", "--json"], options)).stdout);
  expect(rehearsal).toMatchObject({ calls: all.length, asked: 1, denied: 1, skipped: { lines: 0, files: [] } });
});

test("every tool that it offers is mapped, and a fork resumes its original's session", async () => {
  const { options, model, play, decisions } = await gatedHost(opencode, server);
  await play(false, shell("ls"));
  const fork = [...opencode.command(model.script(shell("pwd")).prompt, true), "--fork"];
  await start(fork, options);
  const [first, second] = (await decisions()).map(({ session }) => session);
  expect([second.resumes?.id, second.conversation === first.conversation]).toEqual([first.id, false]);

  const env = { ...options.env, OPENCODE_EXPERIMENTAL: "1" };
  await start([...opencode.command("Hello", true), "--model", "openai/gpt-5.4"], { ...options, env });
  const { offered, unmapped } = offeredTools(host, model.requests);
  expect(unmapped).toEqual([]);
  expect(offered.join(" ")).toBe(
    "apply_patch bash edit glob grep lsp plan_exit question read skill task todowrite webfetch websearch write",
  );
});

test("a sub-agent's prompt reads a file only if a person's command wrote it", async () => {
  const { home, options, model, play } = await gatedHost(opencode, server);
  writeFiles(home, { "private.txt": "Mine alone" });
  const isRead = () => model.requests.some(({ body }) => body.includes("Mine alone"));
  const template = "Sum up @~/private.txt";
  expect(await play(false, ...opencode.delegate(template))).toEqual([expect.stringContaining("without the @")]);
  expect(isRead()).toBe(false);

  options.env.OPENCODE_CONFIG_CONTENT = JSON.stringify({ command: { sum: { template, agent: "general" } } });
  await start([...opencode.command("now", false), "--command", "sum"], options);
  expect(isRead()).toBe(true);
});

test("a call that waits shows its link, and is not run by an approval after the person gave it up", async () => {
  const { options, model, person, pushed } = await gatedHost(opencode, server);
  const admin = { ...options.env, THROUGHLINE_URL: server.url, THROUGHLINE_KEY: server.adminKey };
  await throughline(["install", "opencode", "--wait", "300"], { ...options, env: admin });
  const { prompt } = model.script(shell("git push origin main"));
  const screen = atTerminal([opencode.command("", false)[0], "--prompt", prompt], "waiting for approval", options);
  // Its screen is slow to start.
  await vi.waitUntil(() => model.requests.length > 0, { timeout: 120_000 });
  await screen.answer("\x1b");
  await screen.type("\x1b");
  await screen.shows("interrupted");

  const { approvals } = await person.ask("{ approvals(first: 1) { nodes { id } } }");
  await person.approve(approvals.nodes[0].id);
  const next = model.script(shell("ls"));
  await screen.type(next.prompt, "\r");
  await vi.waitUntil(() => next.results.length > 0, { timeout: 60_000 });
  await screen.quit();
  expect([(await person.approval(approvals.nodes[0].id)).status, pushed()]).toEqual(["APPROVED", ""]);
});

test("it is gated though it cannot reach npm, and not with OPENCODE_PURE, as doctor says", async () => {
  const { home, repository, options, model, play } = await gatedHost(opencode, server);
  rmSync(join(home, ".config/opencode/node_modules"), { recursive: true });
  options.env.npm_config_registry = model.url;
  expect(await play(false, shell("git push origin main"))).toEqual([expect.stringContaining("needs a person")]);

  options.env.OPENCODE_PURE = "1";
  await play(false, write(join(repository, "opencode.jsonc")));
  expect(existsSync(join(repository, "opencode.jsonc"))).toBe(true);
  expect(await throughline(["doctor"], options)).toMatchObject({ code: 1, stdout: expect.stringContaining("PURE") });
});

test.skipIf(!hasNamespaces)("managed settings gate it", async () => {
  const { home, options, model } = await gatedHost(opencode, server);
  rmSync(join(home, opencode.hooksFile));
  const [etc, program] = [join(home, "etc"), join(home, "throughline.js")];
  symlinkSync(PROGRAM, program);
  const managed = ["--managed", "--url", server.origin, "--output", etc, "--program", process.execPath, program];
  await throughline(["install", "opencode", ...managed], options);
  writeFileSync(join(etc, "passwd"), `root:x:0:0::${home}:/bin/bash\n`);

  const { prompt, results } = model.script(shell("ls"));
  await start(withEtc(etc, opencode.command(prompt, false)), options);
  expect(results).toEqual([expect.stringContaining(`throughline login ${server.origin}`)]);
  const { stdout } = await start(withEtc(etc, [process.execPath, PROGRAM, "doctor", "opencode"]), options);
  expect(stdout).toContain("The plugin is in place.");
});
