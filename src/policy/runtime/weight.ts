import type { AuthorizeInput } from "../input.ts";

/** Past this weight an evaluation may take long enough for those behind it to notice. */
export const COSTLY = 50;

/** What judging a call may cost, counted in ordinary parts. `length` is that of all its text. */
export function weightOf(
  { parts = [], ancestorParts }: Partial<Pick<AuthorizeInput, "parts" | "ancestorParts">>,
  length: number,
): number {
  let weight = length >> 13;
  for (const { targets, steps } of ancestorParts ? [parts, ...Object.values(ancestorParts)].flat() : parts) {
    weight += 1 + ((targets[0]?.length ?? 0) >> 9) + ((steps?.length ?? 0) >> 2);
  }
  return weight;
}
