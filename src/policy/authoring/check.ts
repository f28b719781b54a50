// The checks of a team's Rego that need opa. Each problem is one line that starts with its file and line.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { packagePath } from "../../model/package-root.ts";
import type { Files } from "../runtime/revisions.ts";
import { adviceOn } from "./functions.ts";
import { CAPABILITIES_FILE, type Opa, type Output, runOpa, withFiles } from "./opa.ts";
import type { Project } from "./read.ts";

type Location = { file: string; row: number };

type OpaError = { message: string; location?: Location; details?: { ref?: string; pos?: number; oneOf?: string[] } };

type TestResult = { location: Location; name: string; fail?: boolean; skip?: boolean; error?: { message: string } };

const SCHEMAS: string = packagePath("policies/schemas");

const RULES = "throughline.operations.rules";

/** opa applies a schema only where an annotation asks for it, and a team should not have to remember that. */
const ANNOTATIONS: Files = Object.fromEntries(
  [RULES, "team"].map((name) => [
    `annotations/${name}.rego`,
    `# METADATA\n# scope: subpackages\n# schemas:\n#   - input: schema.authorize\n#   - data.settings: schema.settings\npackage ${name}\n`,
  ]),
);

/** A rule in any other package, or under any other name, would compile and never be asked. */
export function misplacedRules({ directory, rego }: Project, builtIn: Files): string[] {
  const taken = new Set(Object.values(builtIn).map((text) => packageOf(text).name));
  const ruling = new Set(
    Object.values(rego).flatMap((text) => (/^(?:rulings|approval_terms)\b/m.test(text) ? [packageOf(text).name] : [])),
  );
  return Object.entries(rego).flatMap(([path, text]) => {
    const { name, line } = packageOf(text);
    const problem = (message: string): string[] => [`${join(directory, path)}:${line}: ${message}`];
    if (path.startsWith("lib/") && !/^team\b/.test(name))
      return problem("a package under lib/ must be named team.NAME.");
    if (!path.startsWith("rules/")) return [];
    if (!/^throughline\.operations\.rules(\.\w+|\["[^"]+"\])$/.test(name))
      return problem(`a package under rules/ must be named ${RULES}.NAME.`);
    if (taken.has(name)) return problem(`${name} is a built-in package. Give yours another name.`);
    return ruling.has(name)
      ? []
      : problem("this package defines no `rulings` or `approval_terms`. Shared functions go under lib/.");
  });
}

export function checkRego(opa: Opa, project: Project, files: Files): Promise<string[]> {
  return withFiles({ ...files, ...project.tests, ...ANNOTATIONS, ...schemasWithoutNull() }, async (scratch) => {
    const check = async (...args: string[]): Promise<string[]> =>
      problemsIn(
        project,
        await runOpa(opa, scratch, ["check", "--strict", "--format", "json", "--max-errors", "-1", ...args]),
      );
    const annotated = Object.keys({ ...files, ...ANNOTATIONS });
    const problems = await check("--schema", SCHEMAS, "--capabilities", CAPABILITIES_FILE, ...annotated);
    if (problems.length > 0) return problems;
    const misspelt = (await check("--schema", "schemas", ...annotated)).filter((problem) =>
      /: undefined ref: /.test(problem),
    );
    if (misspelt.length > 0 || Object.keys(project.tests).length === 0) return misspelt;
    // Tests run in opa itself, so they may call any function, and they give only the part of an input that they need.
    return check(...Object.keys({ ...files, ...project.tests }));
  });
}

/**
 * opa takes an object that may be null for anything at all, and would pass `input.session.projcet`. These schemas show
 * up such a field. They also make a comparison with null look wrong, so that is all that they are asked.
 */
function schemasWithoutNull(): Files {
  const withoutNull = (_: string, schema: { anyOf?: { type?: string }[] } | null): unknown => {
    const [first, second, third] = schema?.anyOf ?? [];
    return first?.type === "object" && second?.type === "null" && !third ? first : schema;
  };
  const rewritten = (name: string): string =>
    JSON.stringify(JSON.parse(readFileSync(join(SCHEMAS, name), "utf8"), withoutNull));
  return Object.fromEntries(readdirSync(SCHEMAS).map((name) => [`schemas/${name}`, rewritten(name)]));
}

/** The tests see the project's settings as `data.settings`. */
export async function testRego(
  opa: Opa,
  project: Project,
  files: Files,
): Promise<{ passed: number; problems: string[] }> {
  if (Object.keys(project.tests).length === 0) return { passed: 0, problems: [] };
  const all = { ...files, ...project.tests, "data.json": JSON.stringify({ settings: project.settings }) };
  const output = await withFiles(all, (scratch) =>
    runOpa(opa, scratch, ["test", "--format", "json", "--timeout", "60s", ...Object.keys(all)]),
  );
  if (!/^(\[|null)/.test(output.stdout)) return { passed: 0, problems: problemsIn(project, output) };
  const results = ((JSON.parse(output.stdout) ?? []) as TestResult[]).filter(({ skip }) => !skip);
  const problems = results.flatMap(({ location, name, fail, error }) =>
    fail || error ? [`${placeIn(project, location)}${name} failed${error ? `: ${error.message}` : ""}.`] : [],
  );
  return { passed: results.length - problems.length, problems };
}

function packageOf(text: string): { name: string; line: number } {
  const match = /^[ \t]*package\s+([^\s#]+)/m.exec(text);
  return { name: match?.[1] ?? "", line: text.slice(0, match?.index ?? 0).split("\n").length };
}

function problemsIn(project: Project, { ok, stdout, stderr }: Output): string[] {
  if (ok) return [];
  const text = (stderr || stdout).trim();
  if (!text.startsWith("{")) return text.split("\n");
  return (JSON.parse(text) as { errors: OpaError[] }).errors.map(
    (error) => placeIn(project, error.location) + explain(error),
  );
}

function explain({ message, details }: OpaError): string {
  const missing = /^undefined function (?!data\.)(\S+)/.exec(message)?.[1];
  if (missing) return adviceOn(missing);
  return Array.isArray(details?.oneOf)
    ? `${message}. The fields there are ${details.oneOf.join(", ")}.`
    : `${message}.`;
}

function placeIn({ directory, rego, tests }: Project, location: Location | undefined): string {
  if (!location) return "";
  const { file, row } = location;
  return `${file in rego || file in tests ? join(directory, file) : file}:${row}: `;
}
