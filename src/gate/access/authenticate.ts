import { unauthenticated } from "../../identity/access.ts";
import { credentialOf, isSecret, secretDigest } from "../../identity/api-keys.ts";
import type { Credential } from "../../model/principal.ts";
import type { Gate } from "../gate.ts";
import type { View } from "../view.ts";

/** Who sent this `Authorization` header. */
export async function authenticate(gate: Gate, view: View, header: string | null | undefined): Promise<Credential> {
  const bearer = /^bearer +(\S+)$/i.exec(header?.trim() ?? "")?.[1];
  if (bearer === undefined) throw unauthenticated("Send a credential in the header `Authorization: Bearer SECRET`.");
  if (!isSecret(bearer)) return gate.issuers.callerOf(bearer);
  const key = await view.key("secret_digest", secretDigest(bearer));
  if (!key) throw unauthenticated("This server does not know the API key.");
  if (key.revokedAt) throw unauthenticated("The API key has been revoked.");
  return credentialOf(key);
}

/** A credential is accepted before its call waits, and may have ended since. */
export async function requireStillValid(view: View, { keyId, expiresAt }: Credential, now: number): Promise<void> {
  if (expiresAt !== null && expiresAt <= now) throw unauthenticated("The credential has expired.");
  if (keyId !== null && (await view.key("id", keyId))?.revokedAt !== null) {
    throw unauthenticated("The API key has been revoked.");
  }
}
