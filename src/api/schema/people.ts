import { type Removal, removePerson, restorePerson } from "../../gate/access/removal.ts";
import { findGrantsGiven } from "../../gate/lists.ts";
import { builder } from "./builder.ts";
import { ApiKeyType } from "./identity.ts";
import { StandingGrantType } from "./standing-grants.ts";

builder.objectField(ApiKeyType, "standingGrants", (t) =>
  t.field({
    type: [StandingGrantType],
    description: "Those in force that its subject gave. They outlast the key, but not `removePerson`.",
    resolve: ({ subject }, _, { gate, load }) =>
      load.rows(
        "given",
        `key:${subject}`,
        (...args) => findGrantsGiven(...args, gate.now()),
        ({ grantor }) => grantor.caller,
      ),
  }),
);

const RemovalType = builder.objectRef<Removal>("Removal").implement({
  description: "What went with a person who was removed.",
  fields: (t) => ({
    name: t.exposeString("name", { description: "Who was removed." }),
    known: t.exposeBoolean("known", {
      description: "False when the gate had no trace of the name. It is barred anyway.",
    }),
    keys: t.exposeIDList("keys", { description: "Their keys and their agents' keys, now revoked." }),
    standingGrants: t.exposeIDList("standingGrants", { description: "Those that they gave or their agents held." }),
    approvals: t.exposeIDList("approvals", {
      description: "The unspent ones that they voted for or their agents asked for.",
    }),
  }),
});

const PERSON = "A person, or the caller of someone who has none.";

builder.mutationFields((t) => ({
  removePerson: t.field({
    type: RemovalType,
    description:
      "Revokes all that a person holds or has granted, and refuses their tokens from now on. Takes ADMIN for all projects.",
    args: {
      person: t.arg.string({ required: true, description: PERSON }),
      comment: t.arg.string({ description: "Kept with the removal." }),
    },
    resolve: (_, { person, comment }, { gate, credential }) => removePerson(gate, credential, person, comment),
  }),
  restorePerson: t.string({
    description:
      "Lets a removed person in again, and returns their name. Nothing revoked comes back. Takes ADMIN for all projects.",
    args: {
      person: t.arg.string({ required: true, description: PERSON }),
      comment: t.arg.string({ description: "Kept with the entry." }),
    },
    resolve: (_, { person, comment }, { gate, credential }) => restorePerson(gate, credential, person, comment),
  }),
}));
