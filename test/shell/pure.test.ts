import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { packagePath } from "../../src/model/package-root.ts";

const packages = readdirSync(packagePath("src"), { recursive: true, encoding: "utf8" })
  .filter((file) => /\.tsx?$/.test(file))
  .flatMap((file) =>
    [...readFileSync(packagePath(`src/${file}`), "utf8").matchAll(/(?:from |import\(?\s?)"([^."][^"]*)"/g)].map(
      ([, name]) => ({ folder: file.split("/")[0], name }),
    ),
  );

test("only the shell reader imports the parser", () => {
  const importers = packages.filter(({ name }) => name.startsWith("unbash"));
  expect(new Set(importers.map(({ folder }) => folder))).toEqual(new Set(["shell"]));
});

test("the shell reader imports nothing that could reach a disk, a process or the network", () => {
  const used = packages.filter(({ folder }) => folder === "shell").map(({ name }) => name);
  expect(new Set(used)).toEqual(new Set(["node:path", "unbash", "zod"]));
});
