import DataLoader from "dataloader";
import { withContent } from "../audit/erase.ts";
import { type Excerpt, findExcerpts } from "../audit/excerpts.ts";
import type { DecisionContent } from "../gate/decide/decision-entry.ts";
import type { Comment } from "../gate/decide/state.ts";
import { withinScope } from "../gate/decide/within-scope.ts";
import type { Gate } from "../gate/gate.ts";
import { findMarks } from "../gate/marks/records.ts";
import {
  findApprovals,
  findDecisions,
  findRuns,
  findSessions,
  findStandingGrants,
  findVotes,
  type Run,
} from "../gate/records.ts";
import { mayRead, NOWHERE } from "../identity/access.ts";
import { findProvedEntries, type ProvedLeaf } from "../ledger/proofs.ts";
import { findContents, findEntries, parseEntry, type SizedContent } from "../ledger/read.ts";
import type { Approval, StandingGrant, Vote } from "../model/approval.ts";
import type { Reason } from "../model/decision.ts";
import type { Entry, EventType } from "../model/events.ts";
import { badInput } from "../model/limits.ts";
import type { Mark } from "../model/mark.ts";
import type { Credential } from "../model/principal.ts";
import type { Session } from "../model/session.ts";
import { type Summary, summaryOf } from "../model/summary.ts";
import {
  type Activation,
  latestActivation,
  type Revision,
  readSettings,
  readSources,
  type Sources,
} from "../policy/runtime/revisions.ts";
import type { Settings } from "../policy/settings.ts";
import type { Db } from "../store/tables.ts";

type Find<Key, Row> = (db: Db, keys: Key[], credential: Credential) => Promise<Row[]>;

/** A content is held once, but aliases can have it gone over many times. So many uses count as holding it again. */
const REUSES = 32;

const BATCH = { maxBatchSize: 1_000 };

/** One request's reads, batched. A record that its credential may not read comes back as null, on every path. */
export class Loaders {
  readonly #gate: Gate;
  readonly #credential: Credential;
  #loaders = new Map<string, DataLoader<never, unknown>>();
  readonly #held = new Set<number>();
  #contentBytes = 0;

  constructor(gate: Gate, credential: Credential) {
    this.#gate = gate;
    this.#credential = credential;
  }

  /** Forgets what was read, for a field that runs after a change. */
  clear(): void {
    this.#loaders.clear();
    this.#held.clear();
    this.#contentBytes = 0;
  }

