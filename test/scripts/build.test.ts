import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, it } from "vitest";
import { packagePath } from "../../src/model/package-root.ts";
import { scratchDirectory } from "../support/stores.ts";

it("builds when the sources or the output have changed, and only then", () => {
  const root = scratchDirectory();
  const write = (path: string, text: string) => {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
    utimesSync(join(root, path), 0, 0);
  };
  const build = () => {
    const { status, stderr } = spawnSync(process.execPath, [join(root, "scripts/build.mjs"), "--if-stale"]);
    return status !== 0 ? "failed" : stderr.includes("Building") ? "built" : "kept";
  };
  const scripts = {
    "build:server": "node --check src/main.js && cp -R src dist",
    "build:console": "mkdir dist/console",
  };
  write("package.json", JSON.stringify({ bin: { main: "dist/main.js" }, scripts }));
  write("package-lock.json", JSON.stringify({ packages: {} }));
  write("src/main.js", "1");
  write("src/old.js", "");
  cpSync(packagePath("scripts/build.mjs"), join(root, "scripts/build.mjs"));

  expect([build(), build()]).toEqual(["built", "kept"]);
  expect(statSync(join(root, "dist/main.js")).mode & 0o111).toBe(0o111);

  write("src/main.js", "2");
  rmSync(join(root, "src/old.js"));
  expect(build()).toBe("built");
  expect(readdirSync(join(root, "dist")).sort()).toEqual([".stamp", "console", "main.js"]);

  write("dist/main.js", "3");
  expect(build()).toBe("built");
  expect(readFileSync(join(root, "dist/main.js"), "utf8")).toBe("2");

  write("src/main.js", "(");
  expect([build(), build()]).toEqual(["failed", "failed"]);
});
