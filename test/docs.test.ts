import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { DEFAULT_LIMITS } from "../src/model/limits.ts";
import { packagePath } from "../src/model/package-root.ts";

const PAGES = [
  "README.md",
  ...readdirSync(packagePath("docs"))
    .filter((file) => file.endsWith(".md"))
    .map((file) => `docs/${file}`),
];

const read = (page) => readFileSync(packagePath(page), "utf8");
const prose = (page) => read(page).replace(/```.*?```/gs, "");

function anchorsOf(page) {
  return [...prose(page).matchAll(/^#+ (.+)$/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );
}

test.for(PAGES)("every link in %s leads somewhere", (page) => {
  const broken = [...prose(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g)].filter(([, path, anchor]) => {
    const target = path === "" ? page : join(dirname(page), path);
    return !existsSync(packagePath(target)) || (anchor !== undefined && !anchorsOf(target).includes(anchor));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});

test("the README lists every page", () => {
  expect(PAGES.slice(1).filter((page) => !read("README.md").includes(`(${page})`))).toEqual([]);
});

test("the table of limits gives each one with its default", () => {
  const rows = [...read("docs/configuration.md").matchAll(/^\| `(\w+)` \|[^|]+\| (\d+) \| [A-Z]/gm)];
  expect(Object.fromEntries(rows.map(([, name, value]) => [name, Number(value)]))).toEqual(DEFAULT_LIMITS);
});
