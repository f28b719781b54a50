import type { Scope } from "../../model/principal.ts";
import type { Detail } from "../terminal/layout.ts";

/** For projects, agents and roles, null means any and an empty list means none. */
export function describeLimit(names: string[] | null): string {
  return names === null ? "any" : names.join(", ") || "none";
}

export function scopeRows({ permissions, projects, agents, roles, groups, attests }: Scope): Detail[] {
  return Object.entries({ permissions, projects, agents, roles, groups, attests }).map(([label, names]) => [
    label,
    describeLimit(names),
  ]);
}
