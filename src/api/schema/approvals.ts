import { changesBetween, type Shown, type ShownChange } from "../../gate/approvals/changes.ts";
import { kindsIn } from "../../gate/approvals/remembered.ts";
import type { DecisionContent } from "../../gate/decide/decision-entry.ts";
import { findSpent } from "../../gate/lists.ts";
import type { Run } from "../../gate/records.ts";
import {
  type Approval,
  type ApprovalStatus,
  type Offer,
  statusAt,
  type Terms,
  type Vote,
  type VoteKind,
  wasAnsweredInTerminal,
} from "../../model/approval.ts";
import type { InvocationResult } from "../../model/decision.ts";
import { nameOf } from "../../model/person.ts";
import type { HiddenChange } from "../../model/redaction-marker.ts";
import type { Session } from "../../model/session.ts";
import type { Context } from "../context.ts";
import { builder, describedEnum } from "./builder.ts";
import { NamedAccountType } from "./identity.ts";
import { KindType } from "./kinds.ts";
import { goalOf, SessionType } from "./sessions.ts";
import { ContinuityType, continuityOf, OperationType, ReasonType, RulingType } from "./verdicts.ts";

export const ApprovalStatusType = describedEnum<ApprovalStatus>("ApprovalStatus", "Where an approval stands.", {
  PENDING: "It is waiting for a person.",
  APPROVED: "It is granted, and has a use left.",
  REJECTED: "A person said no.",
  CONSUMED: "Its uses are spent.",
  EXPIRED: "It ran out of time. Nobody refused it.",
  REVOKED: "A person withdrew it.",
  STALE: "Its task was reworked, or another approval of the same work took its place.",
});

export const InvocationResultType = describedEnum<InvocationResult>("InvocationResult", "How a run ended.", {
  SUCCEEDED: "It did what was asked.",
  FAILED: "It failed, and may still have had its effect.",
  UNKNOWN: "The caller could not tell.",
});

const TermsType = builder.objectRef<Terms>("Terms").implement({
  description: "What the policy asks of an approval.",
  fields: (t) => ({
    groups: t.field({
      type: t.listRef(t.listRef("String")),
      description: "An approver must be in at least one group of every list.",
      resolve: ({ groups }) => groups,
    }),
    approvers: t.exposeInt("approvers", { description: "How many distinct people must approve." }),
    comment: t.exposeBoolean("comment", { description: "Whether each must give a comment." }),
    selfApproval: t.exposeBoolean("selfApproval", { description: "Whether the one who asked may approve." }),
    ownPerson: t.boolean({
      description: "Whether only the person behind the agent may approve.",
      resolve: ({ ownPerson }) => ownPerson ?? false,
    }),
    waitSeconds: t.exposeInt("waitSeconds", { description: "How long a request waits, and a rejection stands." }),
    validSeconds: t.exposeInt("validSeconds", { description: "The longest that a grant lasts." }),
    maxUses: t.exposeInt("maxUses", { description: "The most uses that an approver may offer." }),
    otherAccounts: t.exposeBoolean("otherAccounts", { description: "Whether an approver may name other accounts." }),
    standingSeconds: t.exposeInt("standingSeconds", { description: "The longest standing grant. 0 forbids them." }),
    terminal: t.boolean({
      description: "Whether the person at the host's keyboard may answer. A vote ends that.",
      resolve: ({ terminal }) => terminal === true,
    }),
  }),
});

const VoteKindType = describedEnum<VoteKind>("VoteKind", "What a person did to an approval.", {
  APPROVE: "Said yes.",
  REJECT: "Said no.",
  REVOKE: "Withdrew it.",
});

const OfferType = builder.objectRef<Offer>("Offer").implement({
  description: "The terms of one approver's yes. A grant is the narrowest of its approvers' offers.",
  fields: (t) => ({
    uses: t.exposeInt("uses", { description: "How often it may be spent." }),
    validForSeconds: t.exposeInt("validSeconds", { nullable: true, description: "Null leaves it to the policy." }),
    accounts: t.expose("accounts", { type: [NamedAccountType], description: "Other accounts that may spend it." }),
  }),
});

