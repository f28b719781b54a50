// What the gate knows of a person who has shown it no credential just now.
import { has } from "../../identity/access.ts";
import { credentialOf, keyInForce, scopeOf, toApiKey } from "../../identity/api-keys.ts";
import { isRemoved, toPerson } from "../../model/person.ts";
import type { Credential } from "../../model/principal.ts";
import { timestamp } from "../../model/time.ts";
import type { Gate } from "../gate.ts";

/** Keeps what an issuer has just said of someone who signed in, or whose enrolment it renewed. */
export async function rememberPerson({ db, now }: Gate, credential: Credential): Promise<void> {
  const { caller, person, keyId } = credential;
  if (keyId !== null) return;
  if (!person) return forgetCaller({ db }, caller);
  const known = { person, scope: scopeOf(credential), at: timestamp(now()) };
  await db
    .insertInto("known_people")
    .values({ caller, ...known })
    .onConflict((conflict) => conflict.column("caller").doUpdateSet(known))
    .execute();
}

export async function forgetCaller({ db }: Pick<Gate, "db">, caller: string): Promise<void> {
  await db.deleteFrom("known_people").where("caller", "=", caller).execute();
}

/**
 * What a person could act with: their recent sign-ins through an issuer, and then their keys, newest first. It is for
 * a channel that has itself proved who they are. Use one of them whole, as two added together are wider than either.
 */
export async function credentialsOf(gate: Gate, name: string): Promise<Credential[]> {
  const [person, now] = [toPerson(name), gate.now()];
  const view = await gate.views.fresh();
  const known = await gate.db
    .selectFrom("known_people")
    .selectAll()
    .where("person", "=", person)
    .orderBy("at", "desc")
    .execute();
  const keys = await gate.db
    .selectFrom("api_keys")
    .selectAll()
    .where("person", "=", person)
    .where(keyInForce(now))
    .orderBy("index", "desc")
    .execute();
  const signedIn = known.flatMap(({ caller, scope, at }): Credential[] => {
    const expiresAt = Date.parse(at) + gate.rememberPeopleSeconds * 1000;
    return expiresAt > now ? [{ ...scope, caller, person, keyId: null, expiresAt }] : [];
  });
  const removed = await view.removed();
  return [...signedIn, ...keys.map(toApiKey).map(credentialOf)].filter(
    (credential) => !has(credential, "ACT") && !isRemoved(removed, credential),
  );
}
