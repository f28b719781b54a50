// The parts of an answer that decisions, previews and approvals share.
import type { DecisionContent } from "../../gate/decide/decision-entry.ts";
import type { ContinuityStatus, Finding, Outcome, Question, Reason } from "../../model/decision.ts";
import type { Operation } from "../../model/operation.ts";
import { MAX_SUMMARY_LENGTH, type Summary } from "../../model/summary.ts";
import type { AuthorizeVerdict } from "../../policy/verdict.ts";
import type { Part } from "../../shell/part.ts";
import { builder, describedEnum } from "./builder.ts";
import { SessionType } from "./sessions.ts";

export const OutcomeType = describedEnum<Outcome>("Outcome", "The gate's answer.", {
  ALLOW: "Run the operation, once.",
  DENY: "Do not run it.",
  REQUIRE_APPROVAL: "Do not run it yet. A request is waiting for a person.",
});

export const ContinuityStatusType = describedEnum<ContinuityStatus>("ContinuityStatus", "How one question came out.", {
  HOLDS: "Nothing that it looks at has changed.",
  BROKEN: "Something has. The reasons say what.",
  NOT_APPLICABLE: "There was nothing to compare.",
});

export const ReasonType = builder.objectRef<Reason>("Reason").implement({
  description: "One ground for an answer.",
  fields: (t) => ({
    code: t.exposeString("code", { description: "Stable, for programs." }),
    message: t.exposeString("message", { description: "What differs and what to do next, for people and models." }),
  }),
});

/** The ledger keeps codes for good, and messages only until they are erased. */
export function erasedReasons(codes: string[]): Reason[] {
  return codes.map((code) => ({ code, message: "The message has been erased." }));
}

const FindingType = builder.objectRef<Finding>("Finding").implement({
  description: "The answer to one of the four questions.",
  fields: (t) => ({
    status: t.expose("status", { type: ContinuityStatusType, description: "How it came out." }),
    reasons: t.expose("reasons", { type: [ReasonType], description: "What was found. Empty once erased." }),
  }),
});

export type Continuity = Record<Question, Finding> & { reference: string | null };

export function continuityOf({ continuity, reference }: AuthorizeVerdict): Continuity {
  return { ...continuity, reference };
}

export const ContinuityType = builder.objectRef<Continuity>("Continuity").implement({
  description: "Four separate answers. None is inferred from another.",
  fields: (t) => ({
    conversation: t.expose("conversation", { type: FindingType, description: "Is it the same work context?" }),
    authority: t.expose("authority", { type: FindingType, description: "Does the approval still cover this?" }),
    principal: t.expose("principal", { type: FindingType, description: "Does the same principal execute?" }),
    attribution: t.expose("attribution", {
      type: FindingType,
      description: "Does the call name a session of its own?",
    }),
    reference: t.field({
      type: SessionType,
      nullable: true,
      description: "The session that this one was compared with.",
      resolve: ({ reference }, _, { load }) => load.session(reference),
    }),
  }),
});

const EffectType = describedEnum("Effect", "What a rule says of one part of an operation.", {
  ALLOW: "It may run.",
  ASK: "It needs an approval.",
  DENY: "It may not run, whatever is approved.",
});

export const RulingType = builder.objectRef<AuthorizeVerdict["rulings"][number]>("Ruling").implement({
  description: "A rule that fired. The strictest decides.",
  fields: (t) => ({
    rule: t.exposeString("rule", { description: "The rule's name." }),
    effect: t.field({
      type: EffectType,
      description: "What it says.",
      resolve: ({ effect }) => effect.toUpperCase() as Uppercase<typeof effect>,
    }),
    part: t.exposeInt("part", {
      description:
        "The position of its part in the operation's `parts`. -1 for a part that only a parent agent's rules saw.",
    }),
    message: t.exposeString("message", { description: "Why." }),
  }),
});

export const PartType = builder.objectRef<Part>("Part").implement({
  description: "One thing that an operation does, such as one command of a pipeline.",
  fields: (t) => ({
    action: t.exposeString("action", { description: "The action that it maps to." }),
    targets: t.exposeStringList("targets", { description: "What it acts on, with paths resolved." }),
    understood: t.exposeBoolean("understood", { description: "False when the server cannot tell what it does." }),
  }),
});

/** `content` is read only for a field that needs it. */
export type StoredOperation = {
  action: string;
  digest: string;
  index: number;
  content(): Promise<DecisionContent | null>;
};

async function stored({ content }: StoredOperation): Promise<Operation | undefined> {
  return (await content())?.input.operation;
}

const SummaryType = builder.objectRef<Summary>("OperationSummary").implement({
  description: "The start of an operation, for a list. It is too little to approve on.",
  fields: (t) => ({
    text: t.exposeString("text", {
      description: `Up to ${MAX_SUMMARY_LENGTH} characters of its command, or else of its targets, or else of its params.`,
    }),
    omitted: t.exposeInt("omitted", { description: "How many characters of that follow." }),
  }),
});

export const OperationType = builder.objectRef<StoredOperation>("Operation").implement({
  description: "One exact thing that an agent wants to do.",
  fields: (t) => ({
    action: t.exposeString("action", { description: "A dotted verb such as `git.push`." }),
    summary: t.field({
      type: SummaryType,
      nullable: true,
      description: "Null once erased. Unlike `targets` and `params`, it loads for a page of operations of any size.",
      resolve: ({ index }, _, { load }) => load.summary(index),
    }),
    targets: t.stringList({
      description: "What it acts on, in order.",
      resolve: async (operation) => (await stored(operation))?.targets ?? [],
    }),
    params: t.field({
      type: "JSON",
      nullable: true,
      description: "Its arguments.",
      resolve: async (operation) => (await stored(operation))?.params,
    }),
    snapshot: t.field({
      type: "JSON",
      nullable: true,
      description: "The state that the approver relies on.",
      resolve: async (operation) => (await stored(operation))?.snapshot,
    }),
    parts: t.field({
      type: [PartType],
      description: "What the policy was told that it does.",
      resolve: async ({ content }) => (await content())?.input.parts ?? [],
    }),
    digest: t.exposeString("digest", {
      description:
        "`sha256:` and the hex SHA-256 of the RFC 8785 form of action, targets, params and snapshot, an absent one as null.",
    }),
    redacted: t.boolean({
      description: "True when a secret was replaced in the fields shown here. The digest covers the real values.",
      resolve: async ({ content }) => (await content())?.redacted ?? false,
    }),
    erased: t.boolean({
      description: "True when an admin has erased the content, so that only action and digest remain.",
      resolve: async ({ content }) => (await content()) === null,
    }),
  }),
});
