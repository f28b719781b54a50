import type { Log } from "../model/log.ts";
import { timestamp } from "../model/time.ts";

/** While it is ahead of the machine, the clock runs this much slower, so that the two meet again. */
const SLEW = 0.001;
/** Servers whose clocks are in step differ by less. */
const MAX_SKEW_MS = 1_000;

/**
 * The gate's time: the machine's, unless that is behind the ledger or has been set back. Then it counts on from the
 * latest time that it knows, because a clock that stood still would let nothing expire.
 */
export class Clock {
  readonly #machine: () => number;
  readonly #log: Log;
  #latest = 0;
  #latestTick = performance.now();
  #wrongBefore = 0;
  #wasAhead = false;

  constructor(machine: () => number, log: Log) {
    this.#machine = machine;
    this.#log = log;
  }

  now(): number {
    const machine = this.#machine();
    const now = this.#atLeast(machine);
    const isAhead = now - machine > (this.#wasAhead ? MAX_SKEW_MS / 2 : MAX_SKEW_MS);
    if (isAhead && !this.#wasAhead) {
      const message =
        "This machine's clock is behind the gate's, which never goes back. See docs/production.md#clocks.";
      this.#log.warn({ machine: timestamp(machine), gate: timestamp(now) }, message);
    }
    this.#wasAhead = isAhead;
    return now;
  }

  /** How far the machine's clock is behind, in milliseconds. */
  get lead(): number {
    return Math.max(0, this.now() - this.#machine());
  }

  /** For a time that is in the ledger. */
  catchUp(at: string): void {
    const time = Date.parse(at);
    if (time - this.#atLeast(this.#machine()) > MAX_SKEW_MS) this.#wrongBefore = time;
    this.#atLeast(time);
  }

  /** False for a time that this clock gave before it learned how far behind the ledger it was. */
  standsBy(at: string): boolean {
    return this.#wrongBefore === 0 || Date.parse(at) >= this.#wrongBefore;
  }

  #atLeast(time: number): number {
    const tick = performance.now();
    this.#latest = Math.max(time, this.#latest + (tick - this.#latestTick) * (1 - SLEW));
    this.#latestTick = tick;
    return Math.floor(this.#latest);
  }
}
