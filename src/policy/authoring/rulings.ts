// A ruling of the wrong shape compiles, and the gate would answer POLICY_ERROR only once its rule fired.
import { join } from "node:path";
import { z } from "zod";
import { settingsSchema } from "../settings.ts";
import { type Opa, runOpa, withFiles } from "./opa.ts";
import type { Project } from "./read.ts";

/** As `opa parse` prints it. */
type Term = { type: string; value: unknown; location: { row: number } };

type Module = { rules?: { head: { name?: string; key?: Term; value?: Term } }[] };

const TYPES: Record<string, string> = {
  effect: "string",
  rule: "string",
  part: "number",
  message: "string",
  code: "string",
};
const REQUIRED = ["effect", "rule", "part", "message"];
const LITERALS = ["string", "number", "boolean", "null", "array", "set", "object"];

/** Checks each ruling or set of terms that is written out in a rule's head, as far as it is literal. The Rego must parse. */
export function misshapenRulings(opa: Opa, { directory, rego }: Project): Promise<string[]> {
  return withFiles(rego, async (scratch) => {
    const problems: string[] = [];
    for (const path of Object.keys(rego).filter((path) => path.startsWith("rules/"))) {
      const { stdout } = await runOpa(opa, scratch, ["parse", "--format", "json", "--json-include", "locations", path]);
      for (const { head } of (JSON.parse(stdout) as Module).rules ?? []) {
        const check = head.name === "rulings" ? problemOf : head.name === "approval_terms" ? problemOfTerms : null;
        if (!check) continue;
        const written = head.value?.type === "set" ? (head.value.value as Term[]) : head.key ? [head.key] : [];
        for (const term of written) {
          const problem = check(term);
          if (problem) problems.push(`${join(directory, path)}:${term.location.row}: ${problem}.`);
        }
      }
    }
    return problems;
  });
}

function problemOf(ruling: Term): string | undefined {
  if (ruling.type !== "object") {
    return LITERALS.includes(ruling.type) ? `a ruling is an object with ${REQUIRED.join(", ")}` : undefined;
  }
  const pairs = ruling.value as [Term, Term][];
  if (pairs.some(([key]) => key.type !== "string")) return undefined;
  for (const [key, { type, value }] of pairs) {
    const name = key.value as string;
    if (!Object.hasOwn(TYPES, name)) return `a ruling has no field ${name}. It has ${Object.keys(TYPES).join(", ")}`;
    if (!LITERALS.includes(type)) continue;
    if (type !== TYPES[name]) return `a ruling's ${name} is a ${TYPES[name]}`;
    if (name === "effect" && !/^(allow|ask|deny)$/.test(`${value}`))
      return `an effect is allow, ask or deny, not ${value}`;
    if (name === "code" && !/^[A-Z][A-Z0-9_]*$/.test(`${value}`))
      return `a code is in capitals, such as CHANGE_FREEZE, not ${value}`;
  }
  const missing = REQUIRED.filter((name) => !pairs.some(([key]) => key.value === name));
  return missing.length > 0 ? `this ruling lacks its ${missing.join(" and ")}` : undefined;
}

/** A misspelt term would be passed over, and the call would take the default. */
function problemOfTerms(terms: Term): string | undefined {
  if (terms.type !== "object") return LITERALS.includes(terms.type) ? "terms are an object" : undefined;
  const { shape } = settingsSchema.shape.approvals.shape.defaults;
  const schemas = new Map<unknown, z.ZodType>(Object.entries({ ...shape, part: z.int().min(0) }));
  for (const [key, { type, value }] of terms.value as [Term, Term][]) {
    if (key.type !== "string") continue;
    const schema = schemas.get(key.value);
    if (!schema) return `there is no term ${key.value}. There are ${[...schemas.keys()].join(", ")}`;
    const issue = ["string", "number", "boolean"].includes(type) && schema.safeParse(value).error?.issues[0];
    if (issue) return `${key.value}: ${issue.message}`;
  }
  return undefined;
}
