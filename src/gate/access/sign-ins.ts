// People's browser sessions, and the single-use links that start one. Only digests of their secrets are stored.
import { randomBytes } from "node:crypto";
import { forbidden, has, unauthenticated } from "../../identity/access.ts";
import { scopeOf, secretDigest } from "../../identity/api-keys.ts";
import type { Credential } from "../../model/principal.ts";
import { timestamp } from "../../model/time.ts";
import type { Tables } from "../../store/tables.ts";
import { commitAs } from "../commit.ts";
import type { Gate } from "../gate.ts";
import type { View } from "../view.ts";
import { requireNotRemoved, requireStillValid } from "./authenticate.ts";
import { recordRefusal } from "./refusals.ts";

const LINK_MINUTES = 10;

/**
 * It takes both halves to use a session. A browser sends a cookie to every port of a host, so a development server
 * that an agent starts beside the gate would be handed it. The other half stays in the console's own origin.
 */
export type SessionSecrets = { cookie: string; csrfToken: string };

export async function createSignInLink(
  gate: Gate,
  credential: Credential,
): Promise<{ url: string; expiresAt: string }> {
  const secret = randomSecret();
  const expiresAt = endOf(gate, credential, LINK_MINUTES * 60);
  await save(gate, "link", secret, credential, expiresAt);
  // A browser sends no fragment, so the secret reaches no proxy's log.
  return { url: `${gate.publicUrl}/sign-in#link=${secret}`, expiresAt: timestamp(expiresAt) };
}

export async function redeemSignInLink(gate: Gate, secret: string): Promise<Credential> {
  const row = await gate.db
    .deleteFrom("sign_ins")
    .where((where) => where.and({ kind: "link", digest: secretDigest(secret) }))
    .returningAll()
    .executeTakeFirst();
  const ended = "This link has been used or has expired. Run `throughline console` for a new one.";
  return credentialIn(row, gate, await gate.views.fresh(), ended);
}

export async function startBrowserSession(
  gate: Gate,
  credential: Credential,
): Promise<SessionSecrets & { expiresAt: number }> {
  await requireNotRemoved(await gate.views.fresh(), credential);
  const secrets = { cookie: randomSecret(), csrfToken: randomSecret() };
  const expiresAt = endOf(gate, credential, gate.signInSeconds);
  await save(gate, "session", joined(secrets), { ...credential, expiresAt }, expiresAt);
  // The ledger has a key's permissions already, but knows an issuer's word only from here.
  if (credential.keyId === null) {
    const event = { type: "person.signed_in", scope: scopeOf(credential), expiresAt: timestamp(expiresAt) } as const;
    await commitAs(gate, credential, async ({ append }) => append(event, credential.caller));
  }
  gate.log.info({ caller: credential.caller, key: credential.keyId }, "Signed in to the console.");
  return { ...secrets, expiresAt };
}

export async function browserCredential(gate: Gate, view: View, secrets: SessionSecrets): Promise<Credential> {
  const row = await gate.db
    .selectFrom("sign_ins")
    .selectAll()
    .where((where) => where.and({ kind: "session", digest: secretDigest(joined(secrets)) }))
    .executeTakeFirst();
  return credentialIn(row, gate, view, "Your session has ended. Sign in again.");
}

export async function endBrowserSession({ db }: Gate, secrets: SessionSecrets): Promise<void> {
  await db
    .deleteFrom("sign_ins")
    .where("digest", "=", secretDigest(joined(secrets)))
    .execute();
}

type SignInRow = Tables["sign_ins"];

async function save(
  gate: Gate,
  kind: SignInRow["kind"],
  secret: string,
  credential: Credential,
  end: number,
): Promise<void> {
  if (has(credential, "ACT")) throw forbidden("This is an agent's credential, and an agent cannot sign in.");
  const row = {
    kind,
    digest: secretDigest(secret),
    credential: JSON.stringify(credential),
    expires_at: timestamp(end),
  };
  await gate.db.deleteFrom("sign_ins").where("expires_at", "<=", timestamp(gate.now())).execute();
  await gate.db.insertInto("sign_ins").values(row).execute();
}

async function credentialIn(row: SignInRow | undefined, gate: Gate, view: View, ended: string): Promise<Credential> {
  if (!row || Date.parse(row.expires_at) <= gate.now()) throw unauthenticated(ended);
  // A session that 0.1.0 started has no person.
  const credential = { person: null, ...JSON.parse(row.credential) } as Credential;
  await requireStillValid(view, credential, gate.now()).catch((error: unknown) => {
    if (credential.keyId !== null) recordRefusal(gate, credential.keyId);
    throw error;
  });
  return credential;
}

/** Nothing outlasts the credential that it was made from, so a session cannot prolong itself through a link. */
function endOf(gate: Gate, { expiresAt }: Credential, seconds: number): number {
  return Math.min(gate.now() + seconds * 1000, expiresAt ?? Number.POSITIVE_INFINITY);
}

function joined({ cookie, csrfToken }: SessionSecrets): string {
  return JSON.stringify([cookie, csrfToken]);
}

export function randomSecret(): string {
  return randomBytes(32).toString("base64url");
}