  /** Batches any lookup. `find` gives the rows for many keys, and each caller gets those with its own key. */
  rows<Key, Row>(name: string, key: Key, find: Find<Key, Row>, keyOf: (row: NoInfer<Row>) => Key): Promise<Row[]> {
    let loader = this.#loaders.get(name) as DataLoader<Key, Row[]> | undefined;
    if (!loader) {
      loader = new DataLoader<Key, Row[]>(async (keys) => {
        const grouped = new Map(keys.map((each) => [each, [] as Row[]]));
        for (const row of await find(this.#gate.db, [...keys], this.#credential)) grouped.get(keyOf(row))?.push(row);
        return keys.map((each) => grouped.get(each) ?? []);
      }, BATCH);
      this.#loaders.set(name, loader as DataLoader<never, unknown>);
    }
    return loader.load(key);
  }

  async session(id: string | null): Promise<Session | null> {
    if (id === null) return null;
    const [session] = await this.rows("session", id, findSessions, idOf);
    return this.readableSession(session);
  }

  readableSession(session: Session | null | undefined): Session | null {
    return session && mayRead(this.#credential, session, session.principal.caller) ? session : null;
  }

  async decision(id: string): Promise<Entry<"decision.made"> | null> {
    const [entry] = await this.rows("decision", id, findDecisions, ({ decision }) => decision.id);
    const place = entry?.decision.owner ?? NOWHERE;
    return entry && mayRead(this.#credential, place, entry.decision.principal.caller) ? entry : null;
  }

  async approval(id: string | null): Promise<Approval | null> {
    if (id === null) return null;
    const [approval] = await this.rows("approval", id, findApprovals, idOf);
    return this.readable(approval);
  }

  async standingGrant(id: string): Promise<StandingGrant | null> {
    const [grant] = await this.rows("grant", id, findStandingGrants, idOf);
    return this.readable(grant);
  }

  async mark(id: string): Promise<Mark | null> {
    const [mark] = await this.rows("mark", id, findMarks, idOf);
    return this.readable(mark);
  }

  readable<Item extends Approval | StandingGrant | Mark>(item: Item | undefined): Item | null {
    return item && mayRead(this.#credential, item, item.caller) ? item : null;
  }

  votes({ id }: Approval): Promise<Vote[]> {
    return this.rows("votes", id, findVotes, (vote) => vote.approvalId);
  }

  runs({ id }: Pick<Approval, "id">): Promise<Run[]> {
    return this.rows("runs", id, findRuns, (run) => run.approvalId);
  }

  /**
   * The content of an entry that the caller has been found able to read, less what it quotes of records that the caller
   * may not. Null when there is none, or it was erased.
   */
  async content<Content>(index: number): Promise<Content | null> {
    const { answerBytes } = this.#gate.limits;
    const find: Find<number, SizedContent> = (db, indexes) => findContents(db, indexes, answerBytes);
    const [row] = await this.rows("content", index, find, (found) => found.index);
    if (!row) return null;
    this.#count(row.value === null ? Number.POSITIVE_INFINITY : row.bytes / (this.#held.has(index) ? REUSES : 1));
    this.#held.add(index);
    return withinScope(this.#credential, row.value as Content);
  }

  /** Of a decision that the caller has been found able to read. Null once erased. */
  summary(index: number): Promise<Summary | null> {
    return this.#excerpt("summary", index, ({ input }: DecisionContent) => summaryOf(input.operation));
  }

  /** Of such a decision or invocation. Only they count towards the answer, so that a list of large ones loads. */
  reasons(index: number): Promise<Reason[] | null> {
    return this.#excerpt("reasons", index, (content: { verdict: { reasons: Reason[] } }) => {
      const { reasons } = withinScope(this.#credential, content).verdict;
      this.#count(JSON.stringify(reasons).length);
      return reasons;
    });
  }

  async hasContent(index: number): Promise<boolean> {
    return (await this.rows("has content", index, withContent, (found) => found)).length > 0;
  }

  /** What a person wrote with an entry. */
  async comment({ index }: { index: number }): Promise<string | undefined> {
    return (await this.content<Partial<Comment>>(index))?.comment;
  }

  /** The entry that made a record which the caller has been found able to read. */
  async entry<Type extends EventType>({ index }: { index: number }): Promise<Entry<Type>> {
    const [leaf] = await this.rows("entry", index, findEntries, (found) => found.index);
    if (!leaf) throw new Error(`Entry ${index} is missing from the database.`);
    return parseEntry(leaf);
  }

  /** Who made such a record: their person, or else their caller. */
  async actorName(record: { index: number }): Promise<string> {
    const { person, actor } = await this.entry(record);
    return person ?? actor;
  }

  async proof(index: number, size: number): Promise<ProvedLeaf | undefined> {
    const find: Find<number, ProvedLeaf> = (db, indexes) => findProvedEntries(db, indexes, size);
    return (await this.rows(`proof ${size}`, index, find, (leaf) => leaf.index))[0];
  }

  activation(): Promise<Activation | undefined> {
    return this.#once("activation", latestActivation);
  }

  sources(revision: Revision): Promise<Sources> {
    return this.#once(revision.sources, (db) => readSources(db, revision));
  }

  settings(revision: Revision): Promise<Settings> {
    return this.#once(revision.settings, (db) => readSettings(db, revision));
  }

  #count(bytes: number): void {
    const { answerBytes } = this.#gate.limits;
    this.#contentBytes += bytes;
    if (this.#contentBytes > answerBytes) {
      throw badInput(`The answer would hold over ${answerBytes} bytes of content. Ask for less.`);
    }
  }

  async #excerpt<Content, Value>(
    name: string,
    index: number,
    pick: (content: Content) => Value,
  ): Promise<Value | null> {
    const find: Find<number, Excerpt<Value>> = (db, indexes) => findExcerpts(db, indexes, pick);
    return (await this.rows(name, index, find, (found) => found.index))[0]?.value ?? null;
  }

  /** Reads something once in a request, however many fields use it. */
  async #once<Value>(name: string, read: (db: Db) => Promise<Value>): Promise<Value> {
    const find: Find<boolean, Value> = async (db) => [await read(db)];
    return (await this.rows(name, true, find, () => true))[0] as Value;
  }
}

function idOf({ id }: { id: string }): string {
  return id;
}
