import { randomUUID } from "node:crypto";
import { exactJson } from "./exact-json.ts";
import { graphql } from "./graphql.ts";
import { type CallOptions, withRetries } from "./retry.ts";
import type { RecordInvocationInput } from "./schema.generated.ts";
import { type Connection, request, unexpectedAnswer } from "./transport.ts";
import type { Invocation } from "./types.ts";

const RECORD = graphql(`mutation RecordInvocation($input: RecordInvocationInput!) {
  recordInvocation(input: $input) { id binding reasons { code message } receipt { id } }
}`);

/** Records what ran. Without an idempotency key, a random one covers the retries. */
export async function recordInvocation(
  connection: Connection,
  record: RecordInvocationInput,
  options?: CallOptions,
): Promise<Invocation> {
  const input = {
    ...record,
    evidence: record.evidence === undefined ? undefined : exactJson(record.evidence, "evidence"),
    idempotencyKey: record.idempotencyKey ?? randomUUID(),
  };
  return withRetries(async (attempt) => {
    const { recordInvocation: invocation } = await request(connection, RECORD, { input }, attempt);
    if (typeof invocation?.id !== "string") throw unexpectedAnswer("it names no invocation");
    return invocation;
  }, options);
}
