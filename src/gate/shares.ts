type Waiting = { amount: number; start(): void };

/** Says how much the work holds from now on, once that is known better. */
export type Hold = (amount: number) => void;

/**
 * Shares something that costs the server, so that a caller who asks for much of it waits behind itself. Work that is
 * larger than a share runs once it is alone.
 */
export class Shares {
  readonly #each: number;
  readonly #all: number;
  readonly #held = new Map<string, number>();
  /** A map keeps its keys in the order of their insertion, which is the order of their turns. */
  readonly #waiting = new Map<string, Waiting[]>();
  #total = 0;
  #isWaking = false;

  constructor(each: number, all: number = Number.POSITIVE_INFINITY) {
    this.#each = each;
    this.#all = all;
  }

  /** Runs `work` as soon as there is room for `amount`, a whole number, and holds that until it has ended. */
  run<Result>(caller: string, amount: number, work: (hold: Hold) => Promise<Result>): Promise<Result> {
    const lane = this.#waiting.get(caller);
    if (!lane && this.#fits(caller, amount)) return this.#start(caller, amount, work);
    return new Promise((resolve) => {
      const waiting = { amount, start: () => resolve(this.#start(caller, amount, work)) };
      if (lane) lane.push(waiting);
      else this.#waiting.set(caller, [waiting]);
    });
  }

  #fits(caller: string, amount: number): boolean {
    const own = this.#held.get(caller) ?? 0;
    return (own === 0 || own + amount <= this.#each) && (this.#total === 0 || this.#total + amount <= this.#all);
  }

  async #start<Result>(caller: string, amount: number, work: (hold: Hold) => Promise<Result>): Promise<Result> {
    let held = 0;
    const hold: Hold = (next) => {
      const own = (this.#held.get(caller) ?? 0) + next - held;
      if (own === 0) this.#held.delete(caller);
      else this.#held.set(caller, own);
      this.#total += next - held;
      if (next < held) this.#wakeSoon();
      held = next;
    };
    hold(amount);
    try {
      return await work(hold);
    } finally {
      hold(0);
    }
  }

  /** In a later turn of the event loop, so that what others have sent meanwhile comes first. */
  #wakeSoon(): void {
    if (this.#isWaking || this.#waiting.size === 0) return;
    this.#isWaking = true;
    setImmediate(() => {
      this.#isWaking = false;
      for (const [caller, lane] of this.#waiting) {
        const next = lane[0] as Waiting;
        if (!this.#fits(caller, next.amount)) continue;
        lane.shift();
        this.#waiting.delete(caller);
        if (lane.length > 0) this.#waiting.set(caller, lane);
        next.start();
      }
    });
  }
}
