// Generated from schema/schema.graphql by `npm run schema`. Do not edit.
import type { Json } from "../model/json.ts";

/** The provider account that executes now: a signed `token`, or `provider` and `id` from a caller that may attest them. */
export type AccountInput = {
  /** The account's id at the provider. */
  id?: string | null;
  /** The organization that the account acts in. */
  organization?: string | null;
  /** Whose account it is, such as `anthropic`. */
  provider?: string | null;
  /** A JWT from a trusted issuer. It is never stored. */
  token?: string | null;
};

/** Every field that is given must match. */
export type ApiKeyFilter = {
  /** The person behind it. */
  person?: string | null;
  /** Only revoked keys, or only the others. */
  revoked?: boolean | null;
  /** Who holds the key. */
  subject?: string | null;
};

/** Every field that is given must match exactly. All but `status` and `approver` are of the decision that made the request. */
export type ApprovalFilter = {
  /** That account's id. */
  account?: string | null;
  /** The operation's action, or that of one of its parts: `git.push` also finds a push in a shell command. */
  action?: string | null;
  /** Its agent. */
  agent?: string | null;
  /** A person or caller who voted to approve it. */
  approver?: string | null;
  /** Who called: `key:SUBJECT` or `oidc:ISSUER#SUB`. */
  caller?: string | null;
  /** One of its reason codes. */
  code?: string | null;
  /** How the four questions came out. */
  continuity?: ContinuityFilter | null;
  /** The person behind that caller, in any case. */
  person?: string | null;
  /** The policy that decided: its digest, or at least the first 6 digits. */
  policyRevision?: string | null;
  /** Its project. */
  project?: string | null;
  /** The provider of the account that executed. */
  provider?: string | null;
  /** Its role. */
  role?: string | null;
  /** The session that asked. */
  session?: string | null;
  /** Made at this time or later. */
  since?: string | null;
  /** Where the approval stands now. */
  status?: ApprovalStatus | null;
  /** A target of the operation or of one of its parts, as stored. What has been erased matches none. */
  target?: string | null;
  /** Its task. */
  task?: string | null;
  /** Its thread. */
  thread?: string | null;
  /** Made before this time. */
  until?: string | null;
};

/** Where an approval stands. */
export type ApprovalStatus = "APPROVED" | "CONSUMED" | "EXPIRED" | "PENDING" | "REJECTED" | "REVOKED" | "STALE";

/** One person's yes. With several approvers, the grant is the narrowest that all of them offered. */
export type ApproveInput = {
  /** Other accounts of the same caller that may spend it. */
  accounts?: Array<NamedAccountInput> | null;
  /** Also remember the request's `remembers` for the project. Refused if that is empty. */
  always?: boolean | null;
  /** Kept with the vote, and shown to the agent. The terms may require one. */
  comment?: string | null;
  /** The approval's id. */
  id: string;
  /** How often it may be spent, up to the terms' `maxUses`. Once by default. */
  uses?: number | null;
  /** May shorten the lifetime that the policy sets, never extend it. */
  validForSeconds?: number | null;
};

/** How well an account is proved. */
export type Assurance = "ATTESTED" | "VERIFIED";

/** Every field that is given must match exactly. */
export type AuditFindingFilter = {
  /** That account's id. */
  account?: string | null;
  /** Its agent. */
  agent?: string | null;
  /** Who called: `key:SUBJECT` or `oidc:ISSUER#SUB`. */
  caller?: string | null;
  /** The person behind that caller, in any case. */
  person?: string | null;
  /** Its project. */
  project?: string | null;
  /** The provider of the account that executed. */
  provider?: string | null;
  /** Its role. */
  role?: string | null;
  /** Made at this time or later. */
  since?: string | null;
  /** Its task. */
  task?: string | null;
  /** Its thread. */
  thread?: string | null;
  /** Made before this time. */
  until?: string | null;
};

/** What an auditor may want to look into. */
export type AuditFindingKind = "ACCOUNT_CHANGED" | "INVALID_CLAIM" | "KEY_REFUSED" | "NO_RECEIPT" | "NO_RESULT" | "OPERATION_MISMATCH" | "RECEIPT_REUSED" | "SYSTEM_ACTION";

/** A question to the gate. */
export type AuthorizeInput = {
  /** Proved on every call, never remembered from the session. */
  account?: AccountInput | null;
  /** The host's word that the person at its keyboard said yes to `approvalId`. It spends the pending request, where the decision had a `terminalPrompt`. */
  answeredInTerminal?: boolean | null;
  /** Spend this approval or none. Without it the server finds the approval, or asks for one. */
  approvalId?: string | null;
  /** A prompt retry in the same session with the same key gets the same receipt back. */
  idempotencyKey?: string | null;
  /** The agent's own words for the approver. No part of any digest. */
  justification?: string | null;
  /** What would run. */
  operation: OperationInput;
  /** The snapshot is not yet whole. Unless the policy allows the call outright, it fails with SNAPSHOT_WANTED and nothing is recorded. */
  provisional?: boolean | null;
  /** The caller's own open session. */
  sessionId: string;
};

/** Whether a record's claim to a session is true. */
export type Binding = "INVALID_CLAIM" | "NOT_APPLICABLE" | "VERIFIED";

/** Whose calls share one total. */
export type BudgetScope = "PRINCIPAL" | "PROJECT" | "TASK" | "VALUE";

/** What `throughline policy build` writes to build/rules.json. */
export type CompiledRulesInput = {
  /** The digest of the built-in module. It must be this server's. */
  base: string;
  /** The version of opa. */
  compiler: string;
  /** The team's sources. */
  files: Array<PolicyFileInput>;
  /** The WebAssembly module, in base64. */
  module: string;
};

/** Every field that is given must match exactly. */
export type ContinuityFilter = {
  /** Did the call name a session of its own? */
  attribution?: ContinuityStatus | null;
  /** Did the approval still cover it? */
  authority?: ContinuityStatus | null;
  /** Was it the same work context? */
  conversation?: ContinuityStatus | null;
  /** Did the same principal execute? */
  principal?: ContinuityStatus | null;
};

/** How one question came out. */
export type ContinuityStatus = "BROKEN" | "HOLDS" | "NOT_APPLICABLE";

/** The setting in which a session executes. An approval holds only under the same contract. */
export type ContractInput = {
  /** What it is for. */
  goal?: string | null;
  /** Where it runs. */
  host?: string | null;
  /** A set: order and repeats do not matter. */
  tools?: Array<string> | null;
  /** The absolute path of the directory that it works in. */
  workspace?: string | null;
};

/** What decisions can be counted by. */
export type CountDimension = "ACTION" | "CALLER" | "DAY" | "HOUR" | "OUTCOME" | "PERSON" | "PROJECT" | "REASON" | "RULE" | "TARGET";

/** For `projects`, `agents` and `roles`, null means any and an empty list means none. */
export type CreateApiKeyInput = {
  /** The agents that it may act as, or read and approve for. */
  agents?: Array<string> | null;
  /** Providers whose logged-in account this caller may vouch for. None by default. */
  attests?: Array<string> | null;
  /** When it stops working. Never, by default. */
  expiresAt?: string | null;
  /** Groups that terms of approval can ask for. None by default. */
  groups?: Array<string> | null;
  /** What it may do. */
  permissions: Array<Permission>;
  /** The person who holds it, or whose agent does, such as an email address. Case does not matter. By default, that of the subject's other keys. */
  person?: string | null;
  /** The projects that it reaches. */
  projects?: Array<string> | null;
  /** The roles that it may act in, or read and approve for. */
  roles?: Array<string> | null;
  /** Who holds the key. Keys with one subject are one caller, so rotating a key changes no identity. */
  subject: string;
};

/** This action on targets like these, for one session's task and principal, for a time. */
export type CreateStandingGrantInput = {
  /** One action, such as `git.push`. */
  action: string;
  /** Kept with the grant. The terms may require one. */
  comment?: string | null;
  /** A session of the task and principal, such as a request's. */
  sessionId: string;
  /** Patterns. `*` stays within a `/` segment, `**` does not. */
  targets: Array<string>;
  /** How long it lasts, up to the terms' `standingSeconds`. */
  validForSeconds: number;
};

/** Every field that is given must match exactly. The owner is that of the session that was named. */
export type DecisionFilter = {
  /** That account's id. */
  account?: string | null;
  /** The operation's action, or that of one of its parts: `git.push` also finds a push in a shell command. */
  action?: string | null;
  /** Its agent. */
  agent?: string | null;
  /** The approval that was spent, awaited or refused. */
  approval?: string | null;
  /** A person or caller whose approval or standing grant allowed it. */
  approver?: string | null;
  /** Who called: `key:SUBJECT` or `oidc:ISSUER#SUB`. */
  caller?: string | null;
  /** One of its reason codes. */
  code?: string | null;
  /** How the four questions came out. */
  continuity?: ContinuityFilter | null;
  /** The answer. */
  outcome?: Outcome | null;
  /** The person behind that caller, in any case. */
  person?: string | null;
  /** The policy that decided: its digest, or at least the first 6 digits. */
  policyRevision?: string | null;
  /** Its project. */
  project?: string | null;
  /** The provider of the account that executed. */
  provider?: string | null;
  /** Its role. */
  role?: string | null;
  /** The session that asked. */
  session?: string | null;
  /** Made at this time or later. */
  since?: string | null;
  /** A target of the operation or of one of its parts, as stored. What has been erased matches none. */
  target?: string | null;
  /** Its task. */
  task?: string | null;
  /** Its thread. */
  thread?: string | null;
  /** Made before this time. */
  until?: string | null;
};

/** What a rule says of one part of an operation. */
export type Effect = "ALLOW" | "ASK" | "DENY";

/** What to erase: either `decision` or `before`. */
export type EraseInput = {
  /** Erases all content from before this time, within the caller's projects. */
  before?: string | null;
  /** Erases this decision's content, that of its retries and of the invocations on its receipt. If it made a request, also the votes' comments and the later decisions that quote one. */
  decision?: string | null;
  /** Counts what would go, and changes nothing. */
  dryRun?: boolean | null;
  /** With `before`, only this project's. */
  project?: string | null;
  /** Why. It is kept as the erasure's own content. */
  reason: string;
};

/** What a person did. */
export type FeedbackKind = "APPROVE" | "REJECT" | "REVOKE" | "REWORK";

/** Every field that is given must match. */
export type FreezeFilter = {
  /** Only freezes in force, or only lifted ones. */
  active?: boolean | null;
};

/** At least one of project, agent, caller, person and account. With several, a call must match them all. */
export type FreezeInput = {
  /** An account. */
  account?: FrozenAccountInput | null;
  /** An agent. */
  agent?: string | null;
  /** A caller, such as `key:ci`. */
  caller?: string | null;
  /** A person. It stops all of their agents, and stops them from approving. */
  person?: string | null;
  /** A project. Required of an admin who is limited to some. */
  project?: string | null;
  /** Why. Agents are not shown it. */
  reason: string;
};

/** An account to freeze, in every organization and however it is proved. */
export type FrozenAccountInput = {
  /** The account's id at the provider. */
  id: string;
  /** Whose account it is. */
  provider: string;
};

/** What digests tell of a value that cannot be shown. */
export type HiddenChange = "CHANGED" | "MAY_HAVE_CHANGED";

/** Why permissions are no longer held. */
export type HoldingEnd = "EXPIRED" | "REMOVED" | "REVOKED";

/** Every field that is given must match. */
export type HoldingFilter = {
  /** Who held them: `key:SUBJECT` or `oidc:ISSUER#SUB`. */
  caller?: string | null;
  /** One of the permissions. */
  permission?: Permission | null;
  /** The person behind that caller, in any case. */
  person?: string | null;
  /** A project that they reached. */
  project?: string | null;
  /** Held at this time or later. */
  since?: string | null;
  /** Held before this time. */
  until?: string | null;
};

/** How permissions were held. */
export type HoldingKind = "ENROLMENT" | "KEY" | "SIGN_IN";

/** Every field that is given must match. */
export type InstallationFilter = {
  /** The person behind it. */
  person?: string | null;
};

/** Every field that is given must match exactly. The owner is the one that it claims. */
export type InvocationFilter = {
  /** That account's id. */
  account?: string | null;
  /** An action of the operation that its receipt allowed. */
  action?: string | null;
  /** Its agent. */
  agent?: string | null;
  /** A person or caller whose approval or standing grant gave its receipt. */
  approver?: string | null;
  /** Whether its claim is true. */
  binding?: Binding | null;
  /** Who called: `key:SUBJECT` or `oidc:ISSUER#SUB`. */
  caller?: string | null;
  /** One of its reason codes. */
  code?: string | null;
  /** How the four questions came out for its receipt. */
  continuity?: ContinuityFilter | null;
  /** The tool or skill that ran. */
  name?: string | null;
  /** The person behind that caller, in any case. */
  person?: string | null;
  /** The policy that judged its claim: its digest, or at least the first 6 digits. */
  policyRevision?: string | null;
  /** Its project. */
  project?: string | null;
  /** The provider of the account that executed. */
  provider?: string | null;
  /** The receipt that it claims. */
  receipt?: string | null;
  /** How it ended. */
  result?: InvocationResult | null;
  /** Its role. */
  role?: string | null;
  /** The session that it is bound to. */
  session?: string | null;
  /** Made at this time or later. */
  since?: string | null;
  /** A target of that operation or of one of its parts. What has been erased matches none. */
  target?: string | null;
  /** Its task. */
  task?: string | null;
  /** Its thread. */
  thread?: string | null;
  /** Made before this time. */
  until?: string | null;
};

