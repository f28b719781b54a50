import type { Outcome } from "../../model/decision.ts";
import type { Summary } from "../../model/summary.ts";
import { shorten } from "./layout.ts";
import { styled, type Text } from "./print.ts";

export type Summarized = { action: string; summary: Summary | null };

export function outcomeText(outcome: Outcome): Text {
  return styled(outcome === "ALLOW" ? "green" : outcome === "DENY" ? "red" : "yellow", outcome);
}

/** An operation for a list's cell. */
export function summaryText({ action, summary }: Summarized, length: number): string {
  return shorten(`${action} ${summary?.text ?? "(erased)"}`.trimEnd(), length, summary?.omitted);
}
