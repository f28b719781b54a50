import { kindsIn } from "../../gate/approvals/remembered.ts";
import type { Decision } from "../../gate/decide/authorize.ts";
import type { DecisionContent } from "../../gate/decide/decision-entry.ts";
import { receiptToken } from "../../gate/decide/receipts.ts";
import { withinScope } from "../../gate/decide/within-scope.ts";
import { requirePermission } from "../../identity/access.ts";
import type { Approval } from "../../model/approval.ts";
import type { Finding, Question } from "../../model/decision.ts";
import { receiptIdOf } from "../../model/ids.ts";
import { checkId } from "../../model/limits.ts";
import type { Session } from "../../model/session.ts";
import type { Context } from "../context.ts";
import { withFeedback } from "../relay.ts";
import { ApprovalType } from "./approvals.ts";
import { builder } from "./builder.ts";
import { PrincipalType } from "./identity.ts";
import { TerminalPromptType } from "./kinds.ts";
import { SessionType } from "./sessions.ts";
import { StandingGrantType } from "./standing-grants.ts";
import {
  type Continuity,
  ContinuityType,
  continuityOf,
  erasedReasons,
  OperationType,
  OutcomeType,
  ReasonType,
  RulingType,
} from "./verdicts.ts";

export const ReceiptType = builder.objectRef<Decision>("Receipt").implement({
  description: "Proof that this principal, in this session, was allowed this operation.",
  fields: (t) => ({
    id: t.id({ description: "Names the receipt.", resolve: ({ entry }) => receiptIdOf(entry.decision.id) }),
    session: t.field({
      type: SessionType,
      description: "The session that was allowed.",
      resolve: (decision, _, context) => sessionOf(decision, context) as Promise<Session>,
    }),
    principal: t.field({
      type: PrincipalType,
      description: "Who really executes, even under an approval that another account asked for.",
      resolve: ({ entry }) => entry.decision.principal,
    }),
    approval: t.field({
      type: ApprovalType,
      nullable: true,
      description: "The approval that was spent, if one was.",
      resolve: (decision, _, context) => approvalOf(decision, context),
    }),
    answeredInTerminal: t.boolean({
      description:
        "Whether it rests on a host's word that a person agreed, given now or remembered, and on no approver.",
      resolve: ({ entry }) => entry.decision.terminal === true,
    }),
    standingGrants: t.field({
      type: [StandingGrantType],
      description: "The standing grants that covered it, if any did.",
      resolve: async ({ entry }, _, { load }) =>
        (await Promise.all(entry.decision.standingGrants.map((id) => load.standingGrant(id)))).filter(
          (grant) => grant !== null,
        ),
    }),
    reasons: t.field({
      type: [ReasonType],
      description: "Why it was allowed, and why another account was covered.",
      resolve: async (decision, _, context) =>
        (await contentOf(decision, context))?.verdict.reasons ?? erasedReasons(decision.entry.decision.codes),
    }),
    token: t.string({
      nullable: true,
      description: "The receipt as a short-lived JWT, which /.well-known/jwks.json verifies. Null once it has expired.",
      resolve: (decision, _, { gate }) => receiptToken(gate, decision),
    }),
  }),
});