/** How a run ended. */
export type InvocationResult = "FAILED" | "SUCCEEDED" | "UNKNOWN";

/** Every field that is given must match. */
export type MarkFilter = {
  /** Only marks in force, or only cleared ones. */
  active?: boolean | null;
  /** A conversation. */
  conversation?: string | null;
  /** A mark's name. */
  name?: string | null;
  /** A project. */
  project?: string | null;
  /** The task in which it was set. */
  task?: string | null;
};

/** An account that an approver lets spend a grant. */
export type NamedAccountInput = {
  /** The account's id at the provider. */
  id: string;
  /** Any organization by default. */
  organization?: string | null;
  /** Whose account it is. */
  provider: string;
};

/** Project, agent, role, task and thread are the owner. An approval never passes to another owner. */
export type OpenSessionInput = {
  /** The account that executes. */
  account?: AccountInput | null;
  /** The agent that runs. */
  agent: string;
  /** Omitted fields are restored from `resumes`, but only if that session has the same owner and caller. */
  contract?: ContractInput | null;
  /** The agent host's own transcript id, which survives a resume. Defaults to `thread`. */
  conversation?: string | null;
  /** The same caller, key and input get the same open session back, even at the same moment. Other input is a CONFLICT. */
  idempotencyKey?: string | null;
  /** For a sub-agent, the session that starts it, of the same caller and project. A resume keeps it. */
  parent?: string | null;
  /** The project that it works in. */
  project: string;
  /** At most 1,000. They hold for its sub-agents too, and are no part of the contract. If omitted, a resume keeps them. */
  protectedPaths?: Array<ProtectedPathInput> | null;
  /** The session that this one continues. */
  resumes?: string | null;
  /** The role that the agent has. */
  role: string;
  /** The task that it works on. */
  task: string;
  /** The line of work within the task. */
  thread: string;
};

/** One exact thing that an agent wants to do. */
export type OperationInput = {
  /** A dotted verb such as `git.push`. */
  action: string;
  /** Its arguments. */
  params?: Json | null;
  /** The state that the approver relies on, such as a commit hash. */
  snapshot?: Json | null;
  /** What it acts on, in order. */
  targets?: Array<string>;
};

/** The gate's answer. */
export type Outcome = "ALLOW" | "DENY" | "REQUIRE_APPROVAL";

/** What a credential may do, within its projects. */
export type Permission = "ACT" | "ADMIN" | "APPROVE" | "AUDIT" | "EDIT_POLICY";

/** Why an answer would change. */
export type PolicyChangeCause = "BOTH" | "POLICY" | "READER";

/** Which way an answer would change. */
export type PolicyDirection = "LOOSER" | "STRICTER";

/** Settings, with the built-in rules unless `rules` or `rulesFrom` gives others. */
export type PolicyDraftInput = {
  /** Newly compiled rules. */
  rules?: CompiledRulesInput | null;
  /** Keeps a revision's Rego, so that no compiler is needed. A revision's digest or its first digits, `active` or `built-in`. */
  rulesFrom?: string | null;
  /** YAML or JSON, laid over this server's built-in settings. */
  settings: string;
};

/** One of a team's Rego sources. */
export type PolicyFileInput = {
  /** Under rules/, lib/ or replace/. */
  path: string;
  /** Its content. */
  text: string;
};

/** Whether the sources are known to be the module's. */
export type PolicyProvenance = "RECOMPILED" | "SHIPPED" | "UNVERIFIED";

/** What a request to change the policy did. */
export type PolicySwitchResult = "ACTIVATED" | "PROPOSED" | "UNCHANGED";

/** Which decisions to examine. Every field that is given must match. */
export type PolicyTrialFilter = {
  /** The action of the operation, or of any of its parts. */
  action?: string | null;
  /** Its agent. */
  agent?: string | null;
  /** The revision that decided. A revision's digest or its first digits, `active` or `built-in`. */
  decidedBy?: string | null;
  /** The real outcome. */
  outcome?: Outcome | null;
  /** The session's project. */
  project?: string | null;
  /** Made at this time or later. */
  since?: string | null;
  /** Its task. */
  task?: string | null;
  /** Made before this time. */
  until?: string | null;
};

/** Which decisions a trial examines. */
export type PolicyTrialKind = "BACKTEST" | "SHADOW";

/** A path on the agent's machine that keeps it gated. */
export type ProtectedPathInput = {
  /** How it is protected. */
  kind: Protection;
  /** A file or a directory, from `/` or `~/`. Links are not followed. */
  path: string;
};

/** How a path is protected. */
export type Protection = "FIXED" | "HOOKS" | "SECRET";

/** A claim of what ran. A false one is stored as such, not thrown away and not believed. */
export type RecordInvocationInput = {
  /** The account that executed. */
  account?: AccountInput | null;
  /** The agent that ran it. */
  agent: string;
  /** Anything worth keeping, such as an exit code. */
  evidence?: Json | null;
  /** A retry by the same caller with the same key records nothing new. */
  idempotencyKey?: string | null;
  /** The tool or skill that ran. */
  name: string;
  /** The digest of the operation that really ran. */
  operationDigest?: string | null;
  /** The project that it ran in. */
  project: string;
  /** The receipt that allowed it. */
  receiptId?: string | null;
  /** How it ended. */
  result?: InvocationResult;
  /** The session that ran it, open or closed. */
  sessionId?: string | null;
  /** Why a system action has no session. */
  sessionlessReason?: string | null;
  /** The session's task. */
  task?: string | null;
  /** The session's thread. */
  thread?: string | null;
};

/** Who had a kind remembered. */
export type RememberedBy = "APPROVER" | "TERMINAL";

/** Every field that is given must match exactly. */
export type SessionFilter = {
  /** That account's id. */
  account?: string | null;
  /** Its agent. */
  agent?: string | null;
  /** Who called: `key:SUBJECT` or `oidc:ISSUER#SUB`. */
  caller?: string | null;
  /** The agent host's own transcript id. */
  conversation?: string | null;
  /** The person behind that caller, in any case. */
  person?: string | null;
  /** Its project. */
  project?: string | null;
  /** The provider of the account that executed. */
  provider?: string | null;
  /** Its role. */
  role?: string | null;
  /** Made at this time or later. */
  since?: string | null;
  /** Its task. */
  task?: string | null;
  /** Its thread. */
  thread?: string | null;
  /** Made before this time. */
  until?: string | null;
};

/** Every field that is given must match. */
export type StandingGrantFilter = {
  /** Only grants in force, or only ended ones. */
  active?: boolean | null;
  /** The grant's project. */
  project?: string | null;
  /** Only remembered kinds, or only grants for a task. */
  remembered?: boolean | null;
  /** The grant's task. */
  task?: string | null;
};

/** What happened in a task. */
export type TimelineEventKind = "DECIDED" | "GRANT_ISSUED" | "GRANT_REVOKED" | "INVOKED" | "MARKED" | "MARK_CLEARED" | "REPLAYED" | "REQUESTED" | "REWORKED" | "SESSION_CLOSED" | "SESSION_OPENED" | "VOTED";

/** What a person did to an approval. */
export type VoteKind = "APPROVE" | "REJECT" | "REVOKE";

export type Scalars = {
  Boolean: boolean;
  DateTime: string;
  Float: number;
  ID: string;
  Int: number;
  JSON: Json;
  String: string;
};

