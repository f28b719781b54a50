import { type RawBuilder, sql } from "kysely";
import { canonicalJson } from "../model/digest.ts";
import type { Entry } from "../model/events.ts";
import { hasTrait } from "../model/traits.ts";
import { OFTEN } from "../store/prepared.ts";
import type { Db } from "../store/tables.ts";
import { abbreviate } from "./abbreviations.ts";
import { type Control, moved } from "./control.ts";
import { type Content, type Draft, entryOf } from "./draft.ts";
import { type Head, signHead } from "./head.ts";
import { extend, type Tree } from "./merkle.ts";
import { type Change, changesOf } from "./projection.ts";
import { rowWrites } from "./row-writes.ts";
import type { Keyring } from "./signing-key.ts";

type UnwrittenLeaf = { index: number; body: string; hashes: Buffer[]; content: Content | null; changes: Change[] };

/** Entries on their way into the database, on top of one head. */
export class Batch {
  readonly base: Head;
  readonly entries: Entry[] = [];
  /** The idempotency keys that are known to have spent an approval or recorded an invocation. */
  readonly pinned: Set<string> = new Set();
  #tree: Tree;
  #control: Control;
  #at: string;
  #unwritten: UnwrittenLeaf[] = [];
  #rotatedTo: string | undefined;

  constructor(base: Head) {
    this.base = base;
    this.#tree = base;
    this.#control = base;
    this.#at = base.at;
  }

  get size(): number {
    return this.#tree.size;
  }

  get control(): Control {
    return this.#control;
  }

  add(draft: Draft): Entry {
    const entry = entryOf(draft, this.size);
    const body = canonicalJson(entry);
    const changes = changesOf(entry);
    const { tree, hashes } = extend(this.#tree, body);
    this.#unwritten.push({
      index: entry.index,
      body: abbreviate(entry.type, body),
      hashes,
      content: draft.content,
      changes,
    });
    this.entries.push(entry);
    this.#tree = tree;
    if (entry.at > this.#at) this.#at = entry.at;
    if (hasTrait(entry, "control")) this.#control = moved(this.#control, entry);
    if (entry.type === "decision.made" && entry.spend?.retryKey) this.pinned.add(entry.spend.retryKey);
    if (entry.type === "invocation.recorded" && entry.retry) this.pinned.add(entry.retry.key);
    if (entry.type === "signer.rotated") this.#rotatedTo = entry.next;
    return entry;
  }

  /** Writes what has been added, so that later reads in the transaction see it. */
  async flush(db: Db): Promise<void> {
    if (this.#unwritten.length > 0) await this.#write(db, sql`select`);
  }

  /** Learns which of these keys earlier batches pinned. */
  async readPins(db: Db, retryKeys: string[]): Promise<void> {
    if (retryKeys.length === 0) return;
    for (const { retry_key } of (await pins(retryKeys).execute(db)).rows) this.pinned.add(retry_key);
  }

  /**
   * Writes the rest and the new head, provided that the head is still the base and that none of the keys is pinned.
   * Rows and head go in one statement, which is atomic even outside a transaction.
   */
  async seal(db: Db, keys: Keyring, unpinned: string[] = []): Promise<Head | null> {
    if (this.size === this.base.size) return this.base;
    const signer = this.#rotatedTo ? keys.read().find((key) => key.verifierKey === this.#rotatedTo) : this.base.signer;
    if (!signer) throw new Error("The next signing key has gone from the data directory.");
    const { control, moves } = this.#control;
    const head = signHead(this.#tree, { control, moves, at: this.#at }, signer);
    const controlled =
      control === this.base.control ? sql`` : sql`, control = ${control}, moves = ${JSON.stringify(moves)}`;
    const isWritten = await this.#write(
      db,
      sql`update ledger_head set size = ${head.size}, frontier = ${Buffer.concat(head.frontier)},
          checkpoint = ${head.checkpoint}, latest_at = ${head.at} ${controlled}
        where size = ${this.base.size} and control = ${this.base.control}
          and (checkpoint = ${this.base.checkpoint} or size = 0) and not exists (${pins(unpinned)})
        returning 1`,
    );
    return isWritten ? head : null;
  }

  async #write(db: Db, guard: RawBuilder<unknown>): Promise<boolean> {
    const leaves = this.#unwritten.splice(0);
    const { inserts, updates } = rowWrites(leaves.flatMap((leaf) => leaf.changes));
    const steps = [
      sql`guard as (${guard})`,
      ...[...leafInserts(leaves), ...inserts].map((step, n) => sql`${sql.raw(`insert${n}`)} as (${step})`),
      ...updates.map(({ statement }, n) => sql`${sql.raw(`update${n}`)} as (${statement})`),
    ];
    // A row that is missing must fail the statement itself, which may be all of its transaction.
    const checks = updates.map(
      ({ count }, n) => sql`1 / ((select count(*) from ${sql.raw(`update${n}`)}) = ${count})::integer`,
    );
    const { rows } = await sql`${OFTEN} with ${sql.join(steps)} select ${sql.join(checks)} from guard`.execute(db);
    return rows.length > 0;
  }
}

/** JSON text never holds a raw line break, so a column of it travels as lines, with nothing to escape or parse. */
function lines(values: (string | number)[]): RawBuilder<unknown> {
  return sql`string_to_array(${values.join("\n")}, E'\\n')`;
}

function pins(retryKeys: string[]): RawBuilder<{ retry_key: string }> {
  return sql`select retry_key from (select retry_key from spends union all select retry_key from invocations) pinned
    where retry_key = any(${lines(retryKeys)})`;
}

function leafInserts(leaves: UnwrittenLeaf[]): RawBuilder<unknown>[] {
  const column = (pick: (leaf: UnwrittenLeaf) => string | number): RawBuilder<unknown> => lines(leaves.map(pick));
  const contents = leaves.flatMap(({ index, content }) => (content ? [{ index, content }] : []));
  const contentColumn = (pick: (content: Content) => string): RawBuilder<unknown> =>
    lines(contents.map(({ content }) => pick(content)));
  return [
    sql`insert into entries (index, body, hashes) select index::bigint, body, decode(hashes, 'hex')
      from unnest(${column(({ index }) => index)}, ${column(({ body }) => body)},
        ${column(({ hashes }) => Buffer.concat(hashes).toString("hex"))}) as leaf (index, body, hashes)
      where exists (select from guard)`,
    sql`insert into contents (index, body, packed, salt, targets)
      select index::bigint, nullif(body, ''), decode(nullif(packed, ''), 'base64'), decode(salt, 'hex'), targets::text[]
      from unnest(${lines(contents.map(({ index }) => index))}, ${contentColumn(({ body }) => body ?? "")},
        ${contentColumn(({ packed }) => packed?.toString("base64") ?? "")}, ${contentColumn(({ salt }) => salt.toString("hex"))},
        ${contentColumn(({ targets }) => `{${targets}}`)}) as content (index, body, packed, salt, targets)
      where exists (select from guard)`,
  ];
}
