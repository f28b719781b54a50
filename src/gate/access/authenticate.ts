import { forbidden, unauthenticated } from "../../identity/access.ts";
import { credentialOf, isSecret, secretDigest } from "../../identity/api-keys.ts";
import type { Transaction } from "../../ledger/ledger.ts";
import { badInput, checkName, checkOptionalName } from "../../model/limits.ts";
import type { Account, Credential, Principal } from "../../model/principal.ts";
import type { Gate } from "../gate.ts";
import type { View } from "../view.ts";

export type AccountInput = Partial<Record<"token" | "provider" | "id" | "organization", string | null>>;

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

/** Runs a job under the ledger's lock, if the credential is still good there. */
export function commitAs<Result>(
  gate: Gate,
  credential: Credential,
  job: (transaction: Transaction, view: View) => Promise<Result>,
): Promise<Result> {
  return gate.ledger.commit(async (transaction) => {
    const view = gate.views.within(transaction);
    await requireStillValid(view, credential, transaction.now);
    return job(transaction, view);
  }, credential.caller);
}

/** `refusals` says where an attempt to claim an account without the right is recorded, or that it is not. */
export async function provePrincipal(
  gate: Gate,
  credential: Credential,
  input: AccountInput | null | undefined,
  refusals: { project(): Promise<string | null> | string } | null,
): Promise<Principal> {
  const { caller } = credential;
  if (input == null) return { caller, account: null };
  if (input.token != null) return { caller, account: await verifiedAccount(gate, input.token, input) };

  if (input.provider == null || input.id == null) throw badInput("account needs a token, or both provider and id.");
  const { identifierLength } = gate.limits;
  const provider = checkName("account.provider", input.provider, identifierLength);
  const id = checkName("account.id", input.id, identifierLength);
  const organization = checkOptionalName("account.organization", input.organization, identifierLength);
  if (credential.attests.includes(provider)) {
    return { caller, account: { provider, id, organization, assurance: "ATTESTED", issuer: null } };
  }
  if (refusals) {
    const event = { type: "account.refused" as const, provider, account: id, project: await refusals.project() };
    await commitAs(gate, credential, async ({ append }) => append(event, caller));
  }
  throw forbidden(`${caller} may not attest ${provider} accounts. Send a signed token, or use a key that attests it.`);
}

async function verifiedAccount(gate: Gate, token: string, claimed: AccountInput): Promise<Account> {
  const account = await gate.issuers.accountOf(token);
  for (const field of ["provider", "id", "organization"] as const) {
    if (claimed[field] != null && claimed[field] !== account[field]) {
      throw badInput(`account.${field} is not what account.token says. Send the token alone.`);
    }
  }
  return account;
}
