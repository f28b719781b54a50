import { freezeWarning } from "../../gate/approvals/freeze-match.ts";
import { freeze, liftFreeze } from "../../gate/approvals/freezes.ts";
import { listFreezes } from "../../gate/lists.ts";
import type { Freeze } from "../../model/freeze.ts";
import { builder } from "./builder.ts";
import { connectionOf, pageArgs } from "./connection.ts";
import { NamedAccountType } from "./identity.ts";

const FreezeType = builder.objectRef<Freeze>("Freeze").implement({
  description: "An emergency stop. It denies every call that matches all of its fields that are set.",
  fields: (t) => ({
    id: t.exposeID("id", { description: "Names the freeze." }),
    project: t.exposeString("project", { nullable: true, description: "The frozen project." }),
    agent: t.exposeString("agent", { nullable: true, description: "The frozen agent, with its sub-agents." }),
    caller: t.exposeString("caller", { nullable: true, description: "The frozen caller." }),
    person: t.exposeString("person", {
      nullable: true,
      description: "The frozen person: their agents, and their own approving.",
    }),
    account: t.field({
      type: NamedAccountType,
      nullable: true,
      description: "The frozen account.",
      resolve: ({ account }) => account && { ...account, organization: null },
    }),
    reason: t.string({
      nullable: true,
      description: "Why. Null once erased.",
      resolve: (row, _, { load }) => load.comment(row),
    }),
    warning: t.string({
      nullable: true,
      description: "Set while it is in force and matches nobody known, as with a mistyped name. It says why.",
      resolve: (row, _, { gate, credential }) => (row.liftedAt === null ? freezeWarning(gate, credential, row) : null),
    }),
    frozenBy: t.exposeString("frozenBy", { description: "Who set it." }),
    frozenByName: t.string({
      description: "The same by name: their person, if they have one.",
      resolve: (row, _, { load }) => load.actorName(row),
    }),
    frozenAt: t.expose("frozenAt", { type: "DateTime", description: "When." }),
    liftedAt: t.expose("liftedAt", { type: "DateTime", nullable: true, description: "Null while it is in force." }),
  }),
});

const FrozenAccountInput = builder.inputType("FrozenAccountInput", {
  description: "An account to freeze, in every organization and however it is proved.",
  fields: (t) => ({
    provider: t.string({ required: true, description: "Whose account it is." }),
    id: t.string({ required: true, description: "The account's id at the provider." }),
  }),
});

const FreezeInput = builder.inputType("FreezeInput", {
  description: "At least one of project, agent, caller, person and account. With several, a call must match them all.",
  fields: (t) => ({
    project: t.string({ description: "A project. Required of an admin who is limited to some." }),
    agent: t.string({ description: "An agent." }),
    caller: t.string({ description: "A caller, such as `key:ci`." }),
    person: t.string({ description: "A person. It stops all of their agents, and stops them from approving." }),
    account: t.field({ type: FrozenAccountInput, description: "An account." }),
    reason: t.string({ required: true, description: "Why. Agents are not shown it." }),
  }),
});

const FreezeFilter = builder.inputType("FreezeFilter", {
  description: "Every field that is given must match.",
  fields: (t) => ({ active: t.boolean({ description: "Only freezes in force, or only lifted ones." }) }),
});

const FreezeConnection = connectionOf(FreezeType);

builder.queryField("freezes", (t) =>
  t.field({
    type: FreezeConnection,
    description: "The freezes that reach the caller's projects, newest first. Takes ADMIN, AUDIT or APPROVE.",
    args: { filter: t.arg({ type: FreezeFilter, description: "Which freezes." }), ...pageArgs(t.arg) },
    resolve: (_, { filter, ...page }, { gate, credential }) => listFreezes(gate, credential, { ...filter, ...page }),
  }),
);

builder.mutationFields((t) => ({
  freeze: t.field({
    type: FreezeType,
    description: "Once this returns, every server denies the calls that match, whatever is approved. Takes ADMIN.",
    args: { input: t.arg({ type: FreezeInput, required: true, description: "What to freeze." }) },
    resolve: (_, { input }, { gate, credential }) => freeze(gate, credential, input),
  }),
  liftFreeze: t.field({
    type: FreezeType,
    description: "Ends a freeze. Approvals that it held up can be spent again. Takes ADMIN.",
    args: {
      id: t.arg.id({ required: true, description: "The freeze's id." }),
      comment: t.arg.string({ description: "Kept with the lifting." }),
    },
    resolve: (_, { id, comment }, { gate, credential }) => liftFreeze(gate, credential, id, comment),
  }),
}));
