// Which decisions a report lists. It goes by the signed entry alone, so that an erasure takes no row out of a report.
import type { DecisionRecord } from "../../../model/decision.ts";
import type { Entry } from "../../../model/events.ts";
import type { Basis } from "../../../model/report.ts";

/** The built-in rules that allow ordinary work. */
const ORDINARY_RULES = ["workspace", "outside", "commands", "variables", "balanced"];

/** What the built-in table of actions allows. */
const ORDINARY_ACTIONS = ["agent.spawn", "agent.note", "shell.test", "fs.mention"];

/** Null for ordinary work, and for a call that only waits on a request. UNUSED holds only until that is spent. */
export function basisOf({ decision, request, spend }: Entry<"decision.made">): Basis | null {
  if (decision.outcome === "DENY") return "DENIED";
  if (decision.outcome === "REQUIRE_APPROVAL") return request && "UNUSED";
  if (decision.observed) return "OBSERVED";
  if (decision.terminal) return "TERMINAL";
  if (spend) return "APPROVAL";
  if (decision.standingGrants.length > 0) return "STANDING_GRANT";
  if (budgetsOf(decision).length > 0) return "BUDGET";
  return isOrdinary(decision) ? null : "RULE";
}

export function budgetsOf({ measures = {} }: DecisionRecord): [name: string, amount: string][] {
  return Object.entries(measures).flatMap(([name, { amount }]) => (amount === undefined ? [] : [[name, amount]]));
}

function isOrdinary({ rules, actions, outward }: DecisionRecord): boolean {
  // An entry does not say which part a rule was for, so the table of actions passes only where its own could be.
  const isLocal = actions.every((action) => /^(fs|shell|agent)\./.test(action));
  const byTable = isLocal && actions.some((action) => ORDINARY_ACTIONS.includes(action));
  const isOrdinaryRule = (rule: string): boolean => ORDINARY_RULES.includes(rule) || (rule === "actions" && byTable);
  return !outward && rules.length > 0 && rules.every(isOrdinaryRule);
}
