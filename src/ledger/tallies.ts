// What a decision adds to the counters, and under which keys. Live decisions, the tables and trials all go by this.
import type { DecisionRecord, Measure } from "../model/decision.ts";
import { digestOf } from "../model/digest.ts";

export type Scope = "task" | "principal" | "project" | "value";

export type Tally = {
  counter: string;
  keys: Record<"task" | "principal", string> & Partial<Record<Scope, string>>;
  amount: string | undefined;
};

/** Whose call it is. A sub-agent's calls count for the task of the outermost agent. */
export type Counted = Pick<DecisionRecord, "owner" | "principal" | "countedTask">;

type Stated = Record<string, { amount?: number | null | undefined; value?: string | null | undefined }>;

/** A policy's measures as the ledger keeps them: the amount in decimals, and only a digest of the value. */
export function measuresOf(stated: Stated = {}): Record<string, Measure> {
  return Object.fromEntries(
    Object.entries(stated).map(([counter, { amount, value }]) => [
      counter,
      {
        ...(amount != null && { amount: String(amount) }),
        ...(value != null && { value: digestOf([counter, value]) }),
      },
    ]),
  );
}

export function talliesOf(
  { owner, principal: { caller, account }, countedTask }: Counted,
  counters: string[],
  measures: Record<string, Measure> = {},
): Tally[] {
  if (owner === null) return [];
  const principal = { caller, account_provider: account?.provider ?? null, account_id: account?.id ?? null };
  return counters.map((counter) => {
    const measure = Object.hasOwn(measures, counter) ? measures[counter] : undefined;
    const keys = {
      task: digestOf([counter, owner.project, countedTask ?? owner.task]),
      principal: digestOf([counter, principal]),
      ...(measure && { project: digestOf([counter, { project: owner.project }]) }),
      ...(measure?.value !== undefined && { value: measure.value }),
    };
    return { counter, keys, amount: measure?.amount };
  });
}
