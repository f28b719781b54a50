import { type HeldScope, type Holding, type HoldingEnd, type HoldingKind, listHoldings } from "../../audit/holdings.ts";
import { nameOf } from "../../model/person.ts";
import { builder, describedEnum } from "./builder.ts";
import { connectionOf, pageArgs } from "./connection.ts";
import { PermissionType, ScopeType } from "./identity.ts";

const KindType = describedEnum<HoldingKind>("HoldingKind", "How permissions were held.", {
  KEY: "Through a key that an admin made.",
  ENROLMENT: "Through the key of an enrolled machine.",
  SIGN_IN: "Through a sign-in to the console, on an issuer's word.",
});

const EndType = describedEnum<HoldingEnd>("HoldingEnd", "Why permissions are no longer held.", {
  EXPIRED: "Their time ran out.",
  REVOKED: "The key was revoked.",
  REMOVED: "The person was removed from the gate.",
});

const HeldScopeType = builder.objectRef<HeldScope>("HeldScope").implement({
  description: "What a holder could do, from one time until the next scope or the end.",
  interfaces: [ScopeType],
  fields: (t) => ({ from: t.expose("from", { type: "DateTime", description: "When it began." }) }),
});

const HoldingType = builder.objectRef<Holding>("Holding").implement({
  description: "Permissions that somebody held for a time, through one key or one sign-in.",
  fields: (t) => ({
    index: t.string({ description: "The index of the entry that began it.", resolve: ({ index }) => String(index) }),
    kind: t.expose("kind", { type: KindType, description: "How they were held." }),
    caller: t.exposeString("caller", { description: "`key:SUBJECT` or `oidc:ISSUER#SUB`." }),
    person: t.exposeString("person", { nullable: true, description: "The person behind the caller." }),
    name: t.string({ description: "The person, or else the caller.", resolve: nameOf }),
    keyId: t.exposeID("keyId", { nullable: true, description: "The key. Null for a sign-in." }),
    givenBy: t.exposeString("givenBy", { nullable: true, description: "Who made the key. Null for a sign-in." }),
    from: t.expose("from", { type: "DateTime", description: "When it began." }),
    until: t.expose("until", {
      type: "DateTime",
      nullable: true,
      description: "When it ended, or will unless it is renewed. Null if it lasts until revoked.",
    }),
    end: t.expose("end", { type: EndType, nullable: true, description: "Why it ended. Null while it lasts." }),
    scopes: t.expose("scopes", {
      type: [HeldScopeType],
      description: "What was held at first, and after each renewal that changed it.",
    }),
  }),
});

const HoldingFilter = builder.inputType("HoldingFilter", {
  description: "Every field that is given must match.",
  fields: (t) => ({
    since: t.field({ type: "DateTime", description: "Held at this time or later." }),
    until: t.field({ type: "DateTime", description: "Held before this time." }),
    caller: t.string({ description: "Who held them: `key:SUBJECT` or `oidc:ISSUER#SUB`." }),
    person: t.string({ description: "The person behind that caller, in any case." }),
    project: t.string({ description: "A project that they reached." }),
    permission: t.field({ type: PermissionType, description: "One of the permissions." }),
  }),
});

const HoldingConnection = connectionOf(HoldingType);

builder.queryField("holdings", (t) =>
  t.field({
    type: HoldingConnection,
    description: "Who held which permissions when, newest first: those no wider than the caller's own. Takes AUDIT.",
    args: { filter: t.arg({ type: HoldingFilter, description: "Which of them." }), ...pageArgs(t.arg) },
    resolve: (_, { filter, ...page }, { gate, credential }) => listHoldings(gate, credential, { ...filter, ...page }),
  }),
);
