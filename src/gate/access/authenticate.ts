import { unauthenticated } from "../../identity/access.ts";
import { credentialOf, isInForce, isSecret, secretDigest } from "../../identity/api-keys.ts";
import { isRemoved, nameOf } from "../../model/person.ts";
import type { Credential } from "../../model/principal.ts";
import type { Gate } from "../gate.ts";
import type { View } from "../view.ts";
import { recordRefusal } from "./refusals.ts";
import { renewed } from "./renewal.ts";

/** Who sent this `Authorization` header. */
export async function authenticate(gate: Gate, view: View, header: string | null | undefined): Promise<Credential> {
  const bearer = /^bearer +(\S+)$/i.exec(header?.trim() ?? "")?.[1];
  if (bearer === undefined) throw unauthenticated("Send a credential in the header `Authorization: Bearer SECRET`.");
  if (!isSecret(bearer)) return requireNotRemoved(view, await gate.issuers.callerOf(bearer));
  const found = await view.key("secret_digest", secretDigest(bearer));
  if (!found) throw unauthenticated("This server does not know the API key.");
  const key = found.machine === null ? found : await renewed(gate, found, bearer);
  if (isInForce(key, gate.now())) return credentialOf(key);
  recordRefusal(gate, key.id);
  const remedy = key.machine === null ? "" : ` Its person can enrol it again with: throughline login ${gate.publicUrl}`;
  if (key.revokedAt) throw unauthenticated(`The API key has been revoked.${remedy}`);
  throw unauthenticated(`The API key expired at ${key.expiresAt}.${remedy}`);
}

/** A credential is accepted before its call waits, and may have ended since. */
export async function requireStillValid(view: View, credential: Credential, now: number): Promise<void> {
  const { keyId, expiresAt } = credential;
  if (expiresAt !== null && expiresAt <= now) throw unauthenticated("The credential has expired.");
  // A removal revokes every key, so only a token needs the list.
  if (keyId === null) await requireNotRemoved(view, credential);
  else if ((await view.key("id", keyId))?.revokedAt !== null) throw unauthenticated("The API key has been revoked.");
}

export async function requireNotRemoved(view: View, credential: Credential): Promise<Credential> {
  if (!isRemoved(await view.removed(), credential)) return credential;
  throw unauthenticated(`${nameOf(credential)} has been removed from this gate. An admin can restore them.`);
}
