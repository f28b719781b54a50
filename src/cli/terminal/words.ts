import type { Outcome } from "../../model/decision.ts";
import { isJsonObject } from "../../model/json.ts";
import { shorten } from "./layout.ts";
import { styled, type Text } from "./print.ts";

export type ShownOperation = { action: string; targets: string[]; params: unknown };

export function outcomeText(outcome: Outcome): Text {
  return styled(outcome === "ALLOW" ? "green" : outcome === "DENY" ? "red" : "yellow", outcome);
}

/** An operation for a list's cell. */
export function operationText({ action, targets, params }: ShownOperation, length: number): string {
  const command = isJsonObject(params) && typeof params.command === "string" ? [params.command] : [];
  return shorten([action, ...targets, ...command].join(" "), length);
}
