import type { Outcome } from "../../model/decision.ts";
import type { Provenance } from "../../model/policy.ts";
import { styled, type Text } from "../terminal/print.ts";

export const PROVENANCE: Record<Provenance, string> = {
  SHIPPED: "Its Rego is the built-in Rego.",
  RECOMPILED: "The server compiled its sources and got the same module.",
  UNVERIFIED:
    "The server has not verified that its sources are the module's, which takes the same version of opa there.",
};

export function counted(count: number, thing: string): string {
  return `${count.toLocaleString("en")} ${thing}${count === 1 ? "" : "s"}`;
}

export function outcomeText(outcome: Outcome): Text {
  return styled(outcome === "ALLOW" ? "green" : outcome === "DENY" ? "red" : "yellow", outcome);
}
