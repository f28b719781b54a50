import { randomUUID } from "node:crypto";
import { operationDigest } from "../model/operation.ts";
import { exactOperation } from "./exact-json.ts";
import { graphql } from "./graphql.ts";
import { type CallOptions, withRetries } from "./retry.ts";
import type { AuthorizeInput } from "./schema.generated.ts";
import { type Connection, type ResultOf, request, unexpectedAnswer } from "./transport.ts";
import type { Decision, Preview } from "./types.ts";

const CONTINUITY = `{
  conversation { status } authority { status } principal { status } attribution { status }
}`;

const AUTHORIZE = graphql(`mutation Authorize($input: AuthorizeInput!) {
  authorize(input: $input) {
    id outcome replayed policyRevision
    reasons { code message }
    continuity ${CONTINUITY}
    operation { digest }
    approval { id status url expiresAt }
    receipt { id token session { id } }
  }
}`);

const PREVIEW = graphql(`query Preview($input: AuthorizeInput!) {
  preview(input: $input) { outcome reasons { code message } rulings { part effect rule } continuity ${CONTINUITY} }
}`);

/** The idempotency key is not the caller's to choose: one that outlived a crash would run the operation twice. */
export type Inquiry = Omit<AuthorizeInput, "idempotencyKey">;

/**
 * Asks once, retrying under one random key so that a lost answer does not lose the approval that it spent.
 * An ALLOW from here has a receipt for this session and this operation's digest.
 */
export function authorize(connection: Connection, inquiry: Inquiry, options?: CallOptions): Promise<Decision> {
  return authorizeUnder(randomUUID(), connection, inquiry, options);
}

/** Only for telling of what has run already, where an answer that is repeated runs nothing. */
export async function authorizeUnder(
  idempotencyKey: string,
  connection: Connection,
  inquiry: Inquiry,
  options?: CallOptions,
): Promise<Decision> {
  const operation = exactOperation(inquiry.operation);
  const digest = operationDigest(operation);
  const input = { ...inquiry, operation, idempotencyKey };
  return withRetries(async (attempt) => {
    const { authorize: answer } = await request(connection, AUTHORIZE, { input }, attempt);
    return checked(answer, input.sessionId, digest);
  }, options);
}

/** What `authorize` would answer now. It records, spends and permits nothing. */
export async function preview(connection: Connection, inquiry: Inquiry, options?: CallOptions): Promise<Preview> {
  const input = { ...inquiry, operation: exactOperation(inquiry.operation) };
  return (await withRetries((attempt) => request(connection, PREVIEW, { input }, attempt), options)).preview;
}

/** The types say what the schema promises. This holds whatever is at the other end to it. */
function checked(answer: ResultOf<typeof AUTHORIZE>["authorize"], sessionId: string, digest: string): Decision {
  if (!isText(answer?.id) || !Array.isArray(answer.reasons)) throw unexpectedAnswer("it is not a decision");
  if (!answer.reasons.every((reason) => isText(reason?.code) && typeof reason.message === "string")) {
    throw unexpectedAnswer("its reasons are malformed");
  }
  const { outcome, receipt, approval } = answer;
  if (outcome === "DENY") return { ...answer, outcome, receipt: null };
  if (answer.operation?.digest !== digest) throw unexpectedAnswer("it is about another operation");
  if (outcome === "REQUIRE_APPROVAL") {
    if (!isText(approval?.id) || !isText(approval.url)) throw unexpectedAnswer("it names no request to wait for");
    return { ...answer, outcome, approval, receipt: null };
  }
  if (outcome !== "ALLOW") throw unexpectedAnswer("its outcome is unknown");
  if (!isText(receipt?.id)) throw unexpectedAnswer("it allows without a receipt");
  if (receipt.session?.id !== sessionId) throw unexpectedAnswer("its receipt is for another session");
  return { ...answer, outcome, receipt };
}

function isText(value: unknown): value is string {
  return typeof value === "string" && value !== "";
}
