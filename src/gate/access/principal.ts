import { forbidden } from "../../identity/access.ts";
import { badInput, checkName, checkOptionalName } from "../../model/limits.ts";
import { personField } from "../../model/person.ts";
import type { Account, Credential, Principal } from "../../model/principal.ts";
import { commitAs } from "../commit.ts";
import type { Gate } from "../gate.ts";

export type AccountInput = Partial<Record<"token" | "provider" | "id" | "organization", string | null>>;

/** `refusals` says where an attempt to claim an account without the right is recorded, or that it is not. */
export async function provePrincipal(
  gate: Gate,
  credential: Credential,
  input: AccountInput | null | undefined,
  refusals: { project(): Promise<string | null> | string } | null,
): Promise<Principal> {
  const { caller } = credential;
  const who = { caller, ...personField(credential) };
  if (input == null) return { ...who, account: null };
  if (input.token != null) return { ...who, account: await verifiedAccount(gate, input.token, input) };

  if (input.provider == null || input.id == null) throw badInput("account needs a token, or both provider and id.");
  const { identifierLength } = gate.limits;
  const provider = checkName("account.provider", input.provider, identifierLength);
  const id = checkName("account.id", input.id, identifierLength);
  const organization = checkOptionalName("account.organization", input.organization, identifierLength);
  if (credential.attests.includes(provider)) {
    return { ...who, account: { provider, id, organization, assurance: "ATTESTED", issuer: null } };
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
