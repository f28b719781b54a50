// What an approver must know of a request that the request itself does not say.
import { isDeepStrictEqual } from "node:util";
import { findRequestsBefore, hasOtherAccount } from "../../gate/approvals/changes.ts";
import { type Repeats, repeatsOf } from "../../gate/approvals/repeats.ts";
import type { DecisionContent } from "../../gate/decide/decision-entry.ts";
import { has } from "../../identity/access.ts";
import type { Approval } from "../../model/approval.ts";
import type { Session } from "../../model/session.ts";
import type { Context } from "../context.ts";
import { ApprovalType } from "./approvals.ts";
import { previousSession } from "./audit-findings.ts";
import { builder } from "./builder.ts";
import { SessionType } from "./sessions.ts";

const RepeatsType = builder.objectRef<Repeats>("Repeats").implement({
  description: "What a standing grant must hold to cover a request.",
  fields: (t) => ({
    action: t.exposeString("action", { description: "The action that it must name." }),
    targets: t.exposeStringList("targets", {
      description: "What its patterns must match. With none, only `**` covers the request.",
    }),
  }),
});

builder.objectFields(ApprovalType, (t) => ({
  accountChangedFrom: t.field({
    type: SessionType,
    nullable: true,
    description:
      "A session that had another account: that of the agent's last request in the task, or one that its session continues.",
    resolve: (approval, _, context) => accountChangedFrom(approval, context),
  }),
  secretChangedFrom: t.field({
    type: ApprovalType,
    nullable: true,
    description: "The agent's last request in the task, if the two read the same and differ in a replaced secret.",
    resolve: (approval, _, context) => secretChangedFrom(approval, context),
  }),
  rejectionEndedAt: t.field({
    type: "DateTime",
    nullable: true,
    description: "When its rejection lapsed, or a rework lifted it. Null while it stands, and unless it is REJECTED.",
    resolve: ({ status, expiresAt }, _, { gate }) =>
      status === "REJECTED" && Date.parse(expiresAt) <= gate.now() ? expiresAt : null,
  }),
  repeats: t.field({
    type: RepeatsType,
    nullable: true,
    description: "Null when no one standing grant that the caller could give would cover it, under the active policy.",
    resolve: async ({ index }, _, { gate, credential, load }) => {
      const content = has(credential, "APPROVE") ? await load.content<DecisionContent>(index) : null;
      return content && repeatsOf(gate, credential, content);
    },
  }),
}));

async function requestBefore({ id }: Approval, { load }: Context): Promise<Approval | null> {
  const [pair] = await load.rows("request before", id, findRequestsBefore, (row) => row.id);
  return load.approval(pair?.before ?? null);
}

async function accountChangedFrom(approval: Approval, context: Context): Promise<Session | null> {
  const { load } = context;
  const [own, before] = await Promise.all([load.session(approval.sessionId), requestBefore(approval, context)]);
  const earlier = await load.session(before?.sessionId ?? null);
  if (own && earlier && hasOtherAccount(own, earlier)) return earlier;
  return previousSession(approval.sessionId, context);
}

async function secretChangedFrom(approval: Approval, context: Context): Promise<Approval | null> {
  const before = await requestBefore(approval, context);
  if (before?.action !== approval.action || before.digests.operation === approval.digests.operation) return null;
  const [old, own] = await Promise.all(
    [before, approval].map(({ index }) => context.load.content<DecisionContent>(index)),
  );
  return old && own && isDeepStrictEqual(old.input.operation, own.input.operation) ? before : null;
}
