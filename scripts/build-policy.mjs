// Compiles policies/ to the committed module, and prints the JSON Schemas of its input and settings.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { z } from "zod";
import {
  BUILT_IN_DIRECTORY,
  MANIFEST_FILE,
  MODULE_FILE,
  manifestOf,
  regoSources,
} from "../dist/src/policy/built-in.js";
import { ENTRY_POINTS } from "../dist/src/policy/entry-points.js";
import { authorizeInputSchema, bindingInputSchema, voteInputSchema } from "../dist/src/policy/input.js";
import { settingsSchema } from "../dist/src/policy/settings.js";

const write = (file, value) => writeFileSync(join(BUILT_IN_DIRECTORY, file), `${JSON.stringify(value, null, 2)}\n`);

mkdirSync(join(BUILT_IN_DIRECTORY, "schemas"), { recursive: true });
const schemas = {
  authorize: authorizeInputSchema,
  vote: voteInputSchema,
  binding: bindingInputSchema,
  settings: settingsSchema,
};
for (const [name, schema] of Object.entries(schemas)) {
  write(`schemas/${name}.json`, z.toJSONSchema(schema, { target: "draft-7" }));
}

const scratch = mkdtempSync(join(tmpdir(), "throughline-policy-"));
try {
  const bundle = join(scratch, "bundle.tar.gz");
  const entryPoints = Object.values(ENTRY_POINTS).flatMap((entryPoint) => ["-e", entryPoint]);
  const args = ["build", "-t", "wasm", "-o", bundle, ...entryPoints, ...regoSources(BUILT_IN_DIRECTORY)];
  execFileSync(process.env.OPA_BIN || "opa", args, { cwd: BUILT_IN_DIRECTORY, stdio: "inherit" });
  const module = execFileSync("tar", ["-xzOPf", bundle, "/policy.wasm"], { maxBuffer: 1 << 26 });
  writeFileSync(join(BUILT_IN_DIRECTORY, MODULE_FILE), module);
  write(MANIFEST_FILE, manifestOf(BUILT_IN_DIRECTORY));
} finally {
  rmSync(scratch, { recursive: true });
}
