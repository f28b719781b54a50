import type { Provenance } from "../../model/policy.ts";

export const PROVENANCE: Record<Provenance, string> = {
  SHIPPED: "Its Rego is the built-in Rego.",
  RECOMPILED: "The server compiled its sources and got the same module.",
  UNVERIFIED:
    "The server has not verified that its sources are the module's, which takes the same version of opa there.",
};

export function counted(count: number, thing: string): string {
  return `${count.toLocaleString("en")} ${thing}${count === 1 ? "" : "s"}`;
}
