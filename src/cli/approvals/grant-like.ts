import { badInput } from "../../model/limits.ts";
import type { FullApproval } from "./documents.ts";

export type Coverage = { action: string; targets: string[] };

/** The narrowest standing grant that covers what a request was asked about. What the person gave comes first. */
export function grantLike({ operation, rulings }: FullApproval, given: Partial<Coverage>): Coverage {
  const asks = rulings.filter(({ effect }) => effect === "ASK");
  const asking = operation.parts.filter((_, position) => asks.some(({ part }) => part === position));
  const actions = [...new Set(asking.map((part) => part.action))];
  const action = given.action ?? (actions.length === 1 ? actions[0] : undefined);
  if (action === undefined) {
    throw badInput(
      `A grant has one action. Choose with --action${actions.length > 0 ? `: ${actions.join(", ")}` : ""}.`,
    );
  }
  const parts = asking.filter((part) => part.action === action);
  if (given.action === undefined && parts.some(({ understood }) => !understood)) {
    throw badInput("The gate cannot tell what this request does, so no standing grant covers it. Approve it instead.");
  }
  if (given.targets) return { action, targets: given.targets };

  const targets = [...new Set(parts.flatMap((part) => part.targets))];
  if (targets.length === 0 || parts.some((part) => part.targets.length === 0)) {
    throw badInput(`The request names no target for ${action}. Give --target, or --target '**' for any.`);
  }
  // An agent must not get to write a pattern.
  if (operation.redacted || targets.some((target) => target.includes("*"))) {
    throw badInput("The request holds a * or a secret, so its targets are not copied. Give --target.");
  }
  return { action, targets };
}
