import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { graphql } from "../../client/graphql.ts";
import { type ResultOf, request } from "../../client/transport.ts";
import { conflict } from "../../model/errors.ts";
import type { Json } from "../../model/json.ts";
import type { CompiledRules } from "../../model/policy.ts";
import { type Build, BuildError, buildProject, requireNoFailures } from "../../policy/authoring/build.ts";
import { failuresOf, standardCases } from "../../policy/authoring/cases.ts";
import { initProject, replaceBuiltIn, type Start } from "../../policy/authoring/init.ts";
import { type Project, readProject, SETTINGS_FILE } from "../../policy/authoring/read.ts";
import { unknownActions } from "../../policy/authoring/warnings.ts";
import { builtInSources } from "../../policy/runtime/built-in.ts";
import { shortRevision } from "../../policy/runtime/policy.ts";
import type { AuthorizeVerdict } from "../../policy/verdict.ts";
import { connect } from "../connect.ts";
import { type JsonOptions, note, printJson, say, styled } from "../terminal/print.ts";
import { EVALUATE, fetchRevision, SLOW } from "./documents.ts";
import { counted, PROVENANCE } from "./words.ts";

type PublishOptions = { comment?: string; rulesFrom?: string };

type Draft = { settings: string; rules?: CompiledRules | null; rulesFrom?: string };

const PUBLISH = graphql(`
  mutation ($draft: PolicyDraftInput!, $comment: String) {
    publishPolicy(draft: $draft, comment: $comment) { created revision { id shortId author authorName at active provenance } }
  }
`);

/** Whether an argument is a revision. A directory with such a name can be written ./active. */
export function namesRevision(name: string): boolean {
  return /^(active|built-in|(sha256:)?[0-9a-f]{6,64})$/i.test(name.trim());
}

/** Prints each of a failed build's problems on a line of its own, where an editor can follow it. */
export function withProblems<Result>(work: Promise<Result>): Promise<Result> {
  return work.catch((error: unknown) => {
    if (!(error instanceof BuildError)) throw error;
    for (const problem of error.problems) note(problem);
    throw new Error(`The policy has ${counted(error.problems.length, "problem")}.`);
  });
}

export function init(directory: string, { start, json }: JsonOptions & { start?: Start }): void {
  const written = initProject(directory, start);
  if (json) {
    printJson({ written });
    return;
  }
  for (const path of written) say(`Wrote ${path}`);
  say(`Next: throughline policy build ${directory}`);
}

export function replace(directory: string, file: string | undefined, { json }: JsonOptions): void {
  const paths = file === undefined ? Object.keys(builtInSources()) : [replaceBuiltIn(directory, file)];
  if (json) printJson(paths);
  else if (file === undefined) for (const path of paths) say(path);
  else say(`Wrote ${paths[0]}. It takes the place of the built-in file, so upgrades of that file no longer reach you.`);
}

export async function build(directory: string, { json }: JsonOptions): Promise<void> {
  const project = readAndWarn(directory);
  const built = await withProblems(buildProject(project));
  const { revision, rules, tests, replaced, changedStandardCases } = built;
  if (json)
    return printJson({
      revision,
      compiler: rules?.compiler ?? null,
      tests,
      cases: project.cases.length,
      replaced,
      changedStandardCases,
    });
  for (const line of describeBuild(project, built)) say(line);
  say("Built ", styled("bold", shortRevision(revision)), `. Next: throughline policy publish ${directory}`);
}

export async function publish(
  directory: string,
  options: PublishOptions & JsonOptions & { quiet?: boolean },
): Promise<void> {
  const published = await publishProject(directory, options);
  const { id, shortId, authorName, active, provenance } = published.revision;
  if (options.json) return printJson(published);
  if (options.quiet) return say(id);
  say(
    published.created ? "Published " : `Already published, by ${authorName}: `,
    styled("bold", shortId),
    `. ${PROVENANCE[provenance]}`,
  );
  say(active ? "It is the active revision." : `It is not active. Next: throughline policy backtest ${shortId}`);
}

export async function publishProject(
  directory: string,
  { comment, rulesFrom }: PublishOptions,
): Promise<ResultOf<typeof PUBLISH>["publishPolicy"]> {
  const project = readAndWarn(directory);
  const draft = await withProblems(rulesFrom === undefined ? builtDraft(project) : borrowedDraft(project, rulesFrom));
  return (await request(connect(), PUBLISH, { draft, comment }, SLOW)).publishPolicy;
}

export function readAndWarn(directory: string): Project {
  const project = readProject(directory);
  const { settings, settingsText, cases } = project;
  const sent = [...new Set(cases.map(({ input }) => input.operation.action))];
  for (const warning of unknownActions(settings, join(directory, SETTINGS_FILE), settingsText, sent)) note(warning);
  return project;
}

async function builtDraft(project: Project): Promise<Draft> {
  const built = await buildProject(project);
  for (const line of describeBuild(project, built)) note(line);
  return { settings: project.settingsText, rules: built.rules };
}

/** The module stays on the server, so the cases are run there. */
async function borrowedDraft({ rego, cases, settingsText }: Project, name: string): Promise<Draft> {
  const connection = connect();
  const revision = await fetchRevision(name);
  const theirs = Object.fromEntries(
    revision.files.flatMap(({ path, text, builtIn }) => (builtIn ? [] : [[path, text]])),
  );
  if (!isDeepStrictEqual(theirs, rego))
    throw conflict(`The project's Rego is not that of ${revision.shortId}, so it must be compiled.`);
  const draft = { settings: settingsText, rulesFrom: revision.id };
  const failures = await failuresOf(cases, async (input) => {
    const { evaluatePolicy } = await request(connection, EVALUATE, { draft, input: input as Json }, SLOW);
    return evaluatePolicy.verdict as AuthorizeVerdict;
  });
  requireNoFailures(failures);
  note(`${counted(cases.length, "case")} passed on the rules of ${revision.shortId}. The Rego tests were not run.`);
  return draft;
}

function describeBuild({ cases }: Project, { rules, tests, replaced, changedStandardCases: changed }: Build): string[] {
  const lines = [
    rules
      ? `${counted(rules.files.length, "Rego file")} compiled with the built-in rules, by opa ${rules.compiler}.`
      : "The settings are valid. With no Rego of your own, there is nothing to compile.",
    tests === null
      ? `${counted(cases.length, "case")} passed. The Rego tests were not run, because opa is missing.`
      : `${counted(tests, "Rego test")} and ${counted(cases.length, "case")} passed.`,
  ];
  if (replaced.length === 0) return lines;
  return [
    ...lines,
    `Replaced, and so out of reach of upgrades: ${replaced.join(", ")}`,
    `${changed.length} of the ${standardCases().length} standard continuity cases change${changed.length > 0 ? ":" : "."}`,
    ...changed.map(({ name, mismatches }) => `  "${name}": ${mismatches.join("; ")}`),
  ];
}
