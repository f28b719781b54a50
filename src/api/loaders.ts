import DataLoader from "dataloader";
import { sql } from "kysely";
import type { Gate } from "../gate/gate.ts";
import {
  findApprovals,
  findDecisions,
  findRuns,
  findSessions,
  findStandingGrants,
  findVotes,
  type Run,
} from "../gate/records.ts";
import { mayRead } from "../identity/access.ts";
import type { Approval, StandingGrant, Vote } from "../model/approval.ts";
import type { Entry } from "../model/events.ts";
import { badInput } from "../model/limits.ts";
import type { Credential } from "../model/principal.ts";
import type { Session } from "../model/session.ts";

const BATCH = { maxBatchSize: 1_000 };

/** One request's reads, batched. A record that its credential may not read comes back as null, on every path. */
export class Loaders {
  readonly #gate: Gate;
  readonly #credential: Credential;
  #loaders = new Map<string, DataLoader<never, unknown>>();
  #contentBytes = 0;

  constructor(gate: Gate, credential: Credential) {
    this.#gate = gate;
    this.#credential = credential;
  }

  /** Forgets what was read, for a field that runs after a change. */
  clear(): void {
    this.#loaders.clear();
    this.#contentBytes = 0;
  }

  /** Batches any lookup. `find` gives the rows for many keys, and each caller gets those with its own key. */
  rows<Key, Row>(
    name: string,
    key: Key,
    find: (keys: Key[]) => Promise<Row[]>,
    keyOf: (row: Row) => Key,
  ): Promise<Row[]> {
    let loader = this.#loaders.get(name) as DataLoader<Key, Row[]> | undefined;
    if (!loader) {
      loader = new DataLoader<Key, Row[]>(async (keys) => {
        const grouped = new Map(keys.map((each) => [each, [] as Row[]]));
        for (const row of await find([...keys])) grouped.get(keyOf(row))?.push(row);
        return keys.map((each) => grouped.get(each) ?? []);
      }, BATCH);
      this.#loaders.set(name, loader as DataLoader<never, unknown>);
    }
    return loader.load(key);
  }

  async session(id: string | null): Promise<Session | null> {
    if (id === null) return null;
    const [session] = await this.rows("session", id, (ids) => findSessions(this.#gate.db, ids), idOf<Session>);
    return this.readableSession(session);
  }

  readableSession(session: Session | null | undefined): Session | null {
    return session && mayRead(this.#credential, session, session.principal.caller) ? session : null;
  }

  async decision(id: string): Promise<Entry<"decision.made"> | null> {
    const find = (ids: string[]): Promise<Entry<"decision.made">[]> => findDecisions(this.#gate.db, ids);
    const [entry] = await this.rows("decision", id, find, ({ decision }) => decision.id);
    const place = entry?.decision.owner ?? { project: null, agent: null, role: null };
    return entry && mayRead(this.#credential, place, entry.decision.principal.caller) ? entry : null;
  }

  async approval(id: string | null): Promise<Approval | null> {
    if (id === null) return null;
    const [approval] = await this.rows("approval", id, (ids) => findApprovals(this.#gate.db, ids), idOf<Approval>);
    return this.readable(approval);
  }

  async standingGrant(id: string): Promise<StandingGrant | null> {
    const [grant] = await this.rows("grant", id, (ids) => findStandingGrants(this.#gate.db, ids), idOf<StandingGrant>);
    return this.readable(grant);
  }

  readable<Item extends Approval | StandingGrant>(item: Item | undefined): Item | null {
    return item && mayRead(this.#credential, item, item.caller) ? item : null;
  }

  votes({ id }: Approval): Promise<Vote[]> {
    return this.rows("votes", id, (ids) => findVotes(this.#gate.db, ids), approvalIdOf<Vote>);
  }

  runs({ id }: Pick<Approval, "id">): Promise<Run[]> {
    return this.rows("runs", id, (ids) => findRuns(this.#gate.db, ids), approvalIdOf<Run>);
  }

  /** The content of an entry that the caller has been found able to read. Null when there is none, or it was erased. */
  async content<Content>(index: number): Promise<Content | null> {
    const [row] = await this.rows(
      "content",
      index,
      (indexes) => this.#findContents(indexes),
      (found) => found.index,
    );
    // Counted at each use and not once, since aliases can repeat one large value many times in an answer.
    this.#contentBytes += row?.bytes ?? 0;
    if (row && (row.value === null || this.#contentBytes > this.#gate.limits.answerBytes)) {
      throw badInput(`The answer would hold over ${this.#gate.limits.answerBytes} bytes of content. Ask for less.`);
    }
    return (row?.value as Content | undefined) ?? null;
  }

  async #findContents(indexes: number[]): Promise<{ index: number; bytes: number; value: unknown }[]> {
    const { db, limits } = this.#gate;
    const { rows } = await sql<{ index: number; bytes: number; body: string | null }>`
      select index, octet_length(body) as bytes,
        case when sum(octet_length(body)) over (order by index) <= ${limits.answerBytes} then body end as body
      from contents where index = any(${indexes})`.execute(db);
    return rows.map(({ index, bytes, body }) => ({ index, bytes, value: body === null ? null : JSON.parse(body) }));
  }
}

function idOf<Row extends { id: string }>({ id }: Row): string {
  return id;
}

function approvalIdOf<Row extends { approvalId: string }>({ approvalId }: Row): string {
  return approvalId;
}