export const DecisionType = builder.objectRef<Decision>("Decision").implement({
  description: "One answer of the gate, as the ledger holds it.",
  fields: (t) => ({
    id: t.id({ description: "Names the decision.", resolve: ({ entry }) => entry.decision.id }),
    at: t.field({ type: "DateTime", description: "When it was made.", resolve: ({ entry }) => entry.at }),
    index: t.string({ description: "Its entry's index in the ledger.", resolve: ({ entry }) => String(entry.index) }),
    outcome: t.field({ type: OutcomeType, description: "The answer.", resolve: ({ entry }) => entry.decision.outcome }),
    observed: t.field({
      type: OutcomeType,
      nullable: true,
      description: "What the answer would have been, if observe mode let the call through. Otherwise null.",
      resolve: ({ entry }) => entry.decision.observed,
    }),
    reasons: t.field({
      type: [ReasonType],
      description:
        "Every reason for the outcome, not only the first. In the answer to `authorize`, one message ends with what people have said to the agent.",
      resolve: async ({ entry, fresh }, _, context) => {
        if (!fresh) return (await context.load.reasons(entry.index)) ?? erasedReasons(entry.decision.codes);
        const content = withinScope(context.credential, fresh.content);
        const approval = context.load.readable(fresh.approval);
        return approval ? withFeedback(content, approval, context) : content.verdict.reasons;
      },
    }),
    codes: t.stringList({
      description: "The distinct codes of its reasons. They outlast an erasure, and load for decisions of any size.",
      resolve: ({ entry }) => entry.decision.codes,
    }),
    rulings: t.field({
      type: [RulingType],
      description: "The rules that fired. Empty once erased.",
      resolve: async (decision, _, context) => (await contentOf(decision, context))?.verdict.rulings ?? [],
    }),
    continuity: t.field({
      type: ContinuityType,
      description: "The four findings.",
      resolve: async (decision, _, context) => {
        const content = await contentOf(decision, context);
        return content ? continuityOf(content.verdict) : erasedContinuity(decision);
      },
    }),
    principal: t.field({
      type: PrincipalType,
      description: "Who called.",
      resolve: ({ entry }) => entry.decision.principal,
    }),
    session: t.field({
      type: SessionType,
      nullable: true,
      description: "Null when the call named no session of its own.",
      resolve: (decision, _, context) => sessionOf(decision, context),
    }),
    operation: t.field({
      type: OperationType,
      description: "What was asked.",
      resolve: (decision, _, context) => ({
        action: decision.entry.decision.action,
        digest: decision.entry.decision.operation,
        index: decision.entry.index,
        content: async () => contentOf(decision, context),
      }),
    }),
    justification: t.string({
      nullable: true,
      description: "The agent's own words. Nothing has checked them.",
      resolve: async (decision, _, context) => (await contentOf(decision, context))?.justification,
    }),
    approval: t.field({
      type: ApprovalType,
      nullable: true,
      description: "The approval that was spent, is awaited, or was refused.",
      resolve: (decision, _, context) => approvalOf(decision, context),
    }),
    terminalPrompt: t.field({
      type: TerminalPromptType,
      nullable: true,
      description: "Present when the request may be answered at the host's keyboard.",
      resolve: async (decision, _, context) => {
        const verdict = (await contentOf(decision, context))?.verdict;
        const isOffered =
          verdict?.outcome === "REQUIRE_APPROVAL" && "terminal" in verdict.step && verdict.step.terminal;
        return isOffered ? kindsIn(verdict) : null;
      },
    }),
    receipt: t.field({
      type: ReceiptType,
      nullable: true,
      description: "Present exactly when the outcome is ALLOW.",
      resolve: (decision) => (decision.entry.decision.outcome === "ALLOW" ? decision : null),
    }),
    replayed: t.exposeBoolean("replayed", {
      description: "True when this repeats an earlier answer to the same idempotency key.",
    }),
    policyRevision: t.string({
      description: "The policy that decided.",
      resolve: ({ entry }) => entry.decision.policy,
    }),
    readerVersion: t.int({
      description: "The version of the shell reader that found the operation's parts.",
      resolve: ({ entry }) => entry.decision.reader ?? 1,
    }),
  }),
});

// A fresh decision is answered from memory, so that nothing can fail between its commit and its answer.

function contentOf(
  { entry, fresh }: Decision,
  { credential, load }: Context,
): Promise<DecisionContent | null> | DecisionContent {
  return fresh ? withinScope(credential, fresh.content) : load.content<DecisionContent>(entry.index);
}

function sessionOf({ entry, fresh }: Decision, { load }: Context): Promise<Session | null> | Session | null {
  if (entry.decision.session === null) return null;
  return fresh ? fresh.session : load.session(entry.decision.session);
}

function approvalOf({ entry, fresh }: Decision, { load }: Context): Promise<Approval | null> | Approval | null {
  return fresh ? load.readable(fresh.approval) : load.approval(entry.decision.approval);
}

function erasedContinuity({ entry: { decision } }: Decision): Continuity {
  const finding = (question: Question): Finding => ({ status: decision.continuity[question], reasons: [] });
  return {
    conversation: finding("conversation"),
    authority: finding("authority"),
    principal: finding("principal"),
    attribution: finding("attribution"),
    reference: decision.reference,
  };
}

/** Null when there is none that the caller may read. */
export async function loadDecision(id: string, { load }: Context): Promise<Decision | null> {
  const entry = await load.decision(id);
  return entry && { entry, replayed: false };
}

builder.queryFields((t) => ({
  decision: t.field({
    type: DecisionType,
    nullable: true,
    description: "Null when there is none that the caller may read. Takes AUDIT, or ACT for the caller's own.",
    args: { id: t.arg.id({ required: true, description: "The decision's id." }) },
    resolve: (_, { id }, context) => {
      requirePermission(context.credential, "AUDIT", "ACT");
      return loadDecision(checkId("id", id, context.gate.limits.identifierLength), context);
    },
  }),
}));
