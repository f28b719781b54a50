// Planning the few statements that every commit runs costs the database more than running them, so they are prepared.
import { type RawBuilder, sql } from "kysely";
import type { PoolClient, QueryResult } from "pg";

const MARK = "/* often */";

/** Starts a statement that is run often, with the same text and a plan that suits any values. */
export const OFTEN: RawBuilder<unknown> = sql.raw(MARK);

const MAX_STATEMENTS = 200;
/** A plan that was made for a small table would go on scanning it as it grew, until the next ANALYZE. */
const PLAN_MS = 5_000;

type Session = { names: Map<string, string>; plannedAt: number };

/** Null for a connection through a pooler, which hands its session to others. */
const sessions = new WeakMap<PoolClient, Session | null>();

export async function runStatement(client: PoolClient, text: string, values: unknown[]): Promise<QueryResult> {
  if (!text.startsWith(MARK)) return client.query(text, values);
  if (!sessions.has(client)) sessions.set(client, await sessionOf(client));
  const session = sessions.get(client);
  if (!session) return client.query(text, values);

  const { names } = session;
  if (performance.now() - session.plannedAt > PLAN_MS) {
    session.plannedAt = performance.now();
    await client.query("discard plans");
  }
  if (!names.has(text) && names.size < MAX_STATEMENTS) names.set(text, `often${names.size}`);
  return client.query({ name: names.get(text), text, values });
}

/** A pooler greets each client with a process id of its own making. */
async function sessionOf(client: PoolClient): Promise<Session | null> {
  const { rows } = await client.query<{ pid: number }>("select pg_backend_pid() as pid");
  if (rows[0]?.pid !== (client as PoolClient & { processID: number }).processID) return null;
  // PGlite's one session outlives its connections.
  await client.query("deallocate all");
  // The planner takes every wave for a large one, and on large tables would compile each of its short reads.
  await client.query("set jit = off");
  return { names: new Map(), plannedAt: performance.now() };
}
