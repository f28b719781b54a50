import { randomUUID } from "node:crypto";
import { graphql } from "./graphql.ts";
import { type CallOptions, withRetries } from "./retry.ts";
import type { OpenSessionInput } from "./schema.generated.ts";
import { type Connection, request, unexpectedAnswer } from "./transport.ts";
import type { Session } from "./types.ts";

const SESSION = `{
  id project agent role task thread conversation
  principal { caller account { provider id organization assurance issuer } }
  contract { workspace host digest }
}`;

const OPEN = graphql(`mutation OpenSession($input: OpenSessionInput!) {
  openSession(input: $input) ${SESSION}
}`);

const FIND = graphql(`query FindSession($id: ID!) { session(id: $id) ${SESSION} }`);

const CLOSE = graphql(`mutation CloseSession($id: ID!) { closeSession(id: $id) { id } }`);

/** Opens a session, or with `resumes` continues one. Without an idempotency key, a random one covers the retries. */
export function openSession(connection: Connection, input: OpenSessionInput, options?: CallOptions): Promise<Session> {
  const variables = { input: { ...input, idempotencyKey: input.idempotencyKey ?? randomUUID() } };
  return withRetries(async (attempt) => {
    const { openSession: session } = await request(connection, OPEN, variables, attempt);
    if (typeof session?.id !== "string") throw unexpectedAnswer("it names no session");
    return session;
  }, options);
}

/** Null when there is no such session that this caller may read. */
export async function findSession(connection: Connection, id: string, options?: CallOptions): Promise<Session | null> {
  return (await withRetries((attempt) => request(connection, FIND, { id }, attempt), options)).session;
}

export async function closeSession(connection: Connection, id: string, options?: CallOptions): Promise<void> {
  await withRetries((attempt) => request(connection, CLOSE, { id }, attempt), options);
}
