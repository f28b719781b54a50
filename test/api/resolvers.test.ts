// A resolver asks the layer that owns the records. Of the store it may know only the shape of a page.
import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { packagePath } from "../../src/model/package-root.ts";

const DATABASE = /"(kysely|pg)\b|\bdb\b|\/store\/(?!paging\.ts)|\b(pageOf|matching)\(|\bsql[`<.]/;

test("no resolver touches the database", () => {
  const files = readdirSync(packagePath("src/api/schema"), { recursive: true, encoding: "utf8" });
  const lines = files
    .filter((file) => file.endsWith(".ts"))
    .flatMap((file) =>
      readFileSync(packagePath(`src/api/schema/${file}`), "utf8")
        .split("\n")
        .map((text) => ({ file, text })),
    );
  expect(files).toContain("authorize.ts");
  expect(lines.filter(({ text }) => DATABASE.test(text))).toEqual([]);
});
