import type { DecisionContent } from "../../gate/decide/decision-entry.ts";
import type { Budget } from "../../policy/verdict.ts";
import { ApprovalType } from "./approvals.ts";
import { builder, describedEnum } from "./builder.ts";
import { DecisionType } from "./decisions.ts";

const ScopeType = describedEnum("BudgetScope", "Whose calls share one total.", {
  TASK: "A task's, its sub-agents' included.",
  PRINCIPAL: "A caller's, on one account.",
  PROJECT: "A project's.",
  VALUE: "Those with the same value at the counter's `per`, such as one customer.",
});

const BudgetType = builder.objectRef<Budget>("Budget").implement({
  description: "One limit of a counter, as it stood at a call.",
  fields: (t) => ({
    name: t.exposeString("name", { description: "The counter's key in the settings." }),
    scope: t.field({
      type: ScopeType,
      description: "Whose total it bounds.",
      resolve: ({ scope }) => scope.toUpperCase() as Uppercase<typeof scope>,
    }),
    limit: t.exposeFloat("limit", { description: "The most that may be allowed within the counter's window." }),
    used: t.exposeFloat("used", { description: "What had been, before this call." }),
    amount: t.exposeFloat("amount", { nullable: true, description: "What this call takes. Null if it is unreadable." }),
    left: t.exposeFloat("left", { description: "What remained after the answer. Only an ALLOW takes from it." }),
  }),
});

function budgetsIn(content: DecisionContent | null): Budget[] {
  return (content?.verdict.budgets ?? []).toSorted((a, b) => a.left - b.left);
}

builder.objectField(DecisionType, "budgets", (t) =>
  t.field({
    type: [BudgetType],
    description: "The budgets that the call falls under, with the least left first. Empty once erased.",
    resolve: async ({ entry, fresh }, _, { load }) => budgetsIn(fresh?.content ?? (await load.content(entry.index))),
  }),
);

builder.objectField(ApprovalType, "budgets", (t) =>
  t.field({
    type: [BudgetType],
    description: "The budgets that the call falls under, as they stood when it asked.",
    resolve: async ({ index }, _, { load }) => budgetsIn(await load.content(index)),
  }),
);
