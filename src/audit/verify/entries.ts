import { EMPTY_TREE, extend, leafHash, provesInclusion, rootOf, type Tree } from "../../ledger/merkle.ts";
import type { Checkpoint } from "../../ledger/note.ts";
import { fromBase64, type LineOf, toBase64 } from "../lines.ts";
import type { Problems } from "./problems.ts";

/** Holds entries to their order and to the tree: a complete file's by rebuilding it, a partial one's by their proofs. */
export class EntryCheck {
  count = 0;
  /** Set once an entry has been found wrong. No root can match after that, and saying so would add nothing. */
  broken = false;
  readonly #problems: Problems;
  /** The checkpoint that proofs lead to, in a partial file. */
  readonly #provedUnder: Checkpoint | null;
  readonly #roots: Map<number, Buffer | null>;
  #tree: Tree = EMPTY_TREE;
  #next = 0;

  /** `sizes` are those at which the root will be wanted. */
  constructor(problems: Problems, provedUnder: Checkpoint | null, sizes: number[]) {
    this.#problems = problems;
    this.#provedUnder = provedUnder;
    this.#roots = new Map(sizes.map((size) => [size, size === 0 ? rootOf([]) : null]));
  }

  /** False for an entry that is known not to be the signed one. */
  check(line: LineOf<"entry">): boolean {
    const { index, body, hash, proof = [], stored } = line;
    this.count += 1;
    if (!this.#isInOrder(line)) return false;
    if (this.#provedUnder) {
      const { size, root } = this.#provedUnder;
      const proved = provesInclusion(leafHash(body), index, size, proof.map(fromBase64), root);
      return (
        proved || this.fail(index, `Entry ${index} is not the one that was signed, or its proof has been changed.`)
      );
    }
    const { tree, hashes } = extend(this.#tree, body);
    this.#tree = tree;
    if (this.#roots.has(tree.size)) this.#roots.set(tree.size, rootOf(tree.frontier));
    if (toBase64(hashes[0] as Buffer) !== hash)
      return this.fail(index, `Entry ${index} has been changed: it does not match its hash.`);
    if (stored && !this.broken && stored.hashes !== toBase64(Buffer.concat(hashes))) {
      const first = index + 1 - 2 ** (hashes.length - 1);
      this.fail(
        index,
        `The hashes stored with entry ${index} do not match entries ${first} to ${index}. One of those has been changed.`,
      );
    }
    return true;
  }

  /** The root of the first `size` entries. Null when fewer were read. */
  rootAt(size: number): Buffer | null {
    return size === this.#tree.size ? rootOf(this.#tree.frontier) : (this.#roots.get(size) ?? null);
  }

  /** Checks a complete file's entries against the checkpoint that covers them. */
  finish({ size, root }: Checkpoint): void {
    if (this.#next < size) this.fail(this.#next, `${span(this.#next, size)} missing from the end.`);
    else if (this.#next > size)
      this.fail(size, `${span(size, this.#next)} not covered by the checkpoint, and must have been added.`);
    else if (!this.broken && !this.rootAt(size)?.equals(root)) {
      this.fail(null, "The entries do not give the signed root. At least one has been changed together with its hash.");
    }
  }

  fail(index: number | null, message: string): false {
    this.broken = true;
    this.#problems.add(index, message);
    return false;
  }

  #isInOrder({ index, position }: LineOf<"entry">): boolean {
    const place = this.#provedUnder ? (position ?? -1) : index;
    if (place < this.#next) return this.fail(index, `Entry ${index} is repeated or out of order.`);
    if (place > this.#next && this.#provedUnder)
      this.fail(index, `What came before entry ${index} is missing or out of order.`);
    else if (place > this.#next) this.fail(this.#next, `${span(this.#next, place)} missing or out of order.`);
    this.#next = place + 1;
    return true;
  }
}

function span(start: number, end: number): string {
  return end - start === 1 ? `Entry ${start} is` : `Entries ${start} to ${end - 1} are`;
}
