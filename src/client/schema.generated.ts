// Generated from schema/schema.graphql by `npm run schema`. Do not edit.
import type { Json } from "../model/json.ts";

/** The provider account that executes now: a signed `token`, or `provider` and `id` from a caller that may attest them. */
export type AccountInput = {
  token?: string | null;
  provider?: string | null;
  id?: string | null;
  organization?: string | null;
};

export type ApprovalStatus = "PENDING" | "APPROVED" | "REJECTED" | "CONSUMED" | "EXPIRED" | "REVOKED" | "STALE";

export type ApproveInput = {
  id: string;
  comment?: string | null;
  /** May shorten the lifetime that the policy sets, never extend it. */
  validForSeconds?: number | null;
};

export type Assurance = "ATTESTED" | "VERIFIED";

export type AuthorizeInput = {
  sessionId: string;
  /** Proved on every call, never remembered from the session. */
  account?: AccountInput | null;
  operation: OperationInput;
  /** The agent's own words for the approver. No part of any digest. */
  justification?: string | null;
  /** Spend this approval or none. Without it the server finds the approval, or asks for one. */
  approvalId?: string | null;
  /** A prompt retry in the same session with the same key gets the same receipt back. */
  idempotencyKey?: string | null;
};

export type Binding = "VERIFIED" | "INVALID_CLAIM" | "NOT_APPLICABLE";

export type ContinuityStatus = "HOLDS" | "BROKEN" | "NOT_APPLICABLE";

/** The setting in which a session executes. An approval holds only under the same contract. */
export type ContractInput = {
  workspace?: string | null;
  host?: string | null;
  /** A set: order and repeats do not matter. */
  tools?: Array<string> | null;
  goal?: string | null;
};

/** For `projects`, `agents` and `roles`, null means any and an empty list means none. */
export type CreateApiKeyInput = {
  /** Who holds the key. Keys with one subject are one caller, so rotating a key changes no identity. */
  subject: string;
  permissions: Array<Permission>;
  projects?: Array<string> | null;
  agents?: Array<string> | null;
  roles?: Array<string> | null;
  /** Providers whose logged-in account this caller may vouch for. None by default. */
  attests?: Array<string> | null;
};

export type DecisionFilter = {
  project?: string | null;
  task?: string | null;
  outcome?: Outcome | null;
};

export type InvocationResult = "SUCCEEDED" | "FAILED" | "UNKNOWN";

export type OpenSessionInput = {
  project: string;
  agent: string;
  role: string;
  task: string;
  thread: string;
  /** The agent host's own transcript id, which survives a resume. Defaults to `thread`. */
  conversation?: string | null;
  /** The session that this one continues. */
  resumes?: string | null;
  account?: AccountInput | null;
  /** Omitted fields are restored from `resumes`, but only if that session has the same owner. */
  contract?: ContractInput | null;
  /** The same caller, key and input get the same open session back, even at the same moment. Other input is a CONFLICT. */
  idempotencyKey?: string | null;
  parent?: string | null;
};

export type OperationInput = {
  /** A dotted verb such as `git.push`. */
  action: string;
  /** What it acts on, in order. */
  targets?: Array<string>;
  params?: Json | null;
  /** The state that the approver relies on, such as a commit hash. */
  snapshot?: Json | null;
};

export type Outcome = "ALLOW" | "DENY" | "REQUIRE_APPROVAL";

export type Permission = "ACT" | "APPROVE" | "AUDIT" | "EDIT_POLICY" | "ADMIN";

export type RecordInvocationInput = {
  project: string;
  agent: string;
  task?: string | null;
  thread?: string | null;
  sessionId?: string | null;
  /** Why a system action has no session. */
  sessionlessReason?: string | null;
  account?: AccountInput | null;
  /** The tool or skill that ran. */
  name: string;
  receiptId?: string | null;
  /** The digest of the operation that really ran. */
  operationDigest?: string | null;
  result?: InvocationResult;
  evidence?: Json | null;
  /** A retry by the same caller with the same key records nothing new. */
  idempotencyKey?: string | null;
};

