// A person who has signed in through an issuer makes a machine's own secret an agent's key.
import { forbidden } from "../../identity/access.ts";
import { credentialOf, findApiKey } from "../../identity/api-keys.ts";
import { sealed } from "../../identity/seal.ts";
import type { SignedIn } from "../../identity/sign-in.ts";
import type { EnrolmentRequest } from "../../model/enrolment.ts";
import { conflict } from "../../model/errors.ts";
import { badInput, checkName } from "../../model/limits.ts";
import { personField } from "../../model/person.ts";
import type { ApiKey } from "../../model/principal.ts";
import { secondsAfter, timestamp } from "../../model/time.ts";
import { commitAs } from "../commit.ts";
import type { Gate } from "../gate.ts";
import { appendKey } from "./keys.ts";
import { rememberPerson } from "./people.ts";
import { agentScope } from "./renewal.ts";

const MAX_MACHINE_LENGTH = 255;

export async function enrol(
  gate: Gate,
  issuer: string,
  { credential, mayEnrol, refreshToken }: SignedIn,
  request: EnrolmentRequest,
): Promise<{ key: ApiKey; renews: boolean }> {
  const { caller, person } = credential;
  if (!mayEnrol)
    throw forbidden(`${person ?? caller} may not enrol a machine: the rule that matches them lacks enrol.`);
  if (!person) {
    throw forbidden("The issuer named no person: its ID token lacks the personClaim, or marks it as unverified.");
  }
  const machine = checkName("machine", request.machine, MAX_MACHINE_LENGTH);
  const sealedToken =
    refreshToken &&
    (await sealed(refreshToken, request.seal).catch(() => {
      throw badInput("The link is damaged. Copy all of it from the terminal.");
    }));
  const digest = `sha256:${request.digest}`;
  const subject = `${person}/${machine}`;

  const key = await commitAs(gate, credential, async (transaction) => {
    const { db, now } = transaction;
    if (await findApiKey(db, "secret_digest", digest)) {
      throw conflict("This link has been used. Run throughline login for a new one.");
    }
    // The machine's name is the person's own word, and must not make them another's caller.
    const others = db.selectFrom("api_keys").select("id").where("subject", "=", subject);
    if (await others.where("person", "is distinct from", person).executeTakeFirst()) {
      throw conflict(`The subject ${subject} is taken. Give throughline login another --machine.`);
    }
    const expiresAt = secondsAfter(now, gate.enrolmentSeconds);
    const made = appendKey(
      transaction,
      caller,
      { ...agentScope(credential), subject, person, expiresAt, machine },
      digest,
    );
    await db.insertInto("installations").values({ key_id: made.id, machine, host: "" }).execute();
    if (sealedToken) {
      const renewal = { key_id: made.id, issuer, caller, sealed_token: sealedToken, busy_until: timestamp(now) };
      await db.insertInto("renewals").values(renewal).execute();
    }
    return made;
  });
  await rememberPerson(gate, credential);
  return { key, renews: Boolean(sealedToken) };
}

/** Whoever holds an enrolled key may end it, even once it has expired, so that it is never renewed. */
export async function endEnrolment(gate: Gate, digest: string): Promise<void> {
  const key = await findApiKey(gate.db, "secret_digest", digest);
  if (key?.machine == null) throw forbidden("This is not the key of an enrolled machine.");
  const { id } = key;
  const holder = credentialOf(key);
  await gate.ledger.commit(async ({ db, append }) => {
    await db.deleteFrom("renewals").where("key_id", "=", id).execute();
    if ((await findApiKey(db, "id", id))?.revokedAt !== null) return;
    append({ type: "key.revoked", key: id, ...personField(holder) }, holder.caller);
  }, holder.caller);
}
