// Follows docs/policy.md as it is written, and holds docs/policy-reference.md to the code.
import { chmodSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { packagePath } from "../../src/model/package-root.ts";
import { buildProject } from "../../src/policy/authoring/build.ts";
import { caseFileSchema } from "../../src/policy/authoring/cases.ts";
import { ALLOWED_FUNCTIONS } from "../../src/policy/authoring/functions.ts";
import { readProject } from "../../src/policy/authoring/read.ts";
import { authorizeInputSchema } from "../../src/policy/input.ts";
import { resolveSettings } from "../../src/policy/settings.ts";
import { authorizeVerdictSchema } from "../../src/policy/verdict.ts";
import { partSchema } from "../../src/shell/part-schema.ts";
import { start } from "../support/hooks.ts";
import { scratchWith, withoutOpa } from "../support/policy.ts";
import { startTestServer } from "../support/server.ts";

const read = (page) => readFileSync(packagePath(`docs/${page}`), "utf8");
const section = (title) => read("policy.md").split(`\n## ${title}\n`)[1].split("\n## ")[0];

/** A block of Rego or YAML is a file, which its first line names. */
const blocksOf = (markdown) =>
  [...markdown.matchAll(/^```(\w+)\n(.*?)^```$/gms)].map(([, language, text]) => ({
    language,
    text,
    path: ["rego", "yaml"].includes(language) ? /^# (\S+)\n/.exec(text)[1] : null,
  }));

const NEXT = "=== next block ===";

test.skipIf(withoutOpa("the policy guide's loop"))(
  "the guide's loop does what it shows",
  { timeout: 300_000 },
  async () => {
    const server = await startTestServer();
    onTestFinished(() => server.stop());
    const bin = scratchWith({
      throughline: `#!/bin/sh\nexec '${process.execPath}' '${packagePath("dist/src/cli/main.js")}' "$@"\n`,
    });
    chmodSync(join(bin, "throughline"), 0o755);
    const blocks = blocksOf(section("The loop"));
    const script = blocks.map(({ language, text, path }) => {
      if (path) return `cat > ${path} <<'END'\n${text}END`;
      return language === "sh" ? `echo '${NEXT}'\n${text}` : "";
    });
    const env = {
      PATH: `${bin}:${process.env.PATH}`,
      OPA_BIN: process.env.OPA_BIN,
      HOME: scratchWith(),
      NO_COLOR: "1",
      THROUGHLINE_DATA_DIR: server.dataDir,
      THROUGHLINE_URL: server.url,
    };
    const { code, stdout, stderr } = await start(["bash", "-ec", script.join("\n")], { cwd: scratchWith(), env });
    expect(code, stdout + stderr).toBe(0);

    // Each line of a block of text is in the output of the commands above it. `...` stands for anything.
    const outputs = stdout.split(NEXT);
    let [commands, checked] = [0, 0];
    for (const { language, text } of blocks) {
      if (language === "sh") commands += 1;
      for (const line of language === "text" ? text.trimEnd().split("\n") : []) {
        const pattern = line
          .split("...")
          .map((piece) => piece.replace(/[^\w ]/g, "\\$&"))
          .join(".+");
        expect(outputs[commands]).toMatch(new RegExp(`^${pattern}$`, "m"));
        checked += 1;
      }
    }
    expect(checked).toBeGreaterThan(15);
  },
);

describe("the recipes", () => {
  const recipes = section("Recipes").split("\n### ").slice(1);

  test("there are five", () => expect(recipes).toHaveLength(5));

  for (const recipe of recipes) {
    const [title] = recipe.split("\n");
    const files = Object.fromEntries(blocksOf(recipe).map(({ path, text }) => [path, text]));
    test.skipIf(recipe.includes("```rego") && withoutOpa(title))(title, async () => {
      const project = readProject(scratchWith(files));
      // The build fails if any case does. Without the recipe, some case must.
      await buildProject(project);
      await expect(buildProject({ ...project, rego: {}, settings: resolveSettings() })).rejects.toThrow(
        /cases\/\w+\.yaml:\d+: "/,
      );
    });
  }
});

test("the reference names every field, setting and function", () => {
  const { approvals, accounts, ...settings } = resolveSettings();
  const call = caseFileSchema.shape.cases.element.shape;
  const shapes = [
    authorizeInputSchema.shape,
    authorizeInputSchema.shape.session.unwrap().shape,
    authorizeInputSchema.shape.approvals.unwrap().element.shape,
    partSchema.shape,
    partSchema.shape.file.unwrap().shape,
    authorizeVerdictSchema.shape,
    call,
    call.expect.shape,
    ...[settings, approvals, accounts, approvals.defaults],
  ];
  const reference = read("policy-reference.md");
  const names = [...shapes.flatMap((shape) => Object.keys(shape)), ...ALLOWED_FUNCTIONS];
  expect(names.filter((name) => !new RegExp(`[\`.]${name}[\`.]`).test(reference))).toEqual([]);
});
