// Compiles policies/ to the committed module, and prints the JSON Schemas of its input and settings and the
// capabilities with which every policy is built.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { ALLOWED_FUNCTIONS } from "../dist/src/policy/authoring/functions.js";
import { CAPABILITIES_FILE, compile, findOpa, runOpa } from "../dist/src/policy/authoring/opa.js";
import { filesToCompile } from "../dist/src/policy/authoring/sources.js";
import { authorizeInputSchema, bindingInputSchema, voteInputSchema } from "../dist/src/policy/input.js";
import {
  BUILT_IN_DIRECTORY,
  builtInSources,
  MANIFEST_FILE,
  MODULE_FILE,
  manifestOf,
} from "../dist/src/policy/runtime/built-in.js";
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

const opa = await findOpa();
const capabilities = JSON.parse((await runOpa(opa, ".", ["capabilities", "--current"])).stdout);
const builtins = capabilities.builtins
  .filter(({ name, infix }) => infix || name.startsWith("internal.") || ALLOWED_FUNCTIONS.includes(name))
  .map(({ name, decl, infix, relation }) => ({ name, decl, infix, relation }));
// One function a line. With `allow_net` empty, a schema cannot make the compiler fetch anything.
const rest = JSON.stringify({ features: capabilities.features, allow_net: [] }).slice(1, -1);
writeFileSync(
  CAPABILITIES_FILE,
  `{${rest},"builtins":[\n${builtins.map((each) => JSON.stringify(each)).join(",\n")}\n]}\n`,
);

const files = filesToCompile({ builtIn: builtInSources(), team: {} });
writeFileSync(join(BUILT_IN_DIRECTORY, MODULE_FILE), await compile(opa, files));
write(MANIFEST_FILE, manifestOf(BUILT_IN_DIRECTORY));
