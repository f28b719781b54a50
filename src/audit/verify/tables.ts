// Holds the tables to the ledger. A row that never changes is settled at once. The others wait on the disk, sorted
// into files by their id, until every change to them has been seen. So memory does not grow with the ledger.
import { appendFileSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { changesOf } from "../../ledger/projection.ts";
import { sha256 } from "../../model/digest.ts";
import type { Entry } from "../../model/events.ts";
import type { LineOf } from "../lines.ts";
import type { Problems } from "./problems.ts";
import { differences, nameOf, PROJECTIONS, type Row } from "./rows.ts";

/** What the ledger says of a row at first, what it says later, and what the database held at a size of the ledger. */
type Fact = { table: string; key: string } & (
  | { due: Row }
  | { set: object; index: number }
  | { held: Row; size: number }
);

type Story = { table: string; due: Row[]; held: Row[]; sets: { set: object; index: number }[]; size: number };

const ENTRIES_A_FILE = 10_000;
const BUFFERED_CHARACTERS = 2_000_000;

export class TableCheck {
  rows = 0;
  readonly #problems: Problems;
  readonly #files: number;
  readonly #directory = mkdtempSync(join(tmpdir(), "throughline-verify-"));
  readonly #buffers = new Map<number, string>();
  #buffered = 0;
  #fixed: Fact[] = [];

  /** `size` is about how many entries will come. */
  constructor(problems: Problems, size: number) {
    this.#problems = problems;
    this.#files = Math.ceil((size + 1) / ENTRIES_A_FILE);
  }

  entry(entry: Entry): void {
    for (const { table, ...change } of changesOf(entry)) {
      if ("row" in change) this.#note({ table, key: keyOf(table, change.row), due: change.row });
      else for (const key of change.ids) this.#note({ table, key, set: change.set, index: entry.index });
    }
  }

  held({ tables, size }: LineOf<"rows">): void {
    for (const [table, rows] of Object.entries(tables)) {
      for (const held of rows) this.#note({ table, key: keyOf(table, held), held, size });
      this.rows += rows.length;
    }
    this.#settle(this.#fixed.splice(0));
  }

  finish(): void {
    this.#settle(this.#fixed.splice(0));
    this.#flush();
    for (const file of this.#buffers.keys()) {
      const lines = readFileSync(join(this.#directory, String(file)), "utf8").split("\n");
      this.#settle(lines.slice(0, -1).map((line) => JSON.parse(line) as Fact));
    }
  }

  close(): void {
    rmSync(this.#directory, { recursive: true, force: true });
  }

  #note(fact: Fact): void {
    if (!isChanging(fact.table)) return void this.#fixed.push(fact);
    const file = sha256(fact.key).readUInt32BE() % this.#files;
    const line = `${JSON.stringify(fact)}\n`;
    this.#buffers.set(file, (this.#buffers.get(file) ?? "") + line);
    this.#buffered += line.length;
    if (this.#buffered > BUFFERED_CHARACTERS) this.#flush();
  }

  #flush(): void {
    for (const [file, text] of this.#buffers) {
      if (text !== "") appendFileSync(join(this.#directory, String(file)), text);
      this.#buffers.set(file, "");
    }
    this.#buffered = 0;
  }

  #settle(facts: Fact[]): void {
    const stories = new Map<string, Story>();
    for (const fact of facts) {
      const name = `${fact.table} ${fact.key}`;
      const story = stories.get(name) ?? {
        table: fact.table,
        due: [],
        held: [],
        sets: [],
        size: Number.POSITIVE_INFINITY,
      };
      stories.set(name, story);
      if ("due" in fact) story.due.push(fact.due);
      else if ("set" in fact) story.sets.push(fact);
      else {
        story.held.push(fact.held);
        story.size = fact.size;
      }
    }
    for (const story of stories.values()) this.#compare(story);
  }

  #compare({ table, due, held, sets, size }: Story): void {
    const changes = sets.filter(({ index }) => index < size).map(({ set }) => set);
    const unmatched = due
      .map((row): Row => Object.assign({}, row, ...changes))
      .filter((row) => {
        const twin = held.findIndex((other) => differences(row, other).length === 0);
        if (twin >= 0) held.splice(twin, 1);
        return twin < 0;
      });
    for (const row of unmatched) {
      const [other, name] = [held.shift(), `${nameOf(table, row)}, from entry ${row.index}`];
      this.#problems.add(
        row.index,
        other ? `In ${name}, ${differences(row, other).join("; ")}.` : `The database lacks ${name}.`,
      );
    }
    for (const row of held)
      this.#problems.add(row.index, `No entry made ${nameOf(table, row)}, which has the index ${row.index}.`);
  }
}

function isChanging(table: string): boolean {
  return PROJECTIONS[table as keyof typeof PROJECTIONS] === "changing";
}

function keyOf(table: string, row: Row): string {
  return String(isChanging(table) ? row.id : row.index);
}
