import { sql } from "kysely";
import { type Count, countDecisions, type Dimension } from "../../audit/search/counts.ts";
import { DECISIONS, INVOCATIONS, SESSIONS } from "../../audit/search/facets.ts";
import { approvalSearchOf, searchOf } from "../../audit/search/filter.ts";
import { findRows, type Search } from "../../audit/search/search.ts";
import { toApproval, toSession } from "../../gate/records.ts";
import { mayRead, requirePermission } from "../../identity/access.ts";
import { parseEntry } from "../../ledger/read.ts";
import { checkId } from "../../model/limits.ts";
import { checkPageRows, DEFAULT_PAGE_ROWS, type Page, type PageArgs, parseIndex } from "../../store/paging.ts";
import type { Tables } from "../../store/tables.ts";
import type { Context } from "../context.ts";
import { ApprovalType } from "./approvals.ts";
import { builder, describedEnum } from "./builder.ts";
import { connectionOf, pageArgs } from "./connection.ts";
import { DecisionType } from "./decisions.ts";
import { ApprovalFilter, DecisionFilter, InvocationFilter, SessionFilter } from "./history-filters.ts";
import { InvocationType } from "./invocations.ts";
import { SessionType } from "./sessions.ts";
import { OutcomeType } from "./verdicts.ts";

export type WithBody<Row = { index: number }> = Row & { body: string };

const WITH_BODY = sql`t.*, (select body from entries where index = t.index)`;

/** A page of a search, newest first. Indexes become visible in order, so a cursor neither skips nor repeats. */
export async function searchPage<Row extends { index: number }, Node>(
  { gate }: Context,
  search: Search,
  { first, after }: PageArgs,
  toNode: (row: WithBody<Row>) => Node,
): Promise<Page<Node>> {
  const count = checkPageRows(first ?? DEFAULT_PAGE_ROWS, gate.limits);
  const { size } = gate.ledger.head;
  const end = after == null ? size : Math.min(parseIndex("after", after), size);
  const rows = await findRows<WithBody<Row>>(gate.db, search, { start: 0, end }, "desc", count + 1, WITH_BODY);
  const edges = rows.slice(0, count).map((row) => ({ cursor: String(row.index), node: toNode(row) }));
  return { edges, hasNextPage: rows.length > count };
}

const DimensionType = describedEnum<Dimension>("CountDimension", "What decisions can be counted by.", {
  HOUR: "The hour in which it was made.",
  DAY: "The day on which it was made.",
  OUTCOME: "The answer.",
  REASON: "Each reason code. A decision with two is in two groups.",
  ACTION: "The operation's own action.",
});

const CountType = builder.objectRef<Count>("DecisionCount").implement({
  description: "One group of decisions. What they were not counted by is null.",
  fields: (t) => ({
    start: t.expose("start", { type: "DateTime", nullable: true, description: "When the hour or day begins." }),
    outcome: t.expose("outcome", { type: OutcomeType, nullable: true, description: "Their answer." }),
    code: t.exposeString("code", { nullable: true, description: "A reason code that they have." }),
    action: t.exposeString("action", { nullable: true, description: "Their action." }),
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
    resolve: (_, { filter, ...page }, context) => {
      requirePermission(context.credential, "AUDIT", "ACT");
      return searchPage(context, searchOf(DECISIONS, context.credential, filter), page, (row) => ({
        entry: parseEntry<"decision.made">(row),
        replayed: false,
      }));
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
      return countDecisions(
        gate.db,
        searchOf(DECISIONS, credential, filter),
        gate.ledger.head.size,
        by,
        timeZone ?? "UTC",
      );
    },
  }),
  approvals: t.field({
    type: ApprovalConnection,
    description: "Approvals, newest first. Takes APPROVE or AUDIT, or ACT for the caller's own.",
    args: { filter: t.arg({ type: ApprovalFilter, description: "Which approvals." }), ...pageArgs(t.arg) },
    resolve: (_, { filter, ...page }, context) => {
      const { gate, credential } = context;
      requirePermission(credential, "APPROVE", "AUDIT", "ACT");
      const search = approvalSearchOf(credential, filter, gate.now());
      return searchPage(context, search, page, (row: Tables["approvals"]) => toApproval(row));
    },
  }),
  sessions: t.field({
    type: SessionConnection,
    description: "Sessions, newest first. Takes AUDIT, or ACT for the caller's own.",
    args: { filter: t.arg({ type: SessionFilter, description: "Which sessions." }), ...pageArgs(t.arg) },
    resolve: (_, { filter, ...page }, context) => {
      requirePermission(context.credential, "AUDIT", "ACT");
      return searchPage(
        context,
        searchOf(SESSIONS, context.credential, filter),
        page,
        (row: WithBody<Tables["sessions"]>) => toSession(parseEntry(row), row.closed_at),
      );
    },
  }),
  invocations: t.field({
    type: InvocationConnection,
    description: "Records of what ran, newest first. Takes AUDIT, or ACT for the caller's own.",
    args: { filter: t.arg({ type: InvocationFilter, description: "Which records." }), ...pageArgs(t.arg) },
    resolve: (_, { filter, ...page }, context) => {
      requirePermission(context.credential, "AUDIT", "ACT");
      return searchPage(
        context,
        searchOf(INVOCATIONS, context.credential, filter),
        page,
        parseEntry<"invocation.recorded">,
      );
    },
  }),
  invocation: t.field({
    type: InvocationType,
    nullable: true,
    description: "Null when there is none that the caller may read. Takes AUDIT, or ACT for the caller's own.",
    args: { id: t.arg.id({ required: true, description: "The invocation's id." }) },
    resolve: async (_, { id }, { gate, credential }) => {
      requirePermission(credential, "AUDIT", "ACT");
      const row = await gate.db
        .selectFrom("invocations")
        .innerJoin("entries", "entries.index", "invocations.index")
        .select("body")
        .where("id", "=", checkId("id", id, gate.limits.identifierLength))
        .executeTakeFirst();
      const entry = row && parseEntry<"invocation.recorded">(row);
      return entry && mayRead(credential, entry.invocation, entry.invocation.principal.caller) ? entry : null;
    },
  }),
}));

builder.objectField(DecisionType, "invocations", (t) =>
  t.field({
    type: [InvocationType],
    description:
      "The first 20 invocations that hold its receipt, oldest first. More than one means that it was reused.",
    resolve: async ({ entry: { decision } }, _, { gate, load }) => {
      const find = async (ids: string[]): Promise<{ id: string; body: string }[]> => {
        const { rows } = await sql<{ id: string; body: string }>`
          select wanted.id, body from unnest(${ids}::text[]) wanted (id), lateral (
            select index from invocations where claimed_receipt_id = 'rcp' || substr(wanted.id, 4) and receipt_id is not null
            order by index + 0 limit 20
          ) held join entries using (index) order by index`.execute(gate.db);
        return rows;
      };
      // A receipt is linked only for its own owner and principal, so whoever may read the decision may read these.
      const rows = decision.outcome === "ALLOW" ? await load.rows("held", decision.id, find, (row) => row.id) : [];
      return rows.map(parseEntry<"invocation.recorded">);
    },
  }),
);