export const VoteType = builder.objectRef<Vote>("Vote").implement({
  description: "One person's say on an approval.",
  fields: (t) => ({
    kind: t.expose("kind", { type: VoteKindType, description: "What they did." }),
    caller: t.exposeString("caller", { description: "Who." }),
    person: t.exposeString("person", { nullable: true, description: "The person behind the caller." }),
    name: t.string({ description: "The person, or else the caller.", resolve: nameOf }),
    groups: t.exposeStringList("groups", { description: "Their groups at the time." }),
    at: t.expose("at", { type: "DateTime", description: "When." }),
    via: t.exposeString("via", {
      nullable: true,
      description: "For a vote that came through Slack, `slack:WORKSPACE/USER`. It is Slack's word who that user is.",
    }),
    offer: t.expose("offer", { type: OfferType, nullable: true, description: "For APPROVE, what they offered." }),
    commented: t.exposeBoolean("commented", { description: "Whether they gave a comment, even one since erased." }),
    comment: t.string({
      nullable: true,
      description: "Their words.",
      resolve: (vote, _, { load }) => (vote.commented ? load.comment(vote) : null),
    }),
  }),
});

const RunType = builder.objectRef<Run>("Run").implement({
  description: "One use of an approval.",
  fields: (t) => ({
    at: t.expose("at", { type: "DateTime", description: "When it was allowed." }),
    receiptId: t.exposeID("receiptId", { description: "The receipt that was given." }),
    operationDigest: t.exposeString("operation", {
      description: "What was allowed. Runs of the same work can differ in their snapshot.",
    }),
    result: t.expose("result", {
      type: InvocationResultType,
      nullable: true,
      description: "The latest result recorded against the receipt. Null when none was: it may have run.",
    }),
  }),
});

const HiddenChangeType = describedEnum<HiddenChange>(
  "HiddenChange",
  "What digests tell of a value that cannot be shown.",
  {
    CHANGED: "It differs.",
    MAY_HAVE_CHANGED: "Something beside it differs, so they cannot tell.",
  },
);

export const FieldChangeType = builder.objectRef<ShownChange>("FieldChange").implement({
  description: "One field in which a request differs from an earlier one.",
  fields: (t) => ({
    field: t.exposeString("field", { description: "A dotted path, such as `account.id` or `snapshot.head`." }),
    before: t.expose("before", { type: "JSON", nullable: true, description: "In the earlier request." }),
    after: t.expose("after", { type: "JSON", nullable: true, description: "In this one." }),
    hidden: t.field({
      type: HiddenChangeType,
      nullable: true,
      description:
        "Set when `before` and `after` do not show the change, because a secret was replaced or content erased.",
      resolve: ({ hidden }) => hidden,
    }),
  }),
});

const EARLIER_APPROVALS = 20;

export const ApprovalType = builder.objectRef<Approval>("Approval");

