import type { DecisionContent } from "../gate/decide/decision-entry.ts";
import type { Gate } from "../gate/gate.ts";
import type { Entry } from "../model/events.ts";
import type { Policy } from "../policy/runtime/policy.ts";
import { SimulatedCounts } from "./counts.ts";
import { SimulatedMarks } from "./marks.ts";
import { rejudge } from "./rejudge.ts";

/** Judges decisions again in the ledger's order, each with the counts and marks that the earlier answers would leave. */
export class Simulation {
  readonly counts: SimulatedCounts;
  readonly marks: SimulatedMarks | null;
  readonly #gate: Gate;
  readonly #policy: Policy;

  /** It goes on from what `trial` has stored. `decisions` are those that will be judged. */
  constructor(gate: Gate, policy: Policy, trial: string, decisions: { index: number; at: string }[]) {
    const times = decisions.map(({ at }) => Date.parse(at));
    const [first, last] = [decisions[0]?.index ?? 0, decisions.at(-1)?.index ?? 0];
    const span = { first, last, earliest: Math.min(...times), latest: Math.max(...times) };
    this.counts = new SimulatedCounts(gate.db, trial, span);
    this.marks = policy.marks.size > 0 ? new SimulatedMarks(gate, trial) : null;
    this.#gate = gate;
    this.#policy = policy;
  }

  async judge(entry: Entry<"decision.made">, content: DecisionContent): ReturnType<typeof rejudge> {
    const policy = this.#policy;
    const marks = await this.marks?.marksAt(entry, content);
    const candidate: Policy = marks
      ? { ...policy, authorize: (input) => policy.authorize({ ...input, marks }) }
      : policy;
    const judged = await rejudge(this.#gate, candidate, entry, content, this.counts.historyAt(entry));
    const { verdict } = judged.evaluation;
    // An answer that differs only for want of a secret says nothing of what the counters would have held.
    if (judged.difference || verdict.outcome === entry.decision.outcome) {
      this.counts.record(entry, verdict);
      await this.marks?.record(entry, content, marks ?? {}, verdict);
    }
    return judged;
  }
}
