/** The rule that answers each of the gate's questions. Every policy module has all three. */
export const ENTRY_POINTS = {
  authorize: "throughline/authorize/verdict",
  vote: "throughline/approvals/vote/verdict",
  binding: "throughline/evidence/binding/verdict",
} as const;

export type EntryPoint = keyof typeof ENTRY_POINTS;
