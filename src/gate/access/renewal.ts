// An enrolled key is renewed as it is used, for as long as the issuer still lets its person in. The machine does
// nothing for it, so every client gets it.
import { forbidden } from "../../identity/access.ts";
import { findApiKey, scopeOf } from "../../identity/api-keys.ts";
import { sealed, sealOf, unsealed } from "../../identity/seal.ts";
import { messageOf, ThroughlineError } from "../../model/errors.ts";
import { isRemoved } from "../../model/person.ts";
import type { ApiKey, Credential, Scope } from "../../model/principal.ts";
import { secondsAfter, timestamp } from "../../model/time.ts";
import type { Tables } from "../../store/tables.ts";
import type { Gate } from "../gate.ts";
import { forgetCaller, rememberPerson } from "./people.ts";

/** Whose logins the hooks of the agent hosts see. */
export const HOST_PROVIDERS: string[] = ["anthropic", "cursor", "github", "google", "openai", "opencode"];

/** How long after one attempt the next may start, on any server. An issuer may end a refresh token that is used twice. */
const RETRY_SECONDS = 30;

const MAX_LAPSE_MS = 30 * 86_400_000;

/** An agent reaches what its person does. */
export function agentScope(person: Credential): Scope {
  const attests = person.attests.length > 0 ? person.attests : HOST_PROVIDERS;
  return { ...scopeOf(person), permissions: ["ACT"], groups: [], attests };
}

/** The key as it stands after any renewal that could not wait. One that can wait goes on behind the call. */
export async function renewed(gate: Gate, key: ApiKey, secret: string): Promise<ApiKey> {
  const left = timeLeft(gate, key);
  if (left > 0.5) return key;
  let attempt = gate.renewals.get(key.id);
  if (!attempt || attempt.startedAt + RETRY_SECONDS * 1000 <= gate.now()) {
    const done = renew(gate, key.id, secret).catch((error: unknown) => {
      gate.log.warn({ key: key.id, cause: messageOf(error) }, "An enrolled key was not renewed.");
    });
    attempt = { startedAt: gate.now(), done };
    gate.renewals.set(key.id, attempt);
  }
  if (left > 0.1) return key;
  await attempt.done;
  const current = (await (await gate.views.fresh()).key("id", key.id)) ?? key;
  if (timeLeft(gate, current) > 0) return current;
  const renewal = await gate.db
    .selectFrom("renewals")
    .select("problem")
    .where("key_id", "=", key.id)
    .executeTakeFirst();
  if (!renewal) return current;
  const message = `This machine's key has expired, and is not renewed yet. ${renewal.problem ?? "Try again."}`;
  throw new ThroughlineError("UNAVAILABLE", message, { retryAfterSeconds: 1 });
}

/** As a share of a whole term. */
function timeLeft({ now, enrolmentSeconds }: Gate, { machine, expiresAt, revokedAt }: ApiKey): number {
  if (machine === null || expiresAt === null || revokedAt !== null) return 1;
  return (Date.parse(expiresAt) - now()) / (enrolmentSeconds * 1000);
}

async function renew(gate: Gate, id: string, secret: string): Promise<void> {
  const { db } = gate;
  const key = await (await gate.views.fresh()).key("id", id);
  if (!key || timeLeft(gate, key) > 0.5) return;
  const renewal = await db
    .updateTable("renewals")
    .set({ busy_until: secondsAfter(gate.now(), RETRY_SECONDS) })
    .where("key_id", "=", id)
    .where("busy_until", "<=", timestamp(gate.now()))
    .returningAll()
    .executeTakeFirst();
  if (!renewal) return;

  let person: Credential;
  try {
    person = await askIssuer(gate, key, renewal, secret);
  } catch (error) {
    if (error instanceof ThroughlineError && error.code !== "UNAVAILABLE") return end(gate, renewal, error.message);
    const problem = error instanceof ThroughlineError ? error.message : "The server's log says why.";
    await db.updateTable("renewals").set({ problem }).where("key_id", "=", id).execute();
    throw error;
  }
  await gate.ledger.commit(async ({ db, now, append }) => {
    if ((await findApiKey(db, "id", id))?.revokedAt !== null) return;
    const expiresAt = secondsAfter(now, gate.enrolmentSeconds);
    append({ type: "key.renewed", key: id, expiresAt, scope: agentScope(person) }, "server");
  });
  await rememberPerson(gate, person);
}

async function askIssuer(gate: Gate, key: ApiKey, renewal: Tables["renewals"], secret: string): Promise<Credential> {
  const signIn = gate.issuers.signIn.find(({ issuer }) => issuer === renewal.issuer);
  // During a change of configuration, another server may have it.
  if (!signIn) throw new ThroughlineError("UNAVAILABLE", `This server has no sign-in through ${renewal.issuer}.`);
  if (gate.now() - Date.parse(key.expiresAt as string) > MAX_LAPSE_MS) throw forbidden("It has lain unused too long.");

  const { credential, mayEnrol, refreshToken } = await signIn.refresh(await unsealed(renewal.sealed_token, secret));
  const sealed_token = refreshToken === null ? renewal.sealed_token : await sealed(refreshToken, sealOf(secret));
  await gate.db.updateTable("renewals").set({ sealed_token, problem: null }).where("key_id", "=", key.id).execute();
  if (credential.caller !== renewal.caller || credential.person !== key.person) {
    throw forbidden("The issuer now names another person, or none.");
  }
  if (!mayEnrol || isRemoved(await gate.views.current().removed(), credential)) {
    throw forbidden("Its person may no longer enrol a machine.");
  }
  return credential;
}

async function end(gate: Gate, { key_id: id, caller }: Tables["renewals"], reason: string): Promise<void> {
  await forgetCaller(gate, caller);
  await gate.ledger.commit(async ({ db, append }) => {
    await db.deleteFrom("renewals").where("key_id", "=", id).execute();
    if ((await findApiKey(db, "id", id))?.revokedAt !== null) return;
    append({ type: "key.revoked", key: id }, "server", { comment: `The key was not renewed. ${reason}` });
  });
}
