import { decodeJwt } from "jose/jwt/decode";
import { canonicalJson } from "../model/digest.ts";
import type { AccountInput } from "./schema.generated.ts";

type MaybeAccount = AccountInput | null | undefined;

/** The provider account in use. A function is asked on each call, so that a change of login is noticed. */
export type AccountSource = MaybeAccount | (() => MaybeAccount | Promise<MaybeAccount>);

/** A copy, so that a later change to the caller's object reads as a change of account. */
export async function readAccount(source: AccountSource): Promise<AccountInput | undefined> {
  const account = typeof source === "function" ? await source() : source;
  return account == null ? undefined : { ...account };
}

/**
 * Whether two proofs name one account, as a renewed token does. This only decides when to open a session:
 * the server checks the proof on every call.
 */
export function isSameAccount(one: AccountInput | undefined, other: AccountInput | undefined): boolean {
  return identityOf(one) === identityOf(other);
}

function identityOf({ token, provider, id, organization }: AccountInput = {}): string {
  return canonicalJson([token == null ? null : lastingClaims(token), provider, id, organization]);
}

function lastingClaims(token: string): unknown {
  try {
    return { ...decodeJwt(token), iat: null, nbf: null, exp: null, jti: null };
  } catch {
    // The server refuses it, and says why.
    return token;
  }
}
