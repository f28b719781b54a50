// From a verified token's claims to a caller or an account.
import type { JWTPayload } from "jose";
import { isJsonObject } from "../model/json.ts";
import { isReserved, toPerson } from "../model/person.ts";
import type { Account, Credential } from "../model/principal.ts";
import { forbidden, unauthenticated } from "./access.ts";
import type { CallerRule, IssuerSettings } from "./issuer-settings.ts";

export type Claims = JWTPayload & { exp: number };

const KEEPABLE = /^[^\p{Cc}\p{Cs}]{1,512}$/u;

export function accountFrom({ issuer, provider, organizationClaim }: IssuerSettings, claims: Claims): Account {
  const claimed = organizationClaim === undefined ? null : (claimAt(claims, organizationClaim) ?? null);
  const organization =
    claimed === null ? null : nameFrom(typeof claimed === "number" ? String(claimed) : claimed, organizationClaim);
  return { provider: provider as string, id: nameFrom(claims.sub, "sub"), organization, assurance: "VERIFIED", issuer };
}

/** The first rule that matches decides. Adding rules together could give one's permissions in another's projects. */
export function ruleFor(settings: IssuerSettings, claims: Claims): CallerRule {
  const rule = settings.callers?.find(({ when }) => matches(when, claims));
  if (rule) return rule;
  throw forbidden(`The token is valid, but no rule under this issuer's callers matches ${callerOf(settings, claims)}.`);
}

export function callerFrom(settings: IssuerSettings, claims: Claims): Credential {
  const { personClaim } = settings;
  const caller = callerOf(settings, claims);
  const rule = ruleFor(settings, claims);
  const list = (field: "groups" | "projects" | "agents" | "roles"): string[] | null => {
    const given = rule[field];
    if (given === undefined || Array.isArray(given)) return given ?? null;
    requireSent(claims, given.claim);
    // A claim that is missing gives none, never any.
    return valuesAt(claims, given.claim).filter(
      (value): value is string => typeof value === "string" && KEEPABLE.test(value),
    );
  };
  return {
    caller,
    person: personClaim === undefined ? null : personFrom(claims, personClaim),
    keyId: null,
    expiresAt: claims.exp * 1000,
    permissions: rule.permissions,
    groups: list("groups") ?? [],
    projects: list("projects"),
    agents: list("agents"),
    roles: list("roles"),
    attests: rule.attests ?? [],
  };
}

/** Anyone can type an address into their profile, so one that the issuer marks as unverified names nobody. */
function personFrom(claims: Claims, claim: string): string | null {
  const value = claimAt(claims, claim);
  if (typeof value !== "string" || !KEEPABLE.test(value.trim())) return null;
  const person = toPerson(value);
  const isEmail = typeof claims.email === "string" && toPerson(claims.email) === person;
  // Cognito sends the mark as a string, and Entra ID's is xms_edov.
  const marks = [claimAt(claims, `${claim}_verified`), ...(isEmail ? [claims.email_verified, claims.xms_edov] : [])];
  const isUnverified = marks.some((mark) => mark != null && !/^(true|1)$/i.test(String(mark)));
  return isUnverified || isReserved(person) ? null : person;
}

function callerOf({ issuer }: IssuerSettings, claims: Claims): string {
  return `oidc:${issuer}#${nameFrom(claims.sub, "sub")}`;
}

/** To pass over a rule that only a withheld claim could settle might give them a later, wider one. */
function matches(when: CallerRule["when"], claims: Claims): boolean {
  const isMatch = Object.entries(when).every(
    ([claim, wanted]) =>
      isWithheld(claims, claim) ||
      [claimAt(claims, claim), ...valuesAt(claims, claim)].some((value) =>
        [wanted].flat().some((pattern) => fits(pattern, value)),
      ),
  );
  if (isMatch) for (const claim of Object.keys(when)) requireSent(claims, claim);
  return isMatch;
}

/** OpenID Connect's distributed claims, and Entra ID's short form of them. */
function isWithheld(claims: Claims, claim: string): boolean {
  const name = claim.replace(/^\//, "");
  const isElsewhere = isJsonObject(claims._claim_names) && Object.hasOwn(claims._claim_names, name);
  return claimAt(claims, claim) === undefined && (isElsewhere || (name === "groups" && Boolean(claims.hasgroups)));
}

function requireSent(claims: Claims, claim: string): void {
  if (!isWithheld(claims, claim)) return;
  throw forbidden(
    `The issuer left ${claim} out of the token, as Entra ID does for someone in over 200 groups (a groups overage). ` +
      "Have it send only the groups that are assigned to this application, or match on app roles.",
  );
}

/** A pattern may end in `*`, which stands for any rest. */
function fits(pattern: string | number | boolean, value: unknown): boolean {
  if (typeof pattern !== "string" || !pattern.endsWith("*")) return pattern === value;
  return typeof value === "string" && value.startsWith(pattern.slice(0, -1));
}

function valuesAt(claims: Claims, claim: string): unknown[] {
  const value = claimAt(claims, claim) ?? [];
  // Scopes come as a list from some issuers, and as one spaced string from others.
  return typeof value === "string" && /^\/?(scp|scope)$/.test(claim)
    ? value.split(" ").filter(Boolean)
    : [value].flat();
}

/** A claim by its name, or a nested one by its JSON Pointer. Names often hold dots, so a dot separates nothing. */
export function claimAt(claims: Claims, claim: string): unknown {
  const steps = claim.startsWith("/")
    ? claim
        .slice(1)
        .split("/")
        .map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~"))
    : [claim];
  return steps.reduce<unknown>(
    (value, step) => (isJsonObject(value) && Object.hasOwn(value, step) ? value[step] : undefined),
    claims,
  );
}

function nameFrom(value: unknown, claim: string | undefined): string {
  if (typeof value === "string" && KEEPABLE.test(value)) return value;
  throw unauthenticated(`The token's ${claim} claim is not one name of at most 512 characters.`);
}
