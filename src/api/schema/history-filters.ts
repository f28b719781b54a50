import type { InputFieldBuilder, InputFieldRef } from "@pothos/core";
import { ApprovalStatusType, InvocationResultType } from "./approvals.ts";
import { builder, type Types } from "./builder.ts";
import { BindingType } from "./invocations.ts";
import { ContinuityStatusType, OutcomeType } from "./verdicts.ts";

type Fields = InputFieldBuilder<Types, "InputObject">;
type Texts<Name extends string> = Record<Name, InputFieldRef<Types, string | null | undefined>>;

const EVERY_FIELD = "Every field that is given must match exactly.";

const COMMON = {
  project: "Its project.",
  agent: "Its agent.",
  role: "Its role.",
  task: "Its task.",
  thread: "Its thread.",
  caller: "Who called: `key:SUBJECT` or `oidc:ISSUER#SUB`.",
  person: "The person behind that caller, in any case.",
  provider: "The provider of the account that executed.",
  account: "That account's id.",
};

const ASKED = {
  action: "The operation's action, or that of one of its parts: `git.push` also finds a push in a shell command.",
  target: "A target of the operation or of one of its parts, as stored. What has been erased matches none.",
  code: "One of its reason codes.",
  policyRevision: "The policy that decided: its digest, or at least the first 6 digits.",
};

function texts<Name extends string>(t: Fields, descriptions: Record<Name, string>): Texts<Name> {
  const fields = Object.entries<string>(descriptions).map(([name, description]) => [name, t.string({ description })]);
  return Object.fromEntries(fields);
}

function common(t: Fields): Texts<keyof typeof COMMON | "since" | "until"> {
  return {
    since: t.field({ type: "DateTime", description: "Made at this time or later." }),
    until: t.field({ type: "DateTime", description: "Made before this time." }),
    ...texts(t, COMMON),
  };
}

const ContinuityFilter = builder.inputType("ContinuityFilter", {
  description: EVERY_FIELD,
  fields: (t) => ({
    conversation: t.field({ type: ContinuityStatusType, description: "Was it the same work context?" }),
    authority: t.field({ type: ContinuityStatusType, description: "Did the approval still cover it?" }),
    principal: t.field({ type: ContinuityStatusType, description: "Did the same principal execute?" }),
    attribution: t.field({ type: ContinuityStatusType, description: "Did the call name a session of its own?" }),
  }),
});

export const DecisionFilter = builder.inputType("DecisionFilter", {
  description: `${EVERY_FIELD} The owner is that of the session that was named.`,
  fields: (t) => ({
    ...common(t),
    ...texts(t, ASKED),
    outcome: t.field({ type: OutcomeType, description: "The answer." }),
    continuity: t.field({ type: ContinuityFilter, description: "How the four questions came out." }),
    approver: t.string({ description: "A person or caller whose approval or standing grant allowed it." }),
    session: t.id({ description: "The session that asked." }),
    approval: t.id({ description: "The approval that was spent, awaited or refused." }),
  }),
});

export const ApprovalFilter = builder.inputType("ApprovalFilter", {
  description: `${EVERY_FIELD} All but \`status\` and \`approver\` are of the decision that made the request.`,
  fields: (t) => ({
    ...common(t),
    ...texts(t, ASKED),
    status: t.field({ type: ApprovalStatusType, description: "Where the approval stands now." }),
    continuity: t.field({ type: ContinuityFilter, description: "How the four questions came out." }),
    approver: t.string({ description: "A person or caller who voted to approve it." }),
    session: t.id({ description: "The session that asked." }),
  }),
});

export const SessionFilter = builder.inputType("SessionFilter", {
  description: EVERY_FIELD,
  fields: (t) => ({ ...common(t), conversation: t.string({ description: "The agent host's own transcript id." }) }),
});

export const InvocationFilter = builder.inputType("InvocationFilter", {
  description: `${EVERY_FIELD} The owner is the one that it claims.`,
  fields: (t) => ({
    ...common(t),
    ...texts(t, {
      name: "The tool or skill that ran.",
      action: "An action of the operation that its receipt allowed.",
      target: "A target of that operation or of one of its parts. What has been erased matches none.",
      approver: "A person or caller whose approval or standing grant gave its receipt.",
      code: ASKED.code,
      policyRevision: "The policy that judged its claim: its digest, or at least the first 6 digits.",
    }),
    continuity: t.field({ type: ContinuityFilter, description: "How the four questions came out for its receipt." }),
    result: t.field({ type: InvocationResultType, description: "How it ended." }),
    binding: t.field({ type: BindingType, description: "Whether its claim is true." }),
    session: t.id({ description: "The session that it is bound to." }),
    receipt: t.id({ description: "The receipt that it claims." }),
  }),
});

export const AuditFindingFilter = builder.inputType("AuditFindingFilter", { description: EVERY_FIELD, fields: common });
