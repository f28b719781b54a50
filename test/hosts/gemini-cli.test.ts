import { existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { HOOK_PROGRAM, PROGRAM } from "../../src/integrations/hooks/wait-command.ts";
import { packagePath } from "../../src/model/package-root.ts";
import { approvalIdIn, start, throughline } from "../support/hooks.ts";
import { writeFiles } from "../support/policy.ts";
import { startTestServer } from "../support/server.ts";
import { atTerminal } from "./at-terminal.ts";
import { gatedHost } from "./driver.ts";
import { PROGRAM as GEMINI, driver as gemini } from "./drivers/gemini-cli.ts";
import { hasNamespaces, withEtc } from "./with-etc.ts";

const server = await startTestServer();
afterAll(() => server.stop());

const { shell, write } = gemini;
const OVER = "The script is over.";

const change = (file: string, from: string, to: string) =>
  writeFileSync(file, readFileSync(file, "utf8").replaceAll(from, to));

test("each tool is judged, recorded with its receipt, and found by a rehearsal", async () => {
  const { home, project, repository, options, model, play, person, pushed, decisions } = await gatedHost(
    gemini,
    server,
  );
  writeFiles(repository, { "src/a.txt": "one\n", ".gemini/settings.json": "{}" });
  const tools = {
    command: process.execPath,
    args: [packagePath("test/integrations/mcp/tool-server.mjs")],
    trust: true,
  };
  change(join(home, gemini.hooksFile), '"general"', `"mcpServers": ${JSON.stringify({ my_shop: tools })}, "general"`);
  const done = { name: "complete_task", input: { result: { response: "Done" } } };
  const helper = model.script(shell("git push origin main"), done);
  const edit = { instruction: "Count on", old_string: "one", new_string: "two" };

  const results = await play(
    false,
    { name: "read_file", input: { file_path: "src/a.txt" } },
    { name: "list_directory", input: { dir_path: "src" } },
    { name: "glob", input: { pattern: "src/*.txt" } },
    { name: "grep_search", input: { pattern: "one", dir_path: "src" } },
    { name: "replace", input: { file_path: "src/a.txt", ...edit } },
    { name: "run_shell_command", input: { command: "cat a.txt; exit 3", dir_path: "src" } },
    shell("true"),
    { name: "invoke_agent", input: { agent_name: "generalist", prompt: helper.prompt } },
    write("@.gemini/settings.json"),
    write("%2Egemini/settings.json"),
    { name: "mcp_my_shop_echo", input: {} },
  );
  expect(results[5]).toContain("two");
  expect([approvalIdIn(helper.results[0]), pushed()]).toEqual([expect.stringMatching(/^apr_/), ""]);
  expect(readFileSync(join(repository, ".gemini/settings.json"), "utf8")).toBe("{}");

  const all = await decisions();
  expect(all.slice(-3).map(({ outcome }) => outcome)).toEqual(["DENY", "DENY", "REQUIRE_APPROVAL"]);
  expect(all.at(-1).operation).toMatchObject({ action: "mcp.call", targets: ["my_shop/echo"] });
  const recorded = await person.invocations(project);
  expect(recorded.map(({ receipt }) => receipt?.id).sort()).toEqual(
    all.flatMap(({ receipt }) => receipt?.id ?? []).sort(),
  );
  expect(recorded.filter(({ binding }) => binding !== "VERIFIED")).toEqual([]);
  expect(recorded.slice(4, 7).map(({ result }) => result)).toEqual(["SUCCEEDED", "FAILED", "SUCCEEDED"]);
  expect(JSON.parse((await throughline(["rehearse", "--json"], options)).stdout).calls).toBe(all.length);
});

test("a hook that dies without a word still blocks", async () => {
  const { home, repository, play } = await gatedHost(gemini, server);
  writeFiles(home, { "throughline/main.js": "process.exit(1);" });
  change(join(home, gemini.hooksFile), HOOK_PROGRAM, join(home, "throughline/main.js"));
  await play(false, shell("touch ran"));
  expect(existsSync(join(repository, "ran"))).toBe(false);
});

test("a conversation that starts from another's file resumes its session", async () => {
  const { home, project, options, model, play, decisions } = await gatedHost(gemini, server);
  await play(false, shell("ls"));
  const chats = join(home, ".gemini/tmp", project, "chats");
  const { prompt } = model.script(shell("pwd"));
  await start([...gemini.command(prompt, false), "--session-file", join(chats, readdirSync(chats)[0])], options);
  const [first, second] = (await decisions()).map(({ session }) => session);
  expect([second.resumes?.id, second.conversation === first.conversation]).toEqual([first.id, false]);
});

test("what is merely unknown is asked at the terminal, and only there", async () => {
  const { home, options, model, play, decisions } = await gatedHost(gemini, server);
  writeFileSync(join(home, "frob"), `#!/bin/sh\necho "$@" >> ${home}/frobbed\n`, { mode: 0o755 });
  options.env.PATH += `:${home}`;
  const { prompt } = model.script(shell("frob status"), shell("frob status -v"), shell("frob other"));
  const screen = atTerminal(
    [process.execPath, GEMINI, "--approval-mode", "yolo", "-i", prompt],
    "Allow execution",
    options,
  );
  expect(await screen.answer("\r")).toMatch(/Throughlinerequestapr_.*remembers/);
  await screen.shows("frob other");
  await screen.answer("\x1b");
  await screen.quit();
  expect(readFileSync(join(home, "frobbed"), "utf8")).toBe("status\nstatus -v\n");
  expect((await decisions())[1].reasons).toContainEqual({ code: "ANSWERED_IN_TERMINAL" });

  const [refusal] = await play(true, shell("frob other"));
  expect(approvalIdIn(refusal)).toMatch(/^apr_/);
});

test("in a folder that it distrusts no hook runs, and doctor says so", async () => {
  const { home, repository, options, model, decisions } = await gatedHost(gemini, server);
  expect(await throughline(["doctor"], options)).toMatchObject({
    code: 0,
    stdout: expect.not.stringContaining("warning"),
  });
  writeFiles(home, {
    ".gemini/trustedFolders.json": JSON.stringify({ [home]: "TRUST_FOLDER", [repository]: "DO_NOT_TRUST" }),
  });
  const { prompt, results } = model.script({ name: "list_directory", input: { dir_path: "." } });
  const screen = atTerminal([process.execPath, GEMINI, "-i", prompt], "Allow", options);
  await screen.shows(OVER);
  await screen.quit();
  expect([results.length, await decisions()]).toEqual([1, []]);
  expect(await throughline(["doctor"], options)).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("distrusts"),
  });
});

test.skipIf(!hasNamespaces)("managed settings gate it, though its user has switched hooks off", async () => {
  const { home, options, model } = await gatedHost(gemini, server);
  await throughline(["uninstall", gemini.name], {
    ...options,
    env: { ...options.env, THROUGHLINE_URL: server.url, THROUGHLINE_KEY: server.adminKey },
  });
  change(join(home, gemini.hooksFile), '"general"', '"hooksConfig": { "enabled": false }, "general"');
  const [etc, program] = [join(home, "etc"), join(home, "throughline.js")];
  symlinkSync(PROGRAM, program);
  await throughline(
    [
      "install",
      gemini.name,
      "--managed",
      "--url",
      server.origin,
      "--output",
      etc,
      "--program",
      process.execPath,
      program,
    ],
    options,
  );
  writeFileSync(join(etc, "passwd"), `root:x:0:0::${home}:/bin/bash\n`);
  const { prompt, results } = model.script(shell("ls"));
  await start(withEtc(etc, gemini.command(prompt, false)), options);
  expect(results).toEqual([expect.stringContaining(`throughline login ${server.origin}`)]);
});
