// Whether two answers to one call differ in a way that matters to the agent or its approvers, and in which direction.
import type { Terms } from "../model/approval.ts";
import type { Outcome } from "../model/decision.ts";
import { canonicalJson } from "../model/digest.ts";
import type { Difference } from "../model/policy.ts";
import type { Evaluation } from "./runtime/guarantees.ts";
import type { AuthorizeVerdict } from "./verdict.ts";

type Ruling = AuthorizeVerdict["rulings"][number];

const FREEDOM: Record<Outcome, number> = { DENY: 0, REQUIRE_APPROVAL: 1, ALLOW: 2 };

/** For each term, whether the second terms permit something that the first do not. */
const LOOSENS: Record<Exclude<keyof Terms, "terminal">, (from: Terms, to: Terms) => boolean> = {
  // An approver must be in a group of each list, so a list still binds if some new one lies within it.
  groups: (from, to) => !from.groups.every((old) => to.groups.some((list) => list.every((name) => old.includes(name)))),
  approvers: (from, to) => to.approvers < from.approvers,
  comment: (from, to) => from.comment && !to.comment,
  selfApproval: (from, to) => to.selfApproval && !from.selfApproval,
  ownPerson: (from, to) => Boolean(from.ownPerson && !to.ownPerson),
  otherAccounts: (from, to) => to.otherAccounts && !from.otherAccounts,
  waitSeconds: (from, to) => to.waitSeconds > from.waitSeconds,
  validSeconds: (from, to) => to.validSeconds > from.validSeconds,
  maxUses: (from, to) => to.maxUses > from.maxUses,
  standingSeconds: (from, to) => to.standingSeconds > from.standingSeconds,
};

/** Null when the outcome is the same and, for a new request, so are its terms. Looser in any way counts as looser. */
export function differenceOf(first: Evaluation, second: Evaluation): Omit<Difference, "redacted" | "cause"> | null {
  const after = second.verdict;
  const [looser, stricter] = [loosenedTerms(first.verdict, after), loosenedTerms(after, first.verdict)];
  const gain = FREEDOM[after.outcome] - FREEDOM[first.verdict.outcome];
  if (gain === 0 && looser.length + stricter.length === 0) return null;

  // A ruling names its part by position, and two readers may have found other parts, so both are numbered in one list.
  const all = [...second.input.parts, ...first.input.parts];
  const keys = all.map(canonicalJson);
  const renumber = (ruling: Ruling): Ruling => ({
    ...ruling,
    part: keys.indexOf(canonicalJson(first.input.parts[ruling.part])),
  });
  const before = { ...first.verdict, rulings: first.verdict.rulings.map(renumber) };
  const codes = distinct(after.reasons.map(({ code }) => code));
  const rulings =
    gain === 0 || codes.includes("POLICY_ERROR") ? [] : gain > 0 ? onlyIn(before, after) : onlyIn(after, before);
  // A loosening is the work of a rule that now allows, if there is one, and otherwise of the rule that has gone.
  const newer =
    gain > 0
      ? after.rulings.filter((ruling) => rulings.some(({ part }) => part === ruling.part) && !has(before, ruling))
      : [];
  const blamed = newer.length > 0 ? newer : rulings;
  const parts = blamed.length > 0 ? blamed.flatMap(({ part }) => all[part] ?? []) : all;
  return {
    direction: gain > 0 || looser.length > 0 ? "LOOSER" : "STRICTER",
    before: before.outcome,
    after: after.outcome,
    rules: distinct(blamed.length > 0 ? blamed.map(({ rule }) => rule) : causes(gain, before, after)),
    actions: distinct(parts.map(({ action }) => action)),
    codes,
    terms: distinct([...looser, ...stricter]),
    assumed: first.input.approvals === undefined && after.outcome === "REQUIRE_APPROVAL",
  };
}

function loosenedTerms({ step: from }: AuthorizeVerdict, { step: to }: AuthorizeVerdict): string[] {
  if (from.kind !== "request" || to.kind !== "request") return [];
  const terms = Object.entries(LOOSENS).flatMap(([term, loosens]) => (loosens(from.terms, to.terms) ? [term] : []));
  return to.terminal && !from.terminal ? [...terms, "terminal"] : terms;
}

/** The rulings that make the stricter answer so, and that the other answer lacks. */
function onlyIn(stricter: AuthorizeVerdict, other: AuthorizeVerdict): Ruling[] {
  const effect = stricter.outcome === "DENY" ? "deny" : "ask";
  return stricter.rulings.filter((ruling) => ruling.effect === effect && !has(other, ruling));
}

function has({ rulings }: AuthorizeVerdict, { rule, part, effect }: Ruling): boolean {
  return rulings.some((other) => other.rule === rule && other.part === part && other.effect === effect);
}

/** Where no operation rule differs, the cause is a limit, an account, a continuity or the terms. */
function causes(gain: number, before: AuthorizeVerdict, after: AuthorizeVerdict): string[] {
  if (gain === 0) return ["approvals.terms"];
  return (gain > 0 ? before : after).reasons.map(({ code }) => code);
}

function distinct(values: string[]): string[] {
  return [...new Set(values)].sort();
}
