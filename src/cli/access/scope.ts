import type { Scope } from "../../model/principal.ts";
import { fromNow } from "../terminal/duration.ts";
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

export function describeExpiry({
  expiresAt,
  renews,
}: {
  expiresAt: string | null;
  renews?: boolean | undefined;
}): string {
  if (expiresAt === null) return "never";
  const when = Date.parse(expiresAt) > Date.now() ? fromNow(expiresAt) : `expired ${fromNow(expiresAt)}`;
  return renews ? `${when}, renews` : when;
}
