import { isContentOf } from "../../ledger/draft.ts";
import type { Entry } from "../../model/events.ts";
import { fromBase64, type LineOf } from "../lines.ts";
import type { Problems } from "./problems.ts";

const PAGE = 4_096;
const [UNSEEN, PRESENT, ABSENT] = [0, 1, 2];

/** Holds each content to its entry, and each absence to an erasure, which comes later. It keeps a byte for an entry. */
export class ContentCheck {
  erased = 0;
  withheld = 0;
  readonly #pages = new Map<number, Uint8Array>();
  readonly #problems: Problems;

  constructor(problems: Problems) {
    this.#problems = problems;
  }

  /** True when the content is there, and is the entry's own. */
  check({ index, content, salt, withheld }: LineOf<"entry">, entry: Entry, mayWithhold: boolean): boolean {
    if (content !== undefined) {
      const fits = isContentOf(entry, fromBase64(salt ?? ""), content);
      if (!fits)
        this.#problems.add(
          index,
          `The content of entry ${index} has been ${entry.content === null ? "added" : "changed"}.`,
        );
      this.#set(index, PRESENT);
      return fits;
    }
    if (entry.content === null) return false;
    if (withheld && mayWithhold) this.withheld += 1;
    else this.#set(index, ABSENT);
    return false;
  }

  /** `done` says that the erasure was made before the first content was read, so that none of it may be there. */
  erasure({ index: own, ranges }: Entry<"content.erased">, done: boolean): void {
    let next = 0;
    for (const [first, last] of ranges) {
      for (let index = Math.max(first, next); index <= last && index < own; index++) {
        const state = this.#pages.get(Math.floor(index / PAGE))?.[index % PAGE];
        if (state === PRESENT && done)
          this.#problems.add(index, `The content of entry ${index} is there, though entry ${own} erased it.`);
        if (state !== ABSENT) continue;
        this.#set(index, UNSEEN);
        this.erased += 1;
      }
      next = Math.max(next, last + 1);
    }
  }

  finish(): void {
    for (const [page, states] of this.#pages) {
      for (let offset = states.indexOf(ABSENT); offset >= 0; offset = states.indexOf(ABSENT, offset + 1)) {
        const index = page * PAGE + offset;
        this.#problems.add(index, `The content of entry ${index} is gone, and no erasure covers it.`);
      }
    }
  }

  #set(index: number, state: number): void {
    const page = Math.floor(index / PAGE);
    const states = this.#pages.get(page) ?? new Uint8Array(PAGE);
    states[index % PAGE] = state;
    this.#pages.set(page, states);
  }
}
