// The loop between a person and an agent: what the one said, and what the other then asked for.
import { type Correction, findCorrections } from "../../gate/approvals/corrections.ts";
import { findFeedback } from "../../gate/approvals/feedback.ts";
import { mayRead } from "../../identity/access.ts";
import type { Approval } from "../../model/approval.ts";
import { describeFeedback, type Feedback, type FeedbackKind } from "../../model/feedback.ts";
import type { Context } from "../context.ts";
import { ApprovalType, changesSince, FieldChangeType } from "./approvals.ts";
import { builder, describedEnum } from "./builder.ts";

const FeedbackKindType = describedEnum<FeedbackKind>("FeedbackKind", "What a person did.", {
  APPROVE: "Said yes.",
  REJECT: "Said no.",
  REVOKE: "Withdrew it.",
  REWORK: "Sent its task back.",
});

const FeedbackType = builder.objectRef<Feedback>("Feedback").implement({
  description: "A vote or a rework, with the person's words.",
  fields: (t) => ({
    kind: t.expose("kind", { type: FeedbackKindType, description: "What they did." }),
    name: t.string({
      description: "The person, or else the caller.",
      resolve: (feedback, _, { load }) => load.actorName(feedback),
    }),
    at: t.expose("at", { type: "DateTime", description: "When." }),
    comment: t.string({
      nullable: true,
      description: "Their words. Null when they gave none, and once erased.",
      resolve: (feedback, _, { load }) => load.comment(feedback),
    }),
    message: t.string({
      nullable: true,
      description: "The comment in a sentence that is fit to hand to a model.",
      resolve: async (feedback, _, { load }) => {
        const comment = await load.comment(feedback);
        return comment && describeFeedback(feedback, comment);
      },
    }),
  }),
});

const CorrectionType = builder
  .objectRef<Pick<Correction, "feedback"> & Record<"approval" | "earlier", Approval>>("Correction")
  .implement({
    description:
      "An earlier request that a person rejected, revoked or sent back, and how the next one like it differs.",
    fields: (t) => ({
      request: t.expose("earlier", { type: ApprovalType, description: "The earlier request." }),
      feedback: t.field({
        type: [FeedbackType],
        description: "What people did to it and said, oldest first.",
        resolve: ({ feedback, earlier }, _, context) => readable(feedback, earlier, context),
      }),
      changes: t.field({
        type: [FieldChangeType],
        description: "Each field that differs from the earlier request.",
        resolve: ({ earlier, approval }, _, context) => changesSince(earlier, approval, context),
      }),
    }),
  });

builder.objectFields(ApprovalType, (t) => ({
  feedback: t.field({
    type: [FeedbackType],
    description: "Its votes, and the rework that voided it or lifted its rejection. Oldest first.",
    resolve: async (approval, _, context) => {
      const found = await context.load.rows("feedback", approval.id, findFeedback, ({ id }) => id);
      return readable(found, approval, context);
    },
  }),
  corrects: t.field({
    type: CorrectionType,
    nullable: true,
    description: "Set when this is the owner's next request like one that a person rejected, revoked or sent back.",
    resolve: async (approval, _, { load }) => {
      const [found] = await load.rows("correction", approval.id, findCorrections, ({ id }) => id);
      const earlier = await load.approval(found?.earlier ?? null);
      return found && earlier && { approval, earlier, feedback: found.feedback };
    },
  }),
}));

/** A rework is of all of a task's agents and roles, so it is kept from a person who may read only some. */
function readable(feedback: Feedback[], { project, caller }: Approval, { credential }: Context): Feedback[] {
  const readsTask = mayRead(credential, { project, agent: null, role: null }, caller);
  return feedback.filter(({ kind }) => kind !== "REWORK" || readsTask);
}