export type Scalars = {
  Boolean: boolean;
  DateTime: string;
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
    'AccountInput': { kind: 'INPUT_OBJECT'; name: 'AccountInput'; isOneOf: false; inputFields: [{ name: 'token'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'provider'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'id'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'organization'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }]; };
    'ApiKey': { kind: 'OBJECT'; name: 'ApiKey'; fields: { 'id': { name: 'id'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'ID'; ofType: null; }; } }; 'revokedAt': { name: 'revokedAt'; type: { kind: 'SCALAR'; name: 'DateTime'; ofType: null; } }; 'subject': { name: 'subject'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; }; };
    'Approval': { kind: 'OBJECT'; name: 'Approval'; fields: { 'expiresAt': { name: 'expiresAt'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'DateTime'; ofType: null; }; } }; 'id': { name: 'id'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'ID'; ofType: null; }; } }; 'justification': { name: 'justification'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; } }; 'operation': { name: 'operation'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Operation'; ofType: null; }; } }; 'replaces': { name: 'replaces'; type: { kind: 'OBJECT'; name: 'Approval'; ofType: null; } }; 'requestedIn': { name: 'requestedIn'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Session'; ofType: null; }; } }; 'status': { name: 'status'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'ENUM'; name: 'ApprovalStatus'; ofType: null; }; } }; 'url': { name: 'url'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; }; };
    'ApprovalStatus': { name: 'ApprovalStatus'; enumValues: 'PENDING' | 'APPROVED' | 'REJECTED' | 'CONSUMED' | 'EXPIRED' | 'REVOKED' | 'STALE'; };
    'ApproveInput': { kind: 'INPUT_OBJECT'; name: 'ApproveInput'; isOneOf: false; inputFields: [{ name: 'id'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'ID'; ofType: null; }; }; defaultValue: null }, { name: 'comment'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'validForSeconds'; type: { kind: 'SCALAR'; name: 'Int'; ofType: null; }; defaultValue: null }]; };
    'Assurance': { name: 'Assurance'; enumValues: 'ATTESTED' | 'VERIFIED'; };
    'AuthorizeInput': { kind: 'INPUT_OBJECT'; name: 'AuthorizeInput'; isOneOf: false; inputFields: [{ name: 'sessionId'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'ID'; ofType: null; }; }; defaultValue: null }, { name: 'account'; type: { kind: 'INPUT_OBJECT'; name: 'AccountInput'; ofType: null; }; defaultValue: null }, { name: 'operation'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'INPUT_OBJECT'; name: 'OperationInput'; ofType: null; }; }; defaultValue: null }, { name: 'justification'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'approvalId'; type: { kind: 'SCALAR'; name: 'ID'; ofType: null; }; defaultValue: null }, { name: 'idempotencyKey'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }]; };
    'Binding': { name: 'Binding'; enumValues: 'VERIFIED' | 'INVALID_CLAIM' | 'NOT_APPLICABLE'; };
    'Boolean': unknown;
    'Continuity': { kind: 'OBJECT'; name: 'Continuity'; fields: { 'attribution': { name: 'attribution'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Finding'; ofType: null; }; } }; 'authority': { name: 'authority'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Finding'; ofType: null; }; } }; 'conversation': { name: 'conversation'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Finding'; ofType: null; }; } }; 'principal': { name: 'principal'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Finding'; ofType: null; }; } }; 'reference': { name: 'reference'; type: { kind: 'OBJECT'; name: 'Session'; ofType: null; } }; }; };
    'ContinuityStatus': { name: 'ContinuityStatus'; enumValues: 'HOLDS' | 'BROKEN' | 'NOT_APPLICABLE'; };
    'Contract': { kind: 'OBJECT'; name: 'Contract'; fields: { 'digest': { name: 'digest'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'goal': { name: 'goal'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; } }; 'host': { name: 'host'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; } }; 'tools': { name: 'tools'; type: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; }; } }; 'workspace': { name: 'workspace'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; } }; }; };
    'ContractInput': { kind: 'INPUT_OBJECT'; name: 'ContractInput'; isOneOf: false; inputFields: [{ name: 'workspace'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'host'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'tools'; type: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; }; }; defaultValue: null }, { name: 'goal'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }]; };
    'CreateApiKeyInput': { kind: 'INPUT_OBJECT'; name: 'CreateApiKeyInput'; isOneOf: false; inputFields: [{ name: 'subject'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; }; defaultValue: null }, { name: 'permissions'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'ENUM'; name: 'Permission'; ofType: null; }; }; }; }; defaultValue: null }, { name: 'projects'; type: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; }; }; defaultValue: null }, { name: 'agents'; type: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; }; }; defaultValue: null }, { name: 'roles'; type: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; }; }; defaultValue: null }, { name: 'attests'; type: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; }; }; defaultValue: null }]; };
    'CreatedApiKey': { kind: 'OBJECT'; name: 'CreatedApiKey'; fields: { 'key': { name: 'key'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'ApiKey'; ofType: null; }; } }; 'secret': { name: 'secret'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; }; };
    'DateTime': unknown;
    'Decision': { kind: 'OBJECT'; name: 'Decision'; fields: { 'approval': { name: 'approval'; type: { kind: 'OBJECT'; name: 'Approval'; ofType: null; } }; 'at': { name: 'at'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'DateTime'; ofType: null; }; } }; 'continuity': { name: 'continuity'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Continuity'; ofType: null; }; } }; 'id': { name: 'id'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'ID'; ofType: null; }; } }; 'operation': { name: 'operation'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Operation'; ofType: null; }; } }; 'outcome': { name: 'outcome'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'ENUM'; name: 'Outcome'; ofType: null; }; } }; 'policyRevision': { name: 'policyRevision'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'reasons': { name: 'reasons'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Reason'; ofType: null; }; }; }; } }; 'receipt': { name: 'receipt'; type: { kind: 'OBJECT'; name: 'Receipt'; ofType: null; } }; 'replayed': { name: 'replayed'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'Boolean'; ofType: null; }; } }; 'session': { name: 'session'; type: { kind: 'OBJECT'; name: 'Session'; ofType: null; } }; }; };
    'DecisionConnection': { kind: 'OBJECT'; name: 'DecisionConnection'; fields: { 'edges': { name: 'edges'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'DecisionEdge'; ofType: null; }; }; }; } }; 'pageInfo': { name: 'pageInfo'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'PageInfo'; ofType: null; }; } }; }; };
    'DecisionEdge': { kind: 'OBJECT'; name: 'DecisionEdge'; fields: { 'cursor': { name: 'cursor'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'node': { name: 'node'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Decision'; ofType: null; }; } }; }; };
    'DecisionFilter': { kind: 'INPUT_OBJECT'; name: 'DecisionFilter'; isOneOf: false; inputFields: [{ name: 'project'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'task'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'outcome'; type: { kind: 'ENUM'; name: 'Outcome'; ofType: null; }; defaultValue: null }]; };
    'Finding': { kind: 'OBJECT'; name: 'Finding'; fields: { 'reasons': { name: 'reasons'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Reason'; ofType: null; }; }; }; } }; 'status': { name: 'status'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'ENUM'; name: 'ContinuityStatus'; ofType: null; }; } }; }; };
    'ID': unknown;
    'Int': unknown;
    'Invocation': { kind: 'OBJECT'; name: 'Invocation'; fields: { 'binding': { name: 'binding'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'ENUM'; name: 'Binding'; ofType: null; }; } }; 'claimedReceiptId': { name: 'claimedReceiptId'; type: { kind: 'SCALAR'; name: 'ID'; ofType: null; } }; 'claimedSessionId': { name: 'claimedSessionId'; type: { kind: 'SCALAR'; name: 'ID'; ofType: null; } }; 'id': { name: 'id'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'ID'; ofType: null; }; } }; 'reasons': { name: 'reasons'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Reason'; ofType: null; }; }; }; } }; 'receipt': { name: 'receipt'; type: { kind: 'OBJECT'; name: 'Receipt'; ofType: null; } }; 'session': { name: 'session'; type: { kind: 'OBJECT'; name: 'Session'; ofType: null; } }; 'sessionlessReason': { name: 'sessionlessReason'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; } }; }; };
    'InvocationResult': { name: 'InvocationResult'; enumValues: 'SUCCEEDED' | 'FAILED' | 'UNKNOWN'; };
    'JSON': unknown;
    'Ledger': { kind: 'OBJECT'; name: 'Ledger'; fields: { 'checkpoint': { name: 'checkpoint'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'entries': { name: 'entries'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'LedgerEntry'; ofType: null; }; }; }; } }; 'verifierKey': { name: 'verifierKey'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; }; };
    'LedgerEntry': { kind: 'OBJECT'; name: 'LedgerEntry'; fields: { 'body': { name: 'body'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'index': { name: 'index'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; }; };
    'Mutation': { kind: 'OBJECT'; name: 'Mutation'; fields: { 'approve': { name: 'approve'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Approval'; ofType: null; }; } }; 'authorize': { name: 'authorize'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Decision'; ofType: null; }; } }; 'closeSession': { name: 'closeSession'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Session'; ofType: null; }; } }; 'createApiKey': { name: 'createApiKey'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'CreatedApiKey'; ofType: null; }; } }; 'openSession': { name: 'openSession'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Session'; ofType: null; }; } }; 'recordInvocation': { name: 'recordInvocation'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Invocation'; ofType: null; }; } }; 'reject': { name: 'reject'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Approval'; ofType: null; }; } }; 'revokeApiKey': { name: 'revokeApiKey'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'ApiKey'; ofType: null; }; } }; 'revokeApproval': { name: 'revokeApproval'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Approval'; ofType: null; }; } }; 'reworkTask': { name: 'reworkTask'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Approval'; ofType: null; }; }; }; } }; }; };
    'OpenSessionInput': { kind: 'INPUT_OBJECT'; name: 'OpenSessionInput'; isOneOf: false; inputFields: [{ name: 'project'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; }; defaultValue: null }, { name: 'agent'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; }; defaultValue: null }, { name: 'role'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; }; defaultValue: null }, { name: 'task'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; }; defaultValue: null }, { name: 'thread'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; }; defaultValue: null }, { name: 'conversation'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'resumes'; type: { kind: 'SCALAR'; name: 'ID'; ofType: null; }; defaultValue: null }, { name: 'account'; type: { kind: 'INPUT_OBJECT'; name: 'AccountInput'; ofType: null; }; defaultValue: null }, { name: 'contract'; type: { kind: 'INPUT_OBJECT'; name: 'ContractInput'; ofType: null; }; defaultValue: null }, { name: 'idempotencyKey'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'parent'; type: { kind: 'SCALAR'; name: 'ID'; ofType: null; }; defaultValue: null }]; };
    'Operation': { kind: 'OBJECT'; name: 'Operation'; fields: { 'action': { name: 'action'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'digest': { name: 'digest'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'params': { name: 'params'; type: { kind: 'SCALAR'; name: 'JSON'; ofType: null; } }; 'redacted': { name: 'redacted'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'Boolean'; ofType: null; }; } }; 'snapshot': { name: 'snapshot'; type: { kind: 'SCALAR'; name: 'JSON'; ofType: null; } }; 'targets': { name: 'targets'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; }; }; } }; }; };
    'OperationInput': { kind: 'INPUT_OBJECT'; name: 'OperationInput'; isOneOf: false; inputFields: [{ name: 'action'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; }; defaultValue: null }, { name: 'targets'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; }; }; }; defaultValue: "[]" }, { name: 'params'; type: { kind: 'SCALAR'; name: 'JSON'; ofType: null; }; defaultValue: null }, { name: 'snapshot'; type: { kind: 'SCALAR'; name: 'JSON'; ofType: null; }; defaultValue: null }]; };
    'Outcome': { name: 'Outcome'; enumValues: 'ALLOW' | 'DENY' | 'REQUIRE_APPROVAL'; };
    'PageInfo': { kind: 'OBJECT'; name: 'PageInfo'; fields: { 'endCursor': { name: 'endCursor'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; } }; 'hasNextPage': { name: 'hasNextPage'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'Boolean'; ofType: null; }; } }; }; };
    'Permission': { name: 'Permission'; enumValues: 'ACT' | 'APPROVE' | 'AUDIT' | 'EDIT_POLICY' | 'ADMIN'; };
    'Preview': { kind: 'OBJECT'; name: 'Preview'; fields: { 'continuity': { name: 'continuity'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Continuity'; ofType: null; }; } }; 'outcome': { name: 'outcome'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'ENUM'; name: 'Outcome'; ofType: null; }; } }; 'reasons': { name: 'reasons'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Reason'; ofType: null; }; }; }; } }; }; };
    'Principal': { kind: 'OBJECT'; name: 'Principal'; fields: { 'account': { name: 'account'; type: { kind: 'OBJECT'; name: 'Account'; ofType: null; } }; 'caller': { name: 'caller'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; }; };
    'Query': { kind: 'OBJECT'; name: 'Query'; fields: { 'approval': { name: 'approval'; type: { kind: 'OBJECT'; name: 'Approval'; ofType: null; } }; 'decision': { name: 'decision'; type: { kind: 'OBJECT'; name: 'Decision'; ofType: null; } }; 'decisions': { name: 'decisions'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'DecisionConnection'; ofType: null; }; } }; 'ledger': { name: 'ledger'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Ledger'; ofType: null; }; } }; 'preview': { name: 'preview'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Preview'; ofType: null; }; } }; 'session': { name: 'session'; type: { kind: 'OBJECT'; name: 'Session'; ofType: null; } }; 'viewer': { name: 'viewer'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Viewer'; ofType: null; }; } }; }; };
    'Reason': { kind: 'OBJECT'; name: 'Reason'; fields: { 'code': { name: 'code'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'message': { name: 'message'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; }; };
    'Receipt': { kind: 'OBJECT'; name: 'Receipt'; fields: { 'approval': { name: 'approval'; type: { kind: 'OBJECT'; name: 'Approval'; ofType: null; } }; 'id': { name: 'id'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'ID'; ofType: null; }; } }; 'principal': { name: 'principal'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Principal'; ofType: null; }; } }; 'session': { name: 'session'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Session'; ofType: null; }; } }; 'token': { name: 'token'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; } }; }; };
    'RecordInvocationInput': { kind: 'INPUT_OBJECT'; name: 'RecordInvocationInput'; isOneOf: false; inputFields: [{ name: 'project'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; }; defaultValue: null }, { name: 'agent'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; }; defaultValue: null }, { name: 'task'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'thread'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'sessionId'; type: { kind: 'SCALAR'; name: 'ID'; ofType: null; }; defaultValue: null }, { name: 'sessionlessReason'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'account'; type: { kind: 'INPUT_OBJECT'; name: 'AccountInput'; ofType: null; }; defaultValue: null }, { name: 'name'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; }; defaultValue: null }, { name: 'receiptId'; type: { kind: 'SCALAR'; name: 'ID'; ofType: null; }; defaultValue: null }, { name: 'operationDigest'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }, { name: 'result'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'ENUM'; name: 'InvocationResult'; ofType: null; }; }; defaultValue: "UNKNOWN" }, { name: 'evidence'; type: { kind: 'SCALAR'; name: 'JSON'; ofType: null; }; defaultValue: null }, { name: 'idempotencyKey'; type: { kind: 'SCALAR'; name: 'String'; ofType: null; }; defaultValue: null }]; };
    'Session': { kind: 'OBJECT'; name: 'Session'; fields: { 'agent': { name: 'agent'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'closedAt': { name: 'closedAt'; type: { kind: 'SCALAR'; name: 'DateTime'; ofType: null; } }; 'contract': { name: 'contract'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Contract'; ofType: null; }; } }; 'conversation': { name: 'conversation'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'id': { name: 'id'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'ID'; ofType: null; }; } }; 'parent': { name: 'parent'; type: { kind: 'OBJECT'; name: 'Session'; ofType: null; } }; 'principal': { name: 'principal'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Principal'; ofType: null; }; } }; 'project': { name: 'project'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'resumes': { name: 'resumes'; type: { kind: 'OBJECT'; name: 'Session'; ofType: null; } }; 'role': { name: 'role'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'root': { name: 'root'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Session'; ofType: null; }; } }; 'task': { name: 'task'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'thread': { name: 'thread'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; }; };
    'String': unknown;
    'Subscription': { kind: 'OBJECT'; name: 'Subscription'; fields: { 'approvalChanged': { name: 'approvalChanged'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Approval'; ofType: null; }; } }; 'approvalsChanged': { name: 'approvalsChanged'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'OBJECT'; name: 'Approval'; ofType: null; }; } }; }; };
    'Viewer': { kind: 'OBJECT'; name: 'Viewer'; fields: { 'agents': { name: 'agents'; type: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; }; } }; 'attests': { name: 'attests'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; }; }; } }; 'groups': { name: 'groups'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; }; }; } }; 'name': { name: 'name'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; } }; 'permissions': { name: 'permissions'; type: { kind: 'NON_NULL'; name: never; ofType: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'ENUM'; name: 'Permission'; ofType: null; }; }; }; } }; 'projects': { name: 'projects'; type: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; }; } }; 'roles': { name: 'roles'; type: { kind: 'LIST'; name: never; ofType: { kind: 'NON_NULL'; name: never; ofType: { kind: 'SCALAR'; name: 'String'; ofType: null; }; }; } }; }; };
};
};
