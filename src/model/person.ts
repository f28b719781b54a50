// The human behind a credential. One person may have many callers, and their agents' keys are theirs too.
import { badInput, checkName } from "./limits.ts";

/** A caller, and its person if it has one. */
export type Somebody = { caller: string; person?: string | null | undefined };

/** Someone with no person counts as their caller. */
export function nameOf({ caller, person }: Somebody): string {
  return person ?? caller;
}

export function isSamePerson(one: Somebody, other: Somebody): boolean {
  return one.caller === other.caller || nameOf(one) === nameOf(other);
}

/** `removed` holds the names of persons and of callers. */
export function isRemoved(removed: Set<string>, somebody: Somebody): boolean {
  return removed.has(somebody.caller) || removed.has(nameOf(somebody));
}

/** For an entry or a policy's input, where the field is left out when there is no person. */
export function personField({ person }: Pick<Somebody, "person">): { person?: string } {
  return person ? { person } : {};
}

/** Persons are kept in one spelling, so that everything after this compares them exactly. */
export function toPerson(name: string): string {
  return name.trim().toLowerCase().normalize("NFC");
}

export function isCaller(name: string): boolean {
  return /^(key|oidc):/.test(name);
}

/** A person's name stands where a caller's would, so it must not pass for one. */
export function isReserved(person: string): boolean {
  return isCaller(person) || person === "server";
}

export function checkPerson(field: string, name: string, maxLength: number): string {
  const person = toPerson(checkName(field, name, maxLength));
  if (isReserved(person)) throw badInput(`${field} is a caller's name. Give a person's, such as their email address.`);
  return person;
}

/** A caller's name as it is, and a person's in its one spelling. */
export function toName(name: string): string {
  return isCaller(name) ? name : toPerson(name);
}
