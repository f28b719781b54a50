import { isDeepStrictEqual } from "node:util";
import type { Projections } from "../../store/tables.ts";

export type Row = Record<string, unknown> & { index: number };

/** Every projection, and whether a later entry can change one of its rows. */
export const PROJECTIONS: Record<keyof Projections, "fixed" | "changing"> = {
  api_keys: "changing",
  approvals: "changing",
  decisions: "fixed",
  erasures: "fixed",
  freezes: "changing",
  invocations: "fixed",
  marks: "changing",
  mentions: "fixed",
  policy_activations: "fixed",
  policy_proposals: "changing",
  policy_revisions: "fixed",
  removals: "changing",
  reworks: "fixed",
  rotations: "fixed",
  sessions: "changing",
  spends: "fixed",
  standing_grants: "changing",
  tallies: "fixed",
  votes: "fixed",
};

const MAX_VALUE_LENGTH = 100;

/** How a row differs from the one that the ledger gives, with a clause for each column. Empty when it does not. */
export function differences(due: Row, held: Row): string[] {
  return Object.keys({ ...due, ...held }).flatMap((column) => {
    const [expected, actual] = [due[column] ?? null, held[column] ?? null];
    if (expected === actual || isDeepStrictEqual(expected, actual)) return [];
    return [`${column} is ${show(actual)} where the ledger says ${show(expected)}`];
  });
}

export function nameOf(table: string, { id }: Row): string {
  return typeof id === "string" ? `the row ${id} of ${table}` : `a row of ${table}`;
}

function show(value: unknown): string {
  const text = JSON.stringify(value);
  return text.length > MAX_VALUE_LENGTH ? `${text.slice(0, MAX_VALUE_LENGTH).toWellFormed()}…` : text;
}
