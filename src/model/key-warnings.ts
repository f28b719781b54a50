import type { Scope } from "./principal.ts";

type Reach = Pick<Scope, "permissions" | "projects" | "agents" | "roles">;

/** The ways in which a key can do less than its permissions suggest, a sentence each. */
export function keyWarnings({ permissions, projects, agents, roles }: Reach): string[] {
  const limits = Object.entries({ projects, agents, roles }).flatMap(([field, names]) =>
    names ? [{ field, names }] : [],
  );
  const warnings = limits.flatMap(({ field, names }) => {
    const remedy = `For all ${field}, leave the list out.`;
    if (names.length === 0) return [`Its list of ${field} is empty, so it reaches nothing. ${remedy}`];
    const patterns = names.filter((name) => name.includes("*"));
    return patterns.map((name) => `Its ${field} are exact names, so ${name} is no pattern. ${remedy}`);
  });
  if (limits.length > 0 && permissions.includes("EDIT_POLICY"))
    warnings.push("EDIT_POLICY does nothing on a key that is limited to some projects, agents or roles.");
  return warnings;
}
