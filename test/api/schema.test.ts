import { readdirSync, readFileSync } from "node:fs";
import { isEnumType, isSpecifiedScalarType } from "graphql";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { schema } from "../../src/api/schema/index.ts";
import { ERROR_CODES } from "../../src/model/errors.ts";
import { DEFAULT_LIMITS } from "../../src/model/limits.ts";
import { packagePath } from "../../src/model/package-root.ts";
import { resolveSettings } from "../../src/policy/settings.ts";

const read = (path) => readFileSync(packagePath(path), "utf8");

/** The names in the first column of the tables under one heading of a page. */
function documented(heading, page = "api") {
  const section = read(`docs/${page}.md`).split(`\n## ${heading}\n`)[1].split("\n## ")[0];
  const cells = section.match(/^\| `.*? \|/gm).join("");
  return [...new Set(Array.from(cells.matchAll(/`(\w+)`/g), ([, name]) => name))].sort();
}

test("every type, field, argument and enum value has a description", () => {
  const types = Object.values(schema.getTypeMap()).filter(
    (type) => !type.name.startsWith("__") && !isSpecifiedScalarType(type),
  );
  const everything = types.flatMap((type) => {
    const members = isEnumType(type) ? type.getValues() : Object.values(type.getFields?.() ?? {});
    return [
      [type.name, type],
      ...members.map((member) => [`${type.name}.${member.name}`, member]),
      ...members.flatMap(
        (member) => member.args?.map((arg) => [`${type.name}.${member.name}(${arg.name})`, arg]) ?? [],
      ),
    ];
  });
  expect(everything.length).toBeGreaterThan(400);
  expect(everything.filter(([, { description }]) => !description?.trim()).map(([name]) => name)).toEqual([]);
});

test("docs/api.md lists every reason code, and no other", () => {
  const rego = readdirSync(packagePath("policies"), { recursive: true })
    .filter((file) => file.endsWith(".rego") && !file.endsWith("_test.rego"))
    .map((file) => read(`policies/${file}`));
  const named = [...rego, read("src/policy/runtime/policy.ts")].flatMap((text) =>
    Array.from(text.matchAll(/"([A-Z]+(?:_[A-Z]+)+)"|"code": "([A-Z]+)"/g), ([, long, short]) => long ?? short),
  );
  const enumValues = ["Outcome", "ContinuityStatus", "Binding"].flatMap((name) =>
    schema
      .getType(name)
      .getValues()
      .map((value) => value.name),
  );
  const others = [...enumValues, "THROUGHLINE_KEY", "THROUGHLINE_URL"];
  expect(documented("Reason codes")).toEqual([...new Set(named)].filter((code) => !others.includes(code)).sort());
});

test("the docs list every error code and every limit", () => {
  expect(documented("Errors")).toEqual(ERROR_CODES.toSorted());
  expect(documented("Limits", "configuration")).toEqual(Object.keys(DEFAULT_LIMITS).sort());
});

test("docs/api.md lists only calls that exist", () => {
  const roots = [schema.getQueryType(), schema.getMutationType(), schema.getSubscriptionType()];
  expect(roots.flatMap((root) => Object.keys(root.getFields()))).toEqual(expect.arrayContaining(documented("Calls")));
});

test("the settings in docs/approvals.md are valid", () => {
  const examples = Array.from(read("docs/approvals.md").matchAll(/```yaml\n(.*?)```/gs), ([, text]) => parse(text));
  expect(examples).toHaveLength(3);
  for (const example of examples) expect(resolveSettings(example)).toMatchObject(example);
});
