// The marks that a candidate would have set: the real ones, less those that it would not have, and its own.
import type { DecisionContent } from "../gate/decide/decision-entry.ts";
import type { Gate } from "../gate/gate.ts";
import { outermostOf } from "../gate/marks/carry.ts";
import { marksOn } from "../gate/marks/records.ts";
import { digestOf } from "../model/digest.ts";
import type { Entry } from "../model/events.ts";
import type { Mark } from "../model/mark.ts";
import type { AuthorizeInput } from "../policy/input.ts";
import { newMarks } from "../policy/runtime/guarantees.ts";
import type { AuthorizeVerdict } from "../policy/verdict.ts";
import type { Tables } from "../store/tables.ts";

export type MarkChange = Omit<Tables["policy_trial_marks"], "trial">;

type Marks = NonNullable<AuthorizeInput["marks"]>;

/** A conversation whose marks a session has, if they were set before an index. */
type Source = { project: string; conversation: string; before: number };

type Stored = { changes: MarkChange[]; real: Mark[] };

/** Serves one chunk of a trial, in the ledger's order. */
export class SimulatedMarks {
  /** What this chunk adds to those that the trial has stored. */
  readonly changes: MarkChange[] = [];
  readonly #gate: Gate;
  readonly #trial: string;
  readonly #sources = new Map<string, Source[]>();
  readonly #stored = new Map<string, Stored>();

  constructor(gate: Gate, trial: string) {
    this.#gate = gate;
    this.#trial = trial;
  }

  async marksAt({ decision, index }: Entry<"decision.made">, { input }: DecisionContent): Promise<Marks> {
    const real = new Map(Object.entries(input.marks ?? {}));
    const own = new Map<string, Marks[string]>();
    for (const source of await this.#sourcesOf(decision.session)) {
      const stored = await this.#read(source);
      const key = keyOf(source);
      const before = Math.min(source.before, index);
      for (const change of [...stored.changes, ...this.changes.filter(({ conversation }) => conversation === key)]) {
        const { name } = change;
        const clears = ({ cleared, ...mark }: Mark): boolean =>
          mark.name === name && cleared !== null && cleared.index > change.index && cleared.index < before;
        if (!change.set && real.get(name)?.decision === change.decision) real.delete(name);
        if (change.set && change.index < before && !stored.real.some(clears))
          own.set(name, { id: "", decision: change.decision, at: Date.parse(change.at) });
      }
    }
    return Object.fromEntries([...own, ...real]);
  }

  async record(
    { decision, index, at }: Entry<"decision.made">,
    content: DecisionContent,
    marks: Marks,
    verdict: AuthorizeVerdict,
  ): Promise<void> {
    const [real, simulated] = [newMarks(content), newMarks({ input: { ...content.input, marks }, verdict })];
    const sources = await this.#sourcesOf(decision.session);
    for (const source of sources.filter(({ before }) => before === Number.POSITIVE_INFINITY)) {
      for (const name of [...real, ...simulated].filter((each) => real.includes(each) !== simulated.includes(each))) {
        const set = simulated.includes(name);
        this.changes.push({ conversation: keyOf(source), name, index, at, decision: decision.id, set });
      }
    }
  }

  async #sourcesOf(id: string | null): Promise<Source[]> {
    if (id === null) return [];
    const view = this.#gate.views.current();
    const found = this.#sources.get(id) ?? [];
    if (found.length > 0) return found;
    const pending: [id: string, before: number][] = [[id, Number.POSITIVE_INFINITY]];
    const seen = new Set<string>();
    for (const [next, before] of pending) {
      const session = seen.has(next) ? null : await view.session(next);
      seen.add(next);
      if (!session) continue;
      const { project, conversation, resumes, index } = session;
      if (!found.some((each) => each.project === project && each.conversation === conversation))
        found.push({ project, conversation, before });
      const outermost = await outermostOf(view, session);
      pending.push([outermost.id, before]);
      if (resumes !== null) pending.push([resumes, Math.min(before, index)]);
    }
    this.#sources.set(id, found);
    return found;
  }

  async #read(source: Source): Promise<Stored> {
    const { db } = this.#gate;
    const key = keyOf(source);
    const changes = db.selectFrom("policy_trial_marks").selectAll().where("trial", "=", this.#trial);
    const stored = this.#stored.get(key) ?? {
      changes: await changes.where("conversation", "=", key).execute(),
      real: await marksOn(db, source.project, source.conversation),
    };
    this.#stored.set(key, stored);
    return stored;
  }
}

function keyOf({ project, conversation }: Source): string {
  return digestOf([project, conversation]);
}
