// Node spends most of a hook call finding and linking some thirty small ES modules, so they are joined into CommonJS.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "rolldown";

// At the depth of model/package-root.js, which finds the package from its own address.
const DIRECTORY = "dist/src/hook-bundle";

const { output } = await build({
  input: "src/integrations/hooks/run-hook.ts",
  platform: "node",
  // A package that has both may load its CommonJS files in a way that cannot be bundled.
  resolve: { mainFields: ["module", "main"] },
  // Only install and doctor load a host's setup, and they do not run from here.
  external: ["./setup.ts"],
  preserveEntrySignatures: "allow-extension",
  output: { dir: DIRECTORY, cleanDir: true, format: "cjs", dynamicImportInCjs: false },
});
writeFileSync(join(DIRECTORY, "package.json"), '{ "type": "commonjs" }\n');

const modules = output.flatMap((chunk) => chunk.moduleIds ?? []);
const packages = new Set(modules.flatMap((id) => id.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []));
const notices = [...packages].sort().map((root) => {
  const file = readdirSync(root).find((name) => /^licen[cs]e/i.test(name));
  return `${root.split("node_modules/").at(-1)}\n\n${readFileSync(join(root, file), "utf8")}`;
});
writeFileSync(join(DIRECTORY, "LICENSES.txt"), notices.join("\n\n"));
