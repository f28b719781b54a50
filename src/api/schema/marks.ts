import type { DecisionContent } from "../../gate/decide/decision-entry.ts";
import { listMarks } from "../../gate/lists.ts";
import { clearMark } from "../../gate/marks/clear.ts";
import type { Mark } from "../../model/mark.ts";
import type { Context } from "../context.ts";
import { ApprovalType } from "./approvals.ts";
import { builder } from "./builder.ts";
import { connectionOf, pageArgs } from "./connection.ts";
import { DecisionType } from "./decisions.ts";
import { SessionType } from "./sessions.ts";
import { OperationType } from "./verdicts.ts";

export const MarkType = builder.objectRef<Mark>("Mark").implement({
  description:
    "That a conversation has made a call which the policy marks. Rules and terms with `after` then apply to it.",
  fields: (t) => ({
    id: t.exposeID("id", { description: "Names the mark." }),
    name: t.exposeString("name", { description: "Its key under `marks` in the settings." }),
    project: t.exposeString("project", { description: "The conversation's project." }),
    conversation: t.exposeString("conversation", { description: "The conversation that carries it, with its kin." }),
    session: t.field({
      type: SessionType,
      nullable: true,
      description: "The session that made the call, or that took the mark on from another conversation.",
      resolve: ({ sessionId }, _, { load }) => load.session(sessionId),
    }),
    decisionId: t.exposeID("decision", { description: "The decision that allowed the call." }),
    operation: t.field({
      type: OperationType,
      nullable: true,
      description: "The call that set it. Null if that is outside the caller's projects, agents or roles.",
      resolve: async ({ decision }, _, { load }) => {
        const entry = await load.decision(decision);
        if (!entry) return null;
        const { action, operation: digest } = entry.decision;
        return { action, digest, index: entry.index, content: () => load.content<DecisionContent>(entry.index) };
      },
    }),
    setAt: t.expose("setAt", { type: "DateTime", description: "When." }),
    clearedAt: t.field({
      type: "DateTime",
      nullable: true,
      description: "Null while it is in force.",
      resolve: ({ cleared }) => cleared?.at,
    }),
    clearedBy: t.string({ nullable: true, description: "Who cleared it.", resolve: ({ cleared }) => cleared?.by }),
    comment: t.string({
      nullable: true,
      description: "What they wrote.",
      resolve: ({ cleared }, _, { load }) => cleared && load.comment(cleared),
    }),
  }),
});

async function marksIn(content: DecisionContent | null, { load }: Context): Promise<Mark[]> {
  const marks = await Promise.all(Object.values(content?.input.marks ?? {}).map(({ id }) => load.mark(id)));
  return marks.filter((mark) => mark !== null).toSorted((a, b) => a.index - b.index);
}

builder.objectField(ApprovalType, "marks", (t) =>
  t.field({
    type: [MarkType],
    description: "The marks that the work carried when it asked, oldest first.",
    resolve: async ({ index }, _, context) => marksIn(await context.load.content(index), context),
  }),
);

builder.objectField(DecisionType, "marks", (t) =>
  t.field({
    type: [MarkType],
    description: "The marks that the work carried at this call, oldest first. Empty once erased.",
    resolve: async ({ entry, fresh }, _, context) =>
      marksIn(fresh?.content ?? (await context.load.content(entry.index)), context),
  }),
);

const MarkFilter = builder.inputType("MarkFilter", {
  description: "Every field that is given must match.",
  fields: (t) => ({
    project: t.string({ description: "A project." }),
    task: t.string({ description: "The task in which it was set." }),
    conversation: t.string({ description: "A conversation." }),
    name: t.string({ description: "A mark's name." }),
    active: t.boolean({ description: "Only marks in force, or only cleared ones." }),
  }),
});

const MarkConnection = connectionOf(MarkType);

builder.queryField("marks", (t) =>
  t.field({
    type: MarkConnection,
    description: "Marks, newest first. Takes APPROVE, AUDIT or ADMIN, or ACT for the caller's own.",
    args: { filter: t.arg({ type: MarkFilter, description: "Which marks." }), ...pageArgs(t.arg) },
    resolve: (_, { filter, ...page }, { gate, credential }) => listMarks(gate, credential, { ...filter, ...page }),
  }),
);

builder.mutationField("clearMark", (t) =>
  t.field({
    type: MarkType,
    description:
      "Takes a mark off its conversation, until a call sets it again. Takes APPROVE, and a group of its `clearedBy`.",
    args: {
      id: t.arg.id({ required: true, description: "The mark's id." }),
      comment: t.arg.string({ description: "Kept with the clearing." }),
    },
    resolve: (_, { id, comment }, { gate, credential }) => clearMark(gate, credential, id, comment),
  }),
);
