import { taskPage } from "../../audit/search/pages.ts";
import { requirePermission } from "../../identity/access.ts";
import { parseEntry } from "../../ledger/read.ts";
import type { Entry } from "../../model/events.ts";
import { decisionIdOf } from "../../model/ids.ts";
import { hasTrait } from "../../model/traits.ts";
import { ApprovalType, VoteType } from "./approvals.ts";
import { previousSession } from "./audit-findings.ts";
import { builder, describedEnum } from "./builder.ts";
import { connectionOf, pageArgs } from "./connection.ts";
import { DecisionType, loadDecision } from "./decisions.ts";
import { InvocationType } from "./invocations.ts";
import { MarkType } from "./marks.ts";
import { SessionType } from "./sessions.ts";
import { StandingGrantType } from "./standing-grants.ts";

const KINDS = {
  SESSION_OPENED: "A session began. It may resume another, have a parent, or have changed account.",
  SESSION_CLOSED: "A session ended.",
  REQUESTED: "A decision asked for a new approval.",
  DECIDED: "Any other decision. An ALLOW has its receipt.",
  REPLAYED: "A retry was given an earlier decision again.",
  VOTED: "A person approved, rejected or revoked.",
  REWORKED: "A person sent the task back.",
  GRANT_ISSUED: "A person gave a standing grant.",
  GRANT_REVOKED: "A person withdrew one.",
  INVOKED: "A run was recorded.",
  MARKED: "An allowed call set a mark, or a session took one on from another conversation.",
  MARK_CLEARED: "A person cleared one.",
};

/** An entry, and the ids of the records that it is about. */
type TimelineEvent = { entry: Entry; kind: keyof typeof KINDS } & Partial<
  Record<"session" | "decision" | "approval" | "grant" | "mark", string | null>
>;

function eventOf(entry: Entry): TimelineEvent {
  if (!hasTrait(entry, "task"))
    throw new Error(`Entry ${entry.index} belongs to no task, but a table says that it does.`);
  switch (entry.type) {
    case "session.opened":
      return { entry, kind: "SESSION_OPENED", session: entry.session.id };
    case "session.closed":
      return { entry, kind: "SESSION_CLOSED", session: entry.session };
    case "decision.made": {
      const { id, session, approval } = entry.decision;
      return { entry, kind: entry.request ? "REQUESTED" : "DECIDED", decision: id, session, approval };
    }
    case "decision.replayed":
      return { entry, kind: "REPLAYED", decision: entry.decision };
    case "approval.voted":
    case "approval.rejected":
    case "approval.revoked":
      return { entry, kind: "VOTED", approval: entry.approval };
    case "task.reworked":
      return { entry, kind: "REWORKED" };
    case "grant.issued":
      return { entry, kind: "GRANT_ISSUED", grant: entry.grant.id, session: entry.grant.sessionId };
    case "grant.revoked":
      return { entry, kind: "GRANT_REVOKED", grant: entry.grant };
    case "mark.set":
      return { entry, kind: "MARKED", mark: entry.mark.id, session: entry.mark.sessionId };
    case "mark.cleared":
      return { entry, kind: "MARK_CLEARED", mark: entry.mark };
    case "invocation.recorded": {
      const { session, receipt } = entry.invocation;
      return { entry, kind: "INVOKED", session, decision: receipt && decisionIdOf(receipt) };
    }
  }
}

const KindType = describedEnum("TimelineEventKind", "What happened in a task.", KINDS);

const TimelineEventType = builder.objectRef<TimelineEvent>("TimelineEvent").implement({
  description: "One entry of the ledger that belongs to a task. The records that it names are as they stand now.",
  fields: (t) => ({
    kind: t.expose("kind", { type: KindType, description: "What happened." }),
    index: t.string({ description: "Its index in the ledger.", resolve: ({ entry }) => String(entry.index) }),
    at: t.field({ type: "DateTime", description: "When.", resolve: ({ entry }) => entry.at }),
    actor: t.string({ description: "The caller who caused it.", resolve: ({ entry }) => entry.actor }),
    actorName: t.string({
      description: "The same by name: their person, if they have one.",
      resolve: ({ entry }) => entry.person ?? entry.actor,
    }),
    session: t.field({
      type: SessionType,
      nullable: true,
      description: "The session that opened, closed, asked or ran, or that a standing grant was made from.",
      resolve: ({ session }, _, { load }) => load.session(session ?? null),
    }),
    accountChangedFrom: t.field({
      type: SessionType,
      nullable: true,
      description:
        "For SESSION_OPENED, the session before it in its conversation, or the one that it resumes, if that had another account.",
      resolve: ({ entry }, _, context) =>
        entry.type === "session.opened" ? previousSession(entry.session.id, context) : null,
    }),
    decision: t.field({
      type: DecisionType,
      nullable: true,
      description: "The decision that was made or repeated, or whose receipt an invocation holds.",
      resolve: ({ entry, decision }, _, context) => {
        if (entry.type === "decision.made") return { entry, replayed: false };
        return decision ? loadDecision(decision, context) : null;
      },
    }),
    approval: t.field({
      type: ApprovalType,
      nullable: true,
      description: "The approval that a decision or a vote is about.",
      resolve: ({ approval }, _, { load }) => load.approval(approval ?? null),
    }),
    vote: t.field({
      type: VoteType,
      nullable: true,
      description: "For VOTED, the vote.",
      resolve: async ({ kind, entry, approval: id }, _, { load }) => {
        const approval = kind === "VOTED" ? await load.approval(id ?? null) : null;
        return approval && (await load.votes(approval)).find(({ index }) => index === entry.index);
      },
    }),
    standingGrant: t.field({
      type: StandingGrantType,
      nullable: true,
      description: "For GRANT_ISSUED and GRANT_REVOKED, the grant.",
      resolve: ({ grant }, _, { load }) => (grant ? load.standingGrant(grant) : null),
    }),
    mark: t.field({
      type: MarkType,
      nullable: true,
      description: "For MARKED and MARK_CLEARED, the mark.",
      resolve: ({ mark }, _, { load }) => (mark ? load.mark(mark) : null),
    }),
    invocation: t.field({
      type: InvocationType,
      nullable: true,
      description: "For INVOKED, the record.",
      resolve: ({ entry }) => (entry.type === "invocation.recorded" ? entry : null),
    }),
    comment: t.string({
      nullable: true,
      description: "What the person wrote with a vote, a rework or a standing grant.",
      resolve: ({ entry }, _, { load }) =>
        entry.content === null || entry.type === "decision.made" ? null : load.comment(entry),
    }),
    erased: t.boolean({
      description: "True when the entry's content has been erased.",
      resolve: async ({ entry }, _, { load }) => entry.content !== null && !(await load.hasContent(entry.index)),
    }),
  }),
});

const EventConnection = connectionOf(TimelineEventType);

builder.queryField("timeline", (t) =>
  t.field({
    type: EventConnection,
    description: "All that happened in one task, in ledger order, oldest first. Takes AUDIT.",
    args: {
      project: t.arg.string({ required: true, description: "The task's project." }),
      task: t.arg.string({ required: true, description: "The task." }),
      ...pageArgs(t.arg),
    },
    resolve: (_, args, { gate, credential }) => {
      requirePermission(credential, "AUDIT");
      return taskPage(gate, credential, args, (leaf) => eventOf(parseEntry(leaf)));
    },
  }),
);
