import { spawnSync } from "node:child_process";
import { mkdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { PROGRAM } from "../../../src/integrations/hooks/wait-command.ts";
import { findsNode, lastingCommand } from "../../../src/integrations/install/launcher.ts";
import { temporaryDirectory } from "../../support/git.ts";

function setUp(layout = ".nvm/versions/node/v#/bin/node") {
  const home = join(temporaryDirectory(), "o'home [1] $x");
  const workspace = join(home, "shop");
  const env = { HOME: home, PATH: `${workspace}/bin:.`, NVM_DIR: workspace, NVM_BIN: `${workspace}/bin` };
  /** A Node that says which it is, and what it was given. */
  const put = (path, name) => {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, `#!/bin/sh\necho ${name} "$@"\n`, { mode: 0o755 });
    return path;
  };
  const pathOf = (version) => join(home, layout.replace("#", version));
  const add = (version) => put(pathOf(version), version);
  put(join(workspace, "bin/node"), "planted");
  const old = add("22.3.0");
  const words = lastingCommand(env, old);
  const run = (command = words) =>
    spawnSync(command[0], [...command.slice(1), "a b"], { env, cwd: workspace, encoding: "utf8" });
  return { env, workspace, put, pathOf, add, old, words, run };
}

test.for([
  ".nvm/versions/node/v#/bin/node",
  "homebrew/Cellar/node/#_1/bin/node",
  "homebrew/Cellar/node@22/#/bin/node",
  ".local/share/fnm/node-versions/v#/installation/bin/node",
  ".asdf/installs/nodejs/#/bin/node",
  ".local/share/mise/installs/node/#/bin/node",
  ".volta/tools/image/node/#/bin/node",
  ".nodenv/versions/#/bin/node",
])("%s is used while it is there, and then the newest beside it", (layout) => {
  const { env, add, old, words, run } = setUp(layout);
  for (const version of ["8.17.0", "22.9.0", "22.11.0"]) add(version);
  expect(run().stdout).toBe(`22.3.0 ${PROGRAM} a b\n`);
  rmSync(old);
  expect(run().stdout).toBe(`22.11.0 ${PROGRAM} a b\n`);
  expect(findsNode(words, env)).toBe(true);
});

test("an old Node, a link, the PATH and the workspace supply no replacement", () => {
  const { env, workspace, pathOf, add, old, words, run } = setUp();
  add("20.18.3");
  symlinkSync(workspace, dirname(dirname(pathOf("30.0.0"))));
  mkdirSync(dirname(pathOf("31.0.0")), { recursive: true });
  symlinkSync(join(workspace, "bin/node"), pathOf("31.0.0"));
  rmSync(old);
  expect(run()).toMatchObject({ status: 1, stdout: "", stderr: expect.stringContaining("throughline install") });
  expect(findsNode(words, env)).toBe(false);
});

test("a package that was inside the removed version is found in one that has it", () => {
  const { put, add, old, words, run } = setUp();
  const packageOf = (node) => join(dirname(dirname(node)), "lib/node_modules/throughline/main.js");
  const moved = put(packageOf(add("24.1.0")), "package");
  add("25.0.0");
  rmSync(old);
  expect(run([...words.slice(0, -1), packageOf(old)]).stdout).toBe(`24.1.0 ${moved} a b\n`);
});

test("a Node that no manager keeps is named as it is", () => {
  for (const node of ["/usr/bin/node", "/home/dev/work/1.2.3/bin/node"]) {
    expect(lastingCommand({ HOME: temporaryDirectory() }, node)).toEqual([node, PROGRAM]);
  }
});
