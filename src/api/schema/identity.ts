import { createApiKey, revokeApiKey } from "../../gate/access/keys.ts";
import { listApiKeys } from "../../gate/lists.ts";
import { findFullAdmins } from "../../identity/api-keys.ts";
import { keyWarnings } from "../../model/key-warnings.ts";
import { nameOf } from "../../model/person.ts";
import type {
  Account,
  ApiKey,
  Assurance,
  Credential,
  NamedAccount,
  Permission,
  Principal,
  Scope,
} from "../../model/principal.ts";
import { timestamp } from "../../model/time.ts";
import { builder, describedEnum } from "./builder.ts";
import { connectionOf, pageArgs } from "./connection.ts";

export const PermissionType = describedEnum<Permission>(
  "Permission",
  "What a credential may do, within its projects.",
  {
    ACT: "Open sessions, ask, and record invocations. A credential that has it has no other.",
    APPROVE: "Read approvals and their sessions; approve, reject and revoke; give standing grants; rework a task.",
    AUDIT: "Read and export all history.",
    EDIT_POLICY: "Publish, backtest, shadow and activate policy. Takes a credential for all projects.",
    ADMIN: "Manage keys no wider than its own; freeze; erase.",
  },
);

const AssuranceType = describedEnum<Assurance>("Assurance", "How well an account is proved.", {
  ATTESTED: "A caller entitled to vouch for this provider said so.",
  VERIFIED: "A trusted issuer signed it.",
});

export const AccountInput = builder.inputType("AccountInput", {
  description:
    "The provider account that executes now: a signed `token`, or `provider` and `id` from a caller that may attest them.",
  fields: (t) => ({
    token: t.string({ description: "A JWT from a trusted issuer. It is never stored." }),
    provider: t.string({ description: "Whose account it is, such as `anthropic`." }),
    id: t.string({ description: "The account's id at the provider." }),
    organization: t.string({ description: "The organization that the account acts in." }),
  }),
});

const AccountType = builder.objectRef<Account>("Account").implement({
  description: "A provider account, and how it was proved.",
  fields: (t) => ({
    provider: t.exposeString("provider", { description: "Whose account it is." }),
    id: t.exposeString("id", { description: "The account's id at the provider." }),
    organization: t.exposeString("organization", { nullable: true, description: "The organization that it acts in." }),
    assurance: t.expose("assurance", { type: AssuranceType, description: "How well it is proved." }),
    issuer: t.exposeString("issuer", { nullable: true, description: "Who signed for a VERIFIED account." }),
  }),
});

export const NamedAccountType = builder.objectRef<NamedAccount>("NamedAccount").implement({
  description: "An account that a person named.",
  fields: (t) => ({
    provider: t.exposeString("provider", { description: "Whose account it is." }),
    id: t.exposeString("id", { description: "The account's id at the provider." }),
    organization: t.exposeString("organization", { nullable: true, description: "Null means any organization." }),
  }),
});

export const PrincipalType = builder.objectRef<Principal>("Principal").implement({
  description: "Who executes: the authenticated caller, and the provider account that it runs under, if any.",
  fields: (t) => ({
    caller: t.exposeString("caller", { description: "`key:SUBJECT` or `oidc:ISSUER#SUB`." }),
    person: t.exposeString("person", { nullable: true, description: "The person behind the caller." }),
    name: t.string({ description: "The person, or else the caller.", resolve: nameOf }),
    account: t.expose("account", { type: AccountType, nullable: true, description: "Null when none was named." }),
  }),
});

export const ScopeType = builder.interfaceRef<Scope>("Scope").implement({
  description: "What a credential may do, and where.",
  resolveType: (scope) => ("subject" in scope ? "ApiKey" : "from" in scope ? "HeldScope" : "Viewer"),
  fields: (t) => ({
    permissions: t.expose("permissions", { type: [PermissionType], description: "What it may do." }),
    groups: t.exposeStringList("groups", { description: "Its groups, which terms of approval can ask for." }),
    projects: t.exposeStringList("projects", { nullable: true, description: "Its projects. Null means any." }),
    agents: t.exposeStringList("agents", { nullable: true, description: "Its agents. Null means any." }),
    roles: t.exposeStringList("roles", { nullable: true, description: "Its roles. Null means any." }),
    attests: t.exposeStringList("attests", { description: "Providers whose logged-in account it may vouch for." }),
  }),
});

export const ViewerType = builder.objectRef<Credential>("Viewer").implement({
  description: "The caller of this request.",
  interfaces: [ScopeType],
  fields: (t) => ({
    caller: t.exposeString("caller", { description: "`key:SUBJECT` or `oidc:ISSUER#SUB`." }),
    person: t.exposeString("person", { nullable: true, description: "The person behind the caller." }),
    name: t.string({ description: "The person, or else the caller.", resolve: nameOf }),
    expiresAt: t.field({
      type: "DateTime",
      nullable: true,
      description: "When the credential ends. Null if it lasts until revoked.",
      resolve: ({ expiresAt }) => (expiresAt === null ? null : timestamp(expiresAt)),
    }),
    keyId: t.exposeID("keyId", { nullable: true, description: "The API key in use. Null for an issuer's token." }),
  }),
});

