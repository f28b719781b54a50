import { z } from "zod";
import { CONTINUITY_STATUSES, OUTCOMES, QUESTIONS } from "../../model/decision.ts";
import { canonicalJson } from "../../model/digest.ts";
import { packagePath } from "../../model/package-root.ts";
import { checkData, parseData, placeOf, readTextFile } from "../data-file.ts";
import { exampleSchema, inputOf } from "../example.ts";
import type { AuthorizeInput } from "../input.ts";
import { type AuthorizeVerdict, termsSchema } from "../verdict.ts";

const names = z.array(z.string());

const expectation = z.strictObject({
  outcome: z.enum(OUTCOMES),
  codes: names.optional(),
  rules: names.optional(),
  marks: names.optional(),
  continuity: z.partialRecord(z.enum(QUESTIONS), z.enum(CONTINUITY_STATUSES)).optional(),
  terms: termsSchema.partial().strict().optional(),
});

export const caseFileSchema = z.strictObject({
  cases: z.array(exampleSchema.safeExtend({ name: z.string().min(1), expect: expectation })).min(1),
});

export type Case = { name: string; place: string; input: AuthorizeInput; expect: z.infer<typeof expectation> };

export type CaseFailure = { name: string; place: string; mismatches: string[] };

export type Answerer = (input: AuthorizeInput) => Promise<AuthorizeVerdict>;

export function readCases(path: string): Case[] {
  const text = readTextFile(path);
  const { cases } = checkData(caseFileSchema, parseData(text, path), path, text);
  return cases.map(({ name, expect, ...example }, position) => ({
    name,
    // Finding a line parses the file again, and only a failure needs one.
    get place(): string {
      return placeOf(path, text, ["cases", position]);
    },
    input: inputOf(example),
    expect,
  }));
}

/** What the built-in continuity rules answer, for a team that replaces one of them. */
export function standardCases(): Case[] {
  return readCases(packagePath("policies/cases/continuity.yaml"));
}

export async function failuresOf(cases: Case[], answer: Answerer): Promise<CaseFailure[]> {
  const failures: CaseFailure[] = [];
  for (const each of cases) {
    const mismatches = mismatchesOf(each.expect, await answer(each.input));
    if (mismatches.length > 0) failures.push({ name: each.name, place: each.place, mismatches });
  }
  return failures;
}

function mismatchesOf(
  { outcome, codes = [], rules = [], marks, continuity = {}, terms = {} }: Case["expect"],
  verdict: AuthorizeVerdict,
): string[] {
  const given = verdict.reasons.map(({ code }) => code).sort();
  const fired = [...new Set(verdict.rulings.map(({ rule }) => rule))].sort();
  const set = verdict.outcome === "ALLOW" ? (verdict.marks ?? []) : [];
  const asked: Record<string, unknown> = verdict.step.kind === "request" ? verdict.step.terms : {};
  // A policy that fails denies, which must not pass for the denial that a case expects.
  const failure = verdict.reasons.find(({ code }) => code === "POLICY_ERROR" && !codes.includes(code));
  if (failure) return [failure.message];
  return [
    ...(verdict.outcome === outcome ? [] : [`the outcome is ${verdict.outcome} (${given.join(", ")}), not ${outcome}`]),
    ...codes.filter((code) => !given.includes(code)).map((code) => `${code} is not among the reasons`),
    ...rules
      .filter((rule) => !fired.includes(rule))
      .map((rule) => `the rule ${rule} did not fire; these did: ${fired.join(", ") || "none"}`),
    ...(marks === undefined || comparable(marks) === comparable(set)
      ? []
      : [`it sets these marks: ${set.join(", ") || "none"}`]),
    ...QUESTIONS.flatMap((question) => {
      const [wanted, { status }] = [continuity[question], verdict.continuity[question]];
      return wanted === undefined || wanted === status ? [] : [`${question} is ${status}, not ${wanted}`];
    }),
    ...Object.entries(terms).flatMap(([term, wanted]) =>
      comparable(asked[term]) === comparable(wanted)
        ? []
        : [`the term ${term} is ${canonicalJson(asked[term])}, not ${canonicalJson(wanted)}`],
    ),
  ];
}

/** Lists of groups are sets. */
function comparable(value: unknown): string {
  return canonicalJson(Array.isArray(value) ? value.map(comparable).sort() : value);
}