ApprovalType.implement({
  description: "A request for one exact operation, and what became of it.",
  fields: (t) => ({
    id: t.exposeID("id", { description: "Names the approval." }),
    status: t.field({
      type: ApprovalStatusType,
      description: "Where it stands now.",
      resolve: (approval, _, { gate }) => statusAt(approval, gate.now()),
    }),
    url: t.string({
      description: "Its page in the console.",
      resolve: ({ id }, _, { gate }) => `${gate.publicUrl}/approvals/${id}`,
    }),
    operation: t.field({
      type: OperationType,
      description: "What is asked for.",
      resolve: (approval, _, context) => ({
        action: approval.action,
        digest: approval.digests.operation,
        index: approval.index,
        content: () => askedIn(approval, context),
      }),
    }),
    justification: t.string({
      nullable: true,
      description: "The agent's own words. Nothing has checked them.",
      resolve: async (approval, _, context) => (await askedIn(approval, context))?.justification,
    }),
    requestedIn: t.field({
      type: SessionType,
      description: "The session that asked.",
      resolve: (approval, _, context) => sessionOf(approval, context),
    }),
    requestedAt: t.expose("requestedAt", { type: "DateTime", description: "When it was asked for." }),
    reasons: t.field({
      type: [ReasonType],
      description: "Why a new request was needed. Empty once erased.",
      resolve: async (approval, _, context) => (await askedIn(approval, context))?.verdict.reasons ?? [],
    }),
    rulings: t.field({
      type: [RulingType],
      description: "The rules that fired when it was asked for. Empty once erased.",
      resolve: async (approval, _, context) => (await askedIn(approval, context))?.verdict.rulings ?? [],
    }),
    continuity: t.field({
      type: ContinuityType,
      nullable: true,
      description: "The four findings when it was asked for. Null once erased.",
      resolve: async (approval, _, context) => {
        const content = await askedIn(approval, context);
        return content && continuityOf(content.verdict);
      },
    }),
    replaces: t.field({
      type: ApprovalType,
      nullable: true,
      description: "The earlier approval of the same work that did not cover this request.",
      resolve: ({ replaces }, _, { load }) => load.approval(replaces),
    }),
    changes: t.field({
      type: [FieldChangeType],
      description: "Each field that differs from `replaces`.",
      resolve: async (approval, _, context) => {
        const earlier = await context.load.approval(approval.replaces);
        return earlier ? changesSince(earlier, approval, context) : [];
      },
    }),
    changedFields: t.stringList({
      description:
        "The first names of the fields in `changes`. Digests tell them, so they load for requests of any size.",
      resolve: (approval, _, context) => changedFields(approval, context),
    }),
    terms: t.expose("terms", { type: TermsType, description: "As of the request or its latest vote." }),
    remembers: t.field({
      type: [KindType],
      description: "What `always` would remember. Empty unless all that it asks for is merely unknown.",
      resolve: async (approval, _, context) => {
        const content = await askedIn(approval, context);
        return content ? kindsIn(content.verdict) : [];
      },
    }),
    answeredInTerminal: t.boolean({
      description: "Whether it was spent on the host's word that a person agreed. That is no vote.",
      resolve: wasAnsweredInTerminal,
    }),
    votes: t.field({
      type: [VoteType],
      description: "Oldest first.",
      resolve: (approval, _, { load }) => load.votes(approval),
    }),
    grantedAt: t.expose("grantedAt", {
      type: "DateTime",
      nullable: true,
      description: "When it had its last needed vote.",
    }),
    expiresAt: t.expose("expiresAt", { type: "DateTime", description: "When the request, grant or rejection lapses." }),
    usesGranted: t.exposeInt("usesGranted", { description: "How often it may be spent. 0 until it is granted." }),
    usesSpent: t.exposeInt("usesSpent", { description: "How often it has been." }),
    accounts: t.expose("accounts", { type: [NamedAccountType], description: "Other accounts that may spend it." }),
    runs: t.field({
      type: [RunType],
      description: "Its uses, oldest first.",
      resolve: (approval, _, { load }) => load.runs(approval),
    }),
    earlierRuns: t.field({
      type: [RunType],
      description: `The uses of the last ${EARLIER_APPROVALS} spent approvals of the same work before this one, oldest first.`,
      resolve: (approval, _, context) => earlierRuns(approval, context),
    }),
  }),
});

function askedIn({ index }: Approval, { load }: Context): Promise<DecisionContent | null> {
  return load.content<DecisionContent>(index);
}

/** Whoever may read an approval may read the session that asked for it. */
function sessionOf({ sessionId }: Approval, { load }: Context): Promise<Session> {
  return load.session(sessionId) as Promise<Session>;
}

export async function changesSince(earlier: Approval, approval: Approval, context: Context): Promise<ShownChange[]> {
  return changesBetween(await shown(earlier, context), await shown(approval, context));
}

async function changedFields(approval: Approval, context: Context): Promise<string[]> {
  const earlier = await context.load.approval(approval.replaces);
  if (!earlier) return [];
  const unread = async (each: Approval): Promise<Shown> => ({
    session: await sessionOf(each, context),
    operation: null,
    goal: null,
    digests: each.digests,
  });
  const changes = changesBetween(await unread(earlier), await unread(approval));
  return [...new Set(changes.map(({ field }) => field.split(".")[0] as string))];
}

async function shown(approval: Approval, context: Context): Promise<Shown> {
  const [session, content] = await Promise.all([sessionOf(approval, context), askedIn(approval, context)]);
  return {
    session,
    operation: content?.input.operation ?? null,
    goal: await goalOf(session, context),
    digests: approval.digests,
  };
}

async function earlierRuns({ work, index }: Approval, { load }: Context): Promise<Run[]> {
  const spent = await load.rows("spent", work, findSpent, (row) => row.work);
  const earlier = spent.filter((row) => row.index < index).slice(-EARLIER_APPROVALS);
  return (await Promise.all(earlier.map((row) => load.runs(row)))).flat();
}
