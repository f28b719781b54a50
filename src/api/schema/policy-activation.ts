import type { Activation } from "../../policy/runtime/revisions.ts";
import {
  activatePolicy,
  activationBefore,
  activationInForce,
  listActivations,
  openProposal,
  type Proposal,
  rollbackPolicy,
  type SwitchResult,
  withdrawProposal,
} from "../../policy-admin/activation.ts";
import { requireReader, requireRevision } from "../../policy-admin/revisions.ts";
import { policyNotices } from "../../policy-admin/start.ts";
import { builder, describedEnum } from "./builder.ts";
import { connectionOf, pageArgs } from "./connection.ts";
import { EDITORS, PolicyRevisionType, READERS, REVISION_NAME } from "./policy-revisions.ts";

const ActivationType = builder.objectRef<Activation>("PolicyActivation").implement({
  description: "The moment at which a revision began to decide, on every server.",
  fields: (t) => ({
    index: t.string({ description: "Its entry's index in the ledger.", resolve: ({ index }) => String(index) }),
    at: t.expose("at", { type: "DateTime", description: "When." }),
    revision: t.field({
      type: PolicyRevisionType,
      description: "What was activated.",
      resolve: ({ revision }, _, { gate }) => requireRevision(gate, revision),
    }),
    activatedBy: t.exposeString("actor", { description: "A caller, or `server`." }),
    activatedByName: t.string({
      description: "The same by name: their person, if they have one.",
      resolve: (row, _, { load }) => load.actorName(row),
    }),
    proposedBy: t.exposeString("proposer", { nullable: true, description: "The first person, where it took two." }),
    proposedByName: t.string({
      nullable: true,
      description: "The same by name: their person, if they have one.",
      resolve: async (row, _, { load }) => (await load.entry<"policy.activated">(row)).proposerPerson ?? row.proposer,
    }),
    comment: t.string({ nullable: true, description: "Why.", resolve: (row, _, { load }) => load.comment(row) }),
    rollback: t.exposeBoolean("rollback", { description: "Whether it undid an activation." }),
    pinned: t.exposeBoolean("pinned", {
      description: "True if a person chose it. False if it follows upgrades and `policySettings`.",
    }),
  }),
});

const ProposalType = builder.objectRef<Proposal>("PolicyProposal").implement({
  description: "An activation that waits for a second person to activate the same revision.",
  fields: (t) => ({
    revision: t.field({
      type: PolicyRevisionType,
      description: "What would be activated.",
      resolve: ({ revision }, _, { gate }) => requireRevision(gate, revision),
    }),
    proposedBy: t.exposeString("actor", { description: "The first person." }),
    proposedByName: t.string({
      description: "The same by name: their person, if they have one.",
      resolve: (row, _, { load }) => load.actorName(row),
    }),
    comment: t.string({ nullable: true, description: "Why.", resolve: (row, _, { load }) => load.comment(row) }),
    rollback: t.exposeBoolean("rollback", { description: "Whether it would undo an activation." }),
    at: t.expose("at", { type: "DateTime", description: "When it was made." }),
    expiresAt: t.expose("expires_at", { type: "DateTime", description: "When it lapses." }),
  }),
});

const StatusType = builder.objectRef<Activation>("PolicyStatus").implement({
  description: "What decides now, and what is about to.",
  fields: (t) => ({
    activation: t.field({ type: ActivationType, description: "The one in force.", resolve: (active) => active }),
    rollbackTo: t.field({
      type: PolicyRevisionType,
      nullable: true,
      description: "What a rollback would activate.",
      resolve: async (active, _, { gate }) => {
        const earlier = await activationBefore(gate, active);
        return earlier && requireRevision(gate, earlier.revision);
      },
    }),
    needsSecondPerson: t.boolean({
      description: "Whether an activation or a rollback takes two callers.",
      resolve: (_, __, { gate }) => gate.secondPersonActivates,
    }),
    proposal: t.field({
      type: ProposalType,
      nullable: true,
      description: "The activation that waits for a second person.",
      resolve: (active, _, { gate }) => openProposal(gate, active, gate.now()),
    }),
    notices: t.stringList({
      description: "Sentences for the operator: the active revision is outdated, or `policySettings` is ignored.",
      resolve: (_, __, { gate }) => policyNotices(gate),
    }),
  }),
});

const ResultType = describedEnum<SwitchResult>("PolicySwitchResult", "What a request to change the policy did.", {
  ACTIVATED: "No later decision, on any server, is made by another revision.",
  PROPOSED: "Nothing has changed yet. A second person must activate the same revision.",
  UNCHANGED: "It was active already.",
});

const SwitchType = builder.objectRef<{ result: SwitchResult }>("PolicySwitch").implement({
  description: "The answer to an activation or a rollback.",
  fields: (t) => ({
    result: t.expose("result", { type: ResultType, description: "What it did." }),
    status: t.field({
      type: StatusType,
      description: "How things stand now.",
      resolve: (_, __, { gate }) => activationInForce(gate),
    }),
  }),
});

const ActivationConnection = connectionOf(ActivationType);

builder.queryFields((t) => ({
  policyStatus: t.field({
    type: StatusType,
    description: `The active policy. ${READERS}`,
    resolve: (_, __, { gate, credential }) => {
      requireReader(credential);
      return activationInForce(gate);
    },
  }),
  policyActivations: t.field({
    type: ActivationConnection,
    description: `Every activation, newest first. ${READERS}`,
    args: pageArgs(t.arg),
    resolve: (_, page, { gate, credential }) => listActivations(gate, credential, page),
  }),
}));

const COMMENT = { description: "Why. It is kept in the ledger." };
const REPLACING = {
  description: "The revision that the caller takes to be active. If another is, this is a CONFLICT.",
};

builder.mutationFields((t) => ({
  activatePolicy: t.field({
    type: SwitchType,
    description: `Activates a revision on every server at once, or proposes it, or confirms another's proposal. ${EDITORS}`,
    args: {
      revision: t.arg.string({
        required: true,
        description: `${REVISION_NAME} \`built-in\` goes on to follow upgrades.`,
      }),
      comment: t.arg.string(COMMENT),
      replacing: t.arg.string(REPLACING),
    },
    resolve: async (_, { revision, ...options }, { gate, credential }) => ({
      result: await activatePolicy(gate, credential, revision, options),
    }),
  }),
  rollbackPolicy: t.field({
    type: SwitchType,
    description: `Undoes the latest activation that has not been undone, as \`activatePolicy\` would. ${EDITORS}`,
    args: { comment: t.arg.string(COMMENT), replacing: t.arg.string(REPLACING) },
    resolve: async (_, options, { gate, credential }) => ({ result: await rollbackPolicy(gate, credential, options) }),
  }),
  withdrawPolicyProposal: t.boolean({
    description: `Ends the open proposal, whoever made it. False if there was none. ${EDITORS}`,
    args: { comment: t.arg.string(COMMENT) },
    resolve: (_, { comment }, { gate, credential }) => withdrawProposal(gate, credential, comment),
  }),
}));
