import { ThroughlineError } from "../model/errors.ts";
import type { Credential, Permission, Scope } from "../model/principal.ts";

/** Where something belongs. A decision that named no known session belongs nowhere. */
export type Place = { project: string | null; agent: string | null; role: string | null };

export const NOWHERE: Place = { project: null, agent: null, role: null };

export function unauthenticated(message: string): ThroughlineError {
  return new ThroughlineError("UNAUTHENTICATED", message);
}

export function forbidden(message: string): ThroughlineError {
  return new ThroughlineError("FORBIDDEN", message);
}

export function has(credential: Credential, ...permissions: Permission[]): boolean {
  return permissions.some((permission) => credential.permissions.includes(permission));
}

/** Any one of them will do. */
export function requirePermission(credential: Credential, ...permissions: Permission[]): void {
  if (has(credential, ...permissions)) return;
  throw forbidden(`This takes the permission ${permissions.join(" or ")}, which ${credential.caller} lacks.`);
}

export function isUnlimited({ projects, agents, roles }: Credential): boolean {
  return projects === null && agents === null && roles === null;
}

/** For what reaches across projects, such as the policy and raw ledger entries. */
export function requireUnlimited(credential: Credential, ...permissions: Permission[]): void {
  requirePermission(credential, ...permissions);
  if (!isUnlimited(credential)) throw forbidden("This takes a credential for all projects, agents and roles.");
}

export function allows(list: string[] | null, name: string | null): boolean {
  return list === null || (name !== null && list.includes(name));
}

export function covers({ projects, agents, roles }: Credential, { project, agent, role }: Place): boolean {
  return allows(projects, project) && allows(agents, agent) && allows(roles, role);
}

/** Checks those of the three that are given. The refusal leaves the name out, since it may be from another's record. */
export function requireCovers(credential: Credential, place: Partial<Record<keyof Place, string>>): void {
  for (const field of ["project", "agent", "role"] as const) {
    const [name, allowed] = [place[field], credential[`${field}s`]];
    if (name !== undefined && !allows(allowed, name)) {
      const own = allowed?.join(", ") || "none";
      throw forbidden(
        `${credential.caller} is not allowed that ${field}. Its own are: ${own}. Use a credential that is.`,
      );
    }
  }
}

/** An agent reads its own records, and anyone else those within their projects, agents and roles. */
export function mayRead(credential: Credential, place: Place, caller: string): boolean {
  if (!has(credential, "ACT")) return covers(credential, place);
  const within = (field: keyof Place): boolean =>
    place[field] === null || allows(credential[`${field}s`], place[field]);
  return caller === credential.caller && within("project") && within("agent") && within("role");
}

/** These permissions in every project, with no group and nothing to attest. */
export function unlimitedScope(permissions: Permission[]): Scope {
  return { permissions, groups: [], projects: null, agents: null, roles: null, attests: [] };
}
