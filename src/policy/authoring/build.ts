import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { messageOf, SetupError } from "../../model/errors.ts";
import { DEFAULT_LIMITS } from "../../model/limits.ts";
import type { CompiledRules } from "../../model/policy.ts";
import { type BuiltInPolicy, builtInPolicy } from "../runtime/built-in.ts";
import { evaluate } from "../runtime/evaluate.ts";
import { type Bundle, loadPolicy, revisionOf } from "../runtime/policy.ts";
import type { Files } from "../runtime/revisions.ts";
import { smokeTest } from "../runtime/smoke.ts";
import { resolveSettings } from "../settings.ts";
import { type Case, type CaseFailure, failuresOf, standardCases } from "./cases.ts";
import { checkRego, misplacedRules, testRego } from "./check.ts";
import { compile, findOpa } from "./opa.ts";
import type { Project } from "./read.ts";
import { misshapenRulings } from "./rulings.ts";
import { filesToCompile, replacedPaths, requireTeamData } from "./sources.ts";
import { requireSupport } from "./support.ts";

/** Everything that one step of a build found wrong, a line each. */
export class BuildError extends SetupError {
  readonly problems: string[];

  constructor(problems: string[]) {
    super(problems.join(" "));
    this.problems = problems;
  }
}

export type Compiled = {
  bundle: Bundle;
  /** Every source of the module. */
  files: Files;
  /** Null when the project has no Rego, and so runs on the built-in module. */
  rules: CompiledRules | null;
  /** How many Rego tests passed. Null when they were not run. */
  tests: number | null;
};

export type Build = Compiled & { revision: string; replaced: string[]; changedStandardCases: CaseFailure[] };

const RULES_FILE = "build/rules.json";

/** Compiles a project and runs all of its tests and cases. */
export async function buildProject(project: Project): Promise<Build> {
  const compiled = await compileProject(project, { test: true });
  const { bundle } = compiled;
  const problem = await smokeTest(bundle, DEFAULT_LIMITS);
  if (problem !== null) throw new BuildError([`The policy cannot serve. ${problem}`]);
  requireNoFailures(await runCases(bundle, project.cases));

  const replaced = replacedPaths({ team: project.rego });
  // With the built-in settings, so that what changes is down to the Rego.
  const standard = { ...bundle, settings: { ...resolveSettings(), team: bundle.settings.team } };
  const changedStandardCases = replaced.length > 0 ? await runCases(standard, standardCases()) : [];
  return { ...compiled, revision: revisionOf(bundle), replaced, changedStandardCases };
}

export function requireNoFailures(failures: CaseFailure[]): void {
  if (failures.length === 0) return;
  throw new BuildError(failures.map(({ place, name, mismatches }) => `${place}: "${name}": ${mismatches.join("; ")}`));
}

/** Needs no opa if the project has no Rego, or if that is as it was at the last build. */
export async function compileProject(project: Project, { test }: { test: boolean }): Promise<Compiled> {
  const { directory, settings, rego } = project;
  const builtIn = builtInPolicy(settings);
  const files = filesToCompile({ builtIn: builtIn.sources.builtIn, team: rego }, directory);
  requireNone(misplacedRules(project, builtIn.sources.builtIn));
  requireTeamData(rego, settings, directory);
  requireSupport({ builtIn: builtIn.sources.builtIn, team: rego }, settings);

  const hasRego = Object.keys(rego).length > 0;
  let rules = hasRego ? lastBuild(project, builtIn) : null;
  const mustCompile = hasRego && rules === null;
  const wantsTests = test && Object.keys(project.tests).length > 0;
  const opa = mustCompile ? await findOpa() : wantsTests ? await findOpa().catch(() => null) : null;
  let tests: number | null = wantsTests || !test ? null : 0;
  if (opa) {
    requireNone(await checkRego(opa, project, files));
    requireNone(await misshapenRulings(opa, project));
    if (wantsTests) {
      const { passed, problems } = await testRego(opa, project, files);
      requireNone(problems);
      tests = passed;
    }
    if (hasRego && rules?.compiler !== opa.version) {
      const module = (await compile(opa, files)).toString("base64");
      rules = { base: builtIn.base.module, compiler: opa.version, files: listed(rego), module };
      const path = join(directory, RULES_FILE);
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, `${JSON.stringify(rules, null, 2)}\n`);
    }
  }
  return {
    bundle: rules ? { module: Buffer.from(rules.module, "base64"), settings } : builtIn.bundle,
    files,
    rules,
    tests,
  };
}

async function runCases(bundle: Bundle, cases: Case[]): Promise<CaseFailure[]> {
  const policy = loadPolicy(bundle, DEFAULT_LIMITS);
  return failuresOf(cases, async (input) => (await evaluate(policy, input)).verdict).finally(() => policy.stop());
}

function lastBuild({ directory, rego }: Project, { base }: BuiltInPolicy): CompiledRules | null {
  const path = join(directory, RULES_FILE);
  if (!existsSync(path)) return null;
  try {
    const rules = JSON.parse(readFileSync(path, "utf8")) as CompiledRules;
    return rules.base === base.module && isDeepStrictEqual(rules.files, listed(rego)) ? rules : null;
  } catch (error) {
    throw new SetupError(`${path} is damaged: ${messageOf(error)}. Remove it.`);
  }
}

function listed(files: Files): CompiledRules["files"] {
  return Object.entries(files).map(([path, text]) => ({ path, text }));
}

function requireNone(problems: string[]): void {
  if (problems.length > 0) throw new BuildError(problems);
}
