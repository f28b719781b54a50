import type { Decision } from "../../gate/decide/authorize.ts";
import { type InvocationContent, recordInvocation } from "../../gate/decide/invocations.ts";
import type { Binding } from "../../model/decision.ts";
import type { Entry } from "../../model/events.ts";
import { decisionIdOf } from "../../model/ids.ts";
import { checkJsonField } from "../admission/exact-value.ts";
import type { Context } from "../context.ts";
import { InvocationResultType } from "./approvals.ts";
import { builder, describedEnum } from "./builder.ts";
import { DecisionType, loadDecision, ReceiptType } from "./decisions.ts";
import { AccountInput, PrincipalType } from "./identity.ts";
import { SessionType } from "./sessions.ts";
import { erasedReasons, ReasonType } from "./verdicts.ts";

export type Invocation = Entry<"invocation.recorded">;

export const BindingType = describedEnum<Binding>("Binding", "Whether a record's claim to a session is true.", {
  VERIFIED: "It names a registered session with the same project, agent, task, thread and principal.",
  INVALID_CLAIM: "It does not. It is kept as a false claim.",
  NOT_APPLICABLE: "It is a system action, which says why it has no session.",
});

function contentOf({ index }: Invocation, { load }: Context): Promise<InvocationContent | null> {
  return load.content<InvocationContent>(index);
}

function decisionOf(
  { invocation: { receipt } }: Invocation,
  _: unknown,
  context: Context,
): Promise<Decision | null> | null {
  return receipt === null ? null : loadDecision(decisionIdOf(receipt) as string, context);
}

export const InvocationType = builder.objectRef<Invocation>("Invocation").implement({
  description: "A record of what ran. Attribution is not authority: a VERIFIED record may have no receipt.",
  fields: (t) => ({
    id: t.id({ description: "Names the record.", resolve: (e) => e.invocation.id }),
    at: t.expose("at", { type: "DateTime", description: "When it was recorded." }),
    index: t.string({ description: "Its entry's index in the ledger.", resolve: ({ index }) => String(index) }),
    project: t.string({ description: "The project that it claims.", resolve: (e) => e.invocation.project }),
    agent: t.string({ description: "The agent that it claims.", resolve: (e) => e.invocation.agent }),
    task: t.string({ nullable: true, description: "The task that it claims.", resolve: (e) => e.invocation.task }),
    thread: t.string({
      nullable: true,
      description: "The thread that it claims.",
      resolve: (e) => e.invocation.thread,
    }),
    principal: t.field({
      type: PrincipalType,
      description: "Who recorded it.",
      resolve: (e) => e.invocation.principal,
    }),
    name: t.string({ description: "The tool or skill that ran.", resolve: (e) => e.invocation.name }),
    result: t.field({ type: InvocationResultType, description: "How it ended.", resolve: (e) => e.invocation.result }),
    operationDigest: t.string({
      nullable: true,
      description: "The digest of the operation that it says ran.",
      resolve: (e) => e.invocation.operation,
    }),
    evidence: t.field({
      type: "JSON",
      nullable: true,
      description: "What the caller attached, with secrets replaced.",
      resolve: async (entry, _, context) => (await contentOf(entry, context))?.evidence,
    }),
    erased: t.boolean({
      description: "True when an admin has erased its evidence and other free text.",
      resolve: async (entry, _, context) => (await contentOf(entry, context)) === null,
    }),
    binding: t.field({
      type: BindingType,
      description: "Whether its claim is true.",
      resolve: (e) => e.invocation.binding,
    }),
    reasons: t.field({
      type: [ReasonType],
      description: "What is wrong with its claim to a session or a receipt.",
      resolve: async ({ index, invocation: { codes } }, _, { load }) =>
        codes.length === 0 ? [] : ((await load.reasons(index)) ?? erasedReasons(codes)),
    }),
    session: t.field({
      type: SessionType,
      nullable: true,
      description: "Null unless the binding is VERIFIED.",
      resolve: ({ invocation }, _, { load }) => load.session(invocation.session),
    }),
    claimedSessionId: t.id({
      nullable: true,
      description: "As it was sent.",
      resolve: (e) => e.invocation.claimedSession,
    }),
    claimedReceiptId: t.id({
      nullable: true,
      description: "As it was sent.",
      resolve: (e) => e.invocation.claimedReceipt,
    }),
    sessionlessReason: t.string({
      nullable: true,
      description: "Why a system action has no session.",
      resolve: async (entry, _, context) => (await contentOf(entry, context))?.input.claim.sessionlessReason,
    }),
    decision: t.field({
      type: DecisionType,
      nullable: true,
      description: "The decision that gave its `receipt`.",
      resolve: decisionOf,
    }),
    receipt: t.field({
      type: ReceiptType,
      nullable: true,
      description: "Null unless the binding is VERIFIED and the receipt was issued to the same owner and principal.",
      resolve: decisionOf,
    }),
  }),
});

const RecordInvocationInput = builder.inputType("RecordInvocationInput", {
  description: "A claim of what ran. A false one is stored as such, not thrown away and not believed.",
  fields: (t) => ({
    project: t.string({ required: true, description: "The project that it ran in." }),
    agent: t.string({ required: true, description: "The agent that ran it." }),
    task: t.string({ description: "The session's task." }),
    thread: t.string({ description: "The session's thread." }),
    sessionId: t.id({ description: "The session that ran it, open or closed." }),
    sessionlessReason: t.string({ description: "Why a system action has no session." }),
    account: t.field({ type: AccountInput, description: "The account that executed." }),
    name: t.string({ required: true, description: "The tool or skill that ran." }),
    receiptId: t.id({ description: "The receipt that allowed it." }),
    operationDigest: t.string({ description: "The digest of the operation that really ran." }),
    result: t.field({
      type: InvocationResultType,
      required: true,
      defaultValue: "UNKNOWN",
      description: "How it ended.",
    }),
    evidence: t.field({ type: "JSON", description: "Anything worth keeping, such as an exit code." }),
    idempotencyKey: t.string({ description: "A retry by the same caller with the same key records nothing new." }),
  }),
});

builder.mutationField("recordInvocation", (t) =>
  t.field({
    type: InvocationType,
    description: "Records what ran and whose evidence it is. Takes ACT.",
    args: { input: t.arg({ type: RecordInvocationInput, required: true, description: "The claim." }) },
    resolve: (_, { input }, { gate, credential }) => {
      checkJsonField("evidence", input.evidence, gate.limits);
      return recordInvocation(gate, credential, input);
    },
  }),
);
