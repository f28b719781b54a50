import { LRUCache } from "lru-cache";
import { findApiKey } from "../identity/api-keys.ts";
import type { Ledger, Transaction } from "../ledger/ledger.ts";
import type { FreezeTarget } from "../model/freeze.ts";
import type { Mark } from "../model/mark.ts";
import type { ApiKey } from "../model/principal.ts";
import type { Session } from "../model/session.ts";
import type { Policy } from "../policy/runtime/policy.ts";
import type { Db } from "../store/tables.ts";
import { marksOn } from "./marks/records.ts";
import { findSessions, freezesInForce, removedNames } from "./records.ts";

/**
 * Keys, sessions, freezes, marks and the policy, as they were at one value of the control counter or later. An answer that
 * rests on a view counts only if it commits at that value.
 */
export type View = {
  control: number;
  key(column: "id" | "secret_digest", value: string): Promise<ApiKey | null>;
  session(id: string): Promise<Session | null>;
  freezes(): Promise<FreezeTarget[]>;
  /** The persons and callers who have been removed. */
  removed(): Promise<Set<string>>;
  /** Those in force on a conversation. */
  marks(project: string, conversation: string): Promise<Mark[]>;
  policy(): Promise<Policy>;
};

const CACHED_ITEMS = 20_000;

/** No head has this counter. */
const UNCOMMITTED = -1;

/**
 * Holds values and not promises, so that a job under the lock never waits for a query on another connection.
 * It holds no absence either, so a new key or session needs no move of the counter.
 */
type Cache = Pick<LRUCache<string, object>, "get" | "set"> | Map<string, object>;

type ViewSource = { db: Db; ledger: Ledger; activePolicy(db: Db): Promise<Policy> };

export class Views {
  readonly #source: ViewSource;
  #cached: { cache: Cache; view: View } | undefined;

  constructor(source: ViewSource) {
    this.#source = source;
  }

  /** As of the newest commit that this server has seen. */
  current(): View {
    return this.#at(this.#source.ledger.head.control).view;
  }

  /** As of now, for an answer that commits nothing. */
  async fresh(): Promise<View> {
    await this.#source.ledger.refresh();
    return this.current();
  }

  within({ db, control }: Transaction): View {
    if (control === null) return this.#viewOf(db, UNCOMMITTED, new Map());
    return this.#viewOf(db, control, this.#at(control).cache);
  }

  #at(control: number): { cache: Cache; view: View } {
    if (this.#cached?.view.control !== control) {
      const cache = new LRUCache<string, object>({ maxSize: CACHED_ITEMS, sizeCalculation: () => 1 });
      this.#cached = { cache, view: this.#viewOf(this.#source.db, control, cache) };
    }
    return this.#cached;
  }

  #viewOf(db: Db, control: number, cache: Cache): View {
    async function cached<Value extends object | null>(name: string, load: () => Promise<Value>): Promise<Value> {
      const known = cache.get(name);
      if (known) return known as Value;
      const value = await load();
      if (value) cache.set(name, value);
      return value;
    }
    return {
      control,
      key: (column, value) => cached(`key ${column} ${value}`, () => findApiKey(db, column, value)),
      session: (id) => cached(`session ${id}`, async () => (await findSessions(db, [id]))[0] ?? null),
      freezes: () => cached("freezes", () => freezesInForce(db)),
      removed: () => cached("removed", () => removedNames(db)),
      marks: (project, conversation) =>
        cached(`marks ${project}\n${conversation}`, async () =>
          (await marksOn(db, project, conversation)).filter(({ cleared }) => cleared === null),
        ),
      policy: () => cached("policy", () => this.#source.activePolicy(db)),
    };
  }
}
