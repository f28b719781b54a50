export { type ErrorCode, ThroughlineError } from "../model/errors.ts";
export type { Json } from "../model/json.ts";
export { type Operation, operationDigest } from "../model/operation.ts";
export type { AccountSource } from "./account.ts";
export type { AskOptions, Evidence, Intent, IntentSource, Report } from "./ask.ts";
export {
  type AgentSession,
  type Client,
  type ClientOptions,
  createClient,
  type SessionInput,
  type SubAgentInput,
} from "./create-client.ts";
export { createMcpCheck, type McpCheckOptions } from "./create-mcp-check.ts";
export type { GuardOptions, Permit } from "./guard.ts";
export type { McpCall } from "./mcp-call.ts";
export { type NotAllowedCode, NotAllowedError } from "./not-allowed.ts";
export type { Route } from "./route.ts";
export type { AccountInput, ApprovalStatus, ContractInput, InvocationResult, Outcome } from "./schema.generated.ts";
export type * from "./types.ts";
export {
  type InvalidReceiptCode,
  InvalidReceiptError,
  type VerifiedReceipt,
  type VerifyReceiptOptions,
  verifyReceipt,
} from "./verify-receipt.ts";
export type { WaitOptions } from "./wait-for-approval.ts";