export type Introspection = {
  name: never;
  query: 'Query';
  mutation: 'Mutation';
  subscription: 'Subscription';
  types: {
    'Account': { kind: 'OBJECT'; name: 'Account'; fields: { 'assurance': { name: 'assurance'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'ENUM'; name: 'Assurance'; ofType: null; }; } }; 'id': { name: 'id'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'issuer': { name: 'issuer'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; } }; 'organization': { name: 'organization'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; } }; 'provider': { name: 'provider'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; }; };
    'AccountInput': { kind: 'INPUT_OBJECT'; name: 'AccountInput'; isOneOf: false; inputFields: [{ name: 'id'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'organization'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'provider'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'token'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }]; };
    'ApiKey': { kind: 'OBJECT'; name: 'ApiKey'; fields: { 'agents': { name: 'agents'; type: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; }; } }; 'attests': { name: 'attests'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; }; }; } }; 'createdAt': { name: 'createdAt'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'DateTime'; ofType: null; }; } }; 'createdBy': { name: 'createdBy'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'createdByName': { name: 'createdByName'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'expiresAt': { name: 'expiresAt'; type: { kind: 'SCALAR'; name: 'DateTime'; ofType: null; } }; 'groups': { name: 'groups'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; }; }; } }; 'id': { name: 'id'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'ID'; ofType: null; }; } }; 'lastAdmin': { name: 'lastAdmin'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'Boolean'; ofType: null; }; } }; 'lastUsedAt': { name: 'lastUsedAt'; type: { kind: 'SCALAR'; name: 'DateTime'; ofType: null; } }; 'machine': { name: 'machine'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; } }; 'permissions': { name: 'permissions'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'ENUM'; name: 'Permission'; ofType: null; }; }; }; } }; 'person': { name: 'person'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; } }; 'projects': { name: 'projects'; type: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; }; } }; 'renews': { name: 'renews'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'Boolean'; ofType: null; }; } }; 'revokedAt': { name: 'revokedAt'; type: { kind: 'SCALAR'; name: 'DateTime'; ofType: null; } }; 'roles': { name: 'roles'; type: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; }; } }; 'standingGrants': { name: 'standingGrants'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'StandingGrant'; ofType: null; }; }; }; } }; 'subject': { name: 'subject'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'warnings': { name: 'warnings'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; }; }; } }; }; };
    'ApiKeyConnection': { kind: 'OBJECT'; name: 'ApiKeyConnection'; fields: { 'edges': { name: 'edges'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'ApiKeyEdge'; ofType: null; }; }; }; } }; 'nodes': { name: 'nodes'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'ApiKey'; ofType: null; }; }; }; } }; 'pageInfo': { name: 'pageInfo'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'PageInfo'; ofType: null; }; } }; }; };
    'ApiKeyEdge': { kind: 'OBJECT'; name: 'ApiKeyEdge'; fields: { 'cursor': { name: 'cursor'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'node': { name: 'node'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'ApiKey'; ofType: null; }; } }; }; };
    'ApiKeyFilter': { kind: 'INPUT_OBJECT'; name: 'ApiKeyFilter'; isOneOf: false; inputFields: [{ name: 'person'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'revoked'; type: { kind: 'SCALAR'; name: 'Boolean'; ofType: null; }; defaultValue: null }, { name: 'subject'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }]; };
    'Approval': { kind: 'OBJECT'; name: 'Approval'; fields: { 'accountChangedFrom': { name: 'accountChangedFrom'; type: { kind: 'OBJECT'; name: 'Session'; ofType: null; } }; 'accounts': { name: 'accounts'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'NamedAccount'; ofType: null; }; }; }; } }; 'answeredInTerminal': { name: 'answeredInTerminal'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'Boolean'; ofType: null; }; } }; 'budgets': { name: 'budgets'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Budget'; ofType: null; }; }; }; } }; 'changedFields': { name: 'changedFields'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; }; }; } }; 'changes': { name: 'changes'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'FieldChange'; ofType: null; }; }; }; } }; 'continuity': { name: 'continuity'; type: { kind: 'OBJECT'; name: 'Continuity'; ofType: null; } }; 'corrects': { name: 'corrects'; type: { kind: 'OBJECT'; name: 'Correction'; ofType: null; } }; 'earlierRuns': { name: 'earlierRuns'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Run'; ofType: null; }; }; }; } }; 'erasure': { name: 'erasure'; type: { kind: 'OBJECT'; name: 'Erasure'; ofType: null; } }; 'expiresAt': { name: 'expiresAt'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'DateTime'; ofType: null; }; } }; 'feedback': { name: 'feedback'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Feedback'; ofType: null; }; }; }; } }; 'grantedAt': { name: 'grantedAt'; type: { kind: 'SCALAR'; name: 'DateTime'; ofType: null; } }; 'id': { name: 'id'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'ID'; ofType: null; }; } }; 'integrity': { name: 'integrity'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Integrity'; ofType: null; }; } }; 'justification': { name: 'justification'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; } }; 'marks': { name: 'marks'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Mark'; ofType: null; }; }; }; } }; 'operation': { name: 'operation'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Operation'; ofType: null; }; } }; 'proof': { name: 'proof'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'InclusionProof'; ofType: null; }; } }; 'reasons': { name: 'reasons'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Reason'; ofType: null; }; }; }; } }; 'rejectionEndedAt': { name: 'rejectionEndedAt'; type: { kind: 'SCALAR'; name: 'DateTime'; ofType: null; } }; 'remembers': { name: 'remembers'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Kind'; ofType: null; }; }; }; } }; 'repeats': { name: 'repeats'; type: { kind: 'OBJECT'; name: 'Repeats'; ofType: null; } }; 'replaces': { name: 'replaces'; type: { kind: 'OBJECT'; name: 'Approval'; ofType: null; } }; 'requestedAt': { name: 'requestedAt'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'DateTime'; ofType: null; }; } }; 'requestedIn': { name: 'requestedIn'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Session'; ofType: null; }; } }; 'rulings': { name: 'rulings'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Ruling'; ofType: null; }; }; }; } }; 'runs': { name: 'runs'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Run'; ofType: null; }; }; }; } }; 'secretChangedFrom': { name: 'secretChangedFrom'; type: { kind: 'OBJECT'; name: 'Approval'; ofType: null; } }; 'status': { name: 'status'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'ENUM'; name: 'ApprovalStatus'; ofType: null; }; } }; 'terms': { name: 'terms'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Terms'; ofType: null; }; } }; 'url': { name: 'url'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'usesGranted': { name: 'usesGranted'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'Int'; ofType: null; }; } }; 'usesSpent': { name: 'usesSpent'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'Int'; ofType: null; }; } }; 'votes': { name: 'votes'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Vote'; ofType: null; }; }; }; } }; }; };
    'ApprovalConnection': { kind: 'OBJECT'; name: 'ApprovalConnection'; fields: { 'edges': { name: 'edges'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'ApprovalEdge'; ofType: null; }; }; }; } }; 'nodes': { name: 'nodes'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Approval'; ofType: null; }; }; }; } }; 'pageInfo': { name: 'pageInfo'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'PageInfo'; ofType: null; }; } }; }; };
    'ApprovalEdge': { kind: 'OBJECT'; name: 'ApprovalEdge'; fields: { 'cursor': { name: 'cursor'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'node': { name: 'node'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Approval'; ofType: null; }; } }; }; };
    'ApprovalFilter': { kind: 'INPUT_OBJECT'; name: 'ApprovalFilter'; isOneOf: false; inputFields: [{ name: 'account'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'action'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'agent'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'approver'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'caller'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'code'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'continuity'; type: { kind: 'INPUT_OBJECT'; name: 'ContinuityFilter'; ofType: null; }; defaultValue: null }, { name: 'person'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'policyRevision'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'project'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'provider'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'role'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'session'; type: { kind: 'SCALAR'; name: 'ID'; ofType: null; }; defaultValue: null }, { name: 'since'; type: { kind: 'SCALAR'; name: 'DateTime'; ofType: null; }; defaultValue: null }, { name: 'status'; type: { kind: 'ENUM'; name: 'ApprovalStatus'; ofType: null; }; defaultValue: null }, { name: 'target'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'task'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'thread'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'until'; type: { kind: 'SCALAR'; name: 'DateTime'; ofType: null; }; defaultValue: null }]; };
    'ApprovalStatus': { name: 'ApprovalStatus'; enumValues: 'APPROVED' | 'CONSUMED' | 'EXPIRED' | 'PENDING' | 'REJECTED' | 'REVOKED' | 'STALE'; };
    'ApproveInput': { kind: 'INPUT_OBJECT'; name: 'ApproveInput'; isOneOf: false; inputFields: [{ name: 'accounts'; type: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'INPUT_OBJECT'; name: 'NamedAccountInput'; ofType: null; }; }; }; defaultValue: null }, { name: 'always'; type: { kind: 'SCALAR'; name: 'Boolean'; ofType: null; }; defaultValue: null }, { name: 'comment'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'id'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'ID'; ofType: null; }; }; defaultValue: null }, { name: 'uses'; type: { kind: 'SCALAR'; name: 'Int'; ofType: null; }; defaultValue: null }, { name: 'validForSeconds'; type: { kind: 'SCALAR'; name: 'Int'; ofType: null; }; defaultValue: null }]; };
    'Assurance': { name: 'Assurance'; enumValues: 'ATTESTED' | 'VERIFIED'; };
    'AuditFinding': { kind: 'OBJECT'; name: 'AuditFinding'; fields: { 'at': { name: 'at'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'DateTime'; ofType: null; }; } }; 'decision': { name: 'decision'; type: { kind: 'OBJECT'; name: 'Decision'; ofType: null; } }; 'index': { name: 'index'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'invocation': { name: 'invocation'; type: { kind: 'OBJECT'; name: 'Invocation'; ofType: null; } }; 'kind': { name: 'kind'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'ENUM'; name: 'AuditFindingKind'; ofType: null; }; } }; 'previousSession': { name: 'previousSession'; type: { kind: 'OBJECT'; name: 'Session'; ofType: null; } }; 'refusedKey': { name: 'refusedKey'; type: { kind: 'OBJECT'; name: 'RefusedKey'; ofType: null; } }; 'session': { name: 'session'; type: { kind: 'OBJECT'; name: 'Session'; ofType: null; } }; }; };
    'AuditFindingConnection': { kind: 'OBJECT'; name: 'AuditFindingConnection'; fields: { 'edges': { name: 'edges'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'AuditFindingEdge'; ofType: null; }; }; }; } }; 'nodes': { name: 'nodes'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'AuditFinding'; ofType: null; }; }; }; } }; 'pageInfo': { name: 'pageInfo'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'PageInfo'; ofType: null; }; } }; }; };
    'AuditFindingCount': { kind: 'OBJECT'; name: 'AuditFindingCount'; fields: { 'count': { name: 'count'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'Int'; ofType: null; }; } }; 'kind': { name: 'kind'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'ENUM'; name: 'AuditFindingKind'; ofType: null; }; } }; 'meaning': { name: 'meaning'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; }; };
    'AuditFindingEdge': { kind: 'OBJECT'; name: 'AuditFindingEdge'; fields: { 'cursor': { name: 'cursor'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'node': { name: 'node'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'AuditFinding'; ofType: null; }; } }; }; };
    'AuditFindingFilter': { kind: 'INPUT_OBJECT'; name: 'AuditFindingFilter'; isOneOf: false; inputFields: [{ name: 'account'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'agent'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'caller'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'person'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'project'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'provider'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'role'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'since'; type: { kind: 'SCALAR'; name: 'DateTime'; ofType: null; }; defaultValue: null }, { name: 'task'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'thread'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'until'; type: { kind: 'SCALAR'; name: 'DateTime'; ofType: null; }; defaultValue: null }]; };
    'AuditFindingKind': { name: 'AuditFindingKind'; enumValues: 'ACCOUNT_CHANGED' | 'INVALID_CLAIM' | 'KEY_REFUSED' | 'NO_RECEIPT' | 'NO_RESULT' | 'OPERATION_MISMATCH' | 'RECEIPT_REUSED' | 'SYSTEM_ACTION'; };
    'AuthorizeInput': { kind: 'INPUT_OBJECT'; name: 'AuthorizeInput'; isOneOf: false; inputFields: [{ name: 'account'; type: { kind: 'INPUT_OBJECT'; name: 'AccountInput'; ofType: null; }; defaultValue: null }, { name: 'answeredInTerminal'; type: { kind: 'SCALAR'; name: 'Boolean'; ofType: null; }; defaultValue: null }, { name: 'approvalId'; type: { kind: 'SCALAR'; name: 'ID'; ofType: null; }; defaultValue: null }, { name: 'idempotencyKey'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'justification'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'operation'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'INPUT_OBJECT'; name: 'OperationInput'; ofType: null; }; }; defaultValue: null }, { name: 'provisional'; type: { kind: 'SCALAR'; name: 'Boolean'; ofType: null; }; defaultValue: null }, { name: 'sessionId'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'ID'; ofType: null; }; }; defaultValue: null }]; };
    'Binding': { name: 'Binding'; enumValues: 'INVALID_CLAIM' | 'NOT_APPLICABLE' | 'VERIFIED'; };
    'Boolean': unknown;
    'Budget': { kind: 'OBJECT'; name: 'Budget'; fields: { 'amount': { name: 'amount'; type: { kind: 'SCALAR'; name: 'Float'; ofType: null; } }; 'left': { name: 'left'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'Float'; ofType: null; }; } }; 'limit': { name: 'limit'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'Float'; ofType: null; }; } }; 'name': { name: 'name'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'scope': { name: 'scope'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'ENUM'; name: 'BudgetScope'; ofType: null; }; } }; 'used': { name: 'used'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'Float'; ofType: null; }; } }; }; };
    'BudgetScope': { name: 'BudgetScope'; enumValues: 'PRINCIPAL' | 'PROJECT' | 'TASK' | 'VALUE'; };
    'CheckedStretch': { kind: 'OBJECT'; name: 'CheckedStretch'; fields: { 'entries': { name: 'entries'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'Int'; ofType: null; }; } }; 'problems': { name: 'problems'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; }; }; } }; 'wrong': { name: 'wrong'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'Int'; ofType: null; }; } }; }; };
    'CheckedStretchConnection': { kind: 'OBJECT'; name: 'CheckedStretchConnection'; fields: { 'edges': { name: 'edges'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'CheckedStretchEdge'; ofType: null; }; }; }; } }; 'nodes': { name: 'nodes'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'CheckedStretch'; ofType: null; }; }; }; } }; 'pageInfo': { name: 'pageInfo'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'PageInfo'; ofType: null; }; } }; }; };
    'CheckedStretchEdge': { kind: 'OBJECT'; name: 'CheckedStretchEdge'; fields: { 'cursor': { name: 'cursor'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'node': { name: 'node'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'CheckedStretch'; ofType: null; }; } }; }; };
    'CompiledRulesInput': { kind: 'INPUT_OBJECT'; name: 'CompiledRulesInput'; isOneOf: false; inputFields: [{ name: 'base'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; }; defaultValue: null }, { name: 'compiler'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; }; defaultValue: null }, { name: 'files'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'INPUT_OBJECT'; name: 'PolicyFileInput'; ofType: null; }; }; }; }; defaultValue: null }, { name: 'module'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; }; defaultValue: null }]; };
    'Continuity': { kind: 'OBJECT'; name: 'Continuity'; fields: { 'attribution': { name: 'attribution'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Finding'; ofType: null; }; } }; 'authority': { name: 'authority'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Finding'; ofType: null; }; } }; 'conversation': { name: 'conversation'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Finding'; ofType: null; }; } }; 'principal': { name: 'principal'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Finding'; ofType: null; }; } }; 'reference': { name: 'reference'; type: { kind: 'OBJECT'; name: 'Session'; ofType: null; } }; }; };
    'ContinuityFilter': { kind: 'INPUT_OBJECT'; name: 'ContinuityFilter'; isOneOf: false; inputFields: [{ name: 'attribution'; type: { kind: 'ENUM'; name: 'ContinuityStatus'; ofType: null; }; defaultValue: null }, { name: 'authority'; type: { kind: 'ENUM'; name: 'ContinuityStatus'; ofType: null; }; defaultValue: null }, { name: 'conversation'; type: { kind: 'ENUM'; name: 'ContinuityStatus'; ofType: null; }; defaultValue: null }, { name: 'principal'; type: { kind: 'ENUM'; name: 'ContinuityStatus'; ofType: null; }; defaultValue: null }]; };
    'ContinuityStatus': { name: 'ContinuityStatus'; enumValues: 'BROKEN' | 'HOLDS' | 'NOT_APPLICABLE'; };
    'Contract': { kind: 'OBJECT'; name: 'Contract'; fields: { 'digest': { name: 'digest'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'goal': { name: 'goal'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; } }; 'host': { name: 'host'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; } }; 'tools': { name: 'tools'; type: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; }; } }; 'workspace': { name: 'workspace'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; } }; }; };
    'ContractInput': { kind: 'INPUT_OBJECT'; name: 'ContractInput'; isOneOf: false; inputFields: [{ name: 'goal'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'host'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'tools'; type: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; }; }; defaultValue: null }, { name: 'workspace'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }]; };
    'Correction': { kind: 'OBJECT'; name: 'Correction'; fields: { 'changes': { name: 'changes'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'FieldChange'; ofType: null; }; }; }; } }; 'feedback': { name: 'feedback'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Feedback'; ofType: null; }; }; }; } }; 'request': { name: 'request'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Approval'; ofType: null; }; } }; }; };
    'CountDimension': { name: 'CountDimension'; enumValues: 'ACTION' | 'CALLER' | 'DAY' | 'HOUR' | 'OUTCOME' | 'PERSON' | 'PROJECT' | 'REASON' | 'RULE' | 'TARGET'; };
    'CreateApiKeyInput': { kind: 'INPUT_OBJECT'; name: 'CreateApiKeyInput'; isOneOf: false; inputFields: [{ name: 'agents'; type: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; }; }; defaultValue: null }, { name: 'attests'; type: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; }; }; defaultValue: null }, { name: 'expiresAt'; type: { kind: 'SCALAR'; name: 'DateTime'; ofType: null; }; defaultValue: null }, { name: 'groups'; type: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; }; }; defaultValue: null }, { name: 'permissions'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'ENUM'; name: 'Permission'; ofType: null; }; }; }; }; defaultValue: null }, { name: 'person'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'projects'; type: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; }; }; defaultValue: null }, { name: 'roles'; type: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; }; }; defaultValue: null }, { name: 'subject'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; }; defaultValue: null }]; };
    'CreateStandingGrantInput': { kind: 'INPUT_OBJECT'; name: 'CreateStandingGrantInput'; isOneOf: false; inputFields: [{ name: 'action'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; }; defaultValue: null }, { name: 'comment'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'sessionId'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'ID'; ofType: null; }; }; defaultValue: null }, { name: 'targets'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; }; }; }; defaultValue: null }, { name: 'validForSeconds'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'Int'; ofType: null; }; }; defaultValue: null }]; };
    'CreatedApiKey': { kind: 'OBJECT'; name: 'CreatedApiKey'; fields: { 'key': { name: 'key'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'ApiKey'; ofType: null; }; } }; 'secret': { name: 'secret'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; }; };
    'DateTime': unknown;
    'Decision': { kind: 'OBJECT'; name: 'Decision'; fields: { 'approval': { name: 'approval'; type: { kind: 'OBJECT'; name: 'Approval'; ofType: null; } }; 'at': { name: 'at'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'DateTime'; ofType: null; }; } }; 'budgets': { name: 'budgets'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Budget'; ofType: null; }; }; }; } }; 'codes': { name: 'codes'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; }; }; } }; 'continuity': { name: 'continuity'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Continuity'; ofType: null; }; } }; 'erasure': { name: 'erasure'; type: { kind: 'OBJECT'; name: 'Erasure'; ofType: null; } }; 'id': { name: 'id'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'ID'; ofType: null; }; } }; 'index': { name: 'index'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'integrity': { name: 'integrity'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Integrity'; ofType: null; }; } }; 'invocations': { name: 'invocations'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Invocation'; ofType: null; }; }; }; } }; 'justification': { name: 'justification'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; } }; 'marks': { name: 'marks'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Mark'; ofType: null; }; }; }; } }; 'observed': { name: 'observed'; type: { kind: 'ENUM'; name: 'Outcome'; ofType: null; } }; 'operation': { name: 'operation'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Operation'; ofType: null; }; } }; 'outcome': { name: 'outcome'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'ENUM'; name: 'Outcome'; ofType: null; }; } }; 'policyRevision': { name: 'policyRevision'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'principal': { name: 'principal'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Principal'; ofType: null; }; } }; 'proof': { name: 'proof'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'InclusionProof'; ofType: null; }; } }; 'readerVersion': { name: 'readerVersion'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'Int'; ofType: null; }; } }; 'reasons': { name: 'reasons'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Reason'; ofType: null; }; }; }; } }; 'receipt': { name: 'receipt'; type: { kind: 'OBJECT'; name: 'Receipt'; ofType: null; } }; 'replayed': { name: 'replayed'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'Boolean'; ofType: null; }; } }; 'rulings': { name: 'rulings'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Ruling'; ofType: null; }; }; }; } }; 'session': { name: 'session'; type: { kind: 'OBJECT'; name: 'Session'; ofType: null; } }; 'terminalPrompt': { name: 'terminalPrompt'; type: { kind: 'OBJECT'; name: 'TerminalPrompt'; ofType: null; } }; }; };
    'DecisionConnection': { kind: 'OBJECT'; name: 'DecisionConnection'; fields: { 'edges': { name: 'edges'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'DecisionEdge'; ofType: null; }; }; }; } }; 'nodes': { name: 'nodes'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Decision'; ofType: null; }; }; }; } }; 'pageInfo': { name: 'pageInfo'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'PageInfo'; ofType: null; }; } }; }; };
    'DecisionCount': { kind: 'OBJECT'; name: 'DecisionCount'; fields: { 'action': { name: 'action'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; } }; 'caller': { name: 'caller'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; } }; 'code': { name: 'code'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; } }; 'count': { name: 'count'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'Int'; ofType: null; }; } }; 'outcome': { name: 'outcome'; type: { kind: 'ENUM'; name: 'Outcome'; ofType: null; } }; 'person': { name: 'person'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; } }; 'project': { name: 'project'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; } }; 'rule': { name: 'rule'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; } }; 'start': { name: 'start'; type: { kind: 'SCALAR'; name: 'DateTime'; ofType: null; } }; 'target': { name: 'target'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; } }; }; };
    'DecisionEdge': { kind: 'OBJECT'; name: 'DecisionEdge'; fields: { 'cursor': { name: 'cursor'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'node': { name: 'node'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Decision'; ofType: null; }; } }; }; };
    'DecisionFilter': { kind: 'INPUT_OBJECT'; name: 'DecisionFilter'; isOneOf: false; inputFields: [{ name: 'account'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'action'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'agent'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'approval'; type: { kind: 'SCALAR'; name: 'ID'; ofType: null; }; defaultValue: null }, { name: 'approver'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'caller'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'code'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'continuity'; type: { kind: 'INPUT_OBJECT'; name: 'ContinuityFilter'; ofType: null; }; defaultValue: null }, { name: 'outcome'; type: { kind: 'ENUM'; name: 'Outcome'; ofType: null; }; defaultValue: null }, { name: 'person'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'policyRevision'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'project'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'provider'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'role'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'session'; type: { kind: 'SCALAR'; name: 'ID'; ofType: null; }; defaultValue: null }, { name: 'since'; type: { kind: 'SCALAR'; name: 'DateTime'; ofType: null; }; defaultValue: null }, { name: 'target'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'task'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'thread'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'until'; type: { kind: 'SCALAR'; name: 'DateTime'; ofType: null; }; defaultValue: null }]; };
    'Effect': { name: 'Effect'; enumValues: 'ALLOW' | 'ASK' | 'DENY'; };
    'EraseInput': { kind: 'INPUT_OBJECT'; name: 'EraseInput'; isOneOf: false; inputFields: [{ name: 'before'; type: { kind: 'SCALAR'; name: 'DateTime'; ofType: null; }; defaultValue: null }, { name: 'decision'; type: { kind: 'SCALAR'; name: 'ID'; ofType: null; }; defaultValue: null }, { name: 'dryRun'; type: { kind: 'SCALAR'; name: 'Boolean'; ofType: null; }; defaultValue: null }, { name: 'project'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'reason'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; }; defaultValue: null }]; };
    'Erased': { kind: 'OBJECT'; name: 'Erased'; fields: { 'count': { name: 'count'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'Int'; ofType: null; }; } }; 'entries': { name: 'entries'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; }; }; } }; }; };
    'Erasure': { kind: 'OBJECT'; name: 'Erasure'; fields: { 'actor': { name: 'actor'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'actorName': { name: 'actorName'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'at': { name: 'at'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'DateTime'; ofType: null; }; } }; 'index': { name: 'index'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; }; };
    'Feedback': { kind: 'OBJECT'; name: 'Feedback'; fields: { 'at': { name: 'at'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'DateTime'; ofType: null; }; } }; 'comment': { name: 'comment'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; } }; 'kind': { name: 'kind'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'ENUM'; name: 'FeedbackKind'; ofType: null; }; } }; 'message': { name: 'message'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; } }; 'name': { name: 'name'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; }; };
    'FeedbackKind': { name: 'FeedbackKind'; enumValues: 'APPROVE' | 'REJECT' | 'REVOKE' | 'REWORK'; };
    'FieldChange': { kind: 'OBJECT'; name: 'FieldChange'; fields: { 'after': { name: 'after'; type: { kind: 'SCALAR'; name: 'JSON'; ofType: null; } }; 'before': { name: 'before'; type: { kind: 'SCALAR'; name: 'JSON'; ofType: null; } }; 'field': { name: 'field'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'hidden': { name: 'hidden'; type: { kind: 'ENUM'; name: 'HiddenChange'; ofType: null; } }; }; };
    'Finding': { kind: 'OBJECT'; name: 'Finding'; fields: { 'reasons': { name: 'reasons'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Reason'; ofType: null; }; }; }; } }; 'status': { name: 'status'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'ENUM'; name: 'ContinuityStatus'; ofType: null; }; } }; }; };
    'Float': unknown;
    'Freeze': { kind: 'OBJECT'; name: 'Freeze'; fields: { 'account': { name: 'account'; type: { kind: 'OBJECT'; name: 'NamedAccount'; ofType: null; } }; 'agent': { name: 'agent'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; } }; 'caller': { name: 'caller'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; } }; 'frozenAt': { name: 'frozenAt'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'DateTime'; ofType: null; }; } }; 'frozenBy': { name: 'frozenBy'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'frozenByName': { name: 'frozenByName'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'id': { name: 'id'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'ID'; ofType: null; }; } }; 'liftedAt': { name: 'liftedAt'; type: { kind: 'SCALAR'; name: 'DateTime'; ofType: null; } }; 'person': { name: 'person'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; } }; 'project': { name: 'project'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; } }; 'reason': { name: 'reason'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; } }; 'warning': { name: 'warning'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; } }; }; };
    'FreezeConnection': { kind: 'OBJECT'; name: 'FreezeConnection'; fields: { 'edges': { name: 'edges'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'FreezeEdge'; ofType: null; }; }; }; } }; 'nodes': { name: 'nodes'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Freeze'; ofType: null; }; }; }; } }; 'pageInfo': { name: 'pageInfo'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'PageInfo'; ofType: null; }; } }; }; };
    'FreezeEdge': { kind: 'OBJECT'; name: 'FreezeEdge'; fields: { 'cursor': { name: 'cursor'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'node': { name: 'node'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Freeze'; ofType: null; }; } }; }; };
    'FreezeFilter': { kind: 'INPUT_OBJECT'; name: 'FreezeFilter'; isOneOf: false; inputFields: [{ name: 'active'; type: { kind: 'SCALAR'; name: 'Boolean'; ofType: null; }; defaultValue: null }]; };
    'FreezeInput': { kind: 'INPUT_OBJECT'; name: 'FreezeInput'; isOneOf: false; inputFields: [{ name: 'account'; type: { kind: 'INPUT_OBJECT'; name: 'FrozenAccountInput'; ofType: null; }; defaultValue: null }, { name: 'agent'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'caller'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'person'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'project'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'reason'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; }; defaultValue: null }]; };
    'FrozenAccountInput': { kind: 'INPUT_OBJECT'; name: 'FrozenAccountInput'; isOneOf: false; inputFields: [{ name: 'id'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; }; defaultValue: null }, { name: 'provider'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; }; defaultValue: null }]; };
    'HeldScope': { kind: 'OBJECT'; name: 'HeldScope'; fields: { 'agents': { name: 'agents'; type: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; }; } }; 'attests': { name: 'attests'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; }; }; } }; 'from': { name: 'from'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'DateTime'; ofType: null; }; } }; 'groups': { name: 'groups'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; }; }; } }; 'permissions': { name: 'permissions'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'ENUM'; name: 'Permission'; ofType: null; }; }; }; } }; 'projects': { name: 'projects'; type: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; }; } }; 'roles': { name: 'roles'; type: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; }; } }; }; };
    'HiddenChange': { name: 'HiddenChange'; enumValues: 'CHANGED' | 'MAY_HAVE_CHANGED'; };
    'Holding': { kind: 'OBJECT'; name: 'Holding'; fields: { 'caller': { name: 'caller'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'end': { name: 'end'; type: { kind: 'ENUM'; name: 'HoldingEnd'; ofType: null; } }; 'from': { name: 'from'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'DateTime'; ofType: null; }; } }; 'givenBy': { name: 'givenBy'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; } }; 'index': { name: 'index'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'keyId': { name: 'keyId'; type: { kind: 'SCALAR'; name: 'ID'; ofType: null; } }; 'kind': { name: 'kind'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'ENUM'; name: 'HoldingKind'; ofType: null; }; } }; 'name': { name: 'name'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'person': { name: 'person'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; } }; 'scopes': { name: 'scopes'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'HeldScope'; ofType: null; }; }; }; } }; 'until': { name: 'until'; type: { kind: 'SCALAR'; name: 'DateTime'; ofType: null; } }; }; };
    'HoldingConnection': { kind: 'OBJECT'; name: 'HoldingConnection'; fields: { 'edges': { name: 'edges'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'HoldingEdge'; ofType: null; }; }; }; } }; 'nodes': { name: 'nodes'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Holding'; ofType: null; }; }; }; } }; 'pageInfo': { name: 'pageInfo'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'PageInfo'; ofType: null; }; } }; }; };
    'HoldingEdge': { kind: 'OBJECT'; name: 'HoldingEdge'; fields: { 'cursor': { name: 'cursor'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'node': { name: 'node'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Holding'; ofType: null; }; } }; }; };
    'HoldingEnd': { name: 'HoldingEnd'; enumValues: 'EXPIRED' | 'REMOVED' | 'REVOKED'; };
    'HoldingFilter': { kind: 'INPUT_OBJECT'; name: 'HoldingFilter'; isOneOf: false; inputFields: [{ name: 'caller'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'permission'; type: { kind: 'ENUM'; name: 'Permission'; ofType: null; }; defaultValue: null }, { name: 'person'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'project'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'since'; type: { kind: 'SCALAR'; name: 'DateTime'; ofType: null; }; defaultValue: null }, { name: 'until'; type: { kind: 'SCALAR'; name: 'DateTime'; ofType: null; }; defaultValue: null }]; };
    'HoldingKind': { name: 'HoldingKind'; enumValues: 'ENROLMENT' | 'KEY' | 'SIGN_IN'; };
    'ID': unknown;
    'InclusionProof': { kind: 'OBJECT'; name: 'InclusionProof'; fields: { 'body': { name: 'body'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'checkpoint': { name: 'checkpoint'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; } }; 'hashes': { name: 'hashes'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; }; }; } }; 'index': { name: 'index'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'leafHash': { name: 'leafHash'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'size': { name: 'size'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; }; };
    'Installation': { kind: 'OBJECT'; name: 'Installation'; fields: { 'calls': { name: 'calls'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'Int'; ofType: null; }; } }; 'host': { name: 'host'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; } }; 'id': { name: 'id'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'ID'; ofType: null; }; } }; 'key': { name: 'key'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'ApiKey'; ofType: null; }; } }; 'lastSeenAt': { name: 'lastSeenAt'; type: { kind: 'SCALAR'; name: 'DateTime'; ofType: null; } }; 'machine': { name: 'machine'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'stops': { name: 'stops'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'Int'; ofType: null; }; } }; 'version': { name: 'version'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; } }; }; };
    'InstallationConnection': { kind: 'OBJECT'; name: 'InstallationConnection'; fields: { 'edges': { name: 'edges'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'InstallationEdge'; ofType: null; }; }; }; } }; 'nodes': { name: 'nodes'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Installation'; ofType: null; }; }; }; } }; 'pageInfo': { name: 'pageInfo'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'PageInfo'; ofType: null; }; } }; }; };
    'InstallationEdge': { kind: 'OBJECT'; name: 'InstallationEdge'; fields: { 'cursor': { name: 'cursor'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'node': { name: 'node'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Installation'; ofType: null; }; } }; }; };
    'InstallationFilter': { kind: 'INPUT_OBJECT'; name: 'InstallationFilter'; isOneOf: false; inputFields: [{ name: 'person'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }]; };
    'Int': unknown;
    'Integrity': { kind: 'OBJECT'; name: 'Integrity'; fields: { 'intact': { name: 'intact'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'Boolean'; ofType: null; }; } }; 'problems': { name: 'problems'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; }; }; } }; }; };
    'Invocation': { kind: 'OBJECT'; name: 'Invocation'; fields: { 'agent': { name: 'agent'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'at': { name: 'at'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'DateTime'; ofType: null; }; } }; 'binding': { name: 'binding'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'ENUM'; name: 'Binding'; ofType: null; }; } }; 'claimedReceiptId': { name: 'claimedReceiptId'; type: { kind: 'SCALAR'; name: 'ID'; ofType: null; } }; 'claimedSessionId': { name: 'claimedSessionId'; type: { kind: 'SCALAR'; name: 'ID'; ofType: null; } }; 'decision': { name: 'decision'; type: { kind: 'OBJECT'; name: 'Decision'; ofType: null; } }; 'erased': { name: 'erased'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'Boolean'; ofType: null; }; } }; 'erasure': { name: 'erasure'; type: { kind: 'OBJECT'; name: 'Erasure'; ofType: null; } }; 'evidence': { name: 'evidence'; type: { kind: 'SCALAR'; name: 'JSON'; ofType: null; } }; 'id': { name: 'id'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'ID'; ofType: null; }; } }; 'index': { name: 'index'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'integrity': { name: 'integrity'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Integrity'; ofType: null; }; } }; 'name': { name: 'name'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'operationDigest': { name: 'operationDigest'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; } }; 'principal': { name: 'principal'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Principal'; ofType: null; }; } }; 'project': { name: 'project'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'proof': { name: 'proof'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'InclusionProof'; ofType: null; }; } }; 'reasons': { name: 'reasons'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Reason'; ofType: null; }; }; }; } }; 'receipt': { name: 'receipt'; type: { kind: 'OBJECT'; name: 'Receipt'; ofType: null; } }; 'result': { name: 'result'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'ENUM'; name: 'InvocationResult'; ofType: null; }; } }; 'session': { name: 'session'; type: { kind: 'OBJECT'; name: 'Session'; ofType: null; } }; 'sessionlessReason': { name: 'sessionlessReason'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; } }; 'task': { name: 'task'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; } }; 'thread': { name: 'thread'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; } }; }; };
    'InvocationConnection': { kind: 'OBJECT'; name: 'InvocationConnection'; fields: { 'edges': { name: 'edges'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'InvocationEdge'; ofType: null; }; }; }; } }; 'nodes': { name: 'nodes'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Invocation'; ofType: null; }; }; }; } }; 'pageInfo': { name: 'pageInfo'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'PageInfo'; ofType: null; }; } }; }; };
    'InvocationEdge': { kind: 'OBJECT'; name: 'InvocationEdge'; fields: { 'cursor': { name: 'cursor'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'node': { name: 'node'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Invocation'; ofType: null; }; } }; }; };
    'InvocationFilter': { kind: 'INPUT_OBJECT'; name: 'InvocationFilter'; isOneOf: false; inputFields: [{ name: 'account'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'action'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'agent'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'approver'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'binding'; type: { kind: 'ENUM'; name: 'Binding'; ofType: null; }; defaultValue: null }, { name: 'caller'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'code'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'continuity'; type: { kind: 'INPUT_OBJECT'; name: 'ContinuityFilter'; ofType: null; }; defaultValue: null }, { name: 'name'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'person'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'policyRevision'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'project'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'provider'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'receipt'; type: { kind: 'SCALAR'; name: 'ID'; ofType: null; }; defaultValue: null }, { name: 'result'; type: { kind: 'ENUM'; name: 'InvocationResult'; ofType: null; }; defaultValue: null }, { name: 'role'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'session'; type: { kind: 'SCALAR'; name: 'ID'; ofType: null; }; defaultValue: null }, { name: 'since'; type: { kind: 'SCALAR'; name: 'DateTime'; ofType: null; }; defaultValue: null }, { name: 'target'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'task'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'thread'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'until'; type: { kind: 'SCALAR'; name: 'DateTime'; ofType: null; }; defaultValue: null }]; };
    'InvocationResult': { name: 'InvocationResult'; enumValues: 'FAILED' | 'SUCCEEDED' | 'UNKNOWN'; };
    'JSON': unknown;
    'Kind': { kind: 'OBJECT'; name: 'Kind'; fields: { 'action': { name: 'action'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'description': { name: 'description'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'pattern': { name: 'pattern'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; }; };
    'Ledger': { kind: 'OBJECT'; name: 'Ledger'; fields: { 'checkpoint': { name: 'checkpoint'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'consistencyProof': { name: 'consistencyProof'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; }; }; } }; 'entries': { name: 'entries'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'LedgerEntry'; ofType: null; }; }; }; } }; 'inclusionProof': { name: 'inclusionProof'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'InclusionProof'; ofType: null; }; } }; 'signingKeys': { name: 'signingKeys'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'SigningKey'; ofType: null; }; }; }; } }; 'size': { name: 'size'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'verifierKey': { name: 'verifierKey'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; }; };
    'LedgerEntry': { kind: 'OBJECT'; name: 'LedgerEntry'; fields: { 'body': { name: 'body'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'index': { name: 'index'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; }; };
    'Mark': { kind: 'OBJECT'; name: 'Mark'; fields: { 'clearedAt': { name: 'clearedAt'; type: { kind: 'SCALAR'; name: 'DateTime'; ofType: null; } }; 'clearedBy': { name: 'clearedBy'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; } }; 'comment': { name: 'comment'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; } }; 'conversation': { name: 'conversation'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'decisionId': { name: 'decisionId'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'ID'; ofType: null; }; } }; 'id': { name: 'id'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'ID'; ofType: null; }; } }; 'name': { name: 'name'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'operation': { name: 'operation'; type: { kind: 'OBJECT'; name: 'Operation'; ofType: null; } }; 'project': { name: 'project'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'session': { name: 'session'; type: { kind: 'OBJECT'; name: 'Session'; ofType: null; } }; 'setAt': { name: 'setAt'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'DateTime'; ofType: null; }; } }; }; };
    'MarkConnection': { kind: 'OBJECT'; name: 'MarkConnection'; fields: { 'edges': { name: 'edges'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'MarkEdge'; ofType: null; }; }; }; } }; 'nodes': { name: 'nodes'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Mark'; ofType: null; }; }; }; } }; 'pageInfo': { name: 'pageInfo'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'PageInfo'; ofType: null; }; } }; }; };
    'MarkEdge': { kind: 'OBJECT'; name: 'MarkEdge'; fields: { 'cursor': { name: 'cursor'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'node': { name: 'node'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Mark'; ofType: null; }; } }; }; };
    'MarkFilter': { kind: 'INPUT_OBJECT'; name: 'MarkFilter'; isOneOf: false; inputFields: [{ name: 'active'; type: { kind: 'SCALAR'; name: 'Boolean'; ofType: null; }; defaultValue: null }, { name: 'conversation'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'name'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'project'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'task'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }]; };
    'Mutation': { kind: 'OBJECT'; name: 'Mutation'; fields: { 'activatePolicy': { name: 'activatePolicy'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'PolicySwitch'; ofType: null; }; } }; 'advancePolicyTrial': { name: 'advancePolicyTrial'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'PolicyTrial'; ofType: null; }; } }; 'approve': { name: 'approve'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Approval'; ofType: null; }; } }; 'authorize': { name: 'authorize'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Decision'; ofType: null; }; } }; 'authorizeMany': { name: 'authorizeMany'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'OBJECT'; name: 'Decision'; ofType: null; }; }; } }; 'clearMark': { name: 'clearMark'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Mark'; ofType: null; }; } }; 'closeSession': { name: 'closeSession'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Session'; ofType: null; }; } }; 'createApiKey': { name: 'createApiKey'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'CreatedApiKey'; ofType: null; }; } }; 'createStandingGrant': { name: 'createStandingGrant'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'StandingGrant'; ofType: null; }; } }; 'erase': { name: 'erase'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Erased'; ofType: null; }; } }; 'freeze': { name: 'freeze'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Freeze'; ofType: null; }; } }; 'liftFreeze': { name: 'liftFreeze'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Freeze'; ofType: null; }; } }; 'openSession': { name: 'openSession'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Session'; ofType: null; }; } }; 'prepareSigningKey': { name: 'prepareSigningKey'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'publishPolicy': { name: 'publishPolicy'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'PolicyPublication'; ofType: null; }; } }; 'recordInvocation': { name: 'recordInvocation'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Invocation'; ofType: null; }; } }; 'reject': { name: 'reject'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Approval'; ofType: null; }; } }; 'removePerson': { name: 'removePerson'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Removal'; ofType: null; }; } }; 'restorePerson': { name: 'restorePerson'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'revokeApiKey': { name: 'revokeApiKey'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'ApiKey'; ofType: null; }; } }; 'revokeApproval': { name: 'revokeApproval'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Approval'; ofType: null; }; } }; 'revokeStandingGrant': { name: 'revokeStandingGrant'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'StandingGrant'; ofType: null; }; } }; 'reworkTask': { name: 'reworkTask'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Approval'; ofType: null; }; }; }; } }; 'rollbackPolicy': { name: 'rollbackPolicy'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'PolicySwitch'; ofType: null; }; } }; 'rotateSigningKey': { name: 'rotateSigningKey'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Ledger'; ofType: null; }; } }; 'startPolicyTrial': { name: 'startPolicyTrial'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'PolicyTrial'; ofType: null; }; } }; 'stopPolicyTrial': { name: 'stopPolicyTrial'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'PolicyTrial'; ofType: null; }; } }; 'withdrawPolicyProposal': { name: 'withdrawPolicyProposal'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'Boolean'; ofType: null; }; } }; }; };
    'NamedAccount': { kind: 'OBJECT'; name: 'NamedAccount'; fields: { 'id': { name: 'id'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'organization': { name: 'organization'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; } }; 'provider': { name: 'provider'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; }; };
    'NamedAccountInput': { kind: 'INPUT_OBJECT'; name: 'NamedAccountInput'; isOneOf: false; inputFields: [{ name: 'id'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; }; defaultValue: null }, { name: 'organization'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'provider'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; }; defaultValue: null }]; };
    'Offer': { kind: 'OBJECT'; name: 'Offer'; fields: { 'accounts': { name: 'accounts'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'NamedAccount'; ofType: null; }; }; }; } }; 'uses': { name: 'uses'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'Int'; ofType: null; }; } }; 'validForSeconds': { name: 'validForSeconds'; type: { kind: 'SCALAR'; name: 'Int'; ofType: null; } }; }; };
    'OpenSessionInput': { kind: 'INPUT_OBJECT'; name: 'OpenSessionInput'; isOneOf: false; inputFields: [{ name: 'account'; type: { kind: 'INPUT_OBJECT'; name: 'AccountInput'; ofType: null; }; defaultValue: null }, { name: 'agent'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; }; defaultValue: null }, { name: 'contract'; type: { kind: 'INPUT_OBJECT'; name: 'ContractInput'; ofType: null; }; defaultValue: null }, { name: 'conversation'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'idempotencyKey'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'parent'; type: { kind: 'SCALAR'; name: 'ID'; ofType: null; }; defaultValue: null }, { name: 'project'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; }; defaultValue: null }, { name: 'protectedPaths'; type: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'INPUT_OBJECT'; name: 'ProtectedPathInput'; ofType: null; }; }; }; defaultValue: null }, { name: 'resumes'; type: { kind: 'SCALAR'; name: 'ID'; ofType: null; }; defaultValue: null }, { name: 'role'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; }; defaultValue: null }, { name: 'task'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; }; defaultValue: null }, { name: 'thread'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; }; defaultValue: null }]; };
    'Operation': { kind: 'OBJECT'; name: 'Operation'; fields: { 'action': { name: 'action'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'digest': { name: 'digest'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'erased': { name: 'erased'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'Boolean'; ofType: null; }; } }; 'params': { name: 'params'; type: { kind: 'SCALAR'; name: 'JSON'; ofType: null; } }; 'parts': { name: 'parts'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Part'; ofType: null; }; }; }; } }; 'redacted': { name: 'redacted'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'Boolean'; ofType: null; }; } }; 'snapshot': { name: 'snapshot'; type: { kind: 'SCALAR'; name: 'JSON'; ofType: null; } }; 'summary': { name: 'summary'; type: { kind: 'OBJECT'; name: 'OperationSummary'; ofType: null; } }; 'targets': { name: 'targets'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; }; }; } }; }; };
    'OperationInput': { kind: 'INPUT_OBJECT'; name: 'OperationInput'; isOneOf: false; inputFields: [{ name: 'action'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; }; defaultValue: null }, { name: 'params'; type: { kind: 'SCALAR'; name: 'JSON'; ofType: null; }; defaultValue: null }, { name: 'snapshot'; type: { kind: 'SCALAR'; name: 'JSON'; ofType: null; }; defaultValue: null }, { name: 'targets'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; }; }; }; defaultValue: "[]" }]; };
    'OperationSummary': { kind: 'OBJECT'; name: 'OperationSummary'; fields: { 'omitted': { name: 'omitted'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'Int'; ofType: null; }; } }; 'text': { name: 'text'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; }; };
    'Outcome': { name: 'Outcome'; enumValues: 'ALLOW' | 'DENY' | 'REQUIRE_APPROVAL'; };
    'PageInfo': { kind: 'OBJECT'; name: 'PageInfo'; fields: { 'endCursor': { name: 'endCursor'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; } }; 'hasNextPage': { name: 'hasNextPage'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'Boolean'; ofType: null; }; } }; }; };
    'Part': { kind: 'OBJECT'; name: 'Part'; fields: { 'action': { name: 'action'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'targets': { name: 'targets'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; }; }; } }; 'understood': { name: 'understood'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'Boolean'; ofType: null; }; } }; }; };
    'Permission': { name: 'Permission'; enumValues: 'ACT' | 'ADMIN' | 'APPROVE' | 'AUDIT' | 'EDIT_POLICY'; };
    'PolicyActivation': { kind: 'OBJECT'; name: 'PolicyActivation'; fields: { 'activatedBy': { name: 'activatedBy'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'activatedByName': { name: 'activatedByName'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'at': { name: 'at'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'DateTime'; ofType: null; }; } }; 'comment': { name: 'comment'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; } }; 'index': { name: 'index'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'pinned': { name: 'pinned'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'Boolean'; ofType: null; }; } }; 'proposedBy': { name: 'proposedBy'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; } }; 'proposedByName': { name: 'proposedByName'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; } }; 'revision': { name: 'revision'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'PolicyRevision'; ofType: null; }; } }; 'rollback': { name: 'rollback'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'Boolean'; ofType: null; }; } }; }; };
    'PolicyActivationConnection': { kind: 'OBJECT'; name: 'PolicyActivationConnection'; fields: { 'edges': { name: 'edges'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'PolicyActivationEdge'; ofType: null; }; }; }; } }; 'nodes': { name: 'nodes'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'PolicyActivation'; ofType: null; }; }; }; } }; 'pageInfo': { name: 'pageInfo'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'PageInfo'; ofType: null; }; } }; }; };
    'PolicyActivationEdge': { kind: 'OBJECT'; name: 'PolicyActivationEdge'; fields: { 'cursor': { name: 'cursor'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'node': { name: 'node'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'PolicyActivation'; ofType: null; }; } }; }; };
    'PolicyChangeCause': { name: 'PolicyChangeCause'; enumValues: 'BOTH' | 'POLICY' | 'READER'; };
    'PolicyChangeGroup': { kind: 'OBJECT'; name: 'PolicyChangeGroup'; fields: { 'after': { name: 'after'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'ENUM'; name: 'Outcome'; ofType: null; }; } }; 'before': { name: 'before'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'ENUM'; name: 'Outcome'; ofType: null; }; } }; 'count': { name: 'count'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'Int'; ofType: null; }; } }; 'direction': { name: 'direction'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'ENUM'; name: 'PolicyDirection'; ofType: null; }; } }; 'example': { name: 'example'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Decision'; ofType: null; }; } }; 'name': { name: 'name'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; } }; }; };
    'PolicyChangeTotals': { kind: 'OBJECT'; name: 'PolicyChangeTotals'; fields: { 'assumed': { name: 'assumed'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'Int'; ofType: null; }; } }; 'looser': { name: 'looser'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'Int'; ofType: null; }; } }; 'reader': { name: 'reader'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'Int'; ofType: null; }; } }; 'redactedLooser': { name: 'redactedLooser'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'Int'; ofType: null; }; } }; 'redactedStricter': { name: 'redactedStricter'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'Int'; ofType: null; }; } }; 'stricter': { name: 'stricter'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'Int'; ofType: null; }; } }; }; };
    'PolicyCheck': { kind: 'OBJECT'; name: 'PolicyCheck'; fields: { 'changes': { name: 'changes'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'PolicySettingChange'; ofType: null; }; }; }; } }; 'line': { name: 'line'; type: { kind: 'SCALAR'; name: 'Int'; ofType: null; } }; 'problem': { name: 'problem'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; } }; 'revision': { name: 'revision'; type: { kind: 'SCALAR'; name: 'ID'; ofType: null; } }; 'warnings': { name: 'warnings'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; }; }; } }; }; };
    'PolicyDiff': { kind: 'OBJECT'; name: 'PolicyDiff'; fields: { 'files': { name: 'files'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'PolicyFileChange'; ofType: null; }; }; }; } }; 'from': { name: 'from'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'PolicyRevision'; ofType: null; }; } }; 'moduleChanged': { name: 'moduleChanged'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'Boolean'; ofType: null; }; } }; 'settings': { name: 'settings'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'PolicySettingChange'; ofType: null; }; }; }; } }; 'to': { name: 'to'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'PolicyRevision'; ofType: null; }; } }; }; };
    'PolicyDifference': { kind: 'OBJECT'; name: 'PolicyDifference'; fields: { 'actions': { name: 'actions'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; }; }; } }; 'after': { name: 'after'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'ENUM'; name: 'Outcome'; ofType: null; }; } }; 'assumed': { name: 'assumed'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'Boolean'; ofType: null; }; } }; 'before': { name: 'before'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'ENUM'; name: 'Outcome'; ofType: null; }; } }; 'cause': { name: 'cause'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'ENUM'; name: 'PolicyChangeCause'; ofType: null; }; } }; 'codes': { name: 'codes'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; }; }; } }; 'decision': { name: 'decision'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Decision'; ofType: null; }; } }; 'direction': { name: 'direction'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'ENUM'; name: 'PolicyDirection'; ofType: null; }; } }; 'redacted': { name: 'redacted'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'Boolean'; ofType: null; }; } }; 'rules': { name: 'rules'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; }; }; } }; 'terms': { name: 'terms'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; }; }; } }; }; };
    'PolicyDifferenceConnection': { kind: 'OBJECT'; name: 'PolicyDifferenceConnection'; fields: { 'edges': { name: 'edges'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'PolicyDifferenceEdge'; ofType: null; }; }; }; } }; 'nodes': { name: 'nodes'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'PolicyDifference'; ofType: null; }; }; }; } }; 'pageInfo': { name: 'pageInfo'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'PageInfo'; ofType: null; }; } }; }; };
    'PolicyDifferenceEdge': { kind: 'OBJECT'; name: 'PolicyDifferenceEdge'; fields: { 'cursor': { name: 'cursor'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'node': { name: 'node'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'PolicyDifference'; ofType: null; }; } }; }; };
    'PolicyDirection': { name: 'PolicyDirection'; enumValues: 'LOOSER' | 'STRICTER'; };
    'PolicyDraftInput': { kind: 'INPUT_OBJECT'; name: 'PolicyDraftInput'; isOneOf: false; inputFields: [{ name: 'rules'; type: { kind: 'INPUT_OBJECT'; name: 'CompiledRulesInput'; ofType: null; }; defaultValue: null }, { name: 'rulesFrom'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'settings'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; }; defaultValue: null }]; };
    'PolicyEvaluation': { kind: 'OBJECT'; name: 'PolicyEvaluation'; fields: { 'continuity': { name: 'continuity'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Continuity'; ofType: null; }; } }; 'decision': { name: 'decision'; type: { kind: 'OBJECT'; name: 'Decision'; ofType: null; } }; 'input': { name: 'input'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'JSON'; ofType: null; }; } }; 'outcome': { name: 'outcome'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'ENUM'; name: 'Outcome'; ofType: null; }; } }; 'partial': { name: 'partial'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'Boolean'; ofType: null; }; } }; 'parts': { name: 'parts'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Part'; ofType: null; }; }; }; } }; 'reasons': { name: 'reasons'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Reason'; ofType: null; }; }; }; } }; 'revision': { name: 'revision'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'ID'; ofType: null; }; } }; 'rulings': { name: 'rulings'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Ruling'; ofType: null; }; }; }; } }; 'verdict': { name: 'verdict'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'JSON'; ofType: null; }; } }; }; };
    'PolicyFile': { kind: 'OBJECT'; name: 'PolicyFile'; fields: { 'builtIn': { name: 'builtIn'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'Boolean'; ofType: null; }; } }; 'path': { name: 'path'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'text': { name: 'text'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; }; };
    'PolicyFileChange': { kind: 'OBJECT'; name: 'PolicyFileChange'; fields: { 'after': { name: 'after'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; } }; 'before': { name: 'before'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; } }; 'patch': { name: 'patch'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'path': { name: 'path'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; }; };
    'PolicyFileInput': { kind: 'INPUT_OBJECT'; name: 'PolicyFileInput'; isOneOf: false; inputFields: [{ name: 'path'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; }; defaultValue: null }, { name: 'text'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; }; defaultValue: null }]; };
    'PolicyProposal': { kind: 'OBJECT'; name: 'PolicyProposal'; fields: { 'at': { name: 'at'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'DateTime'; ofType: null; }; } }; 'comment': { name: 'comment'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; } }; 'expiresAt': { name: 'expiresAt'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'DateTime'; ofType: null; }; } }; 'proposedBy': { name: 'proposedBy'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'proposedByName': { name: 'proposedByName'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'revision': { name: 'revision'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'PolicyRevision'; ofType: null; }; } }; 'rollback': { name: 'rollback'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'Boolean'; ofType: null; }; } }; }; };
    'PolicyProvenance': { name: 'PolicyProvenance'; enumValues: 'RECOMPILED' | 'SHIPPED' | 'UNVERIFIED'; };
    'PolicyPublication': { kind: 'OBJECT'; name: 'PolicyPublication'; fields: { 'created': { name: 'created'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'Boolean'; ofType: null; }; } }; 'revision': { name: 'revision'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'PolicyRevision'; ofType: null; }; } }; }; };
    'PolicyRevision': { kind: 'OBJECT'; name: 'PolicyRevision'; fields: { 'active': { name: 'active'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'Boolean'; ofType: null; }; } }; 'at': { name: 'at'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'DateTime'; ofType: null; }; } }; 'author': { name: 'author'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'authorName': { name: 'authorName'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'builtIn': { name: 'builtIn'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'Boolean'; ofType: null; }; } }; 'comment': { name: 'comment'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; } }; 'files': { name: 'files'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'PolicyFile'; ofType: null; }; }; }; } }; 'id': { name: 'id'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'ID'; ofType: null; }; } }; 'module': { name: 'module'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'outdated': { name: 'outdated'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'Boolean'; ofType: null; }; } }; 'provenance': { name: 'provenance'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'ENUM'; name: 'PolicyProvenance'; ofType: null; }; } }; 'settings': { name: 'settings'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'JSON'; ofType: null; }; } }; 'settingsFile': { name: 'settingsFile'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'settingsYaml': { name: 'settingsYaml'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'shortId': { name: 'shortId'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'version': { name: 'version'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; }; };
    'PolicyRevisionConnection': { kind: 'OBJECT'; name: 'PolicyRevisionConnection'; fields: { 'edges': { name: 'edges'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'PolicyRevisionEdge'; ofType: null; }; }; }; } }; 'nodes': { name: 'nodes'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'PolicyRevision'; ofType: null; }; }; }; } }; 'pageInfo': { name: 'pageInfo'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'PageInfo'; ofType: null; }; } }; }; };
    'PolicyRevisionEdge': { kind: 'OBJECT'; name: 'PolicyRevisionEdge'; fields: { 'cursor': { name: 'cursor'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'node': { name: 'node'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'PolicyRevision'; ofType: null; }; } }; }; };
    'PolicySettingChange': { kind: 'OBJECT'; name: 'PolicySettingChange'; fields: { 'after': { name: 'after'; type: { kind: 'SCALAR'; name: 'JSON'; ofType: null; } }; 'before': { name: 'before'; type: { kind: 'SCALAR'; name: 'JSON'; ofType: null; } }; 'setting': { name: 'setting'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; }; };
    'PolicyStatus': { kind: 'OBJECT'; name: 'PolicyStatus'; fields: { 'activation': { name: 'activation'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'PolicyActivation'; ofType: null; }; } }; 'needsSecondPerson': { name: 'needsSecondPerson'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'Boolean'; ofType: null; }; } }; 'notices': { name: 'notices'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; }; }; } }; 'proposal': { name: 'proposal'; type: { kind: 'OBJECT'; name: 'PolicyProposal'; ofType: null; } }; 'rollbackTo': { name: 'rollbackTo'; type: { kind: 'OBJECT'; name: 'PolicyRevision'; ofType: null; } }; }; };
    'PolicySwitch': { kind: 'OBJECT'; name: 'PolicySwitch'; fields: { 'result': { name: 'result'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'ENUM'; name: 'PolicySwitchResult'; ofType: null; }; } }; 'status': { name: 'status'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'PolicyStatus'; ofType: null; }; } }; }; };
    'PolicySwitchResult': { name: 'PolicySwitchResult'; enumValues: 'ACTIVATED' | 'PROPOSED' | 'UNCHANGED'; };
    'PolicyTrial': { kind: 'OBJECT'; name: 'PolicyTrial'; fields: { 'byAction': { name: 'byAction'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'PolicyChangeGroup'; ofType: null; }; }; }; } }; 'byOutcome': { name: 'byOutcome'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'PolicyChangeGroup'; ofType: null; }; }; }; } }; 'byRule': { name: 'byRule'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'PolicyChangeGroup'; ofType: null; }; }; }; } }; 'changes': { name: 'changes'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'PolicyChangeTotals'; ofType: null; }; } }; 'differences': { name: 'differences'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'PolicyDifferenceConnection'; ofType: null; }; } }; 'erased': { name: 'erased'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'Int'; ofType: null; }; } }; 'examined': { name: 'examined'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'Int'; ofType: null; }; } }; 'failed': { name: 'failed'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'Int'; ofType: null; }; } }; 'filter': { name: 'filter'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'JSON'; ofType: null; }; } }; 'finished': { name: 'finished'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'Boolean'; ofType: null; }; } }; 'following': { name: 'following'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'Boolean'; ofType: null; }; } }; 'id': { name: 'id'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'ID'; ofType: null; }; } }; 'kind': { name: 'kind'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'ENUM'; name: 'PolicyTrialKind'; ofType: null; }; } }; 'redacted': { name: 'redacted'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'Int'; ofType: null; }; } }; 'remaining': { name: 'remaining'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'Int'; ofType: null; }; } }; 'revision': { name: 'revision'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'PolicyRevision'; ofType: null; }; } }; 'simulated': { name: 'simulated'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'Int'; ofType: null; }; } }; 'startedAt': { name: 'startedAt'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'DateTime'; ofType: null; }; } }; 'startedBy': { name: 'startedBy'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'startedByName': { name: 'startedByName'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'stopped': { name: 'stopped'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'Boolean'; ofType: null; }; } }; 'total': { name: 'total'; type: { kind: 'SCALAR'; name: 'Int'; ofType: null; } }; }; };
    'PolicyTrialConnection': { kind: 'OBJECT'; name: 'PolicyTrialConnection'; fields: { 'edges': { name: 'edges'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'PolicyTrialEdge'; ofType: null; }; }; }; } }; 'nodes': { name: 'nodes'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'PolicyTrial'; ofType: null; }; }; }; } }; 'pageInfo': { name: 'pageInfo'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'PageInfo'; ofType: null; }; } }; }; };
    'PolicyTrialEdge': { kind: 'OBJECT'; name: 'PolicyTrialEdge'; fields: { 'cursor': { name: 'cursor'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'node': { name: 'node'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'PolicyTrial'; ofType: null; }; } }; }; };
    'PolicyTrialFilter': { kind: 'INPUT_OBJECT'; name: 'PolicyTrialFilter'; isOneOf: false; inputFields: [{ name: 'action'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'agent'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'decidedBy'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'outcome'; type: { kind: 'ENUM'; name: 'Outcome'; ofType: null; }; defaultValue: null }, { name: 'project'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'since'; type: { kind: 'SCALAR'; name: 'DateTime'; ofType: null; }; defaultValue: null }, { name: 'task'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'until'; type: { kind: 'SCALAR'; name: 'DateTime'; ofType: null; }; defaultValue: null }]; };
    'PolicyTrialKind': { name: 'PolicyTrialKind'; enumValues: 'BACKTEST' | 'SHADOW'; };
    'Preview': { kind: 'OBJECT'; name: 'Preview'; fields: { 'continuity': { name: 'continuity'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Continuity'; ofType: null; }; } }; 'outcome': { name: 'outcome'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'ENUM'; name: 'Outcome'; ofType: null; }; } }; 'reasons': { name: 'reasons'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Reason'; ofType: null; }; }; }; } }; 'rulings': { name: 'rulings'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Ruling'; ofType: null; }; }; }; } }; }; };
    'Principal': { kind: 'OBJECT'; name: 'Principal'; fields: { 'account': { name: 'account'; type: { kind: 'OBJECT'; name: 'Account'; ofType: null; } }; 'caller': { name: 'caller'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'name': { name: 'name'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'person': { name: 'person'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; } }; }; };
    'ProtectedPath': { kind: 'OBJECT'; name: 'ProtectedPath'; fields: { 'kind': { name: 'kind'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'ENUM'; name: 'Protection'; ofType: null; }; } }; 'path': { name: 'path'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; }; };
    'ProtectedPathInput': { kind: 'INPUT_OBJECT'; name: 'ProtectedPathInput'; isOneOf: false; inputFields: [{ name: 'kind'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'ENUM'; name: 'Protection'; ofType: null; }; }; defaultValue: null }, { name: 'path'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; }; defaultValue: null }]; };
    'Protection': { name: 'Protection'; enumValues: 'FIXED' | 'HOOKS' | 'SECRET'; };
    'Query': { kind: 'OBJECT'; name: 'Query'; fields: { 'apiKeys': { name: 'apiKeys'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'ApiKeyConnection'; ofType: null; }; } }; 'approval': { name: 'approval'; type: { kind: 'OBJECT'; name: 'Approval'; ofType: null; } }; 'approvals': { name: 'approvals'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'ApprovalConnection'; ofType: null; }; } }; 'checkPolicy': { name: 'checkPolicy'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'PolicyCheck'; ofType: null; }; } }; 'checkedStretches': { name: 'checkedStretches'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'CheckedStretchConnection'; ofType: null; }; } }; 'decision': { name: 'decision'; type: { kind: 'OBJECT'; name: 'Decision'; ofType: null; } }; 'decisionCounts': { name: 'decisionCounts'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'DecisionCount'; ofType: null; }; }; }; } }; 'decisions': { name: 'decisions'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'DecisionConnection'; ofType: null; }; } }; 'evaluatePolicy': { name: 'evaluatePolicy'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'PolicyEvaluation'; ofType: null; }; } }; 'findingCounts': { name: 'findingCounts'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'AuditFindingCount'; ofType: null; }; }; }; } }; 'findings': { name: 'findings'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'AuditFindingConnection'; ofType: null; }; } }; 'freezes': { name: 'freezes'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'FreezeConnection'; ofType: null; }; } }; 'holdings': { name: 'holdings'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'HoldingConnection'; ofType: null; }; } }; 'installations': { name: 'installations'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'InstallationConnection'; ofType: null; }; } }; 'invocation': { name: 'invocation'; type: { kind: 'OBJECT'; name: 'Invocation'; ofType: null; } }; 'invocations': { name: 'invocations'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'InvocationConnection'; ofType: null; }; } }; 'ledger': { name: 'ledger'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Ledger'; ofType: null; }; } }; 'marks': { name: 'marks'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'MarkConnection'; ofType: null; }; } }; 'policyActivations': { name: 'policyActivations'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'PolicyActivationConnection'; ofType: null; }; } }; 'policyDiff': { name: 'policyDiff'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'PolicyDiff'; ofType: null; }; } }; 'policyRevision': { name: 'policyRevision'; type: { kind: 'OBJECT'; name: 'PolicyRevision'; ofType: null; } }; 'policyRevisions': { name: 'policyRevisions'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'PolicyRevisionConnection'; ofType: null; }; } }; 'policyStatus': { name: 'policyStatus'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'PolicyStatus'; ofType: null; }; } }; 'policyTrial': { name: 'policyTrial'; type: { kind: 'OBJECT'; name: 'PolicyTrial'; ofType: null; } }; 'policyTrials': { name: 'policyTrials'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'PolicyTrialConnection'; ofType: null; }; } }; 'preview': { name: 'preview'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Preview'; ofType: null; }; } }; 'session': { name: 'session'; type: { kind: 'OBJECT'; name: 'Session'; ofType: null; } }; 'sessions': { name: 'sessions'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'SessionConnection'; ofType: null; }; } }; 'standingGrants': { name: 'standingGrants'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'StandingGrantConnection'; ofType: null; }; } }; 'timeline': { name: 'timeline'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'TimelineEventConnection'; ofType: null; }; } }; 'viewer': { name: 'viewer'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Viewer'; ofType: null; }; } }; }; };
    'Reason': { kind: 'OBJECT'; name: 'Reason'; fields: { 'code': { name: 'code'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'message': { name: 'message'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; }; };
    'Receipt': { kind: 'OBJECT'; name: 'Receipt'; fields: { 'answeredInTerminal': { name: 'answeredInTerminal'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'Boolean'; ofType: null; }; } }; 'approval': { name: 'approval'; type: { kind: 'OBJECT'; name: 'Approval'; ofType: null; } }; 'id': { name: 'id'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'ID'; ofType: null; }; } }; 'principal': { name: 'principal'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Principal'; ofType: null; }; } }; 'reasons': { name: 'reasons'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Reason'; ofType: null; }; }; }; } }; 'session': { name: 'session'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Session'; ofType: null; }; } }; 'standingGrants': { name: 'standingGrants'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'StandingGrant'; ofType: null; }; }; }; } }; 'token': { name: 'token'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; } }; }; };
    'RecordInvocationInput': { kind: 'INPUT_OBJECT'; name: 'RecordInvocationInput'; isOneOf: false; inputFields: [{ name: 'account'; type: { kind: 'INPUT_OBJECT'; name: 'AccountInput'; ofType: null; }; defaultValue: null }, { name: 'agent'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; }; defaultValue: null }, { name: 'evidence'; type: { kind: 'SCALAR'; name: 'JSON'; ofType: null; }; defaultValue: null }, { name: 'idempotencyKey'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'name'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; }; defaultValue: null }, { name: 'operationDigest'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'project'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; }; defaultValue: null }, { name: 'receiptId'; type: { kind: 'SCALAR'; name: 'ID'; ofType: null; }; defaultValue: null }, { name: 'result'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'ENUM'; name: 'InvocationResult'; ofType: null; }; }; defaultValue: "UNKNOWN" }, { name: 'sessionId'; type: { kind: 'SCALAR'; name: 'ID'; ofType: null; }; defaultValue: null }, { name: 'sessionlessReason'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'task'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'thread'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }]; };
    'RefusedKey': { kind: 'OBJECT'; name: 'RefusedKey'; fields: { 'caller': { name: 'caller'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'keyId': { name: 'keyId'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'ID'; ofType: null; }; } }; 'person': { name: 'person'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; } }; 'revoked': { name: 'revoked'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'Boolean'; ofType: null; }; } }; }; };
    'RememberedBy': { name: 'RememberedBy'; enumValues: 'APPROVER' | 'TERMINAL'; };
    'Removal': { kind: 'OBJECT'; name: 'Removal'; fields: { 'approvals': { name: 'approvals'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'ID'; ofType: null; }; }; }; } }; 'keys': { name: 'keys'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'ID'; ofType: null; }; }; }; } }; 'known': { name: 'known'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'Boolean'; ofType: null; }; } }; 'name': { name: 'name'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'standingGrants': { name: 'standingGrants'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'ID'; ofType: null; }; }; }; } }; }; };
    'Repeats': { kind: 'OBJECT'; name: 'Repeats'; fields: { 'action': { name: 'action'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'targets': { name: 'targets'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; }; }; } }; }; };
    'Ruling': { kind: 'OBJECT'; name: 'Ruling'; fields: { 'effect': { name: 'effect'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'ENUM'; name: 'Effect'; ofType: null; }; } }; 'message': { name: 'message'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'part': { name: 'part'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'Int'; ofType: null; }; } }; 'rule': { name: 'rule'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; }; };
    'Run': { kind: 'OBJECT'; name: 'Run'; fields: { 'at': { name: 'at'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'DateTime'; ofType: null; }; } }; 'operationDigest': { name: 'operationDigest'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'receiptId': { name: 'receiptId'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'ID'; ofType: null; }; } }; 'result': { name: 'result'; type: { kind: 'ENUM'; name: 'InvocationResult'; ofType: null; } }; }; };
    'Scope': { kind: 'INTERFACE'; name: 'Scope'; fields: { 'agents': { name: 'agents'; type: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; }; } }; 'attests': { name: 'attests'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; }; }; } }; 'groups': { name: 'groups'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; }; }; } }; 'permissions': { name: 'permissions'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'ENUM'; name: 'Permission'; ofType: null; }; }; }; } }; 'projects': { name: 'projects'; type: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; }; } }; 'roles': { name: 'roles'; type: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; }; } }; }; possibleTypes: 'ApiKey' | 'HeldScope' | 'Viewer'; };
    'Session': { kind: 'OBJECT'; name: 'Session'; fields: { 'agent': { name: 'agent'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'closedAt': { name: 'closedAt'; type: { kind: 'SCALAR'; name: 'DateTime'; ofType: null; } }; 'contract': { name: 'contract'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Contract'; ofType: null; }; } }; 'conversation': { name: 'conversation'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'erasure': { name: 'erasure'; type: { kind: 'OBJECT'; name: 'Erasure'; ofType: null; } }; 'id': { name: 'id'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'ID'; ofType: null; }; } }; 'integrity': { name: 'integrity'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Integrity'; ofType: null; }; } }; 'openedAt': { name: 'openedAt'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'DateTime'; ofType: null; }; } }; 'parent': { name: 'parent'; type: { kind: 'OBJECT'; name: 'Session'; ofType: null; } }; 'principal': { name: 'principal'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Principal'; ofType: null; }; } }; 'project': { name: 'project'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'proof': { name: 'proof'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'InclusionProof'; ofType: null; }; } }; 'protectedPaths': { name: 'protectedPaths'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'ProtectedPath'; ofType: null; }; }; }; } }; 'resumes': { name: 'resumes'; type: { kind: 'OBJECT'; name: 'Session'; ofType: null; } }; 'role': { name: 'role'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'root': { name: 'root'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Session'; ofType: null; }; } }; 'task': { name: 'task'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'thread': { name: 'thread'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; }; };
    'SessionConnection': { kind: 'OBJECT'; name: 'SessionConnection'; fields: { 'edges': { name: 'edges'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'SessionEdge'; ofType: null; }; }; }; } }; 'nodes': { name: 'nodes'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Session'; ofType: null; }; }; }; } }; 'pageInfo': { name: 'pageInfo'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'PageInfo'; ofType: null; }; } }; }; };
    'SessionEdge': { kind: 'OBJECT'; name: 'SessionEdge'; fields: { 'cursor': { name: 'cursor'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'node': { name: 'node'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Session'; ofType: null; }; } }; }; };
    'SessionFilter': { kind: 'INPUT_OBJECT'; name: 'SessionFilter'; isOneOf: false; inputFields: [{ name: 'account'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'agent'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'caller'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'conversation'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'person'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'project'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'provider'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'role'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'since'; type: { kind: 'SCALAR'; name: 'DateTime'; ofType: null; }; defaultValue: null }, { name: 'task'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'thread'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'until'; type: { kind: 'SCALAR'; name: 'DateTime'; ofType: null; }; defaultValue: null }]; };
    'SigningKey': { kind: 'OBJECT'; name: 'SigningKey'; fields: { 'retiredAt': { name: 'retiredAt'; type: { kind: 'SCALAR'; name: 'DateTime'; ofType: null; } }; 'rotation': { name: 'rotation'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; } }; 'verifierKey': { name: 'verifierKey'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; }; };
    'StandingGrant': { kind: 'OBJECT'; name: 'StandingGrant'; fields: { 'action': { name: 'action'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'active': { name: 'active'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'Boolean'; ofType: null; }; } }; 'comment': { name: 'comment'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; } }; 'expiresAt': { name: 'expiresAt'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'DateTime'; ofType: null; }; } }; 'grantedAt': { name: 'grantedAt'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'DateTime'; ofType: null; }; } }; 'grantedBy': { name: 'grantedBy'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'grantedByName': { name: 'grantedByName'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'id': { name: 'id'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'ID'; ofType: null; }; } }; 'lastUsedAt': { name: 'lastUsedAt'; type: { kind: 'SCALAR'; name: 'DateTime'; ofType: null; } }; 'rememberedBy': { name: 'rememberedBy'; type: { kind: 'ENUM'; name: 'RememberedBy'; ofType: null; } }; 'revokedAt': { name: 'revokedAt'; type: { kind: 'SCALAR'; name: 'DateTime'; ofType: null; } }; 'session': { name: 'session'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Session'; ofType: null; }; } }; 'targets': { name: 'targets'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; }; }; } }; 'uses': { name: 'uses'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'Int'; ofType: null; }; } }; }; };
    'StandingGrantConnection': { kind: 'OBJECT'; name: 'StandingGrantConnection'; fields: { 'edges': { name: 'edges'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'StandingGrantEdge'; ofType: null; }; }; }; } }; 'nodes': { name: 'nodes'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'StandingGrant'; ofType: null; }; }; }; } }; 'pageInfo': { name: 'pageInfo'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'PageInfo'; ofType: null; }; } }; }; };
    'StandingGrantEdge': { kind: 'OBJECT'; name: 'StandingGrantEdge'; fields: { 'cursor': { name: 'cursor'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'node': { name: 'node'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'StandingGrant'; ofType: null; }; } }; }; };
    'StandingGrantFilter': { kind: 'INPUT_OBJECT'; name: 'StandingGrantFilter'; isOneOf: false; inputFields: [{ name: 'active'; type: { kind: 'SCALAR'; name: 'Boolean'; ofType: null; }; defaultValue: null }, { name: 'project'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'remembered'; type: { kind: 'SCALAR'; name: 'Boolean'; ofType: null; }; defaultValue: null }, { name: 'task'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }]; };
    'String': unknown;
    'Subscription': { kind: 'OBJECT'; name: 'Subscription'; fields: { 'approvalChanged': { name: 'approvalChanged'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Approval'; ofType: null; }; } }; 'approvalsChanged': { name: 'approvalsChanged'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Approval'; ofType: null; }; } }; }; };
    'TerminalPrompt': { kind: 'OBJECT'; name: 'TerminalPrompt'; fields: { 'remembers': { name: 'remembers'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Kind'; ofType: null; }; }; }; } }; }; };
    'Terms': { kind: 'OBJECT'; name: 'Terms'; fields: { 'approvers': { name: 'approvers'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'Int'; ofType: null; }; } }; 'comment': { name: 'comment'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'Boolean'; ofType: null; }; } }; 'groups': { name: 'groups'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; }; }; }; }; } }; 'maxUses': { name: 'maxUses'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'Int'; ofType: null; }; } }; 'otherAccounts': { name: 'otherAccounts'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'Boolean'; ofType: null; }; } }; 'ownPerson': { name: 'ownPerson'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'Boolean'; ofType: null; }; } }; 'selfApproval': { name: 'selfApproval'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'Boolean'; ofType: null; }; } }; 'standingSeconds': { name: 'standingSeconds'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'Int'; ofType: null; }; } }; 'terminal': { name: 'terminal'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'Boolean'; ofType: null; }; } }; 'validSeconds': { name: 'validSeconds'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'Int'; ofType: null; }; } }; 'waitSeconds': { name: 'waitSeconds'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'Int'; ofType: null; }; } }; }; };
    'TimelineEvent': { kind: 'OBJECT'; name: 'TimelineEvent'; fields: { 'accountChangedFrom': { name: 'accountChangedFrom'; type: { kind: 'OBJECT'; name: 'Session'; ofType: null; } }; 'actor': { name: 'actor'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'actorName': { name: 'actorName'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'approval': { name: 'approval'; type: { kind: 'OBJECT'; name: 'Approval'; ofType: null; } }; 'at': { name: 'at'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'DateTime'; ofType: null; }; } }; 'comment': { name: 'comment'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; } }; 'decision': { name: 'decision'; type: { kind: 'OBJECT'; name: 'Decision'; ofType: null; } }; 'erased': { name: 'erased'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'Boolean'; ofType: null; }; } }; 'index': { name: 'index'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'invocation': { name: 'invocation'; type: { kind: 'OBJECT'; name: 'Invocation'; ofType: null; } }; 'kind': { name: 'kind'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'ENUM'; name: 'TimelineEventKind'; ofType: null; }; } }; 'mark': { name: 'mark'; type: { kind: 'OBJECT'; name: 'Mark'; ofType: null; } }; 'session': { name: 'session'; type: { kind: 'OBJECT'; name: 'Session'; ofType: null; } }; 'standingGrant': { name: 'standingGrant'; type: { kind: 'OBJECT'; name: 'StandingGrant'; ofType: null; } }; 'vote': { name: 'vote'; type: { kind: 'OBJECT'; name: 'Vote'; ofType: null; } }; }; };
    'TimelineEventConnection': { kind: 'OBJECT'; name: 'TimelineEventConnection'; fields: { 'edges': { name: 'edges'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'TimelineEventEdge'; ofType: null; }; }; }; } }; 'nodes': { name: 'nodes'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'TimelineEvent'; ofType: null; }; }; }; } }; 'pageInfo': { name: 'pageInfo'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'PageInfo'; ofType: null; }; } }; }; };
    'TimelineEventEdge': { kind: 'OBJECT'; name: 'TimelineEventEdge'; fields: { 'cursor': { name: 'cursor'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'node': { name: 'node'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'TimelineEvent'; ofType: null; }; } }; }; };
    'TimelineEventKind': { name: 'TimelineEventKind'; enumValues: 'DECIDED' | 'GRANT_ISSUED' | 'GRANT_REVOKED' | 'INVOKED' | 'MARKED' | 'MARK_CLEARED' | 'REPLAYED' | 'REQUESTED' | 'REWORKED' | 'SESSION_CLOSED' | 'SESSION_OPENED' | 'VOTED'; };
    'Viewer': { kind: 'OBJECT'; name: 'Viewer'; fields: { 'agents': { name: 'agents'; type: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; }; } }; 'attests': { name: 'attests'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; }; }; } }; 'caller': { name: 'caller'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'expiresAt': { name: 'expiresAt'; type: { kind: 'SCALAR'; name: 'DateTime'; ofType: null; } }; 'groups': { name: 'groups'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; }; }; } }; 'key': { name: 'key'; type: { kind: 'OBJECT'; name: 'ApiKey'; ofType: null; } }; 'keyId': { name: 'keyId'; type: { kind: 'SCALAR'; name: 'ID'; ofType: null; } }; 'name': { name: 'name'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'permissions': { name: 'permissions'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'ENUM'; name: 'Permission'; ofType: null; }; }; }; } }; 'person': { name: 'person'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; } }; 'projects': { name: 'projects'; type: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; }; } }; 'roles': { name: 'roles'; type: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; }; } }; }; };
    'Vote': { kind: 'OBJECT'; name: 'Vote'; fields: { 'at': { name: 'at'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'DateTime'; ofType: null; }; } }; 'caller': { name: 'caller'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'comment': { name: 'comment'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; } }; 'commented': { name: 'commented'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'Boolean'; ofType: null; }; } }; 'groups': { name: 'groups'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; }; }; } }; 'kind': { name: 'kind'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'ENUM'; name: 'VoteKind'; ofType: null; }; } }; 'name': { name: 'name'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'offer': { name: 'offer'; type: { kind: 'OBJECT'; name: 'Offer'; ofType: null; } }; 'person': { name: 'person'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; } }; 'via': { name: 'via'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; } }; }; };
    'VoteKind': { name: 'VoteKind'; enumValues: 'APPROVE' | 'REJECT' | 'REVOKE'; };
};
};
