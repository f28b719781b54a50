import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { z } from "zod";
import { conflict, SetupError } from "../../model/errors.ts";
import { BUILT_IN_DIRECTORY, builtInSources } from "../runtime/built-in.ts";
import type { Files } from "../runtime/revisions.ts";
import { caseFileSchema } from "./cases.ts";
import { SETTINGS_FILE } from "./read.ts";
import { REPLACE } from "./sources.ts";

/** The projects in policies/starts. */
export const STARTS = ["coding", "support", "infrastructure"] as const;

export type Start = (typeof STARTS)[number];

const STARTER: Files = {
  [SETTINGS_FILE]: `# yaml-language-server: $schema=schemas/settings.json
# Laid over the built-in settings: maps merge and lists replace, so name only what you add or change.
# \`throughline policy show built-in --settings\` prints them all.

# Your own data, which rules/ reads as data.settings.team.
team:
  productionHosts: [db.prod.example.com]

operations:
  # balanced asks about consequences and the unknown. strict, which it is without this line, asks about more.
  profile: balanced
  # rules:
  #   protect-main: { effect: deny, actions: [git.push], targets: ["*/main"], message: Open a pull request. }
`,
  "rules/production.rego": `# METADATA
# title: Agents stay away from production hosts
package throughline.operations.rules.production

rulings contains {"effect": "deny", "rule": "production-host", "part": index, "message": message} if {
\tsome index, part in input.parts
\tsome target in part.targets
\tsome host in data.settings.team.productionHosts
\tcontains(lower(target), host)
\tmessage := $"{host} is a production host. Use staging instead."
}
`,
  "rules/production_test.rego": `package throughline.operations.rules.production_test

import data.throughline.operations.rules.production

test_a_production_host_is_denied if {
\tsome ruling in rulings_for("https://DB.internal/users")
\truling.effect == "deny"
}

test_another_host_is_left_to_other_rules if count(rulings_for("https://example.com/")) == 0

rulings_for(url) := rulings if {
\trulings := production.rulings with input.parts as [{"action": "net.fetch", "targets": [url]}]
\t\twith data.settings.team.productionHosts as ["db.internal"]
}
`,
  "cases/example.yaml": `# yaml-language-server: $schema=../schemas/cases.json
# Each case is put to the whole compiled policy, as a server would put it.
cases:
  - name: a production host is out of reach
    command: psql -h db.prod.example.com
    expect: { outcome: DENY, rules: [production-host] }

  - name: the built-in rules still apply
    command: npm test
    expect: { outcome: ALLOW }
`,
  ".gitignore": "build/\n",
};

/** Writes the schemas, and the rest unless the directory holds a project already. Nothing else is overwritten. */
export function initProject(directory: string, start?: Start): string[] {
  const isProject = existsSync(join(directory, SETTINGS_FILE));
  if (isProject && start) throw conflict(`${directory} is a policy project already. Start from ${start} in another.`);
  const starter = isProject ? [] : Object.entries(start ? startingPoint(start) : STARTER);
  const files = [...starter.filter(([path]) => !existsSync(join(directory, path))), ...Object.entries(schemas())];
  return files.map(([path, text]) => write(join(directory, path), text));
}

/** Copies a built-in file to where it takes the original's place. */
export function replaceBuiltIn(directory: string, path: string): string {
  const text = new Map(Object.entries(builtInSources())).get(path);
  if (!existsSync(join(directory, SETTINGS_FILE))) throw new SetupError(`${directory} is not a policy project.`);
  if (text === undefined) throw new SetupError(`There is no built-in file ${path}. Leave the name out to list them.`);
  const copy = join(directory, REPLACE, path);
  if (existsSync(copy)) throw conflict(`${copy} is there already.`);
  return write(copy, text);
}

function startingPoint(start: Start): Files {
  const read = (path: string): string => readFileSync(join(BUILT_IN_DIRECTORY, "starts", start, path), "utf8");
  const paths = [SETTINGS_FILE, `cases/${start}.yaml`];
  return { ...Object.fromEntries(paths.map((path) => [path, read(path)])), ".gitignore": "build/\n" };
}

function schemas(): Files {
  const shipped = (name: string): string => readFileSync(join(BUILT_IN_DIRECTORY, "schemas", `${name}.json`), "utf8");
  const printed = (schema: unknown): string => `${JSON.stringify(schema, null, 2)}\n`;
  // A team's file names only what it changes.
  const optional = (key: string, value: unknown): unknown =>
    key === "required" && Array.isArray(value) ? undefined : value;
  return {
    ...Object.fromEntries(["authorize", "vote", "binding"].map((name) => [`schemas/${name}.json`, shipped(name)])),
    "schemas/settings.json": printed(JSON.parse(shipped("settings"), optional)),
    "schemas/cases.json": printed(z.toJSONSchema(caseFileSchema, { target: "draft-7", io: "input" })),
  };
}

function write(path: string, text: string): string {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
  return path;
}
