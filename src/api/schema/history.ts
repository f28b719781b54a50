import { type Count, countDecisions, type Dimension } from "../../audit/search/counts.ts";
import { DECISIONS, INVOCATIONS, SESSIONS } from "../../audit/search/facets.ts";
import { approvalSearchOf, searchOf } from "../../audit/search/filter.ts";
import { searchPage } from "../../audit/search/pages.ts";
import { findHolders, findInvocations, toApproval, toSession } from "../../gate/records.ts";
import { mayRead, requirePermission } from "../../identity/access.ts";
import { type Leaf, parseEntry } from "../../ledger/read.ts";
import { checkId } from "../../model/limits.ts";
import { ApprovalType } from "./approvals.ts";
import { builder, describedEnum } from "./builder.ts";
import { connectionOf, pageArgs } from "./connection.ts";
import { DecisionType } from "./decisions.ts";
import { ApprovalFilter, DecisionFilter, InvocationFilter, SessionFilter } from "./history-filters.ts";
import { InvocationType } from "./invocations.ts";
import { SessionType } from "./sessions.ts";
import { OutcomeType } from "./verdicts.ts";

const DimensionType = describedEnum<Dimension>("CountDimension", "What decisions can be counted by.", {
  HOUR: "The hour in which it was made.",
  DAY: "The day on which it was made.",
  OUTCOME: "The answer.",
  REASON: "Each reason code. A decision with two is in two groups.",
  ACTION: "The operation's own action.",
  RULE: "Each rule that gave its strictest ruling. A decision with two is in two groups.",
  PROJECT: "The session's project.",
  CALLER: "Who called.",
  PERSON: "The person behind that caller.",
  TARGET: "Each target of the operation and of its parts. A decision with two is in two groups.",
});

const CountType = builder.objectRef<Count>("DecisionCount").implement({
  description: "One group of decisions. What they were not counted by is null.",
  fields: (t) => ({
    start: t.expose("start", { type: "DateTime", nullable: true, description: "When the hour or day begins." }),
    outcome: t.expose("outcome", { type: OutcomeType, nullable: true, description: "Their answer." }),
    code: t.exposeString("code", { nullable: true, description: "A reason code that they have." }),
    action: t.exposeString("action", { nullable: true, description: "Their action." }),
    rule: t.exposeString("rule", { nullable: true, description: "A rule that decided them." }),
    project: t.exposeString("project", { nullable: true, description: "Their project." }),
    caller: t.exposeString("caller", { nullable: true, description: "Their caller." }),
    person: t.exposeString("person", { nullable: true, description: "The person behind their caller, if it has one." }),
    target: t.exposeString("target", {
      nullable: true,
      description: "A target of theirs. Null for those that have none, are erased, or named no session of their own.",
    }),
    count: t.exposeInt("count", { description: "How many there are." }),
  }),
});

const DecisionConnection = connectionOf(DecisionType);
const ApprovalConnection = connectionOf(ApprovalType);
const SessionConnection = connectionOf(SessionType);
const InvocationConnection = connectionOf(InvocationType);

builder.queryFields((t) => ({
  decisions: t.field({
    type: DecisionConnection,
    description: "Decision history, newest first. Takes AUDIT, or ACT for the caller's own.",
    args: { filter: t.arg({ type: DecisionFilter, description: "Which decisions." }), ...pageArgs(t.arg) },
    resolve: (_, { filter, ...page }, { gate, credential }) => {
      requirePermission(credential, "AUDIT", "ACT");
      const search = searchOf(DECISIONS, credential, filter);
      return searchPage(gate, search, page, (row) => ({ entry: parseEntry<"decision.made">(row), replayed: false }));
    },
  }),
  decisionCounts: t.field({
    type: [CountType],
    description:
      "Counts decisions, sorted by time and then by size. Empty groups are left out. Takes AUDIT, or ACT for the caller's own.",
    args: {
      filter: t.arg({ type: DecisionFilter, description: "Which decisions." }),
      by: t.arg({ type: [DimensionType], required: true, description: "What to group by. With none, one total." }),
      timeZone: t.arg.string({ description: "Where days begin, such as `Europe/Paris`. UTC by default." }),
    },
    resolve: (_, { filter, by, timeZone }, { gate, credential }) => {
      requirePermission(credential, "AUDIT", "ACT");
      return countDecisions(gate, searchOf(DECISIONS, credential, filter), by, timeZone ?? "UTC");
    },
  }),
  approvals: t.field({
    type: ApprovalConnection,
    description: "Approvals, newest first. Takes APPROVE or AUDIT, or ACT for the caller's own.",
    args: { filter: t.arg({ type: ApprovalFilter, description: "Which approvals." }), ...pageArgs(t.arg) },
    resolve: (_, { filter, ...page }, { gate, credential }) => {
      requirePermission(credential, "APPROVE", "AUDIT", "ACT");
      const search = approvalSearchOf(credential, filter, gate.now());
      return searchPage(gate, search, page, (row: Leaf & Parameters<typeof toApproval>[0]) => toApproval(row));
    },
  }),
  sessions: t.field({
    type: SessionConnection,
    description: "Sessions, newest first. Takes AUDIT, or ACT for the caller's own.",
    args: { filter: t.arg({ type: SessionFilter, description: "Which sessions." }), ...pageArgs(t.arg) },
    resolve: (_, { filter, ...page }, { gate, credential }) => {
      requirePermission(credential, "AUDIT", "ACT");
      const search = searchOf(SESSIONS, credential, filter);
      return searchPage(gate, search, page, (row: Leaf & { closed_at: string | null }) =>
        toSession(parseEntry(row), row.closed_at),
      );
    },
  }),
  invocations: t.field({
    type: InvocationConnection,
    description: "Records of what ran, newest first. Takes AUDIT, or ACT for the caller's own.",
    args: { filter: t.arg({ type: InvocationFilter, description: "Which records." }), ...pageArgs(t.arg) },
    resolve: (_, { filter, ...page }, { gate, credential }) => {
      requirePermission(credential, "AUDIT", "ACT");
      return searchPage(gate, searchOf(INVOCATIONS, credential, filter), page, parseEntry<"invocation.recorded">);
    },
  }),
  invocation: t.field({
    type: InvocationType,
    nullable: true,
    description: "Null when there is none that the caller may read. Takes AUDIT, or ACT for the caller's own.",
    args: { id: t.arg.id({ required: true, description: "The invocation's id." }) },
    resolve: async (_, { id }, { gate, credential, load }) => {
      requirePermission(credential, "AUDIT", "ACT");
      checkId("id", id, gate.limits.identifierLength);
      const [entry] = await load.rows("invocation", id, findInvocations, ({ invocation }) => invocation.id);
      return entry && mayRead(credential, entry.invocation, entry.invocation.principal.caller) ? entry : null;
    },
  }),
}));

builder.objectField(DecisionType, "invocations", (t) =>
  t.field({
    type: [InvocationType],
    description:
      "The first 20 invocations that hold its receipt, oldest first. More than one means that it was reused.",
    resolve: async ({ entry: { decision } }, _, { load }) => {
      // A receipt is linked only for its own owner and principal, so whoever may read the decision may read these.
      const rows =
        decision.outcome === "ALLOW" ? await load.rows("held", decision.id, findHolders, (row) => row.id) : [];
      return rows.map(parseEntry<"invocation.recorded">);
    },
  }),
);
