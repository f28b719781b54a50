import { evaluatePolicy, type Tried } from "../../policy-admin/evaluate.ts";
import { builder } from "./builder.ts";
import { DecisionType, loadDecision } from "./decisions.ts";
import { DraftInput, READERS, REVISION_NAME } from "./policy-revisions.ts";
import { ContinuityType, continuityOf, OutcomeType, PartType, ReasonType, RulingType } from "./verdicts.ts";

const EvaluationType = builder.objectRef<Tried>("PolicyEvaluation").implement({
  description: "What a policy would answer. It permits nothing.",
  fields: (t) => ({
    revision: t.exposeID("revision", {
      description: "The revision that answered, or the one that the draft would be.",
    }),
    decision: t.field({
      type: DecisionType,
      nullable: true,
      description: "The past decision, with its real answer.",
      resolve: ({ decision }, _, context) => (decision === null ? null : loadDecision(decision, context)),
    }),
    partial: t.exposeBoolean("partial", {
      description: "True when not every earlier decision that its counters or marks depend on could be tried.",
    }),
    outcome: t.field({ type: OutcomeType, description: "The answer.", resolve: ({ verdict }) => verdict.outcome }),
    reasons: t.field({ type: [ReasonType], description: "Why.", resolve: ({ verdict }) => verdict.reasons }),
    rulings: t.field({
      type: [RulingType],
      description: "The rules that fired.",
      resolve: ({ verdict }) => verdict.rulings,
    }),
    parts: t.field({
      type: [PartType],
      description: "What the rulings are about.",
      resolve: ({ input }) => input.parts,
    }),
    continuity: t.field({
      type: ContinuityType,
      description: "The four findings.",
      resolve: ({ verdict }) => continuityOf(verdict),
    }),
    input: t.expose("input", { type: "JSON", description: "All that the policy was given." }),
    verdict: t.expose("verdict", { type: "JSON", description: "All that it answered, with any terms of approval." }),
  }),
});

builder.queryField("evaluatePolicy", (t) =>
  t.field({
    type: EvaluationType,
    description: `Tries one input or one past decision on any revision. ${READERS} A draft takes EDIT_POLICY.`,
    args: {
      revision: t.arg.string({ description: `${REVISION_NAME} The active one by default.` }),
      draft: t.arg({ type: DraftInput, description: "An unpublished policy, in place of a revision." }),
      decision: t.arg.id({ description: "A past decision. Today's shell reader finds its parts again." }),
      trial: t.arg.id({
        description:
          "With `decision`, a trial of this revision whose counts and marks to use. Otherwise the decisions that led up to it are tried first.",
      }),
      input: t.arg({
        type: "JSON",
        description: 'A whole input, or a call as a case file writes it, such as `{"command": "git push"}`.',
      }),
    },
    resolve: (_, question, { gate, credential }) => evaluatePolicy(gate, credential, question),
  }),
);
