/** Gives each lane one item in turn, so that a long lane delays a short one by no more than its own next item. */
export class FairQueue<Item> {
  /** A map keeps its keys in the order of their insertion, which is the order of their turns. */
  readonly #lanes = new Map<string, Item[]>();
  #length = 0;

  get length(): number {
    return this.#length;
  }

  lengthOf(lane: string): number {
    return this.#lanes.get(lane)?.length ?? 0;
  }

  push(lane: string, item: Item): void {
    const items = this.#lanes.get(lane);
    if (items) items.push(item);
    else this.#lanes.set(lane, [item]);
    this.#length += 1;
  }

  /** Takes items until there are none, or until `isEnough` says so of the one just taken. */
  take(isEnough: (item: Item) => boolean = () => false): Item[] {
    const taken: Item[] = [];
    for (const [lane, items] of this.#lanes) {
      const item = items.shift() as Item;
      taken.push(item);
      this.#length -= 1;
      this.#lanes.delete(lane);
      if (items.length > 0) this.#lanes.set(lane, items);
      if (isEnough(item)) break;
    }
    return taken;
  }
}
