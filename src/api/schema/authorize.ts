import { authorize, preview } from "../../gate/decide/authorize.ts";
import { badInput, type Limits } from "../../model/limits.ts";
import type { AuthorizeVerdict } from "../../policy/verdict.ts";
import { checkJsonField } from "../admission/exact-value.ts";
import { builder } from "./builder.ts";
import { DecisionType } from "./decisions.ts";
import { AccountInput } from "./identity.ts";
import { ContinuityType, continuityOf, OutcomeType, ReasonType, RulingType } from "./verdicts.ts";

const OperationInput = builder.inputType("OperationInput", {
  description: "One exact thing that an agent wants to do.",
  fields: (t) => ({
    action: t.string({ required: true, description: "A dotted verb such as `git.push`." }),
    targets: t.stringList({ required: true, defaultValue: [], description: "What it acts on, in order." }),
    params: t.field({ type: "JSON", description: "Its arguments." }),
    snapshot: t.field({ type: "JSON", description: "The state that the approver relies on, such as a commit hash." }),
  }),
});

const AuthorizeInput = builder.inputType("AuthorizeInput", {
  description: "A question to the gate.",
  fields: (t) => ({
    sessionId: t.id({ required: true, description: "The caller's own open session." }),
    account: t.field({ type: AccountInput, description: "Proved on every call, never remembered from the session." }),
    operation: t.field({ type: OperationInput, required: true, description: "What would run." }),
    justification: t.string({ description: "The agent's own words for the approver. No part of any digest." }),
    approvalId: t.id({
      description: "Spend this approval or none. Without it the server finds the approval, or asks for one.",
    }),
    provisional: t.boolean({
      description:
        "The snapshot is not yet whole. Unless the policy allows the call outright, it fails with SNAPSHOT_WANTED and nothing is recorded.",
    }),
    answeredInTerminal: t.boolean({
      description:
        "The host's word that the person at its keyboard said yes to `approvalId`. It spends the pending request, where the decision had a `terminalPrompt`.",
    }),
    idempotencyKey: t.string({
      description: "A prompt retry in the same session with the same key gets the same receipt back.",
    }),
  }),
});

const PreviewType = builder.objectRef<AuthorizeVerdict>("Preview").implement({
  description: "An answer that permits nothing.",
  fields: (t) => ({
    outcome: t.expose("outcome", { type: OutcomeType, description: "What the answer would be." }),
    reasons: t.expose("reasons", { type: [ReasonType], description: "Every reason for it." }),
    rulings: t.expose("rulings", { type: [RulingType], description: "The rules that fired." }),
    continuity: t.field({ type: ContinuityType, description: "The four findings.", resolve: continuityOf }),
  }),
});

const MAX_AT_ONCE = 100;

function checked<Input extends { operation: { params?: unknown; snapshot?: unknown } }>(
  input: Input,
  limits: Limits,
): Input {
  checkJsonField("operation.params", input.operation.params, limits);
  checkJsonField("operation.snapshot", input.operation.snapshot, limits);
  return input;
}

builder.queryField("preview", (t) =>
  t.field({
    type: PreviewType,
    description: "What `authorize` would answer now. Records nothing, spends nothing and permits nothing.",
    args: { input: t.arg({ type: AuthorizeInput, required: true, description: "The question." }) },
    resolve: (_, { input }, { gate, credential }) => preview(gate, credential, checked(input, gate.limits)),
  }),
);

builder.mutationFields((t) => ({
  authorize: t.field({
    type: DecisionType,
    description: "Asks whether an operation may run. An ALLOW that rests on an approval spends it. Takes ACT.",
    args: { input: t.arg({ type: AuthorizeInput, required: true, description: "The question." }) },
    resolve: (_, { input }, { gate, credential }) => authorize(gate, credential, checked(input, gate.limits)),
  }),
  authorizeMany: t.field({
    type: [DecisionType],
    nullable: { list: false, items: true },
    description:
      "Asks about parallel tool calls, each judged on its own, and answers in the same order. One that cannot be judged is null, with an error at its position.",
    args: { inputs: t.arg({ type: [AuthorizeInput], required: true, description: `At most ${MAX_AT_ONCE}.` }) },
    resolve: (_, { inputs }, { gate, credential }) => {
      if (inputs.length > MAX_AT_ONCE) throw badInput(`inputs has more than ${MAX_AT_ONCE} items. Split it.`);
      return inputs.map(async (input) => authorize(gate, credential, checked(input, gate.limits)));
    },
  }),
}));
