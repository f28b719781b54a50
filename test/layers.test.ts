import { readdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { expect, test } from "vitest";
import { packagePath } from "../src/model/package-root.ts";

const TOP_TO_BOTTOM =
  "cli console integrations client server api audit slack webhooks policy-admin gate identity policy ledger redact shell store model".split(
    " ",
  );

/** These run on an agent's machine or in a browser, and may import no more than this. */
const CLIENT_SIDE = {
  console: ["client", "model"],
  integrations: ["client", "redact", "shell", "model"],
  client: ["model"],
  redact: ["shell", "model"],
  shell: ["model"],
};

const imports = readdirSync(packagePath("src"), { recursive: true, encoding: "utf8" })
  .filter((file) => /\.tsx?$/.test(file))
  .flatMap((file) =>
    [...readFileSync(join(packagePath("src"), file), "utf8").matchAll(/(?:from |import\(?\s?)"(\.[^"]+)"/g)].map(
      ([, path]) => ({
        file,
        target: posix.join(posix.dirname(file), path),
        from: file.split("/")[0],
        to: posix.join(posix.dirname(file), path).split("/")[0],
      }),
    ),
  );

test("every folder of src has a place in the order", () => {
  expect([...new Set(imports.map(({ from }) => from))].sort()).toEqual(TOP_TO_BOTTOM.toSorted());
});

test("imports point down", () => {
  expect(imports.filter(({ from, to }) => TOP_TO_BOTTOM.indexOf(to) < TOP_TO_BOTTOM.indexOf(from))).toEqual([]);
});

test("client code imports no server code", () => {
  expect(imports.filter(({ from, to }) => from !== to && CLIENT_SIDE[from]?.includes(to) === false)).toEqual([]);
});

test("no files import each other in a circle, even for types", () => {
  const circles: string[] = [];
  const done = new Set<string>();
  const follow = (file: string, trail: string[]) => {
    if (trail.includes(file)) circles.push([...trail.slice(trail.indexOf(file)), file].join(" > "));
    else if (!done.has(file)) {
      for (const each of imports) if (each.file === file) follow(each.target, [...trail, file]);
      done.add(file);
    }
  };
  for (const { file } of imports) follow(file, []);
  expect(circles).toEqual([]);
});

test("an import names its file in full, so that none is hidden from the search for circles", () => {
  expect(imports.filter(({ target }) => !/\.(tsx?|css)$/.test(target))).toEqual([]);
});
