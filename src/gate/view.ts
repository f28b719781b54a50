import { LRUCache } from "lru-cache";
import { findApiKey } from "../identity/api-keys.ts";
import { type Basis, type Control, changedSince, holds, RECORDS } from "../ledger/control.ts";
import type { Turn } from "../ledger/jobs.ts";
import type { Ledger } from "../ledger/ledger.ts";
import type { DecisionRecord } from "../model/decision.ts";
import type { FreezeTarget } from "../model/freeze.ts";
import type { Mark } from "../model/mark.ts";
import type { ApiKey } from "../model/principal.ts";
import type { Session } from "../model/session.ts";
import type { Policy } from "../policy/runtime/policy.ts";
import type { Db } from "../store/tables.ts";
import { marksOn } from "./marks/records.ts";
import { findSessions, freezesInForce, removedNames } from "./records.ts";

const CACHED_RECORDS = 20_000;
const RECENT_ALLOWS = 2_000;

type Allowed = Pick<DecisionRecord, "owner" | "principal">;

type ViewSource = { db: Db; ledger: Ledger; activePolicy(db: Db): Promise<Policy> };

/**
 * Holds values and not promises, so that a job under the lock never waits for a query on another connection.
 * It holds no absence either, so a new key or session needs no move of the counter.
 */
class Cache {
  readonly #ledger: Ledger;
  readonly #records = new LRUCache<string, object>({ max: CACHED_RECORDS });
  #control: number;

  constructor(ledger: Ledger) {
    this.#ledger = ledger;
    this.#control = ledger.head.control;
  }

  async read<Value extends object | null>(record: string, load: () => Promise<Value>): Promise<Value> {
    const known = this.#current().get(record);
    if (known) return known as Value;
    const basis = { control: this.#control, records: new Set([record]) };
    const value = await load();
    if (value && holds(basis, this.#ledger.head)) this.#current().set(record, value);
    return value;
  }

  #current(): LRUCache<string, object> {
    const { head } = this.#ledger;
    if (head.control === this.#control) return this.#records;
    const changed = changedSince(this.#control, head);
    if (changed === null) this.#records.clear();
    else for (const record of changed) this.#records.delete(record);
    this.#control = head.control;
    return this.#records;
  }
}

export class Views {
  /** Whose this server's latest ALLOWs were, by decision, for the invocations that soon follow. That never changes. */
  readonly allowed: LRUCache<string, Allowed> = new LRUCache({ max: RECENT_ALLOWS });
  readonly #source: ViewSource;
  readonly #cache: Cache;

  constructor(source: ViewSource) {
    this.#source = source;
    this.#cache = new Cache(source.ledger);
  }

  /** As of the newest commit that this server has seen. */
  current(): View {
    const { db, ledger } = this.#source;
    return new View(this.#source, this.#cache, { db, committed: ledger.head.control, control: ledger.head });
  }

  /** As of now, for an answer that commits nothing. */
  async fresh(): Promise<View> {
    await this.#source.ledger.refresh();
    return this.current();
  }

  within(turn: Turn): View {
    return new View(this.#source, this.#cache, turn);
  }
}

/**
 * Keys, sessions, freezes, marks and the policy, as they were at one value of the control counter or later. An answer that
 * rests on a view counts only if no record that it read has changed by the time that it commits.
 */
export class View {
  readonly basis: Basis;
  readonly #source: ViewSource;
  readonly #cache: Cache;
  readonly #db: Db;
  readonly #control: Control;
  /** The records that the cache is behind on, since this transaction has changed them. Null for all. */
  readonly #uncommitted: string[] | null;

  constructor(source: ViewSource, cache: Cache, { db, committed, control }: Omit<Turn, "now">) {
    this.basis = { control: control.control, records: new Set() };
    this.#source = source;
    this.#cache = cache;
    this.#db = db;
    this.#control = control;
    this.#uncommitted = committed === control.control ? [] : changedSince(committed, control);
  }

  /** Whether all that an earlier view read is unchanged in this one, which then rests on it too. */
  adopts({ basis }: View): boolean {
    if (!holds(basis, this.#control)) return false;
    for (const record of basis.records) this.basis.records.add(record);
    return true;
  }

  async key(column: "id" | "secret_digest", value: string): Promise<ApiKey | null> {
    const find = (): Promise<ApiKey | null> => findApiKey(this.#db, column, value);
    if (column === "id") return this.#read(RECORDS.key(value), find);
    // A secret's key never changes, but only its id is trusted, since the rest is cached under that.
    const found = await this.#cache.read(`secret ${value}`, find);
    return found && this.key("id", found.id);
  }

  session(id: string): Promise<Session | null> {
    return this.#read(RECORDS.session(id), async () => (await findSessions(this.#db, [id]))[0] ?? null);
  }

  freezes(): Promise<FreezeTarget[]> {
    return this.#read(RECORDS.freezes, () => freezesInForce(this.#db));
  }

  /** The persons and callers who have been removed. */
  removed(): Promise<Set<string>> {
    return this.#read(RECORDS.removed, () => removedNames(this.#db));
  }

  /** Those in force on a conversation. */
  marks(project: string, conversation: string): Promise<Mark[]> {
    return this.#read(RECORDS.marks(project, conversation), async () =>
      (await marksOn(this.#db, project, conversation)).filter(({ cleared }) => cleared === null),
    );
  }

  policy(): Promise<Policy> {
    return this.#read(RECORDS.policy, () => this.#source.activePolicy(this.#db));
  }

  #read<Value extends object | null>(record: string, load: () => Promise<Value>): Promise<Value> {
    this.basis.records.add(record);
    return this.#uncommitted?.includes(record) === false ? this.#cache.read(record, load) : load();
  }
}
