// Node spends most of a hook call finding and linking some thirty small ES modules, so they are joined into CommonJS.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { build } from "rolldown";

// At the depth of model/package-root.js, which finds the package from its own address.
const DIRECTORY = "dist/src/hook-bundle";

const bundle = (input, plugin, output) =>
  build({
    input,
    platform: "node",
    plugins: [plugin],
    // A package that has both may load its CommonJS files in a way that cannot be bundled.
    resolve: { mainFields: ["module", "main"] },
    // Only install and doctor load a host's setup, and they do not run from here.
    external: ["./setup.ts"],
    preserveEntrySignatures: "allow-extension",
    output: { dir: DIRECTORY, format: "cjs", dynamicImportInCjs: false, ...output },
  });

const quickPath = {
  name: "quick-path",
  resolveId: (id) => (id === "node:path" ? resolve("src/integrations/hooks/quick-path.ts") : null),
};

// Each call reads these files, so they are small. Their names stay, so that a new build replaces the kept code.
const { output } = await bundle("src/integrations/hooks/run-hook.ts", quickPath, {
  cleanDir: true,
  chunkFileNames: "chunk-[name].js",
  minify: { compress: false, mangle: false },
  comments: false,
});
await bundle("src/integrations/hooks/load-bundle.ts");

// The command's first branch alone. `install` names this copy, since Node starts sooner without an ES module.
const onlyHooks = (code) =>
  code
    .replace(/^import .*"node:module";$/m, "")
    .replace(
      'createRequire(import.meta.url)("../hook-bundle/load-bundle.js")',
      'require("../integrations/hooks/load-bundle.ts")',
    )
    .replace(/^\} else \{[\s\S]*/m, '} else block("This file runs only hooks.");');
await bundle("src/cli/main.ts", {
  name: "only-hooks",
  transform: (code, id) => (id.endsWith("cli/main.ts") ? onlyHooks(code) : code),
});
writeFileSync(join(DIRECTORY, "package.json"), '{ "type": "commonjs" }\n');

const modules = output.flatMap((chunk) => chunk.moduleIds ?? []);
const packages = new Set(modules.flatMap((id) => id.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []));
const notices = [...packages].sort().map((root) => {
  const file = readdirSync(root).find((name) => /^licen[cs]e/i.test(name));
  return `${root.split("node_modules/").at(-1)}\n\n${readFileSync(join(root, file), "utf8")}`;
});
writeFileSync(join(DIRECTORY, "LICENSES.txt"), notices.join("\n\n"));
