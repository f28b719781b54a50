import { createStandingGrant, revokeStandingGrant } from "../../gate/approvals/standing-grants.ts";
import { listStandingGrants } from "../../gate/lists.ts";
import { findGrantUses, type GrantUses } from "../../gate/records.ts";
import type { StandingGrant } from "../../model/approval.ts";
import { nameOf } from "../../model/person.ts";
import type { Session } from "../../model/session.ts";
import type { Context } from "../context.ts";
import { builder } from "./builder.ts";
import { connectionOf, pageArgs } from "./connection.ts";
import { RememberedByType } from "./kinds.ts";
import { SessionType } from "./sessions.ts";

export const StandingGrantType = builder.objectRef<StandingGrant>("StandingGrant").implement({
  description:
    "Leave to repeat one action on matching targets, for a time; or a kind that is remembered for the project. It never beats a deny or a rejection.",
  fields: (t) => ({
    id: t.exposeID("id", { description: "Names the grant." }),
    session: t.field({
      type: SessionType,
      description:
        "It covers any session with this one's project, agent, role, task, principal, parents and workspace. For a remembered kind, it is the session that asked.",
      resolve: ({ sessionId }, _, { load }) => load.session(sessionId) as Promise<Session>,
    }),
    action: t.exposeString("action", { description: "The action that it covers." }),
    targets: t.exposeStringList("targets", { description: "Patterns. `*` stays within a `/` segment, `**` does not." }),
    rememberedBy: t.field({
      type: RememberedByType,
      nullable: true,
      description: "Set for a remembered kind, whose one target is the kind's pattern. It lasts until it is revoked.",
      resolve: ({ remembered }) => remembered,
    }),
    uses: t.int({
      description: "How many calls it has allowed.",
      resolve: async (grant, _, context) => (await usesOf(grant, context))?.uses ?? 0,
    }),
    lastUsedAt: t.field({
      type: "DateTime",
      nullable: true,
      description: "When it last allowed one.",
      resolve: async (grant, _, context) => (await usesOf(grant, context))?.last,
    }),
    grantedBy: t.string({
      description: "Who gave it. On a host's word, `the terminal of` and that host's caller.",
      resolve: (grant) => giverOf(grant, grant.grantor.caller),
    }),
    grantedByName: t.string({
      description: "The same by name: their person, if they have one.",
      resolve: (grant) => giverOf(grant, nameOf(grant.grantor)),
    }),
    grantedAt: t.expose("grantedAt", { type: "DateTime", description: "When." }),
    comment: t.string({
      nullable: true,
      description: "Their words.",
      resolve: (row, _, { load }) => load.comment(row),
    }),
    expiresAt: t.expose("expiresAt", { type: "DateTime", description: "When it lapses." }),
    revokedAt: t.expose("revokedAt", {
      type: "DateTime",
      nullable: true,
      description: "When it was revoked or reworked.",
    }),
    active: t.boolean({
      description: "Whether it has neither lapsed nor been revoked.",
      resolve: ({ revokedAt, expiresAt }, _, { gate }) => revokedAt === null && Date.parse(expiresAt) > gate.now(),
    }),
  }),
});

/** A host's word must never read as an approver's. */
function giverOf({ remembered }: StandingGrant, name: string): string {
  return remembered === "TERMINAL" ? `the terminal of ${name}` : name;
}

async function usesOf({ id }: StandingGrant, { load }: Context): Promise<GrantUses | undefined> {
  return (await load.rows("grant uses", id, findGrantUses, (row) => row.id))[0];
}

const CreateStandingGrantInput = builder.inputType("CreateStandingGrantInput", {
  description: "This action on targets like these, for one session's task and principal, for a time.",
  fields: (t) => ({
    sessionId: t.id({ required: true, description: "A session of the task and principal, such as a request's." }),
    action: t.string({ required: true, description: "One action, such as `git.push`." }),
    targets: t.stringList({ required: true, description: "Patterns. `*` stays within a `/` segment, `**` does not." }),
    validForSeconds: t.int({ required: true, description: "How long it lasts, up to the terms' `standingSeconds`." }),
    comment: t.string({ description: "Kept with the grant. The terms may require one." }),
  }),
});

const StandingGrantFilter = builder.inputType("StandingGrantFilter", {
  description: "Every field that is given must match.",
  fields: (t) => ({
    project: t.string({ description: "The grant's project." }),
    task: t.string({ description: "The grant's task." }),
    active: t.boolean({ description: "Only grants in force, or only ended ones." }),
    remembered: t.boolean({ description: "Only remembered kinds, or only grants for a task." }),
  }),
});

const StandingGrantConnection = connectionOf(StandingGrantType);

builder.queryField("standingGrants", (t) =>
  t.field({
    type: StandingGrantConnection,
    description: "Standing grants, newest first. Takes APPROVE, AUDIT or ADMIN, or ACT for the caller's own.",
    args: { filter: t.arg({ type: StandingGrantFilter, description: "Which grants." }), ...pageArgs(t.arg) },
    resolve: (_, { filter, ...page }, { gate, credential }) =>
      listStandingGrants(gate, credential, { ...filter, ...page }),
  }),
);

builder.mutationFields((t) => ({
  createStandingGrant: t.field({
    type: StandingGrantType,
    description: "Gives a standing grant, within the policy's terms. Takes APPROVE.",
    args: { input: t.arg({ type: CreateStandingGrantInput, required: true, description: "The grant." }) },
    resolve: (_, { input }, { gate, credential }) => createStandingGrant(gate, credential, input),
  }),
  revokeStandingGrant: t.field({
    type: StandingGrantType,
    description: "Ends a standing grant. Once this returns, no server uses it. Takes APPROVE or ADMIN.",
    args: {
      id: t.arg.id({ required: true, description: "The grant's id." }),
      comment: t.arg.string({ description: "Shown to the agent." }),
    },
    resolve: (_, { id, comment }, { gate, credential }) => revokeStandingGrant(gate, credential, id, comment),
  }),
}));
