import { approve, reject, revokeApproval, reworkTask } from "../../gate/approvals/votes.ts";
import { requirePermission } from "../../identity/access.ts";
import { checkId } from "../../model/limits.ts";
import { ApprovalType } from "./approvals.ts";
import { builder } from "./builder.ts";

const NamedAccountInput = builder.inputType("NamedAccountInput", {
  description: "An account that an approver lets spend a grant.",
  fields: (t) => ({
    provider: t.string({ required: true, description: "Whose account it is." }),
    id: t.string({ required: true, description: "The account's id at the provider." }),
    organization: t.string({ description: "Any organization by default." }),
  }),
});

const ApproveInput = builder.inputType("ApproveInput", {
  description: "One person's yes. With several approvers, the grant is the narrowest that all of them offered.",
  fields: (t) => ({
    id: t.id({ required: true, description: "The approval's id." }),
    comment: t.string({ description: "Kept with the vote, and shown to the agent. The terms may require one." }),
    validForSeconds: t.int({ description: "May shorten the lifetime that the policy sets, never extend it." }),
    uses: t.int({ description: "How often it may be spent, up to the terms' `maxUses`. Once by default." }),
    always: t.boolean({
      description: "Also remember the request's `remembers` for the project. Refused if that is empty.",
    }),
    accounts: t.field({
      type: [NamedAccountInput],
      description: "Other accounts of the same caller that may spend it.",
    }),
  }),
});

builder.queryFields((t) => ({
  approval: t.field({
    type: ApprovalType,
    nullable: true,
    description: "Null when there is none that the caller may read.",
    args: { id: t.arg.id({ required: true, description: "The approval's id." }) },
    resolve: (_, { id }, { gate, credential, load }) => {
      requirePermission(credential, "APPROVE", "AUDIT", "ACT");
      return load.approval(checkId("id", id, gate.limits.identifierLength));
    },
  }),
}));

builder.mutationFields((t) => ({
  approve: t.field({
    type: ApprovalType,
    description:
      "Says yes. The approval stays PENDING until it has all the votes that its terms ask for. Takes APPROVE.",
    args: { input: t.arg({ type: ApproveInput, required: true, description: "The vote." }) },
    resolve: (_, { input }, { gate, credential }) => approve(gate, credential, input),
  }),
  reject: t.field({
    type: ApprovalType,
    description: "Says no to a request. That stands in every session and account until it lapses. Takes APPROVE.",
    args: {
      id: t.arg.id({ required: true, description: "The approval's id." }),
      comment: t.arg.string({ description: "Shown to the agent." }),
    },
    resolve: (_, { id, comment }, { gate, credential }) => reject(gate, credential, id, comment),
  }),
  revokeApproval: t.field({
    type: ApprovalType,
    description: "Withdraws a grant or a request. Once this returns, no server spends it. Takes APPROVE.",
    args: {
      id: t.arg.id({ required: true, description: "The approval's id." }),
      comment: t.arg.string({ description: "Shown to the agent." }),
    },
    resolve: (_, { id, comment }, { gate, credential }) => revokeApproval(gate, credential, id, comment),
  }),
  reworkTask: t.field({
    type: [ApprovalType],
    description:
      "Sends a task back. Returns its unspent approvals, now STALE. Its rejections and standing grants end too. Takes APPROVE.",
    args: {
      project: t.arg.string({ required: true, description: "The task's project." }),
      task: t.arg.string({ required: true, description: "The task." }),
      reason: t.arg.string({ required: true, description: "Why it goes back. Shown to the agent." }),
    },
    resolve: (_, args, { gate, credential }) => reworkTask(gate, credential, args),
  }),
}));
