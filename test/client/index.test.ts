import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { createClient } from "../../src/client/index.ts";
import { packagePath } from "../../src/model/package-root.ts";

test("throughline/client loads no server code", () => {
  const hook = `import { writeSync } from "node:fs";
    export function load(url, context, next) { writeSync(1, url + "\\n"); return next(url, context); }`;
  const script = `import { register } from "node:module";
    register(${JSON.stringify(`data:text/javascript,${encodeURIComponent(hook)}`)});
    await import("throughline/client");`;
  const loaded = execFileSync(process.execPath, ["--input-type=module", "-e", script], {
    cwd: packagePath("."),
    env: {},
    encoding: "utf8",
  });
  const origins = loaded
    .split("\n")
    .filter((url) => url.startsWith("file:"))
    .map((url) => url.match(/.*(?:node_modules|dist\/src)\/([^/]+)/)?.[1] ?? url);
  expect([...new Set(origins)].sort()).toEqual(["client", "jose", "model", "safe-stable-stringify"]);
});

test("a client with no key is refused at once", () => {
  expect(() => createClient({ key: " " })).toThrow(/THROUGHLINE_KEY/);
});