export const ApiKeyType = builder.objectRef<ApiKey>("ApiKey").implement({
  description: "A credential that this server issued. Only a hash of its secret is kept.",
  interfaces: [ScopeType],
  fields: (t) => ({
    id: t.exposeID("id", { description: "Names the key. It is no secret." }),
    subject: t.exposeString("subject", { description: "Who holds it." }),
    person: t.exposeString("person", { nullable: true, description: "The person who holds it, or whose agent does." }),
    expiresAt: t.expose("expiresAt", {
      type: "DateTime",
      nullable: true,
      description: "Null if it lasts until revoked.",
    }),
    createdAt: t.expose("createdAt", { type: "DateTime", description: "When it was made." }),
    createdBy: t.exposeString("createdBy", { description: "The caller who made it, or `server`." }),
    createdByName: t.string({
      description: "The same by name: their person, if they have one.",
      resolve: (row, _, { load }) => load.actorName(row),
    }),
    revokedAt: t.expose("revokedAt", { type: "DateTime", nullable: true, description: "Null unless it was revoked." }),
    warnings: t.stringList({
      description: "Ways in which it can do less than its permissions suggest.",
      resolve: keyWarnings,
    }),
    lastAdmin: t.boolean({
      description: "True when no other key in force has ADMIN in all projects, agents and roles, and this one does.",
      resolve: async ({ id }, _, { gate, load }) => {
        const admins = await load.rows(
          "full admins",
          true,
          () => findFullAdmins(gate),
          () => true,
        );
        return admins.length === 1 && admins[0] === id;
      },
    }),
  }),
});

const CreatedApiKeyType = builder.objectRef<{ key: ApiKey; secret: string }>("CreatedApiKey").implement({
  description: "A new key with its secret.",
  fields: (t) => ({
    key: t.expose("key", { type: ApiKeyType, description: "The key." }),
    secret: t.exposeString("secret", { description: "Shown once. Sent as `Authorization: Bearer <secret>`." }),
  }),
});

const CreateApiKeyInput = builder.inputType("CreateApiKeyInput", {
  description: "For `projects`, `agents` and `roles`, null means any and an empty list means none.",
  fields: (t) => ({
    subject: t.string({
      required: true,
      description: "Who holds the key. Keys with one subject are one caller, so rotating a key changes no identity.",
    }),
    person: t.string({
      description:
        "The person who holds it, or whose agent does, such as an email address. Case does not matter. By default, that of the subject's other keys.",
    }),
    expiresAt: t.field({ type: "DateTime", description: "When it stops working. Never, by default." }),
    permissions: t.field({ type: [PermissionType], required: true, description: "What it may do." }),
    projects: t.stringList({ description: "The projects that it reaches." }),
    agents: t.stringList({ description: "The agents that it may act as, or read and approve for." }),
    roles: t.stringList({ description: "The roles that it may act in, or read and approve for." }),
    attests: t.stringList({
      description: "Providers whose logged-in account this caller may vouch for. None by default.",
    }),
    groups: t.stringList({ description: "Groups that terms of approval can ask for. None by default." }),
  }),
});

const ApiKeyFilter = builder.inputType("ApiKeyFilter", {
  description: "Every field that is given must match.",
  fields: (t) => ({
    subject: t.string({ description: "Who holds the key." }),
    person: t.string({ description: "The person behind it." }),
    revoked: t.boolean({ description: "Only revoked keys, or only the others." }),
  }),
});

const ApiKeyConnection = connectionOf(ApiKeyType);

builder.queryFields((t) => ({
  viewer: t.field({ type: ViewerType, description: "Who is calling.", resolve: (_, __, { credential }) => credential }),
  apiKeys: t.field({
    type: ApiKeyConnection,
    description: "The keys that are no wider than the caller's own, newest first. Takes ADMIN.",
    args: { filter: t.arg({ type: ApiKeyFilter, description: "Which keys." }), ...pageArgs(t.arg) },
    resolve: (_, { filter, ...page }, { gate, credential }) => listApiKeys(gate, credential, { ...filter, ...page }),
  }),
}));

builder.mutationFields((t) => ({
  createApiKey: t.field({
    type: CreatedApiKeyType,
    description: "Makes a key. Takes ADMIN.",
    args: { input: t.arg({ type: CreateApiKeyInput, required: true, description: "The key to make." }) },
    resolve: (_, { input }, { gate, credential }) => createApiKey(gate, credential, input),
  }),
  revokeApiKey: t.field({
    type: ApiKeyType,
    description: "Ends a key. Once this returns, no server accepts it. Takes ADMIN.",
    args: { id: t.arg.id({ required: true, description: "The key's id." }) },
    resolve: (_, { id }, { gate, credential }) => revokeApiKey(gate, credential, id),
  }),
}));
